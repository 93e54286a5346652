/* A point kernel. The inputs are U8 a and b, and their F32 weights u and v, with one channel. With
 * r = 4 / (u + v + FVI_WEIGHT_EPSILON), the output is (a·(u·r) + b·(v·r)) / 4, rounded and
 * saturated. The factor keeps r from being subnormal. The parameter is the channel count, as an
 * int. */
#pragma once

#include "reference/kernel.h"

#define FVI_WEIGHT_EPSILON 1e-5f

FVI_DECLARE_KERNEL(fvi_blend_normalized, neon, scalar);
