/* Scalar blends, a·(1 − alpha) + b·alpha, and the masked copy. With U8 weights, alpha is weight
 * / 255, and a U8 sum is at most 255² + 127. */
#include "reference/arithmetic/blend.h"

FVI_INLINE void blend_element(const fvi_kernel_args *args, size_t i, fv_type type, float alpha)
{
    fvi_store_float(fvi_get_output(args, 0), i, type,
                    fvi_load_float(fvi_get_input(args, 0), i, type) * (1 - alpha) +
                        fvi_load_float(fvi_get_input(args, 1), i, type) * alpha);
}

FVI_INLINE void blend_elements(const fvi_kernel_args *args, fv_type type)
{
    float alpha = *(const float *)args->params;
    for (size_t i = 0, count = args->count; i < count; i++)
        blend_element(args, i, type, alpha);
}

FVI_INLINE void blend_masked(const fvi_kernel_args *args, fv_type type)
{
    size_t channels = *(const size_t *)args->params;
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1),
                  *weights = fvi_get_input(args, 2);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0, count = args->count; x < count; x++) {
        int weight = weights[x];
        for (size_t i = x * channels; i < (x + 1) * channels; i++) {
            if (type == FV_U8)
                dst[i] = (uint8_t)((a[i] * (255 - weight) + b[i] * weight + 127) / 255);
            else
                blend_element(args, i, type, (float)weight * (1 / 255.0f));
        }
    }
}

FVI_SCALAR_KERNEL(fvi_blend_u16)
{
    blend_elements(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_blend_s16)
{
    blend_elements(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_blend_f32)
{
    blend_elements(args, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_blend_masked_u8)
{
    blend_masked(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_blend_masked_u16)
{
    blend_masked(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_blend_masked_s16)
{
    blend_masked(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_blend_masked_f32)
{
    blend_masked(args, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_select_masked)
{
    size_t pixel_bytes = *(const size_t *)args->params;
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1),
                  *mask = fvi_get_input(args, 2);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0, count = args->count; x < count; x++) {
        const uint8_t *selected = mask[x] ? b : a;
        for (size_t i = x * pixel_bytes; i < (x + 1) * pixel_bytes; i++)
            dst[i] = selected[i];
    }
}
