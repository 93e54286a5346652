/* The 5×5 median, by sorting networks in the pixels' own type. A line is the five pixels of one
 * source row. */
#include "kernels/filter/sorting_network.h"
#include "reference/filter/median.h"

enum { ROWS_5 = 16 };

/* The median of six sorted `candidates` and a sorted `line` of five: the minimum of
 * candidates[5] and each max(candidates[k], line[4 − k]). The loads of `next_line` from `src`
 * are interleaved with it. */
FVI_INLINE uint8x16_t select_median_11(const uint8x16_t *candidates, const uint8x16_t *line,
                                       uint8x16_t *next_line, const uint8_t *src,
                                       ptrdiff_t pixel_bytes, fv_type type)
{
    uint8x16_t median = candidates[5], larger = fvi_max_lanes(candidates[0], line[4], type);
    FVI_UNROLL
    for (int k = 0; k < 5; k++) {
        uint8x16_t previous = larger;
        next_line[k] = vld1q_u8(src + (k - 2) * pixel_bytes);
        larger = k < 4 ? fvi_max_lanes(candidates[k + 1], line[3 - k], type) : larger;
        median = fvi_min_lanes(median, previous, type);
    }
    return median;
}

/* Two output rows share four lines, and each pair of lines is merged once for four output rows. */
FVI_INLINE void compute_median_5x5(const fvi_kernel_args *args, fv_type type, int row_count)
{
    const fvi_kernel_args local_args = *args;
    size_t pixel_bytes = *(const size_t *)local_args.params * fvi_get_element_bytes(type);
    for (size_t i = 0, bytes = local_args.count * pixel_bytes; i < bytes; i += 16) {
        uint8x16_t lines[ROWS_5 + 5][5], pairs[ROWS_5 / 2 + 1][10], candidates[6] = {0};
        FVI_UNROLL
        for (int k = 0; k < 5; k++)
            lines[0][k] = vld1q_u8((const uint8_t *)fvi_get_input_row(&local_args, 0, -2) + i +
                                   (k - 2) * (ptrdiff_t)pixel_bytes);
        FVI_UNROLL
        for (int y = 0; y < row_count + 4; y++) {
            const uint8_t *next =
                (const uint8_t *)fvi_get_input_row(&local_args, 0, fvi_min(y - 1, row_count + 1)) +
                i;
            uint8_t *dst = fvi_get_output_row(&local_args, 0, fvi_max(y - 4, 0));
            fvi_run_comparators(lines[y], fvi_sort_5_comparators, 9, type);
            if (y >= 2 && y % 2 == 0)
                fvi_merge_5_and_5(pairs[y / 2 - 1], lines[y - 1], lines[y], type);
            if (y >= 4 && y % 2 == 0)
                fvi_select_middle_6_of_20(candidates, pairs[y / 2 - 2], pairs[y / 2 - 1], type);
            uint8x16_t median = select_median_11(candidates, lines[y % 2 || y < 4 ? y : y - 4],
                                                 lines[y + 1], next, (ptrdiff_t)pixel_bytes, type);
            if (y >= 4)
                vst1q_u8(dst + i, median);
        }
    }
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_median_5_u8, .vector_width = 16, .row_count = ROWS_5)
{
    compute_median_5x5(args, FV_U8, ROWS_5);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_median_5_u16, .vector_width = 8, .row_count = ROWS_5 / 4)
{
    compute_median_5x5(args, FV_U16, ROWS_5 / 4);
}
