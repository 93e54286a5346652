/* Filling and copying images. Copies use memmove(). */
#include <fovea/convert.h>

#include "src/base/border.h"
#include "src/common/fill.h"

static void copy_rows(const fvi_band *band)
{
    size_t bytes = fvi_get_row_bytes(band->stage->out[0].image);
    for (int y = band->top; y < band->bottom; y++)
        memmove(fvi_get_plane_row(&band->out[0], y), fvi_get_plane_row(&band->in[0], y), bytes);
}

fv_status fvi_submit_copy(fv_context *fv, const fv_image *src, const fv_image *dst)
{
    const fvi_stage_desc desc = {
        .in = {{"src", src}}, .out = {{"dst", dst}}, .iterate = copy_rows, .in_place = true};
    return fvi_submit_stage(fv, &desc);
}

fv_status fv_copy(fv_context *fv, const fv_image *src, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    return fvi_submit_copy(fv, src, dst);
}

bool fvi_make_pattern(fv_context *fv, fvi_pattern *pattern, const double *value, fv_type type,
                      int channels)
{
    size_t element_bytes = fvi_get_element_bytes(type),
           pixel_bytes = element_bytes * (size_t)channels;
    uint8_t pixel[FVI_MAX_PIXEL_BYTES];
    for (int c = 0; c < channels; c++) {
        if (!fvi_check_element(fv, "value", value[c], type, false))
            return false;
        fvi_store_element(pixel + (size_t)c * element_bytes, type, value[c]);
    }
    fvi_repeat_pixel(pattern, pixel, pixel_bytes, sizeof *pattern / pixel_bytes);
    return true;
}

static void fill_rows(const fvi_band *band)
{
    const fvi_fill_params *params = band->stage->params;
    for (int y = band->top; y < band->bottom; y++)
        params->fill->run(fvi_get_plane_row(&band->out[0], y), &params->pattern,
                          fvi_get_row_bytes(band->stage->out[0].image));
}

typedef struct {
    fv_image dst;
    const double *value;
} fill_call;

static fv_status repeat_fill_call(fv_context *fv, const void *values, void *user)
{
    (void)values;
    fill_call *call = user;
    return fv_fill(fv, &call->dst, call->value);
}

fv_status fv_fill(fv_context *fv, fv_image *dst, const double *value)
{
    fvi_fill_params params;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "dst", dst, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_pointer(fv, "value", value))
        return fvi_get_status(fv);
    if (fvi_is_result(fv, value, (size_t)dst->channels * sizeof *value)) {
        fill_call call = {*dst, value};
        fvi_defer_call(fv, repeat_fill_call, &call, sizeof call);
        *dst = call.dst;
        return fvi_get_status(fv);
    }
    if (!fvi_make_pattern(fv, &params.pattern, value, dst->type, dst->channels))
        return fvi_get_status(fv);
    params.fill = FVI_SELECT(fv, fvi_fill);
    const fvi_stage_desc desc = {.out = {{"dst", dst}}, .iterate = fill_rows, FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}
