/* Elementwise kernels from gx and gy to a magnitude of their type.
 *
 * L1 is |gx| + |gy| and L2 is √(gx² + gy²); integers saturate. For S16, gx² + gy² is at most 2³¹,
 * so it is summed unsigned. */
#pragma once

#include "reference/kernel.h"

/* The float just below ½: adding it and truncating rounds, and leaves integers unchanged. */
#define FVI_ALMOST_HALF 0x1.fffffep-2f

/* The exponent bits of a float, and the range of them whose reciprocal is a normal number too. */
enum { FVI_EXPONENT_BITS = 255 << 23, FVI_MIN_SCALE = 1 << 23, FVI_MAX_SCALE = 253 << 23 };

FVI_DECLARE_KERNEL(fvi_magnitude_l1_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_magnitude_l1_s32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_magnitude_l1_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_magnitude_l2_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_magnitude_l2_s32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_magnitude_l2_f32, neon, scalar);
