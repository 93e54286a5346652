/* Elementwise kernels. An integer result is a·b·multiplier / 2^shift, rounded and saturated.
 *
 * |a·b| < 2³² and multiplier < 2³¹, so the product fits an int64_t. An F32 result is (a·b)·scale.
 */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int32_t multiplier; /* not negative */
    int shift;          /* 14 to 62 */
    float scale;
    bool is_scaled; /* false if the scale is 1 */
} fvi_multiply_params;

FVI_DECLARE_KERNEL(fvi_multiply_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_multiply_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_multiply_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_multiply_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_multiply_widening, neon, scalar);
