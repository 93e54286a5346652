/* Medians of large squares, after Perreault and Hébert: each column has a cumulative two-level
 * histogram, and a window's is the sum of its columns'. A column has at most 255 pixels, so its
 * counts fit U8 and a window's fit U16. */
#include "kernels/neon.h"
#include "reference/filter/median.h"

/* A vector loaded from step_function + 16 − k has 1 in lanes k and above. */
static const uint8_t step_function[32] = {[16] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

static inline void update_columns(fvi_column_counts *columns, const uint8_t *src, size_t count,
                                  int change)
{
    bool is_entering = change > 0;
    for (size_t i = 0; i < count; i++) {
        size_t coarse_bin = src[i] >> 4, fine_bin = src[i] & 15;
        uint8_t *coarse = columns[i].coarse, *fine = columns[i].fine[coarse_bin];
        uint8x16_t old_coarse = vld1q_u8(coarse),
                   coarse_step = vld1q_u8(step_function + 16 - coarse_bin);
        uint8x16_t old_fine = vld1q_u8(fine), fine_step = vld1q_u8(step_function + 16 - fine_bin);
        vst1q_u8(coarse, is_entering ? vaddq_u8(old_coarse, coarse_step)
                                     : vsubq_u8(old_coarse, coarse_step));
        vst1q_u8(fine, is_entering ? vaddq_u8(old_fine, fine_step) : vsubq_u8(old_fine, fine_step));
    }
}

FVI_INLINE uint16x8x2_t add_counts(uint16x8x2_t sums, const uint8_t *counts)
{
    uint8x16_t bytes = vld1q_u8(counts);
    return (uint16x8x2_t){
        {vaddw_u8(sums.val[0], vget_low_u8(bytes)), vaddw_high_u8(sums.val[1], bytes)}};
}

FVI_INLINE uint16x8x2_t subtract_counts(uint16x8x2_t sums, const uint8_t *counts)
{
    uint8x16_t bytes = vld1q_u8(counts);
    return (uint16x8x2_t){
        {vsubw_u8(sums.val[0], vget_low_u8(bytes)), vsubw_high_u8(sums.val[1], bytes)}};
}

/* The first lane whose cumulative count exceeds `rank`. */
FVI_INLINE size_t find_rank_lane(uint16x8x2_t counts, unsigned rank)
{
    uint16x8_t limit = vdupq_n_u16((uint16_t)rank);
    return (uint16_t)-vaddvq_u16(
        vaddq_u16(vcleq_u16(counts.val[0], limit), vcleq_u16(counts.val[1], limit)));
}

/* The coarse counts slide with the window. A bin's fine counts are updated only when the median
 * is in that bin: by sliding from fine_end[bin], or from zero if that is less work. */
static void compute_channel_medians(const fvi_column_counts *columns, uint8_t *dst, size_t count,
                                    size_t channels, size_t size)
{
    uint16x8x2_t coarse = {0}, fine[16] = {0};
    size_t window_elements = size * channels, fine_end[16] = {0};
    uint16_t less_counts[17] = {0};
    for (size_t i = 0; i + channels < window_elements; i += channels)
        coarse = add_counts(coarse, columns[i].coarse);
    for (size_t i = 0, rank = size * size / 2; i < count; i += channels) {
        coarse = add_counts(coarse, columns[i + window_elements - channels].coarse);
        fvi_store_pair(less_counts + 1, coarse);
        size_t coarse_bin = find_rank_lane(coarse, (unsigned)rank), end = fine_end[coarse_bin];
        uint16x8x2_t counts = fine[coarse_bin];
        if (end <= i + window_elements / 2) {
            counts = (uint16x8x2_t){0};
            for (end = i; end < i + window_elements; end += channels)
                counts = add_counts(counts, columns[end].fine[coarse_bin]);
        }
        for (; end < i + window_elements; end += channels)
            counts = subtract_counts(add_counts(counts, columns[end].fine[coarse_bin]),
                                     columns[end - window_elements].fine[coarse_bin]);
        fine[coarse_bin] = counts;
        fine_end[coarse_bin] = end;
        dst[i] = (uint8_t)(16 * coarse_bin +
                           find_rank_lane(counts, (unsigned)rank - less_counts[coarse_bin]));
        coarse = subtract_counts(coarse, columns[i].coarse);
    }
}

FVI_NEON_KERNEL(fvi_median_large_u8, .vector_width = 1)
{
    fvi_run_large_median(args, update_columns, compute_channel_medians);
}
