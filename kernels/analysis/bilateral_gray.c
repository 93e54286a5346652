/* The bilateral filter of gray U8 with a radius of 1 or 2, 16 pixels at a time. A block in which no
 * tap has a root takes 16-bit sums, and any other takes 32-bit sums. */
#include "kernels/analysis/bilateral.h"

FVI_INLINE void load_gray_ring(const uint8_t *const rows[5], ptrdiff_t x, size_t ring,
                               uint8x16_t taps[4], uint8x16_t distances[4])
{
    FVI_EACH (i, 4) {
        const int8_t *offset = fvi_bilateral_rings[ring][i];
        taps[i] = vld1q_u8(rows[2 + offset[1]] + x + offset[0]);
        distances[i] = vabdq_u8(taps[i], vld1q_u8(rows[2] + x));
    }
}

/* ---- Coarse terms alone ---- */

FVI_INLINE uint16x8x2_t sum_ring_weights(const uint8x16_t weights[4])
{
    return fvi_add_pairs(fvi_add_wide(weights[0], weights[1]),
                         fvi_add_wide(weights[2], weights[3]));
}

/* Σ coarse·(tap − center) over a ring. The partial sums wrap, and the result fits. */
FVI_INLINE uint16x8x2_t sum_coarse_ring(const uint8x16_t weights[4], const uint8x16_t taps[4],
                                        uint16x8x2_t total, uint16x8x2_t center)
{
    uint16x8x2_t sum = fvi_multiply_bytes_wide(weights[0], taps[0]);
    FVI_EACH (i, 3)
        sum = fvi_add_product(sum, weights[i + 1], taps[i + 1]);
    FVI_EACH (half, 2)
        sum.val[half] = vmlsq_u16(sum.val[half], total.val[half], center.val[half]);
    return sum;
}

/* The sum of three rings has 18 bits. */
FVI_INLINE void round_coarse_sums(fvi_rounded_sums halves[2], const uint16x8x2_t rings[3])
{
    FVI_EACH (half, 2) {
        int16x8_t first = (int16x8_t)rings[0].val[half], second = (int16x8_t)rings[1].val[half],
                  third = (int16x8_t)rings[2].val[half];
        int32x4_t low =
            vaddw_s16(vaddl_s16(vget_low_s16(first), vget_low_s16(second)), vget_low_s16(third));
        int32x4_t high = vaddw_high_s16(vaddl_high_s16(first, second), third);
        halves[half].sums_q5[0] = vrshrn_high_n_s32(vrshrn_n_s32(low, 3), high, 3);
    }
}

FVI_INLINE void round_coarse_totals(fvi_rounded_sums halves[2], const uint16x8x2_t rings[3])
{
    uint16x8x2_t total = fvi_add_pairs(fvi_add_pairs(rings[0], rings[1]), rings[2]);
    FVI_EACH (half, 2)
        halves[half].total_q11 = (int16x8_t)vshlq_n_u16(
            vaddq_u16(total.val[half], vdupq_n_u16(FVI_BILATERAL_CENTER_WEIGHT / 256)), 3);
}

/* ---- Coarse terms and roots ---- */

FVI_INLINE void add_gray_ring(fvi_wide_sums *sums, const fvi_bilateral_table *table,
                              const uint8_t *const rows[5], ptrdiff_t x, size_t ring,
                              size_t max_distance)
{
    uint8x16_t taps[4], distances[4], coarse[4], roots[4] = {0};
    load_gray_ring(rows, x, ring, taps, distances);
    fvi_look_up_64(table->coarse[ring], 0, distances, coarse);
    if (__builtin_expect(table->has_long_coarse_table, 0))
        fvi_look_up_range(table->coarse[ring], 64, 64, distances, coarse);
    fvi_look_up_range(table->roots[ring], table->coarse_only_end & 64, max_distance, distances,
                      roots);
    FVI_EACH (i, 4) {
        uint16x8x2_t weights = fvi_multiply_bytes_wide(roots[i], roots[i]);
        FVI_EACH (half, 2)
            weights.val[half] = vsraq_n_u16(
                (uint16x8_t)vzipq_u8(vdupq_n_u8(0), coarse[i]).val[half], weights.val[half], 1);
        fvi_add_weighted_tap(sums, weights, (uint8x16_t[3]){taps[i]},
                             (uint8x16_t[3]){vmvnq_u8(vld1q_u8(rows[2] + x))}, 2, 1);
    }
}

/* Not inlined, so that it reloads the taps instead of keeping them in registers. */
__attribute__((noinline)) static void sum_gray_with_roots(const fvi_bilateral_table *table,
                                                          const uint8_t *const rows[5], ptrdiff_t x,
                                                          size_t max_distance,
                                                          fvi_rounded_sums *halves)
{
    fvi_wide_sums sums = {0};
    add_gray_ring(&sums, table, rows, x, 0, max_distance);
    if (table->ring_count > 1) {
        add_gray_ring(&sums, table, rows, x, 1, max_distance);
        add_gray_ring(&sums, table, rows, x, 2, max_distance);
    }
    fvi_round_wide_sums(halves, &sums, 2, 1);
}

/* ---- Choosing between them ---- */

FVI_INLINE void sum_gray_block(const fvi_bilateral_table *table, const uint8_t *const rows[5],
                               ptrdiff_t x, size_t ring_count, fvi_rounded_sums halves[2])
{
    uint8x16_t taps[3][4], distances[3][4], maxima = vdupq_n_u8(0);
    FVI_EACH (ring, ring_count) {
        load_gray_ring(rows, x, ring, taps[ring], distances[ring]);
        maxima = vmaxq_u8(maxima, fvi_get_max_of_four(distances[ring]));
    }
    size_t max_distance = vmaxvq_u8(maxima);
    if (max_distance >= table->coarse_only_end) {
        sum_gray_with_roots(table, rows, x, max_distance, halves);
        return;
    }
    uint16x8x2_t totals[3] = {0}, sums[3] = {0}, center = fvi_widen_u8(vld1q_u8(rows[2] + x));
    FVI_EACH (ring, ring_count) {
        uint8x16_t weights[4];
        fvi_look_up_64(table->coarse[ring], 0, distances[ring], weights);
        totals[ring] = sum_ring_weights(weights);
        sums[ring] = sum_coarse_ring(weights, taps[ring], totals[ring], center);
    }
    round_coarse_totals(halves, totals);
    round_coarse_sums(halves, sums);
}

FVI_SCHEDULE_LATE
void fvi_filter_gray_with_tables(const fvi_kernel_args *args)
{
    const fvi_bilateral_table *table = args->table;
    bool has_outer_rings = table->ring_count > 1;
    fvi_rounded_sums sums[FVI_BILATERAL_COLUMNS / 8];
    for (int y = 0; y < FVI_BILATERAL_ROWS; y++) {
        const uint8_t *rows[5];
        FVI_EACH (i, 5)
            rows[i] =
                fvi_get_input_row(args, 0, y + (has_outer_rings ? (int)i - 2 : ((int)i - 2) % 2));
        for (size_t left = 0; left < args->count; left += FVI_BILATERAL_COLUMNS) {
            size_t width = fvi_min_size(args->count - left, FVI_BILATERAL_COLUMNS);
            for (size_t x = 0; x < width; x += 16) {
                if (has_outer_rings)
                    sum_gray_block(table, rows, (ptrdiff_t)(left + x), 3, sums + x / 8);
                else
                    sum_gray_block(table, rows, (ptrdiff_t)(left + x), 1, sums + x / 8);
            }
            fvi_divide_bilateral_sums(sums, rows[2] + left,
                                      (uint8_t *)fvi_get_output_row(args, 0, y) + left, width,
                                      false);
        }
    }
}
