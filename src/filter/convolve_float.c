/* The entry points of convolution with float taps, and their lists of taps. */
#include <fovea/convert.h>

#include "reference/filter/convolve_float.h"
#include "src/filter/separable.h"

#include <float.h>
#include <math.h>

static bool check_taps(fv_context *fv, const fvi_stage *stage, const void *data, int index)
{
    const float *taps = data;
    for (size_t i = 0; i < stage->arguments[index].bytes / sizeof *taps; i++)
        if (!isfinite(taps[i]))
            return fvi_set_error(fv, FV_ERROR_RANGE, "%s[%d] is %g; expected a finite number",
                                 stage->arguments[index].name, (int)i, taps[i]);
    return true;
}

static bool check_first_taps(fv_context *fv, const fvi_stage *stage, const void *data)
{
    return check_taps(fv, stage, data, 0);
}

static bool check_second_taps(fv_context *fv, const fvi_stage *stage, const void *data)
{
    return check_taps(fv, stage, data, 1);
}

/* Lists the groups in the order of their first taps. Subnormal taps count as 0. */
static void group_taps(fvi_float_tap *list, const float *taps, fv_rect kernel, size_t channels)
{
    int count = kernel.width * kernel.height, pixel_bytes = (int)(channels * sizeof(float));
    bool is_listed[FV_MAX_TAPS];
    memset(is_listed, 0, (size_t)count);
    for (int first = 0; first < count; first++) {
        if (is_listed[first] || !(fabsf(taps[first]) >= FLT_MIN))
            continue;
        fvi_float_tap *group = list;
        for (int sign = 1; sign >= -1; sign -= 2) {
            for (int i = first; i < count; i++) {
                if (taps[i] == (float)sign * taps[first]) {
                    is_listed[i] = true;
                    *list++ = (fvi_float_tap){(kernel.x + i % kernel.width) * pixel_bytes,
                                              kernel.y + i / kernel.width, .weight = taps[i]};
                }
            }
            if (sign > 0)
                group->added_count = (uint16_t)(list - group);
        }
        group->group_size = (uint16_t)(list - group);
    }
    *list = (fvi_float_tap){0};
}

static void prepare_taps(const fvi_stage *stage, void *table)
{
    const fvi_float_convolution_params *params = stage->params;
    fvi_float_tap *list = table;
    if (params->is_separable) {
        group_taps(list, fvi_get_argument(stage, 1), (fv_rect){0, -params->top, 1, params->height},
                   params->channels);
        group_taps(list + params->height + 1, fvi_get_argument(stage, 0),
                   (fv_rect){-params->left, 0, params->width, 1}, params->channels);
    } else {
        group_taps(list, fvi_get_argument(stage, 0),
                   (fv_rect){-params->left, -params->top, params->width, params->height},
                   params->channels);
    }
}

static bool check_call(fv_context *fv, const fv_image *src, fv_image *dst, int width, int height,
                       const fv_convolve_options *options, const fv_border *border)
{
    return fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) &&
           fvi_check_int(fv, "width", width, 1, FV_MAX_KERNEL_SIDE) &&
           fvi_check_int(fv, "height", height, 1, FV_MAX_KERNEL_SIDE) &&
           fvi_check_int(fv, "options.anchor_x", options->anchor_x, -1, width - 1) &&
           fvi_check_int(fv, "options.anchor_y", options->anchor_y, -1, height - 1) &&
           fvi_check_real(fv, "options.offset", options->offset, -FLT_MAX, FLT_MAX) &&
           fvi_check_converting_filter(fv, src, dst, src->type, border);
}

/* A separable kernel has two arguments. Integer sources are converted by a fused stage. */
static fv_status submit_convolution(fv_context *fv, const fv_image *src, fv_image *dst,
                                    const fvi_argument *taps, int argument_count, int width,
                                    int height, const fv_convolve_options *options,
                                    fv_border border)
{
    fvi_float_convolution_params params = {
        (size_t)src->channels,
        (size_t)(argument_count == 2 ? width + height + 2 : width * height + 1),
        options->anchor_x < 0 ? width / 2 : options->anchor_x,
        options->anchor_y < 0 ? height / 2 : options->anchor_y,
        width,
        height,
        argument_count == 2,
        dst->type,
        fabs(options->offset) < FLT_MIN ? 0 : (float)options->offset};
    fv_image floats = fv_wrap(NULL, src->width, src->height, 0, FV_F32, src->channels);
    const fvi_stage_desc desc = {
        .in = {{"src", src->type == FV_F32 ? src : &floats}},
        .out = {{"dst", dst}},
        .arguments = taps,
        .argument_count = argument_count,
        .kernel = fvi_convolve_float,
        .radius_x = fvi_max(params.left, width - 1 - params.left),
        .radius_y = fvi_max(params.top, height - 1 - params.top),
        .border = &border,
        .table_bytes = params.entry_count * sizeof(fvi_float_tap),
        .prepare = prepare_taps,
        .state_bytes = fvi_align_to_cache_line(params.entry_count * sizeof(float *)) +
                       (params.is_separable ? sizeof(float) * fvi_get_row_capacity(src, width) : 0),
        FVI_PARAMS(params)};
    if (src->type == FV_F32)
        return fvi_submit_stencil(fv, &desc);
    for (int c = 0; border.mode == FV_BORDER_CONSTANT && c < src->channels; c++)
        border.value[c] = fvi_round(border.value[c]);
    fvi_begin_composite(fv);
    fv_convert(fv, src, &floats, 1, 0);
    fvi_submit_stencil(fv, &desc);
    return fvi_end_composite(fv);
}

fv_status fv_convolve_float(fv_context *fv, const fv_image *src, fv_image *dst, const float *taps,
                            int width, int height, fv_convolve_options options, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !check_call(fv, src, dst, width, height, &options, &border) ||
        !fvi_check_int(fv, "width times height", width * height, 1, FV_MAX_TAPS))
        return fvi_get_status(fv);
    const fvi_argument argument = {"taps", FVI_COPIED, taps,
                                   (size_t)width * (size_t)height * sizeof *taps, check_first_taps};
    return submit_convolution(fv, src, dst, &argument, 1, width, height, &options, border);
}

fv_status fv_convolve_separable_float(fv_context *fv, const fv_image *src, fv_image *dst,
                                      const float *taps_x, int width, const float *taps_y,
                                      int height, fv_convolve_options options, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !check_call(fv, src, dst, width, height, &options, &border))
        return fvi_get_status(fv);
    const fvi_argument arguments[] = {
        {"taps_x", FVI_COPIED, taps_x, (size_t)width * sizeof *taps_x, check_first_taps},
        {"taps_y", FVI_COPIED, taps_y, (size_t)height * sizeof *taps_y, check_second_taps}};
    return submit_convolution(fv, src, dst, arguments, 2, width, height, &options, border);
}
