/* The lanes of each of four vectors, added in pairs. */
#pragma once

#include "kernels/neon.h"

FVI_INLINE int32x4_t fvi_reduce_sums_s32(const int32x4_t sums[4])
{
    return vpaddq_s32(vpaddq_s32(sums[0], sums[1]), vpaddq_s32(sums[2], sums[3]));
}

FVI_INLINE float32x4_t fvi_reduce_sums_f32(const float32x4_t sums[4])
{
    return vpaddq_f32(vpaddq_f32(sums[0], sums[1]), vpaddq_f32(sums[2], sums[3]));
}
