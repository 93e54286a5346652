/* What the U8 bilateral kernels with a radius of 1 or 2 share. Sums are of weight·(tap − center +
 * 255), which is unsigned, and subtracting 255·total afterwards gives the reference's. */
#pragma once

#include "kernels/channels.h"
#include "reference/analysis/bilateral.h"

/* The operands of the division, for 8 pixels. */
typedef struct {
    int16x8_t total_q11, sums_q5[3];
} fvi_rounded_sums;

/* dst = center + round(sums_q5 / total_q11), for a multiple of 16 pixels. The planes of `centers`
 * are FVI_BILATERAL_PITCH apart. */
void fvi_divide_bilateral_sums(const fvi_rounded_sums *sums, const uint8_t *centers, uint8_t *dst,
                               size_t width, bool is_rgb);

/* Sums of 8 or 16 pixels, in vectors of four. They are below 12·2¹⁶·510 < 2²⁹. */
typedef struct {
    uint32x4_t totals[4], products[3][4];
} fvi_wide_sums;

/* Adds one tap of `half_count` times 8 pixels. `complements` are 255 − center. */
FVI_INLINE void fvi_add_weighted_tap(fvi_wide_sums *sums, uint16x8x2_t weights,
                                     const uint8x16_t taps[3], const uint8x16_t complements[3],
                                     size_t half_count, size_t channels)
{
    FVI_EACH (half, half_count) {
        uint32x4_t *totals = sums->totals + 2 * half;
        totals[0] = vaddw_u16(totals[0], vget_low_u16(weights.val[half]));
        totals[1] = vaddw_high_u16(totals[1], weights.val[half]);
    }
    FVI_EACH (i, channels * half_count) {
        uint32x4_t *products = sums->products[i / half_count] + i % half_count * 2;
        uint16x8_t weight = weights.val[i % half_count],
                   tap = fvi_add_wide(taps[i / half_count], complements[i / half_count])
                             .val[i % half_count];
        products[0] = vmlal_u16(products[0], vget_low_u16(weight), vget_low_u16(tap));
        products[1] = vmlal_high_u16(products[1], weight, tap);
    }
}

FVI_INLINE void fvi_round_wide_sums(fvi_rounded_sums *halves, const fvi_wide_sums *sums,
                                    size_t half_count, size_t channels)
{
    FVI_EACH (half, half_count) {
        const uint32x4_t *totals = sums->totals + 2 * half;
        halves[half].total_q11 =
            (int16x8_t)vaddq_u16(vrshrn_high_n_u32(vrshrn_n_u32(totals[0], 5), totals[1], 5),
                                 vdupq_n_u16(FVI_BILATERAL_CENTER_WEIGHT / 32));
        uint32x4_t biases[2];
        FVI_EACH (v, 2)
            biases[v] = vsubq_u32(vshlq_n_u32(totals[v], 8), totals[v]);
        FVI_EACH (c, channels) {
            int32x4_t differences[2];
            FVI_EACH (v, 2)
                differences[v] = (int32x4_t)vsubq_u32(sums->products[c][2 * half + v], biases[v]);
            halves[half].sums_q5[c] =
                vrshrn_high_n_s32(vrshrn_n_s32(differences[0], 11), differences[1], 11);
        }
    }
}

FVI_INLINE uint8x16_t fvi_get_max_of_four(const uint8x16_t vectors[4])
{
    return vmaxq_u8(vmaxq_u8(vectors[0], vectors[1]), vmaxq_u8(vectors[2], vectors[3]));
}

/* Looks four vectors of distances up in entries `offset` to `offset` + 63 of `table`. Other
 * distances give 0. */
FVI_INLINE void fvi_look_up_64(const uint8_t *table, size_t offset, const uint8x16_t distances[4],
                               uint8x16_t entries[4])
{
    uint8x16x4_t part = fvi_load_64(table + offset);
    FVI_EACH (i, 4)
        entries[i] = vqtbl4q_u8(part, distances[i] ^ vdupq_n_u8((uint8_t)offset));
}

/* ORs in the entries from `offset`, a multiple of 64, to `max_distance`. */
FVI_INLINE void fvi_look_up_range(const uint8_t *table, size_t offset, size_t max_distance,
                                  const uint8x16_t distances[4], uint8x16_t entries[4])
{
    _Pragma("GCC unroll 1") for (; offset <= max_distance; offset += 64)
    {
        uint8x16_t part_entries[4];
        fvi_look_up_64(table, offset, distances, part_entries);
        FVI_EACH (i, 4)
            entries[i] |= part_entries[i];
    }
}

/* Each filters FVI_BILATERAL_ROWS rows, by a table with a `ring_count`. */
void fvi_filter_gray_with_tables(const fvi_kernel_args *args);
void fvi_filter_rgb_with_tables(const fvi_kernel_args *args);
