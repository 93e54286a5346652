/* Rounds and measures one group of a map; the contract has the formulas. Adding 1.5·2^(52 − n) to a
 * double leaves it in fixed point with n fraction bits in the low word of the sum, so the remaining
 * arithmetic uses integer lanes. Fractions are 0 to 255 and weights −1 to 256, in 16-bit lanes. */
#include "reference/geometry/map_group.h"
#include "kernels/neon.h"

/* The high word of 1.5·2²⁸. Adding a coordinate raises it by ⌊coordinate / 256⌋. */
enum { Q24_BIAS_HIGH_WORD = 0x41B80000, MAX_HIGH_WORD_OFFSET = FVI_COORDINATE_LIMIT / 2 / 256 };

/* The low and high words of x + bias, then of y + bias. Armv7 has no vectors of doubles. */
FVI_INLINE uint32x4_t add_bias(const double point[2], double bias)
{
#ifdef __aarch64__
    return (uint32x4_t)vaddq_f64(vld1q_f64(point), vdupq_n_f64(bias));
#else
    const double sums[2] = {point[0] + bias, point[1] + bias};
    uint64_t bits[2];
    memcpy(bits, sums, sizeof bits);
    return vcombine_u32(vcreate_u32(bits[0]), vcreate_u32(bits[1]));
#endif
}

/* Rounds four pixels from `first`, and returns their 512·dx·dy, within ±130. `high_word_bits`
 * collects a value that is under 2·MAX_HIGH_WORD_OFFSET if x and y are within half the limit. */
FVI_INLINE int32x4_t round_four_pixels(fvi_group_positions *positions, size_t first,
                                       uint32x4_t q8[2], uint32x4_t *high_word_bits)
{
    uint32x4_t pairs_q8[2], pairs_q24[2];
    FVI_EACH (pair, 2) {
        const double *even = positions->exact[first + 2 * pair],
                     *odd = positions->exact[first + 2 * pair + 1];
        uint32x4x2_t words = vuzpq_u32(add_bias(even, 0x1.8p28), add_bias(odd, 0x1.8p28));
        uint32x4_t min_high_word = vdupq_n_u32(Q24_BIAS_HIGH_WORD - MAX_HIGH_WORD_OFFSET);
        *high_word_bits = vorrq_u32(*high_word_bits, vsubq_u32(words.val[1], min_high_word));
        pairs_q24[pair] = words.val[0];
        pairs_q8[pair] = vuzp1q_u32(add_bias(even, 0x1.8p44), add_bias(odd, 0x1.8p44));
    }
    int32x4_t offsets_q24[2];
    FVI_EACH (axis, 2) {
        q8[axis] = vuzpq_u32(pairs_q8[0], pairs_q8[1]).val[axis];
        vst1q_s32((axis ? positions->y_q8 : positions->x_q8) + first, (int32x4_t)q8[axis]);
        uint32x4_t middle_q24 = vsriq_n_u32(vshlq_n_u32(q8[axis], 16), vdupq_n_u32(0x80000000u), 8);
        offsets_q24[axis] =
            (int32x4_t)vsubq_u32(vuzpq_u32(pairs_q24[0], pairs_q24[1]).val[axis], middle_q24);
    }
    return vshrq_n_s32(vqdmulhq_s32(offsets_q24[0], offsets_q24[1]), 8);
}

static void round_positions(fvi_group_positions *positions)
{
    uint32x4_t high_word_bits = vdupq_n_u32(0);
    uint16x8_t weight_bits = vdupq_n_u16(0);
    for (size_t first = 0; first < FVI_GROUP; first += FVI_BLOCK) {
        uint32x4_t q8[2][2], products[2];
        FVI_EACH (half, 2)
            products[half] = (uint32x4_t)round_four_pixels(positions, first + 4 * half, q8[half],
                                                           &high_word_bits);
        uint16x8_t fraction_mask = vdupq_n_u16(255), weights[FVI_TAPS];
        uint16x8_t right = vandq_u16(fvi_unzip_low_halves(q8[0][0], q8[1][0]), fraction_mask);
        uint16x8_t bottom = vandq_u16(fvi_unzip_low_halves(q8[0][1], q8[1][1]), fraction_mask);
        uint16x8_t product = fvi_unzip_low_halves(products[0], products[1]);
        weights[3] = (uint16x8_t)vhaddq_s16((int16x8_t)vaddq_u16(right, bottom),
                                            (int16x8_t)vsubq_u16(product, vdupq_n_u16(127)));
        weights[2] = vsubq_u16(bottom, weights[3]);
        weights[1] = vsubq_u16(right, weights[3]);
        weights[0] = vsubq_u16(vsubq_u16(vdupq_n_u16(256), right), weights[2]);
        uint8x8x4_t bytes;
        FVI_EACH (tap, FVI_TAPS) {
            weight_bits = vorrq_u16(weight_bits, weights[tap]);
            bytes.val[tap] = vmovn_u16(weights[tap]);
            vst1_u8(positions->weights_by_tap[tap] + first, bytes.val[tap]);
        }
        vst4_u8((uint8_t *)positions->weights_by_pixel + first * FVI_TAPS, bytes);
    }
    positions->has_weights = vmaxvq_u16(weight_bits) <= UINT8_MAX;
    if (vmaxvq_u32(high_word_bits) >= 2 * MAX_HIGH_WORD_OFFSET) /* far outside, or NaN */
        fvi_map_group_scalar.round(positions);
}

static void measure_positions(fvi_group_positions *positions)
{
    FVI_EACH (axis, 2) {
        int32x4_t q8[2 * FVI_GROUP_BLOCKS], minima[FVI_GROUP_BLOCKS], maxima[FVI_GROUP_BLOCKS];
        FVI_EACH (v, 2 * FVI_GROUP_BLOCKS)
            q8[v] = vld1q_s32((axis ? positions->y_q8 : positions->x_q8) + 4 * v);
        FVI_EACH (block, FVI_GROUP_BLOCKS) {
            minima[block] = vminq_s32(q8[2 * block], q8[2 * block + 1]);
            maxima[block] = vmaxq_s32(q8[2 * block], q8[2 * block + 1]);
        }
        int32x4x2_t blocks = {
            {vshrq_n_s32(
                 vpminq_s32(vpminq_s32(minima[0], minima[1]), vpminq_s32(minima[2], minima[3])), 8),
             vshrq_n_s32(
                 vpmaxq_s32(vpmaxq_s32(maxima[0], maxima[1]), vpmaxq_s32(maxima[2], maxima[3])),
                 8)}};
        vst2q_s32((int32_t *)positions->block_extents[axis], blocks);
        fvi_extent extent = {vminvq_s32(blocks.val[0]), vmaxvq_s32(blocks.val[1])};
        positions->extents[axis] = extent;
        FVI_EACH (half, 2) {
            const int32x4_t *quad = q8 + 4 * half;
            uint8x16_t low_bytes = fvi_unzip_high_bytes(
                fvi_unzip_low_halves((uint32x4_t)quad[0], (uint32x4_t)quad[1]),
                fvi_unzip_low_halves((uint32x4_t)quad[2], (uint32x4_t)quad[3]));
            vst1q_u8(positions->offsets[axis] + 16 * half,
                     vsubq_u8(low_bytes, vdupq_n_u8((uint8_t)extent.min)));
        }
    }
}

FVI_DEFINE_VARIANT(fvi_map_group, neon, .round = round_positions, .measure = measure_positions);
