/* Floats as 32-bit integers in the same order, which Armv7 compares without flushing subnormals. */
#pragma once

#include "kernels/neon.h"

/* The sign and magnitude in two's complement, so −0 and +0 are equal, and NaN is beyond ±∞. */
FVI_INLINE int32x4_t fvi_convert_floats_to_keys(float32x4_t values)
{
    int32x4_t bits = (int32x4_t)values, sign = vshrq_n_s32(bits, 31);
    return vsubq_s32(veorq_s32(bits, (int32x4_t)vshrq_n_u32((uint32x4_t)sign, 1)), sign);
}
