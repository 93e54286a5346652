/* Stencil kernels of 3x3 non-maximum suppression. The parameter is a size_t: the channel count. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_suppress_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_suppress_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_suppress_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_suppress_f32, neon, scalar);
