/* Permutes and copies tensors. Where the dimension that is packed in the source is not the one
 * that is packed in the output, the two are transposed: as channels if one is short, and
 * otherwise in tiles. */
#include <fovea/tensor.h>

#include "reference/color/channels.h"
#include "reference/geometry/orient.h"
#include "src/tensor/iterator.h"

enum { CHUNK_ELEMENTS = 1 << 14 };

typedef struct {
    int order[FV_MAX_RANK];
    const fvi_variant *deinterleave, *interleave;
    const fvi_transpose_variant *transpose;
} permutation;

typedef struct {
    union {
        const fvi_variant *variant; /* of permute_channels() */
        const fvi_transpose_variant *transpose;
    };
    fvi_dimension omitted; /* the dimension that the iterator omits */
    ptrdiff_t row_stride;
    size_t bytes;
} permute_job;

static void permute_channels(const void *context, const uint8_t *src, uint8_t *dst, size_t count)
{
    const permute_job *job = context;
    bool deinterleaves = job->omitted.src_stride == (ptrdiff_t)job->bytes;
    fvi_channel_params params = {(int)job->omitted.size, job->bytes};
    const void *in[FVI_MAX_PORTS];
    void *out[FVI_MAX_PORTS];
    fvi_point_call call = {job->variant, .params = &params};
    for (int c = 0; c < params.channels; c++) {
        in[c] = src + c * job->omitted.src_stride;
        out[c] = dst + c * job->omitted.dst_stride;
        (deinterleaves ? call.out_bytes : call.in_bytes)[c] = (uint8_t)job->bytes;
    }
    (deinterleaves ? call.in_bytes : call.out_bytes)[0] = (uint8_t)(job->omitted.size * job->bytes);
    fvi_run_points(&call, in, out, count);
}

static void transpose_run(const void *context, const uint8_t *src, uint8_t *dst, size_t count)
{
    const permute_job *job = context;
    fvi_transposition rows = {src,  job->omitted.src_stride, dst, job->row_stride, job->bytes,
                              count};
    job->transpose->run(&rows, job->omitted.size);
}

static bool are_channels(size_t size, ptrdiff_t pixel_stride, size_t bytes)
{
    return size <= FV_MAX_CHANNELS && bytes <= 4 && pixel_stride == (ptrdiff_t)(size * bytes);
}

static void iterate_permutation(const fvi_band *band)
{
    const permutation *params = band->stage->params;
    const fv_tensor *src = fvi_get_argument(band->stage, FVI_ITERATOR_SRC);
    const fv_tensor *dst = fvi_get_argument(band->stage, FVI_ITERATOR_DST);
    ptrdiff_t strides[FV_MAX_RANK], element_stride = (ptrdiff_t)fvi_get_element_bytes(src->type);
    for (int d = 0; d < dst->rank; d++)
        strides[d] = src->strides_bytes[params->order[d]];
    fvi_tensor_iterator iterator = fvi_make_tensor_iterator(src->data, strides, dst);
    int last = iterator.rank - 1, packed = last;
    while (packed >= 0 && iterator.dimensions[packed].src_stride != element_stride)
        packed--;
    fvi_dimension inner = iterator.dimensions[last];
    permute_job job = {{.transpose = params->transpose}, inner, .bytes = (size_t)element_stride};
    if (packed < 0 || packed == last || inner.dst_stride != element_stride) {
        fvi_copy_band(band, &iterator, job.bytes);
        return;
    }
    fvi_dimension outer = fvi_remove_dimension(&iterator, packed);
    if (are_channels(outer.size, inner.src_stride, job.bytes)) {
        fvi_visit_band(band, &iterator, CHUNK_ELEMENTS, permute_channels,
                       &(permute_job){{params->deinterleave}, outer, 0, job.bytes});
        return;
    }
    iterator.dimensions[last - 1] = outer;
    job.row_stride = outer.dst_stride;
    if (are_channels(inner.size, outer.dst_stride, job.bytes))
        fvi_visit_band(band, &iterator, CHUNK_ELEMENTS, permute_channels,
                       &(permute_job){{params->interleave}, inner, 0, job.bytes});
    else
        fvi_visit_band(band, &iterator, (size_t)fvi_get_transpose_row_count(job.bytes),
                       transpose_run, &job);
}

static fv_status submit_permutation(fv_context *fv, const fv_tensor *src, fv_tensor *dst,
                                    const int *order)
{
    permutation params = {.deinterleave = FVI_SELECT(fv, fvi_deinterleave),
                          .interleave = FVI_SELECT(fv, fvi_interleave),
                          .transpose = FVI_SELECT(fv, fvi_transpose)};
    int shape[FV_MAX_RANK] = {0};
    unsigned used_dimensions = 0;
    for (int d = 0; d < src->rank; d++) {
        int src_dimension = params.order[d] = order ? order[d] : d;
        if (!fvi_check_int(fv, "an entry of order", src_dimension, 0, src->rank - 1) ||
            (used_dimensions >> src_dimension & 1 &&
             !fvi_set_error(fv, FV_ERROR_RANGE, "order has %d twice", src_dimension)))
            return fvi_get_status(fv);
        used_dimensions |= 1u << src_dimension;
        shape[d] = src->shape[src_dimension];
    }
    if (!fvi_check_dst_tensor(fv, "dst", dst, src->type, src->rank, shape))
        return fvi_get_status(fv);
    return fvi_submit_tensor_stage(
        fv, (fvi_stage_desc){.iterate = iterate_permutation, FVI_PARAMS(params)}, src, dst);
}

fv_status fv_permute(fv_context *fv, const fv_tensor *src, fv_tensor *dst, const int *order)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_tensor(fv, "src", src, FVI_ANY_TYPE) ||
        !fvi_check_pointer(fv, "order", order) ||
        !fvi_check_not_result(fv, "order", order, (size_t)src->rank * sizeof *order))
        return fvi_get_status(fv);
    return submit_permutation(fv, src, dst, order);
}

fv_status fv_copy_tensor(fv_context *fv, const fv_tensor *src, fv_tensor *dst)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_tensor(fv, "src", src, FVI_ANY_TYPE))
        return fvi_get_status(fv);
    return submit_permutation(fv, src, dst, NULL);
}
