/* Scalar gradient magnitudes; see magnitude.h. */
#include "reference/arithmetic/magnitude.h"

#include <math.h>
#include <stdlib.h>

FVI_SCALAR_KERNEL(fvi_magnitude_l1_s16)
{
    const int16_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    int16_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = fvi_saturate_s16(abs(gx[i]) + abs(gy[i]));
}

FVI_SCALAR_KERNEL(fvi_magnitude_l1_s32)
{
    const int32_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    int32_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        long long sum = llabs(gx[i]) + llabs(gy[i]);
        dst[i] = sum < INT32_MAX ? (int32_t)sum : INT32_MAX;
    }
}

FVI_SCALAR_KERNEL(fvi_magnitude_l1_f32)
{
    const float *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    float *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = fabsf(gx[i]) + fabsf(gy[i]);
}

/* What FRSQRTE and VRSQRTE give for a positive normal number. The architecture defines it: the root
 * is taken at the centre of one of 256 intervals of [¼, 1), and rounded to nine bits. */
static float estimate_reciprocal_root(float value)
{
    uint32_t bits = fvi_bitcast_to_u32(value), exponent = bits >> 23;
    uint32_t center = (256 + (bits >> 15 & 254) + 1) << (~exponent & 1);
    uint32_t root = (uint32_t)sqrt(0x1p28 / center);
    return fvi_bitcast_to_f32((380 - exponent) / 2 << 23 | ((root + 1) / 2 & 255) << 15);
}

/* With y ≈ 1/√s and r = s·y, one Newton step gives √s ≈ r·(3 − r·y)/2. Up to a root of 2¹⁵ it is at
 * most 0.41 low. */
FVI_SCALAR_KERNEL(fvi_magnitude_l2_s16)
{
    const int16_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    int16_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        uint32_t sum = (uint32_t)(gx[i] * gx[i]) + (uint32_t)(gy[i] * gy[i]);
        float square = sum ? (float)sum : 0x1p-8f, estimate = estimate_reciprocal_root(square);
        float root = square * estimate, step = (float)((3 - (double)root * estimate) / 2);
        /* Floats from 2²³ are integers, so this rounds. */
        dst[i] = fvi_saturate_s16((int)(fvi_bitcast_to_u32(root * step + 0x1p23f) & 0xFFFF));
    }
}

FVI_SCALAR_KERNEL(fvi_magnitude_l2_s32)
{
    const int32_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    int32_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        float x = (float)gx[i], y = (float)gy[i], root = sqrtf(x * x + y * y) + FVI_ALMOST_HALF;
        dst[i] = root < 0x1p31f ? (int32_t)root : INT32_MAX;
    }
}

/* Scaling by the larger exponent is exact, and keeps the squares in range. */
FVI_SCALAR_KERNEL(fvi_magnitude_l2_f32)
{
    const float *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    float *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        int larger = fvi_max((int)(fvi_bitcast_to_u32(gx[i]) & FVI_EXPONENT_BITS),
                             (int)(fvi_bitcast_to_u32(gy[i]) & FVI_EXPONENT_BITS));
        uint32_t scale = (uint32_t)fvi_clamp(larger, FVI_MIN_SCALE, FVI_MAX_SCALE);
        float inverse = fvi_bitcast_to_f32(FVI_MIN_SCALE + FVI_MAX_SCALE - scale);
        float x = gx[i] * inverse, y = gy[i] * inverse;
        dst[i] = sqrtf(x * x + y * y) * fvi_bitcast_to_f32(scale);
    }
}
