/* The division that ends the U8 bilateral filter with a radius of 1 or 2, in 16-bit lanes. */
#include "kernels/analysis/bilateral.h"

/* The reference's divide_sum(): 1 / total = reciprocal·2^shift, with a reciprocal in Q15. */
FVI_INLINE void compute_reciprocals(const int16x8_t totals_q11[4], int16x8_t reciprocals[4],
                                    int16x8_t shifts[4])
{
    int16x8_t mantissas[4], guesses[4];
    FVI_EACH (i, 4)
        shifts[i] = vclsq_s16(totals_q11[i]);
    FVI_EACH (i, 4)
        mantissas[i] = vshlq_s16(totals_q11[i], shifts[i]);
    FVI_EACH (i, 4)
        guesses[i] =
            (int16x8_t)vsubq_u16(vdupq_n_u16(FVI_RECIPROCAL_VERTEX), (uint16x8_t)mantissas[i]);
    FVI_EACH (i, 4)
        guesses[i] =
            vaddq_s16(vqrdmulhq_s16(guesses[i], guesses[i]), vdupq_n_s16(FVI_RECIPROCAL_FLOOR));
    FVI_EACH (i, 4)
        reciprocals[i] =
            vsubq_s16(vdupq_n_s16(FVI_RECIPROCAL_NEWTON), vqrdmulhq_s16(mantissas[i], guesses[i]));
    FVI_EACH (i, 4) {
        reciprocals[i] = vqrdmulhq_s16(guesses[i], reciprocals[i]);
        shifts[i] = vsubq_s16(shifts[i], vdupq_n_s16(6));
    }
}

/* dst = center + round(sums_q5 / total_q11). A reciprocal is a long chain of dependent operations,
 * so two blocks share an iteration; an odd last block is done twice. */
FVI_INLINE void divide_blocks(const fvi_rounded_sums *sums, const uint8_t *centers, uint8_t *dst,
                              size_t width, size_t channels)
{
    for (size_t start = 0; start < width; start += 32) {
        size_t offsets[2] = {start, fvi_min_size(start + 16, width - 16)};
        int16x8_t totals[4], shifts[4], reciprocals[4];
        FVI_EACH (i, 4)
            totals[i] = sums[offsets[i / 2] / 8 + i % 2].total_q11;
        compute_reciprocals(totals, reciprocals, shifts);
        FVI_EACH (block, 2) {
            fvi_channels pixels = {0};
            FVI_EACH (c, channels) {
                uint16x8_t means[2];
                FVI_EACH (half, 2)
                    means[half] = (uint16x8_t)vrshlq_s16(
                        vqdmulhq_s16(sums[offsets[block] / 8 + half].sums_q5[c],
                                     reciprocals[2 * block + half]),
                        shifts[2 * block + half]);
                pixels.val[c] =
                    vaddq_u8(vld1q_u8(centers + c * FVI_BILATERAL_PITCH + offsets[block]),
                             fvi_unzip_low_bytes(means[0], means[1]));
            }
            fvi_store_channels(dst + channels * offsets[block], pixels, (int)channels, 1);
        }
    }
}

void fvi_divide_bilateral_sums(const fvi_rounded_sums *sums, const uint8_t *centers, uint8_t *dst,
                               size_t width, bool is_rgb)
{
    if (is_rgb)
        divide_blocks(sums, centers, dst, width, 3);
    else
        divide_blocks(sums, centers, dst, width, 1);
}
