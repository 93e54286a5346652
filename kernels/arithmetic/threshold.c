/* NEON thresholds and range tests: comparisons in the image's own type, and bitwise selects. */
#include "reference/arithmetic/threshold.h"
#include "kernels/channels.h"
#include "kernels/typed.h"

/* OUTPUT_MASK stores the comparison's result, for U8 with above = 255 and below = 0. */
typedef enum { OUTPUT_CONSTANTS, OUTPUT_MASK, OUTPUT_SRC_ABOVE, OUTPUT_SRC_BELOW } output_mode;

FVI_INLINE void select_outputs(const fvi_kernel_args *args, fv_type type, output_mode mode)
{
    const fvi_threshold_params *params = args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * fvi_get_element_bytes(type);
    uint8x16_t threshold = fvi_repeat_element(&params->threshold, type);
    uint8x16_t above = fvi_repeat_element(&params->above, type),
               below = fvi_repeat_element(&params->below, type);
    for (; dst < end; src += 64, dst += 64) {
        uint8x16_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++) {
            uint8x16_t values = vld1q_u8(src + 16 * v);
            results[v] = fvi_is_greater(values, threshold, type);
            if (mode != OUTPUT_MASK)
                results[v] = vbslq_u8(results[v], mode == OUTPUT_SRC_ABOVE ? values : above,
                                      mode == OUTPUT_SRC_BELOW ? values : below);
        }
        fvi_store_vectors(dst, results, 4);
    }
}

FVI_INLINE void apply_threshold(const fvi_kernel_args *args, fv_type type)
{
    const fvi_threshold_params *params = args->params;
    if (params->keeps_above)
        select_outputs(args, type, OUTPUT_SRC_ABOVE);
    else if (params->keeps_below)
        select_outputs(args, type, OUTPUT_SRC_BELOW);
    else if (type == FV_U8 && params->above.u8 == UINT8_MAX && params->below.u8 == 0)
        select_outputs(args, type, OUTPUT_MASK);
    else
        select_outputs(args, type, OUTPUT_CONSTANTS);
}

FVI_INLINE void test_channel_ranges(const fvi_kernel_args *args, fv_type type, size_t channels)
{
    const fvi_range_params *params = args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    size_t element_bytes = fvi_get_element_bytes(type);
    uint8x16_t low[FV_MAX_CHANNELS], high[FV_MAX_CHANNELS];
    FVI_UNROLL
    for (size_t c = 0; c < channels; c++) {
        low[c] = fvi_repeat_element(&params->low[c], type);
        high[c] = fvi_repeat_element(&params->high[c], type);
    }
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end; dst += 16) {
        uint8x16_t is_inside[4];
        FVI_UNROLL
        for (size_t v = 0; v < element_bytes; v++, src += 16 * channels) {
            fvi_channels planes = fvi_load_channels(src, (int)channels, element_bytes);
            is_inside[v] = vdupq_n_u8(255);
            FVI_UNROLL
            for (size_t c = 0; c < channels; c++)
                is_inside[v] =
                    vandq_u8(is_inside[v], vandq_u8(fvi_is_at_least(planes.val[c], low[c], type),
                                                    fvi_is_at_least(high[c], planes.val[c], type)));
        }
        vst1q_u8(dst, fvi_narrow_masks(is_inside, type));
    }
}

FVI_INLINE void test_range(const fvi_kernel_args *args, fv_type type)
{
    FVI_UNROLL
    for (size_t channels = 1; channels <= FV_MAX_CHANNELS; channels++)
        if (((const fvi_range_params *)args->params)->channels == channels)
            test_channel_ranges(args, type, channels);
}

FVI_NEON_KERNEL(fvi_threshold_u8, .vector_width = 64)
{
    apply_threshold(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_threshold_u16, .vector_width = 32)
{
    apply_threshold(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_threshold_s16, .vector_width = 32)
{
    apply_threshold(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_threshold_f32, .vector_width = 16)
{
    apply_threshold(args, FV_F32);
}

FVI_NEON_KERNEL(fvi_threshold_range_u8, .vector_width = 16)
{
    test_range(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_threshold_range_u16, .vector_width = 16)
{
    test_range(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_threshold_range_s16, .vector_width = 16)
{
    test_range(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_threshold_range_f32, .vector_width = 16)
{
    test_range(args, FV_F32);
}
