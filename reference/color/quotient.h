/* Division of a product of two bytes by 255, and of a byte times 255 by a byte. */
#pragma once

#include "reference/kernel.h"

/* Rounded to nearest, for a `product` up to 255². */
FVI_INLINE int fvi_divide_by_255(int product)
{
    return (product + ((product + 128) >> 8) + 128) >> 8;
}

/* 255 · 256 / divisor − 256 for divisors from 128 to 255, as 16 line segments. The divisor
 * 135 + 8 i − k, with k from 0 to 7, gives bases[i] + (k · slopes_q3[i] + offsets_q3[i]) / 8. The
 * entries come from an exhaustive search for the least squared error of the quotients. */
typedef struct {
    uint8_t bases[16], slopes_q3[16], offsets_q3[16];
} fvi_reciprocal_segments;

extern const fvi_reciprocal_segments fvi_reciprocal_table;

/* 255 · dividend / divisor with an error under 1, where 0 ≤ dividend ≤ divisor and divisor > 0. */
FVI_INLINE uint8_t fvi_compute_quotient(int dividend, int divisor)
{
    const fvi_reciprocal_segments *table = &fvi_reciprocal_table;
    int shift = __builtin_clz((unsigned)divisor) - 24;
    int i = (divisor << shift) / 8 - 16, k = 7 - (divisor << shift) % 8;
    int reciprocal = table->bases[i] + ((k * table->slopes_q3[i] + table->offsets_q3[i]) >> 3);
    dividend <<= shift;
    return fvi_saturate_u8(dividend + ((dividend * reciprocal + 128) >> 8));
}
