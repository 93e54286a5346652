/* Pads an image. */
#include <fovea/pad.h>

#include "src/geometry/pad_plane.h"

typedef struct {
    fvi_pad_row row;
    fvi_pad_axis y;
    bool in_place;
} pad_params;

static void prepare_pad_table(const fvi_stage *stage, void *table)
{
    fvi_prepare_pad_table(&((const pad_params *)stage->params)->row, table);
}

/* A mirrored border needs its source rows from the first output row on, or until the last. */
static fv_window get_pad_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    const pad_params *params = stage->params;
    int last = params->y.size - 1, row = fvi_clamp(y - params->y.before, 0, last);
    if (params->row.mode == FV_BORDER_CONSTANT || params->row.mode == FV_BORDER_REPLICATE)
        return (fv_window){row, row + 1};
    if (params->row.mode == FV_BORDER_WRAP)
        return (fv_window){params->y.after        ? 0
                           : y < params->y.before ? 0
                                                  : row,
                           params->y.before ? last + 1 : row + 1};
    return (fv_window){fvi_clamp(last - params->y.after, 0, row),
                       fvi_clamp(params->y.before, row, last) + 1};
}

static void iterate_pad_rows(const fvi_band *band)
{
    const pad_params *params = band->stage->params;
    fvi_plane src = band->in[0];
    if (params->in_place)
        src.data = (uint8_t *)fvi_get_plane_row(&src, params->y.before) +
                   (size_t)params->row.x.before * params->row.pixel_bytes;
    fvi_pad_plane(band->stage, &params->row, params->y, &src, &band->out[0],
                  (fv_window){band->top, band->bottom});
}

/* A source that a pipeline can rebind may later be outside `dst`, so it is not treated as in
 * place. */
static bool is_in_place(fv_context *fv, const fv_image *src, const fv_image *dst,
                        fv_padding padding)
{
    fv_image middle = fv_crop(dst, padding.left, padding.top, src->width, src->height);
    return src->data && src->data == middle.data && src->stride_bytes == dst->stride_bytes &&
           (fvi_is_running(fv) || !src->id);
}

fv_status fv_pad(fv_context *fv, const fv_image *src, fv_image *dst, fv_padding padding,
                 fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_int(fv, "padding.top", padding.top, 0, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "padding.bottom", padding.bottom, 0, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "padding.left", padding.left, 0, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "padding.right", padding.right, 0, FV_MAX_SIDE) ||
        !fvi_check_border(fv, &border, src->type, src->channels, true) ||
        !fvi_check_dst(fv, "dst", dst, padding.left + src->width + padding.right,
                       padding.top + src->height + padding.bottom, src->type, src->channels))
        return fvi_get_status(fv);
    pad_params params = {.row = {.x = {src->width, padding.left, padding.right},
                                 .pixel_bytes = fvi_get_pixel_bytes(src),
                                 .mode = border.mode,
                                 .constant_bytes = fvi_get_pixel_bytes(src),
                                 .shuffle = FVI_SELECT(fv, fvi_shuffle_column)},
                         .y = {src->height, padding.top, padding.bottom},
                         .in_place = is_in_place(fv, src, dst, padding)};
    if (border.mode == FV_BORDER_CONSTANT)
        fvi_store_border_pixel(&border, src->type, src->channels, params.row.constant);
    const fvi_stage_desc desc = {
        .in = {{"src", params.in_place ? dst : src, .full_frame = params.in_place}},
        .out = {{"dst", dst, .full_frame = params.in_place}},
        .table_bytes = fvi_measure_pad_table(&params.row),
        .prepare = prepare_pad_table,
        .iterate = iterate_pad_rows,
        .get_source_rows = get_pad_source_rows,
        .in_place = true,
        FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}
