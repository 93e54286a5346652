/* NEON gradient magnitudes. L1 is |gx| + |gy| with saturating instructions. L2 is √(gx² + gy²)
 * in F32: by roots.h for S16, and otherwise by FSQRT, as in the scalar variant. */
#include "reference/arithmetic/magnitude.h"
#include "kernels/arithmetic/roots.h"

FVI_INLINE uint8x16_t compute_l1_s16(uint8x16_t gx, uint8x16_t gy)
{
    return (uint8x16_t)vqaddq_s16(vqabsq_s16((int16x8_t)gx), vqabsq_s16((int16x8_t)gy));
}

FVI_INLINE uint8x16_t compute_l1_s32(uint8x16_t gx, uint8x16_t gy)
{
    return (uint8x16_t)vqaddq_s32(vqabsq_s32((int32x4_t)gx), vqabsq_s32((int32x4_t)gy));
}

FVI_INLINE uint8x16_t compute_l1_f32(uint8x16_t gx, uint8x16_t gy)
{
    return (uint8x16_t)vaddq_f32(vabsq_f32((float32x4_t)gx), vabsq_f32((float32x4_t)gy));
}

FVI_INLINE uint16x8x2_t advance_roots(fvi_pending_roots *pending, const int16_t *gx,
                                      const int16_t *gy)
{
    int16x8_t x[2], y[2];
    return fvi_advance_roots(pending, x, y, gx, gy);
}

FVI_INLINE float32x4_t compute_length(float32x4_t x, float32x4_t y)
{
    return vsqrtq_f32(vaddq_f32(vmulq_f32(x, x), vmulq_f32(y, y)));
}

FVI_INLINE uint8x16_t compute_l2_s32(uint8x16_t gx, uint8x16_t gy)
{
    float32x4_t root = compute_length(vcvtq_f32_s32((int32x4_t)gx), vcvtq_f32_s32((int32x4_t)gy));
    return (uint8x16_t)vcvtq_s32_f32(vaddq_f32(root, vdupq_n_f32(FVI_ALMOST_HALF)));
}

FVI_INLINE uint8x16_t compute_l2_f32(uint8x16_t gx, uint8x16_t gy)
{
    uint32x4_t exponent = vdupq_n_u32(FVI_EXPONENT_BITS);
    uint32x4_t larger =
        vmaxq_u32(vandq_u32((uint32x4_t)gx, exponent), vandq_u32((uint32x4_t)gy, exponent));
    uint32x4_t scale =
        vminq_u32(vmaxq_u32(larger, vdupq_n_u32(FVI_MIN_SCALE)), vdupq_n_u32(FVI_MAX_SCALE));
    float32x4_t inverse = (float32x4_t)vsubq_u32(vdupq_n_u32(FVI_MIN_SCALE + FVI_MAX_SCALE), scale);
    float32x4_t root =
        compute_length(vmulq_f32((float32x4_t)gx, inverse), vmulq_f32((float32x4_t)gy, inverse));
    return (uint8x16_t)vmulq_f32(root, (float32x4_t)scale);
}

FVI_NEON_KERNEL(fvi_magnitude_l1_s16, .vector_width = 32)
{
    fvi_map_pairs(args, 2, 4, compute_l1_s16);
}

FVI_NEON_KERNEL(fvi_magnitude_l1_s32, .vector_width = 16)
{
    fvi_map_pairs(args, 4, 4, compute_l1_s32);
}

FVI_NEON_KERNEL(fvi_magnitude_l1_f32, .vector_width = 16)
{
    fvi_map_pairs(args, 4, 4, compute_l1_f32);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_magnitude_l2_s16, .vector_width = 16)
{
    const int16_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    int16_t *dst = fvi_get_output(args, 0), *last = dst + args->count - 16;
    fvi_pending_roots pending = {0};
    advance_roots(&pending, gx, gy);
    for (; dst < last; dst += 16)
        fvi_store_pair(dst, advance_roots(&pending, gx += 16, gy += 16));
    fvi_store_pair(dst, advance_roots(&pending, gx, gy));
}

FVI_NEON_KERNEL(fvi_magnitude_l2_s32, .vector_width = 16)
{
    fvi_map_pairs(args, 4, 4, compute_l2_s32);
}

FVI_NEON_KERNEL(fvi_magnitude_l2_f32, .vector_width = 8)
{
    fvi_map_pairs(args, 4, 2, compute_l2_f32);
}
