/* What the variants of fvi_square_sum_* share. They filter a column of eight elements from top to
 * bottom, with all weights in registers, so each line is loaded and centred once. */
#pragma once

#include "kernels/neon.h"
#include "reference/filter/weighted_sum.h"

enum { FVI_SQUARE_ROWS = 16, FVI_MAX_SQUARE_SIZE = 5 };

/* Sums are of weight·(pixel − 128). The absolute weights total at most 255, so they fit S16.
 * `quotient.start` is 128·Σ weight + divisor/2: the first term is a multiple of the divisor and
 * becomes `offset`, and a rounding shift supplies the second. */
typedef struct {
    int16x8_t minus_shift, offset;
} fvi_square_quotient;

FVI_INLINE fvi_square_quotient fvi_make_square_quotient(const fvi_quotient *quotient)
{
    return (fvi_square_quotient){vdupq_n_s16((int16_t)-quotient->shift),
                                 vdupq_n_s16((int16_t)(quotient->start >> quotient->shift))};
}

FVI_INLINE int8x16_t fvi_center_bytes(uint8x16_t bytes)
{
    return (int8x16_t)veorq_u8(bytes, vdupq_n_u8(128));
}

FVI_INLINE bool fvi_is_square_row(int y)
{
    return y >= 0 && y < FVI_SQUARE_ROWS;
}

/* Eight copies of each weight. With vcombine_s8(), GCC 16 would keep the low half in a second
 * register. */
FVI_INLINE int8x16_t fvi_repeat_weight_pair(int16_t low, int16_t high)
{
    return vbslq_s8(vcombine_u8(vdup_n_u8(255), vdup_n_u8(0)), vdupq_n_s8((int8_t)low),
                    vdupq_n_s8((int8_t)high));
}
