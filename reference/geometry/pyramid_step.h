/* Stencil kernels of radius 2 on the full-size grid, with the small image as a subsampled port.
 * With taps = (1, 4, 6, 4, 1) on each axis, down is (Σ + 128) >> 8, where Σ ≤ 255·256. Up inserts
 * zeros, and is (Σ + 32) >> 6, where Σ ≤ 255·64. The parameter is the channel count, as an int. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_pyramid_down, neon, scalar);
FVI_DECLARE_KERNEL(fvi_pyramid_up, neon, scalar);
