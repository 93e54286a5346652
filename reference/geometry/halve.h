/* Stencil kernels on the full-size grid, with a subsampled output: the mean of each 2×2 block.
 * Integers are (sum + 2) >> 2, summed in twice their bits. Floats are multiplied by ¼ first, so
 * that no sum overflows, and added vertically, then horizontally. The parameter is the channel
 * count, as an int. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_halve_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_halve_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_halve_f32, neon, scalar);
