/* Point kernels from inputs 0 and 1 to an output of their type. */
#pragma once

#include "reference/kernel.h"

/* Elementwise: a·(1 − alpha) + b·alpha in floats. The parameter is a float: alpha. U8 uses the
 * kernel of weighted accumulation instead. */
FVI_DECLARE_KERNEL(fvi_blend_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_blend_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_blend_f32, neon, scalar);

/* By pixels, with a U8 weight as input 2. The parameter is a size_t: the channel count. */
FVI_DECLARE_KERNEL(fvi_blend_masked_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_blend_masked_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_blend_masked_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_blend_masked_f32, neon, scalar);

/* Input 1 where input 2 is not 0. The parameter is a size_t: the bytes of a pixel. */
FVI_DECLARE_KERNEL(fvi_select_masked, neon, scalar);
