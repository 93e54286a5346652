/* Flips, transposition and rotations by multiples of 90°. */
#include <fovea/orient.h>

#include "reference/geometry/orient.h"
#include "src/common/operation.h"

typedef struct {
    size_t pixel_bytes;
    bool reverses_x, reverses_y; /* how the source is read */
    union {
        const fvi_mirror_variant *mirror;
        const fvi_transpose_variant *transpose;
    };
} orient_params;

static void flip_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const orient_params *params = stage->params;
    size_t count = (size_t)stage->width;
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *src = params->reverses_y
                                 ? fv_image_row(stage->in[0].image, stage->height - 1 - y)
                                 : fvi_get_plane_row(&band->in[0], y);
        uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
        if (params->reverses_x)
            params->mirror->run(dst, src, count, params->pixel_bytes);
        else
            memcpy(dst, src, count * params->pixel_bytes);
    }
}

static void transpose_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const orient_params *params = stage->params;
    const fv_image *src = stage->in[0].image;
    const fvi_plane *dst = &band->out[0];
    const uint8_t *first_row = fv_image_row(src, params->reverses_y ? src->height - 1 : 0);
    int max_rows = fvi_get_transpose_row_count(params->pixel_bytes);
    for (int y = band->top, row_count; y < band->bottom; y += row_count) {
        row_count = fvi_count_rows_before_wrap(dst, y, band->bottom);
        /* No remainder is narrower than a tile. */
        row_count = row_count < max_rows + 16 ? row_count : max_rows;
        size_t column = (size_t)(params->reverses_x ? src->width - y - row_count : y);
        fvi_transposition job = {first_row + column * params->pixel_bytes,
                                 params->reverses_y ? -src->stride_bytes : src->stride_bytes,
                                 fvi_get_plane_row(dst, params->reverses_x ? y + row_count - 1 : y),
                                 params->reverses_x ? -dst->stride_bytes : dst->stride_bytes,
                                 params->pixel_bytes,
                                 (size_t)row_count};
        params->transpose->run(&job, (size_t)src->height);
    }
}

static fv_status submit_flip(fv_context *fv, const fv_image *src, fv_image *dst, bool reverses_x,
                             bool reverses_y)
{
    if (!fvi_check_src(fv, "src", src, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    orient_params params = {fvi_get_pixel_bytes(src), reverses_x, reverses_y,
                            .mirror = FVI_SELECT(fv, fvi_mirror)};
    const fvi_stage_desc desc = {.in = {{"src", src, .full_frame = reverses_y}},
                                 .out = {{"dst", dst}},
                                 .iterate = flip_rows,
                                 FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}

static fv_status submit_transpose(fv_context *fv, const fv_image *src, fv_image *dst,
                                  bool reverses_x, bool reverses_y)
{
    if (!fvi_check_src(fv, "src", src, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_dst(fv, "dst", dst, src->height, src->width, src->type, src->channels))
        return fvi_get_status(fv);
    orient_params params = {fvi_get_pixel_bytes(src), reverses_x, reverses_y,
                            .transpose = FVI_SELECT(fv, fvi_transpose)};
    const fvi_stage_desc desc = {.in = {{"src", src, .full_frame = true}},
                                 .out = {{"dst", dst}},
                                 .group_rows = params.transpose->row_count,
                                 .iterate = transpose_rows,
                                 FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}

fv_status fv_flip(fv_context *fv, const fv_image *src, fv_image *dst, fv_flip_mode mode)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_int(fv, "mode", (int)mode, FV_FLIP_HORIZONTAL, FV_FLIP_BOTH))
        return fvi_get_status(fv);
    return submit_flip(fv, src, dst, mode != FV_FLIP_VERTICAL, mode != FV_FLIP_HORIZONTAL);
}

fv_status fv_transpose(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fvi_begin_call(fv, __func__) ? submit_transpose(fv, src, dst, false, false)
                                        : fvi_get_status(fv);
}

fv_status fv_rotate(fv_context *fv, const fv_image *src, fv_image *dst, int degrees)
{
    if (!fvi_begin_call(fv, __func__) ||
        (degrees % 90 &&
         !fvi_set_error(fv, FV_ERROR_RANGE, "degrees is %d, not a multiple of 90", degrees)))
        return fvi_get_status(fv);
    int quadrant = degrees / 90 & 3;
    return quadrant % 2 ? submit_transpose(fv, src, dst, quadrant == 3, quadrant == 1)
                        : submit_flip(fv, src, dst, quadrant == 2, quadrant == 2);
}
