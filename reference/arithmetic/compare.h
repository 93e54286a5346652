/* Elementwise kernels from two images of one type to a U8 mask. The parameter is an fv_comparison.
 *
 * dst = 255 where the relation holds, and otherwise 0. The scalar variants compare floats, which
 * represent every 16-bit integer exactly. */
#pragma once

#include "reference/kernel.h"

#include <fovea/arithmetic.h>

FVI_DECLARE_KERNEL(fvi_compare_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_compare_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_compare_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_compare_f32, neon, scalar);
