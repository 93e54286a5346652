/* The bicubic blend of U8. A block's taps are transposed so that a lane is a pixel. The horizontal
 * weights have eleven bits, so the two inner ones are split for 8-bit multiplies:
 *
 *     weight_q10 = 16·coarse − excess                 coarse ≤ 65, and excess is 0 to 15
 *     negative   = left·p₀ + excess₁·p₁ + excess₂·p₂ + right·p₃       at most 223·255, in U16
 *     −row_q6    = round(negative / 16) − coarse₁·p₁ − coarse₂·p₂     −19400 to 3100, in S16
 *     sum_q6     = Σ round(−row_q6 · −weight_q15 / 2¹⁵)               −7300 to 23700, in S16 */
#include "kernels/geometry/sample_tune.h"

#include "kernels/geometry/sample_cubic.h"
#include "kernels/geometry/sample_planes.h"

#include <stdatomic.h>

/* The terms of the contract: `left` and `right` without their factor of ¾, and `ramp`. */
typedef struct {
    int16x8_t left_q17, right_q17, ramp_q16;
} cubic_terms;

FVI_INLINE cubic_terms compute_terms(int16x8_t c_q16)
{
    int16x8_t g_q17 = vsubq_s16(vdupq_n_s16(INT16_MAX), vqrdmulhq_s16(c_q16, c_q16));
    int16x8_t product_q18 = vqrdmulhq_s16(g_q17, c_q16);
    int16x8_t left = vhsubq_s16(g_q17, product_q18), right = vhaddq_s16(g_q17, product_q18);
    return (cubic_terms){left, right, vsraq_n_s16(c_q16, product_q18, 3)};
}

/* By tap; `coarse` is for taps 1 and 2. They are in whichever half of a vector the taps are. */
typedef struct {
    uint8x16_t negative[4], coarse[2];
} horizontal_weights;

FVI_INLINE horizontal_weights compute_weights_h(cubic_terms terms, size_t channels)
{
    uint16x8_t left = (uint16x8_t)vqrdmulhq_n_s16(terms.left_q17, 192),
               right = (uint16x8_t)vqrdmulhq_n_s16(terms.right_q17, 192),
               ramp = (uint16x8_t)vrshrq_n_s16(terms.ramp_q16, 6);
    /* weight_q10 + 15 is 16·coarse + 15 − excess. */
    uint16x8_t raised[2] = {vsubq_u16(vaddq_u16(left, vdupq_n_u16(512 + 15)), ramp),
                            vaddq_u16(vaddq_u16(right, vdupq_n_u16(512 + 15)), ramp)};
    const uint16x8_t negative[4] = {left, vbicq_u16(vdupq_n_u16(15), raised[0]),
                                    vbicq_u16(vdupq_n_u16(15), raised[1]), right};
    horizontal_weights weights;
    /* With one channel, even taps are only in low halves, so they share vectors with odd ones. */
    size_t odd = channels == 1;
    FVI_EACH (tap, 4)
        weights.negative[tap] = fvi_unzip_low_bytes(negative[tap & ~odd], negative[tap | odd]);
    FVI_EACH (k, 2)
        weights.coarse[k] = vshrn_high_n_u16(vshrn_n_u16(raised[k | odd], 4), raised[k & ~odd], 4);
    return weights;
}

FVI_INLINE int16x8x4_t compute_negated_weights_v(cubic_terms terms)
{
    int16x8_t top = vqrdmulhq_n_s16(terms.left_q17, 6144),
              bottom = vqrdmulhq_n_s16(terms.right_q17, 6144), minus_one = vdupq_n_s16(INT16_MIN);
    return (int16x8x4_t){{top, vqsubq_s16(vhaddq_s16(minus_one, terms.ramp_q16), top),
                          vqsubq_s16(vhsubq_s16(minus_one, terms.ramp_q16), bottom), bottom}};
}

/* The offset of the second 8-byte load in a row of taps, which ends where the row does. */
FVI_INLINE size_t get_second_offset(size_t channels)
{
    return channels == 3 ? 4 : 8;
}

/* Plane k is byte 2k of each pixel's row of taps, then byte 2k + 1. */
FVI_INLINE void load_tap_planes(const uint8_t *const row[2], const ptrdiff_t *offsets,
                                size_t channels, uint8x16_t *planes)
{
    FVI_EACH (part, (channels + 1) / 2) {
        uint8x16x4_t loaded = fvi_load_planes(row[part], offsets);
        FVI_EACH (k, 4)
            if (part == 0 || k + get_second_offset(channels) / 2 >= 4)
                planes[part * get_second_offset(channels) / 2 + k] = loaded.val[k];
    }
}

/* Returns −row_q6 of one channel. */
FVI_INLINE int16x8_t sum_row(const uint8x16_t *planes, const horizontal_weights *weights,
                             size_t channel, size_t channels)
{
    uint16x8_t sum = vdupq_n_u16(0);
    FVI_EACH (tap, 4) {
        size_t byte_index = tap * channels + channel;
        uint8x16_t taps = planes[byte_index / 2], factors = weights->negative[tap];
        if (byte_index % 2)
            sum = tap ? vmlal_high_u8(sum, taps, factors) : vmull_high_u8(taps, factors);
        else
            sum = tap ? vmlal_u8(sum, vget_low_u8(taps), vget_low_u8(factors))
                      : vmull_u8(vget_low_u8(taps), vget_low_u8(factors));
    }
    sum = vrshrq_n_u16(sum, 4);
    FVI_EACH (k, 2) {
        size_t byte_index = (k + 1) * channels + channel;
        uint8x16_t taps = planes[byte_index / 2], factors = weights->coarse[k];
        sum = byte_index % 2 ? vmlsl_high_u8(sum, taps, factors)
                             : vmlsl_u8(sum, vget_low_u8(taps), vget_low_u8(factors));
    }
    return (int16x8_t)sum;
}

FVI_INLINE cubic_terms load_terms(const fvi_cubic_run *run, size_t i, size_t axis)
{
    const fvi_fractions *fractions = &run->fractions[i / FVI_GROUP];
    uint8x8_t coarse = axis ? veor_u8(vld1_u8(fractions->y + i % FVI_GROUP), vdup_n_u8(128))
                            : (uint8x8_t)vld1_s8(fractions->centered_x + i % FVI_GROUP);
    return compute_terms(
        (int16x8_t)fvi_zip_halves(vld1_u8((axis ? run->fine_y : run->fine_x) + i), coarse));
}

/* Where the registers allow, each row is transposed during the products of the row before. */
FVI_INLINE void blend_blocks(const fvi_cubic_run *shared_run, const uint8_t *shared_rows[4][2],
                             uint8_t *dst, size_t channels)
{
    const fvi_cubic_run run = *shared_run;
    const uint8_t *rows[4][2];
    FVI_EACH (i, 8)
        rows[i / 2][i % 2] = shared_rows[i / 2][i % 2];
    for (size_t i = run.first; i < run.end; i += FVI_BLOCK, dst += FVI_BLOCK * channels) {
        ptrdiff_t offsets[FVI_BLOCK];
        FVI_EACH (k, FVI_BLOCK)
            offsets[k] = run.offsets[i + k];
        horizontal_weights weights_h = compute_weights_h(load_terms(&run, i, 0), channels);
        int16x8x4_t weights_v = compute_negated_weights_v(load_terms(&run, i, 1));
        int16x8_t sums_q6[FV_MAX_CHANNELS];
        uint8x16_t planes[4][2 * FV_MAX_CHANNELS];
        if (FVI_HAS_32_VECTORS)
            load_tap_planes(rows[0], offsets, channels, planes[0]);
        FVI_EACH (y, 4) {
            size_t loaded_row = y + FVI_HAS_32_VECTORS;
            if (loaded_row < 4)
                load_tap_planes(rows[loaded_row], offsets, channels, planes[loaded_row]);
            FVI_EACH (c, channels) {
                int16x8_t product =
                    vqrdmulhq_s16(sum_row(planes[y], &weights_h, c, channels), weights_v.val[y]);
                sums_q6[c] = y ? vaddq_s16(sums_q6[c], product) : product;
            }
            /* A compiler barrier: GCC would load all four rows at once, and spill. */
            if (channels > 1)
                atomic_signal_fence(memory_order_seq_cst);
        }
        uint8x8_t results[FV_MAX_CHANNELS];
        FVI_EACH (c, channels)
            results[c] = vqrshrun_n_s16(sums_q6[c], 6);
        fvi_store_block(results, (int)channels, dst);
    }
}

/* The compiler cannot relate the pointers of `rows` here, so one offset indexes them all. */
FVI_ARMV7_SCHEDULE_LATE
static FVI_NOINLINE void blend_rows(const fvi_cubic_run *run, const uint8_t *rows[4][2],
                                    int channels, uint8_t *dst)
{
    FVI_WITH_CHANNELS(channels, blend_blocks, run, rows, dst);
}

void fvi_blend_cubic_u8(const fvi_cubic_run *run, int channels, uint8_t *dst)
{
    const uint8_t *rows[4][2];
    FVI_EACH (y, 4) {
        rows[y][0] = run->base + (ptrdiff_t)y * run->stride_bytes;
        rows[y][1] = rows[y][0] + get_second_offset((size_t)channels);
    }
    blend_rows(run, rows, channels, dst);
}
