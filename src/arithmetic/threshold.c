/* Entry points of the threshold and the range test, which convert their limits to the image's
 * type. */
#include <fovea/threshold.h>

#include "reference/arithmetic/threshold.h"
#include "src/common/operation.h"

#include <float.h>
#include <math.h>

/* Saturates. For an integer type, `value` is an integer. */
FVI_INLINE fvi_element make_element(double value, fv_type type)
{
    fvi_element element = {.f32 = 0};
    if (type == FV_F32)
        element.f32 = (float)(isinf(value) ? value : fmin(fmax(value, -FLT_MAX), FLT_MAX));
    else if (type == FV_U8)
        element.u8 = (uint8_t)fmin(fmax(value, 0), UINT8_MAX);
    else
        element.u16 =
            (uint16_t)(int)fmin(fmax(value, fvi_get_type_min(type)), fvi_get_type_max(type));
    return element;
}

/* Rounds to the type, towards the infinity `direction`. Integers are not saturated. */
FVI_INLINE double round_toward(double value, fv_type type, float direction)
{
    if (type != FV_F32)
        return direction < 0 ? floor(value) : ceil(value);
    float nearest = make_element(value, type).f32;
    return (direction < 0 ? nearest > value : nearest < value) ? nextafterf(nearest, direction)
                                                               : nearest;
}

fv_status fv_threshold(fv_context *fv, const fv_image *src, fv_image *dst, double threshold,
                       double value, fv_threshold_mode mode)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_threshold);
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_real(fv, "threshold", threshold, -INFINITY, INFINITY) ||
        !fvi_check_real(fv, "value", value, -INFINITY, INFINITY) ||
        !fvi_check_int(fv, "mode", (int)mode, FV_BINARY, FV_TO_ZERO_INVERSE) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    fv_type type = src->type;
    threshold = round_toward(threshold, type, -INFINITY);
    fvi_element limit = make_element(threshold, type), zero = {.f32 = 0};
    fvi_element replacement =
        make_element(type == FV_F32 ? value : ceil(floor(2 * value) / 2), type); /* ties up */
    fvi_threshold_params params = {
        limit,
        mode == FV_BINARY     ? replacement
        : mode == FV_TRUNCATE ? limit
                              : zero,
        mode == FV_BINARY_INVERSE ? replacement : zero, .keeps_above = mode == FV_TO_ZERO,
        .keeps_below = mode == FV_TRUNCATE || mode == FV_TO_ZERO_INVERSE};
    /* Every value exceeds such a threshold: swap the outcomes, and compare with the type's maximum.
     */
    if (type != FV_F32 && threshold < fvi_get_type_min(type))
        params = (fvi_threshold_params){make_element(fvi_get_type_max(type), type),
                                        .below = params.above, .keeps_below = params.keeps_above};
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = kernels[type],
                                 .elementwise = true,
                                 FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}

typedef struct {
    fv_image src, dst;
    const double *low, *high;
} range_call;

static fv_status repeat_range_call(fv_context *fv, const void *values, void *user)
{
    (void)values;
    range_call *call = user;
    return fv_threshold_range(fv, &call->src, &call->dst, call->low, call->high);
}

fv_status fv_threshold_range(fv_context *fv, const fv_image *src, fv_image *dst, const double *low,
                             const double *high)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_threshold_range);
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_pointer(fv, "low", low) || !fvi_check_pointer(fv, "high", high) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_U8, 1))
        return fvi_get_status(fv);
    size_t bytes = (size_t)src->channels * sizeof *low;
    if (fvi_is_result(fv, low, bytes) || fvi_is_result(fv, high, bytes)) {
        range_call call = {*src, *dst, fvi_retain_array(fv, low, bytes),
                           fvi_retain_array(fv, high, bytes)};
        fvi_defer_call(fv, repeat_range_call, &call, sizeof call);
        *dst = call.dst;
        return fvi_get_status(fv);
    }
    fv_type type = src->type;
    fvi_range_params params = {(size_t)src->channels};
    for (int c = 0; c < src->channels; c++) {
        if (!fvi_check_real(fv, "low", low[c], -INFINITY, INFINITY) ||
            !fvi_check_real(fv, "high", high[c], low[c], INFINITY))
            return fvi_get_status(fv);
        bool is_empty =
            type != FV_F32 && (low[c] > fvi_get_type_max(type) || high[c] < fvi_get_type_min(type));
        params.low[c] = make_element(is_empty ? 1 : round_toward(low[c], type, INFINITY), type);
        params.high[c] = make_element(is_empty ? 0 : round_toward(high[c], type, -INFINITY), type);
    }
    const fvi_stage_desc desc = {
        .in = {{"src", src}}, .out = {{"dst", dst}}, .kernel = kernels[type], FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}
