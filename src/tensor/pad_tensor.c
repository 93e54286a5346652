/* Pads tensors. The innermost padded dimension is a row, whose pixels are the unpadded
 * dimensions inside it. The dimension outside it gives the rows of a plane, and the rest are
 * iterated. */
#include <fovea/pad.h>

#include "src/geometry/pad_plane.h"

/* Keeps the mirror period of a dimension, twice its size, within an int. */
enum { MAX_DIMENSION = INT_MAX / 2 };

typedef struct {
    int rank;
    fvi_pad_axis axes[FV_MAX_RANK];
    int row_dimension;
    int split_dimension; /* the first that is longer than 1: partitioned among workers */
    fvi_pad_row row;
} pad_params;

enum { DST, SRC }; /* in place there is no SRC */

typedef struct {
    const fvi_band *band;
    const pad_params *params;
    const ptrdiff_t *src_strides, *dst_strides;
    fvi_pad_row row;
    int outer_rank; /* the dimensions outside a row */
} plane_iterator;

static int get_padded_size(fvi_pad_axis axis)
{
    return axis.before + axis.size + axis.after;
}

/* The indices of a dimension that this band computes. */
static fv_window get_index_range(const plane_iterator *iterator, int d)
{
    if (d == iterator->params->split_dimension && d < iterator->params->row_dimension)
        return (fv_window){iterator->band->top, iterator->band->bottom};
    return (fv_window){0, get_padded_size(iterator->params->axes[d])};
}

/* The plane at `index`, whose rows run along dimension `d`, or are one row if that is −1. */
static void pad_indexed_plane(const plane_iterator *iterator, int d, const int *index,
                              const uint8_t *src, uint8_t *dst)
{
    bool is_constant = false;
    for (int outer = 0; outer < d; outer++) {
        fvi_pad_axis axis = iterator->params->axes[outer];
        int src_index =
            fvi_get_border_index(iterator->row.mode, index[outer] - axis.before, axis.size);
        is_constant |= src_index < 0;
        src += fvi_max(src_index, 0) * iterator->src_strides[outer];
        dst += index[outer] * iterator->dst_strides[outer];
    }
    fvi_plane src_plane = {(uint8_t *)src, d < 0 ? 0 : iterator->src_strides[d], INT_MAX};
    fvi_plane dst_plane = {dst, d < 0 ? 0 : iterator->dst_strides[d], INT_MAX};
    fvi_pad_plane(iterator->band->stage, &iterator->row,
                  d < 0 ? (fvi_pad_axis){.size = 1} : iterator->params->axes[d],
                  is_constant ? NULL : &src_plane, &dst_plane,
                  d < 0 ? (fv_window){0, 1} : get_index_range(iterator, d));
}

static void pad_planes(const plane_iterator *iterator, const uint8_t *src, uint8_t *dst)
{
    int index[FV_MAX_RANK] = {0}, row_axis = iterator->outer_rank - 1, d;
    for (d = 0; d < row_axis; d++)
        index[d] = get_index_range(iterator, d).top;
    do {
        pad_indexed_plane(iterator, row_axis, index, src, dst);
        for (d = row_axis - 1; d >= 0 && ++index[d] >= get_index_range(iterator, d).bottom; d--)
            index[d] = get_index_range(iterator, d).top;
    } while (d >= 0);
}

static bool has_packed_rows(const fv_tensor *tensor, int row_dimension)
{
    ptrdiff_t stride = (ptrdiff_t)fvi_get_element_bytes(tensor->type);
    for (int d = tensor->rank - 1; d >= row_dimension; stride *= tensor->shape[d--])
        if (tensor->shape[d] > 1 && tensor->strides_bytes[d] != stride)
            return false;
    return true;
}

static uint8_t *get_interior(const fv_tensor *dst, const pad_params *params)
{
    uint8_t *interior = dst->data;
    for (int d = 0; d < params->rank; d++)
        interior += params->axes[d].before * dst->strides_bytes[d];
    return interior;
}

static void iterate_pad_planes(const fvi_band *band)
{
    const pad_params *params = band->stage->params;
    const fv_tensor *dst = fvi_get_argument(band->stage, DST);
    const fv_tensor *src =
        band->stage->argument_count > SRC ? fvi_get_argument(band->stage, SRC) : dst;
    plane_iterator iterator = {
        band, params, src->strides_bytes, dst->strides_bytes, params->row, params->row_dimension};
    if (!has_packed_rows(src, params->row_dimension) ||
        !has_packed_rows(dst, params->row_dimension)) {
        iterator.outer_rank = params->rank; /* each element is a row of its own */
        iterator.row.x = (fvi_pad_axis){.size = 1};
        iterator.row.pixel_bytes = fvi_get_element_bytes(dst->type);
        iterator.row.segment_count = 0;
    }
    pad_planes(&iterator, src == dst ? get_interior(dst, params) : src->data, dst->data);
}

static void prepare_pad_tensor_table(const fvi_stage *stage, void *table)
{
    fvi_prepare_pad_table(&((const pad_params *)stage->params)->row, table);
}

static bool check_axes(fv_context *fv, const fv_tensor *src, const int *before, const int *after,
                       pad_params *params, int *shape)
{
    params->rank = src->rank;
    for (int d = 0; d < src->rank; d++) {
        if (!fvi_check_int(fv, "a dimension of src", src->shape[d], 1, MAX_DIMENSION) ||
            !fvi_check_int(fv, "a count in before", before[d], 0, MAX_DIMENSION - src->shape[d]) ||
            !fvi_check_int(fv, "a count in after", after[d], 0,
                           MAX_DIMENSION - src->shape[d] - before[d]))
            return false;
        params->axes[d] = (fvi_pad_axis){src->shape[d], before[d], after[d]};
        shape[d] = get_padded_size(params->axes[d]);
        if (before[d] || after[d])
            params->row_dimension = d;
    }
    while (params->split_dimension < params->row_dimension && shape[params->split_dimension] == 1)
        params->split_dimension++;
    return true;
}

/* A source that a pipeline can rebind may later be outside `dst`, so it is not treated as in
 * place. */
static bool is_in_place(fv_context *fv, const fv_tensor *src, const fv_tensor *dst,
                        const pad_params *params)
{
    return dst->data && src->data == get_interior(dst, params) &&
           (fvi_is_running(fv) || !src->id) &&
           memcmp(src->strides_bytes, dst->strides_bytes,
                  (size_t)params->rank * sizeof(ptrdiff_t)) == 0;
}

fv_status fv_pad_tensor(fv_context *fv, const fv_tensor *src, fv_tensor *dst, const int *before,
                        const int *after, fv_border border)
{
    pad_params params = {0};
    int shape[FV_MAX_RANK] = {0};
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_tensor(fv, "src", src, FVI_ANY_TYPE) ||
        !fvi_check_pointer(fv, "before", before) || !fvi_check_pointer(fv, "after", after) ||
        !fvi_check_not_result(fv, "before", before, (size_t)src->rank * sizeof *before) ||
        !fvi_check_not_result(fv, "after", after, (size_t)src->rank * sizeof *after) ||
        !check_axes(fv, src, before, after, &params, shape) ||
        !fvi_check_border(fv, &border, src->type, 1, true) ||
        !fvi_check_dst_tensor(fv, "dst", dst, src->type, src->rank, shape))
        return fvi_get_status(fv);
    size_t element_bytes = fvi_get_element_bytes(src->type);
    params.row = (fvi_pad_row){params.axes[params.row_dimension], element_bytes, border.mode,
                               .constant_bytes = element_bytes,
                               .shuffle = FVI_SELECT(fv, fvi_shuffle_column)};
    for (int d = params.row_dimension + 1; d < params.rank; d++)
        params.row.pixel_bytes *= (size_t)shape[d];
    if (border.mode == FV_BORDER_CONSTANT)
        fvi_store_border_pixel(&border, src->type, 1, params.row.constant);
    int height = params.split_dimension < params.row_dimension ? shape[params.split_dimension] : 1;

    const fvi_argument arguments[] = {[DST] = {"dst", FVI_TENSOR_WRITTEN, dst},
                                      [SRC] = {"src", FVI_TENSOR_READ, src}};
    const fvi_stage_desc desc = {.arguments = arguments,
                                 .argument_count = is_in_place(fv, src, dst, &params) ? 1 : 2,

                                 .width = 1,
                                 .row_cost = fv_tensor_bytes(dst) / (size_t)height,
                                 .height = height,
                                 .table_bytes = fvi_measure_pad_table(&params.row),
                                 .prepare = prepare_pad_tensor_table,
                                 .iterate = iterate_pad_planes,
                                 FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}
