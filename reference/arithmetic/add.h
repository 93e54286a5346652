/* Elementwise kernels from two images of one type to that type, or if `widening` from U8 to S16.
 *
 * dst = a + b, a − b, |a − b|, min(a, b) or max(a, b), saturated. Widened results are from −255 to
 * 510, so none saturates. For F32 extremes, NaN propagates and −0 is less than +0. */
#pragma once

#include "reference/kernel.h"

typedef enum { FVI_SUM, FVI_DIFFERENCE, FVI_DISTANCE, FVI_MINIMUM, FVI_MAXIMUM } fvi_combination;

FVI_DECLARE_KERNEL(fvi_add_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_add_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_add_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_add_f32, neon, scalar);

FVI_DECLARE_KERNEL(fvi_subtract_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_subtract_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_subtract_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_subtract_f32, neon, scalar);

FVI_DECLARE_KERNEL(fvi_absdiff_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_absdiff_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_absdiff_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_absdiff_f32, neon, scalar);

FVI_DECLARE_KERNEL(fvi_minimum_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_minimum_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_minimum_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_minimum_f32, neon, scalar);

FVI_DECLARE_KERNEL(fvi_maximum_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_maximum_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_maximum_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_maximum_f32, neon, scalar);

FVI_DECLARE_KERNEL(fvi_add_widening, neon, scalar);
FVI_DECLARE_KERNEL(fvi_subtract_widening, neon, scalar);
