/* The U8 bilinear arithmetic that all paths of the NEON sampler share, with Q8 fractions:
 *
 *     left, right = top·(256 − fraction_y) + bottom·fraction_y           0 to 255·256, in U16
 *     dst = ((left + right) / 2 + (right − left) / 2·(fraction_x − 128) / 128 + 128) >> 8
 *
 * Half the difference is within ±255·128, and fits S16. */
#pragma once

#include "kernels/neon.h"
#include "reference/geometry/sample.h"

/* Eight bilinear results, as 16-bit terms that fvi_finish_blends() adds. */
typedef struct {
    uint16x8_t middle, horizontal_term;
} fvi_bilinear_partial;

/* top·(256 − fraction) + bottom·fraction, for sixteen columns. AArch64 adds the 128 that rounds
 * the final result here, where it is free. The sum fits 16 bits although intermediate values wrap.
 */
FVI_INLINE uint16x8x2_t fvi_blend_v(uint8x16_t top, uint8x16_t bottom, uint8x16_t fraction)
{
#ifdef __aarch64__
    uint8x16_t half = vdupq_n_u8(128);
    uint16x8_t low = (uint16x8_t)vzip1q_u8(half, top), high = (uint16x8_t)vzip2q_u8(half, top);
#else
    uint16x8_t low = vshll_n_u8(vget_low_u8(top), 8), high = vshll_high_n_u8(top, 8);
#endif
    low = vmlsl_u8(low, vget_low_u8(top), vget_low_u8(fraction));
    high = vmlsl_high_u8(high, top, fraction);
    return (uint16x8x2_t){{vmlal_u8(low, vget_low_u8(bottom), vget_low_u8(fraction)),
                           vmlal_high_u8(high, bottom, fraction)}};
}

/* `centered_q16` is (fraction_x − 128)·256, from −2¹⁵ to 127·256. Measuring the fraction from the
 * midpoint of `left` and `right` makes it fit S16. */
FVI_INLINE fvi_bilinear_partial fvi_blend_h(uint16x8_t left, uint16x8_t right,
                                            int16x8_t centered_q16)
{
    int16x8_t horizontal_term = vqrdmulhq_s16((int16x8_t)vhsubq_u16(right, left), centered_q16);
    return (fvi_bilinear_partial){vhaddq_u16(left, right), (uint16x8_t)horizontal_term};
}

/* `top` and `bottom` are eight left taps, then eight right ones; `fraction_y` is the same in both
 * halves. */
FVI_INLINE fvi_bilinear_partial fvi_blend_taps(uint8x16_t top, uint8x16_t bottom,
                                               int16x8_t centered_x_q16, uint8x16_t fraction_y)
{
    uint16x8x2_t columns = fvi_blend_v(top, bottom, fraction_y);
    return fvi_blend_h(columns.val[0], columns.val[1], centered_x_q16);
}

FVI_INLINE uint8x8_t fvi_finish_blend(fvi_bilinear_partial blend)
{
#ifdef __aarch64__
    return vaddhn_u16(blend.middle, blend.horizontal_term);
#else
    return vraddhn_u16(blend.middle, blend.horizontal_term);
#endif
}

FVI_INLINE uint8x16_t fvi_finish_blends(fvi_bilinear_partial first, fvi_bilinear_partial second)
{
    return vcombine_u8(fvi_finish_blend(first), fvi_finish_blend(second));
}

/* Eight bytes, in both halves of a vector. */
FVI_INLINE uint8x16_t fvi_load_duplicated(const uint8_t *bytes)
{
    uint64_t half;
    memcpy(&half, bytes, sizeof half);
    return (uint8x16_t)vdupq_n_u64(half);
}

/* The lookup indices of a block: its eight `cells` for the left taps, then those plus 1 for the
 * right taps. */
FVI_INLINE uint8x16_t fvi_load_tap_cells(const uint8_t *cells)
{
    return vaddq_u8(fvi_load_duplicated(cells), vcombine_u8(vdup_n_u8(0), vdup_n_u8(1)));
}
