/* NEON blend by two F32 weights: (a·(u·r) + b·(v·r) + 2) >> 2, with one division for r = 4 / (u
 * + v + ε) in each pixel. Weights are any floats, so the lanes are floats, and their conversion
 * saturates. */
#include "reference/arithmetic/blend_normalized.h"
#include "kernels/channels.h"

FVI_INLINE uint8x16_t blend_bytes(uint8x16_t a, uint8x16_t b, const float32x4_t weights_a[4],
                                  const float32x4_t weights_b[4])
{
    uint16x8_t halves[2];
    FVI_EACH (half, 2) {
        float32x4x2_t first = fvi_convert_u16_to_f32(fvi_widen_u8(a).val[half]);
        float32x4x2_t second = fvi_convert_u16_to_f32(fvi_widen_u8(b).val[half]);
        uint32x4_t rounded[2];
        FVI_EACH (i, 2)
            rounded[i] = vcvtq_u32_f32(
                vaddq_f32(vaddq_f32(vmulq_f32(first.val[i], weights_a[2 * half + i]),
                                    vmulq_f32(second.val[i], weights_b[2 * half + i])),
                          vdupq_n_f32(2)));
        halves[half] = vqshrn_high_n_u32(vqshrn_n_u32(rounded[0], 2), rounded[1], 2);
    }
    return vqmovn_high_u16(vqmovn_u16(halves[0]), halves[1]);
}

FVI_INLINE void split_channels(const uint8_t *src, uint8x16_t *planes, int channels)
{
    fvi_channels pixels = fvi_load_channels(src, channels, 1);
    FVI_EACH (c, (size_t)channels)
        planes[c] = pixels.val[c];
}

FVI_INLINE void merge_channels(uint8_t *dst, const uint8x16_t *planes, int channels)
{
    fvi_store_channels(dst, (fvi_channels){{planes[0], planes[1], planes[2], planes[3]}}, channels,
                       1);
}

/* The channels are a loop, so that one copy of the arithmetic serves every count. */
FVI_NEON_KERNEL(fvi_blend_normalized, .vector_width = 16)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    const float *u = fvi_get_input(args, 2), *v = fvi_get_input(args, 3);
    uint8_t *dst = fvi_get_output(args, 0);
    int channels = *(const int *)args->params;
    uint8x16_t planes_a[FV_MAX_CHANNELS] = {0}, planes_b[FV_MAX_CHANNELS] = {0};
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        float32x4_t weights_a[4], weights_b[4];
        FVI_EACH (i, 4) {
            float32x4_t first = vld1q_f32(u + x + 4 * i), second = vld1q_f32(v + x + 4 * i);
            float32x4_t reciprocal =
                vdivq_f32(vdupq_n_f32(4),
                          vaddq_f32(vaddq_f32(first, second), vdupq_n_f32(FVI_WEIGHT_EPSILON)));
            weights_a[i] = vmulq_f32(first, reciprocal);
            weights_b[i] = vmulq_f32(second, reciprocal);
        }
        size_t offset = x * (size_t)channels;
        FVI_WITH_CHANNELS(channels, split_channels, a + offset, planes_a);
        FVI_WITH_CHANNELS(channels, split_channels, b + offset, planes_b);
        for (int c = 0; c < channels; c++)
            planes_a[c] = blend_bytes(planes_a[c], planes_b[c], weights_a, weights_b);
        FVI_WITH_CHANNELS(channels, merge_channels, dst + offset, planes_a);
    }
}
