/* The 7×7 median, by Batcher's odd-even merges. Each line of a window is sorted once, and
 * each pair of lines is merged once. Two output rows share the merge of the pairs that both cover,
 * of which the compiler keeps only the comparisons that reach the middle. */
#include "kernels/filter/sorting_network.h"
#include "reference/filter/median.h"

enum { ROWS = FVI_MERGED_ROWS, SIZE = FVI_MERGED_SIZE, RADIUS = SIZE / 2, PAIR = 2 * SIZE };

FVI_INLINE void sort_line(uint8x16_t *line)
{
    FVI_EACH (pair, RADIUS)
        fvi_merge_runs(line + 2 * pair, 1, 1, 0);
    fvi_merge_runs(line, 2, 2, 1);
    fvi_merge_runs(line + 4, 2, 1, 1);
    fvi_merge_runs(line, 4, 3, 2);
}

FVI_INLINE void load_run(uint8x16_t *values, uint8_t (*run)[16], size_t count)
{
    FVI_EACH (k, count)
        values[k] = vld1q_u8(run[k]);
}

/* The median of eight sorted `candidates`, which are ranks 17 to 24 of the 42 pixels that two
 * rows share, and a sorted `line` of seven. */
FVI_INLINE uint8x16_t select_median(const uint8x16_t *candidates, uint8_t (*line)[16])
{
    uint8x16_t medians[2] = {candidates[SIZE], candidates[SIZE]};
    FVI_EACH (k, SIZE) {
        uint8x16_t larger = vmaxq_u8(candidates[k], vld1q_u8(line[SIZE - 1 - k]));
        medians[k % 2] = k == 1 ? larger : vminq_u8(medians[k % 2], larger);
    }
    return vminq_u8(medians[0], medians[1]);
}

FVI_NEON_KERNEL(fvi_median_7_u8, .vector_width = 16, .row_count = ROWS)
{
    const fvi_kernel_args local_args = *args;
    fvi_merge_state *state = local_args.state;
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)local_args.params;
    for (ptrdiff_t i = 0, count = (ptrdiff_t)local_args.count * channels; i < count; i += 16) {
        uint8x16_t values[RADIUS * PAIR];
        for (int y = 0; y < ROWS + SIZE - 1; y++) {
            const uint8_t *src = fvi_get_input_row(&local_args, 0, y - RADIUS);
            FVI_EACH (k, SIZE)
                values[k] = vld1q_u8(src + (i + ((ptrdiff_t)k - RADIUS) * channels));
            sort_line(values);
            fvi_store_vectors(state->lines[y], values, SIZE);
        }
        for (int y = 1; y < ROWS + SIZE - 2; y += 2) {
            load_run(values, state->lines[y], SIZE);
            load_run(values + SIZE, state->lines[y + 1], SIZE);
            fvi_merge_runs(values, SIZE, SIZE, 3);
            fvi_store_vectors(state->pairs[y / 2], values, PAIR);
        }
        for (int y = 0; y < ROWS; y += 2) {
            FVI_EACH (k, RADIUS)
                load_run(values + PAIR * k, state->pairs[(size_t)y / 2 + k], PAIR);
            fvi_merge_runs(values, PAIR, PAIR, 4);
            fvi_merge_runs(values, 2 * PAIR, PAIR, 5);
            const uint8x16_t *middle = values + SIZE * SIZE / 2 - SIZE;
            uint8x16_t upper = select_median(middle, state->lines[y]);
            uint8x16_t lower = select_median(middle, state->lines[y + SIZE]);
            vst1q_u8((uint8_t *)fvi_get_output_row(&local_args, 0, y) + i, upper);
            vst1q_u8((uint8_t *)fvi_get_output_row(&local_args, 0, y + 1) + i, lower);
        }
    }
}
