/* Scalar thresholds and range tests. They compare floats, which hold every 16-bit integer
 * exactly. */
#include "reference/arithmetic/threshold.h"

FVI_INLINE void apply_threshold(const fvi_kernel_args *args, fv_type type)
{
    const fvi_threshold_params params = *(const fvi_threshold_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    size_t element_bytes = fvi_get_element_bytes(type);
    float threshold = fvi_load_float(&params.threshold, 0, type);
    for (size_t i = 0, count = args->count; i < count; i++) {
        bool is_above = fvi_load_float(src, i, type) > threshold,
             is_kept = is_above ? params.keeps_above : params.keeps_below;
        memmove(dst + i * element_bytes,
                is_kept    ? (const void *)(src + i * element_bytes)
                : is_above ? &params.above
                           : &params.below,
                element_bytes);
    }
}

FVI_INLINE void test_range(const fvi_kernel_args *args, fv_type type)
{
    const fvi_range_params params = *(const fvi_range_params *)args->params;
    const void *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0, count = args->count; x < count; x++) {
        bool is_inside = true;
        for (size_t c = 0; c < params.channels; c++) {
            float value = fvi_load_float(src, x * params.channels + c, type);
            is_inside &= value >= fvi_load_float(&params.low[c], 0, type) &&
                         value <= fvi_load_float(&params.high[c], 0, type);
        }
        dst[x] = is_inside ? 255 : 0;
    }
}

FVI_SCALAR_KERNEL(fvi_threshold_u8)
{
    apply_threshold(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_threshold_u16)
{
    apply_threshold(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_threshold_s16)
{
    apply_threshold(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_threshold_f32)
{
    apply_threshold(args, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_threshold_range_u8)
{
    test_range(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_threshold_range_u16)
{
    test_range(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_threshold_range_s16)
{
    test_range(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_threshold_range_f32)
{
    test_range(args, FV_F32);
}
