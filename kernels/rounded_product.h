/* sum + the rounded Q15 product of two 16-bit lanes, for sums that cannot overflow. Armv8.1 has one
 * instruction for it, and every core with dot products has Armv8.1, so a body that uses these is
 * compiled for both tiers and gives the same bytes. */
#pragma once

#include "kernels/neon.h"

/* `q` is q for 128-bit vectors, and empty for 64-bit ones. */
#ifdef __ARM_FEATURE_QRDMX
#define FVI_ADD_ROUNDED_PRODUCT(q, sum, a, b) vqrdmlah##q##_s16(sum, a, b)
#define FVI_ADD_ROUNDED_LANE_PRODUCT(q, sum, a, b, lane) vqrdmlah##q##_lane_s16(sum, a, b, lane)
#else
#define FVI_ADD_ROUNDED_PRODUCT(q, sum, a, b) vadd##q##_s16(sum, vqrdmulh##q##_s16(a, b))
#define FVI_ADD_ROUNDED_LANE_PRODUCT(q, sum, a, b, lane)                                           \
    vadd##q##_s16(sum, vqrdmulh##q##_lane_s16(a, b, lane))
#endif
