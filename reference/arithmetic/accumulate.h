/* Elementwise kernels. Input 0 is U8, input 1 is the old accumulator, and output 0 is the new one.
 *
 * The plain and squared forms add src or src² >> shift, which is below 2¹⁶. The weighted ones are
 *     U8:  (acc·(256 − alpha_q8) + src·alpha_q8 + 128) >> 8,               a sum below 2¹⁶
 *     U16: (acc·(65536 − alpha_q16) + 256·src·alpha_q16 + 32768) >> 16,    a sum below 2³²
 *     F32: acc·one_minus_alpha + src·alpha */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int shift;
    unsigned alpha_q8;  /* 0 to 256 */
    unsigned alpha_q16; /* 0 to 65536 */
    float alpha, one_minus_alpha;
} fvi_accumulate_params;

FVI_DECLARE_KERNEL(fvi_accumulate_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_accumulate_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_accumulate_squared_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_accumulate_squared_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_accumulate_weighted_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_accumulate_weighted_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_accumulate_weighted_f32, neon, scalar);
