/* Stencil kernels from U8 to S16 gradients: output 0 is gx and output 1 is gy.
 * The parameter is a size_t: the channel count. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_sobel_3, neon_in_order, neon, scalar);
FVI_DECLARE_KERNEL(fvi_scharr, neon, scalar);
FVI_DECLARE_KERNEL(fvi_central_difference, neon, scalar);
