/* Divisions of sixteen bytes: the vector forms of fvi_divide_by_255() and
 * fvi_compute_quotient(). */
#pragma once

#include "kernels/channels.h"
#include "reference/color/quotient.h"

/* With n = product + 128, the quotient is (n + (n >> 8)) >> 8. That sum is at most 65407. */
FVI_INLINE uint8x16_t fvi_divide_lanes_by_255(uint16x8x2_t products)
{
    uint16x8_t low = products.val[0], high = products.val[1];
    low = vaddq_u16(low, vdupq_n_u16(128));
    high = vaddq_u16(high, vdupq_n_u16(128));
    return fvi_unzip_high_bytes(vsraq_n_u16(low, low, 8), vsraq_n_u16(high, high, 8));
}

typedef struct {
    int8x16_t shift;
    uint8x16_t reciprocal;
} fvi_divisors;

/* fvi_reciprocal_table, with offsets_q3 extrapolated to a divisor of 0, modulo 256. */
typedef struct {
    uint8x16_t bases, slopes_q3, intercepts_q3;
} fvi_reciprocal_vectors;

FVI_INLINE fvi_reciprocal_vectors fvi_load_reciprocal_table(void)
{
    const uint8x16_t last_divisors = {135, 143, 151, 159, 167, 175, 183, 191,
                                      199, 207, 215, 223, 231, 239, 247, 255};
    uint8x16_t slopes_q3 = vld1q_u8(fvi_reciprocal_table.slopes_q3);
    return (fvi_reciprocal_vectors){
        vld1q_u8(fvi_reciprocal_table.bases), slopes_q3,
        vmlaq_u8(vld1q_u8(fvi_reciprocal_table.offsets_q3), slopes_q3, last_divisors)};
}

/* intercept − slope·divisor wraps to its true value, which is at most 216. A divisor of 0 requires
 * dividends of 0, and gives quotients of 0. */
FVI_INLINE fvi_divisors fvi_invert_divisors(fvi_reciprocal_vectors table, uint8x16_t divisor)
{
    int8x16_t shift = (int8x16_t)vclzq_u8(divisor);
    uint8x16_t normalized = vshlq_u8(divisor, shift);
    uint8x16_t segment = vshrq_n_u8(vaddq_u8(normalized, normalized), 4);
    uint8x16_t increment_q3 = vmlsq_u8(vqtbl1q_u8(table.intercepts_q3, segment),
                                       vqtbl1q_u8(table.slopes_q3, segment), normalized);
    return (fvi_divisors){shift, vsraq_n_u8(vqtbl1q_u8(table.bases, segment), increment_q3, 3)};
}

FVI_INLINE uint8x16_t fvi_compute_quotients(uint8x16_t dividend, fvi_divisors divisors)
{
    dividend = vshlq_u8(dividend, divisors.shift);
    uint16x8x2_t products = fvi_multiply_bytes_wide(dividend, divisors.reciprocal);
    return vqaddq_u8(dividend,
                     vqrshrn_high_n_u16(vqrshrn_n_u16(products.val[0], 8), products.val[1], 8));
}
