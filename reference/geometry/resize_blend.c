/* The scalar bilinear reduction of U16 and F32: vertical, then horizontal interpolation in
 * floats. */
#include "reference/geometry/resize_blend.h"

/* Both forms keep a constant constant. The difference of two F32 pixels could overflow. */
FVI_INLINE float interpolate_linear(float first, float second, float weight, fv_type type)
{
    if (type != FV_F32)
        return first + (second - first) * weight;
    return first == second ? first : first * (1 - weight) + second * weight;
}

FVI_INLINE void blend_pixels(void *dst, const void *upper, const void *lower,
                             const fvi_pair_params *shared_params, size_t count, size_t first,
                             fv_type type)
{
    const fvi_pair_params params = *shared_params;
    for (size_t x = first; x < count; x++) {
        const fvi_pair_taps *taps = params.taps + x / 4;
        float weight = taps->right_weights[x % 4];
        size_t left = taps->offsets[x % 4] / fvi_get_element_bytes(type);
        size_t right = left + (weight > 0 ? params.channels : 0);
        for (size_t c = 0; c < params.channels; c++) {
            float left_value = interpolate_linear(fvi_load_float(upper, left + c, type),
                                                  fvi_load_float(lower, left + c, type),
                                                  params.lower_weight, type);
            float right_value = interpolate_linear(fvi_load_float(upper, right + c, type),
                                                   fvi_load_float(lower, right + c, type),
                                                   params.lower_weight, type);
            fvi_store_float(dst, x * params.channels + c, type,
                            weight > 0 ? interpolate_linear(left_value, right_value, weight, type)
                                       : left_value);
        }
    }
}

void fvi_resize_blend_from(void *dst, const void *upper, const void *lower,
                           const fvi_pair_params *params, size_t count, size_t first)
{
    if (params->type == FV_U16)
        blend_pixels(dst, upper, lower, params, count, first, FV_U16);
    else
        blend_pixels(dst, upper, lower, params, count, first, FV_F32);
}

static void blend_row(void *dst, const void *upper, const void *lower,
                      const fvi_pair_params *params, size_t count)
{
    FVI_ASSERT(params->lower_weight > 0);
    fvi_resize_blend_from(dst, upper, lower, params, count, 0);
}

FVI_DEFINE_VARIANT(fvi_resize_blend, scalar, .run = blend_row);
