/* A U8 Gaussian of size 7 in one pass:
 *     sums = Σ q8[k]·mean(src[−k], src[k])                              horizontally
 *     dst = (Σ round(q16[k]·mean(sums[−k], sums[k]) / 2¹⁵) + 64) >> 7   vertically
 * The q8 weights total at most 128, so both sums are at most 255·128 and fit S16. A column of 16
 * elements is filtered from top to bottom, so `sums` of its last seven rows stay in registers. */
#include "kernels/filter/half_vectors.h"
#include "reference/filter/gaussian.h"

enum { RADIUS = 3, HISTORY_ROWS = 2 * RADIUS, ROWS = 16 };

/* The outer taps are loaded first. */
FVI_INLINE void load_taps(uint8x16_t *taps, const uint8_t *src, const ptrdiff_t *offsets)
{
    FVI_EACH (k, RADIUS) {
        taps[k] = vld1q_u8(src + offsets[k]);
        taps[HISTORY_ROWS - k] = vld1q_u8(src + offsets[HISTORY_ROWS - k]);
    }
    taps[RADIUS] = vld1q_u8(src + offsets[RADIUS]);
}

/* `taps` is indexed from −RADIUS to RADIUS. */
FVI_INLINE int16x8x2_t sum_horizontal(const uint8x16_t *taps, const uint8x16_t *weights)
{
    uint8x16_t means[RADIUS + 1] = {taps[0]};
    FVI_UNROLL
    for (int k = 1; k <= RADIUS; k++)
        means[k] = fvi_is_pair_rounded_up(k, true) ? vrhaddq_u8(taps[-k], taps[k])
                                                   : vhaddq_u8(taps[-k], taps[k]);
    uint16x8_t low = vmull_u8(vget_low_u8(means[0]), vget_low_u8(weights[0]));
    uint16x8_t high = vmull_high_u8(means[0], weights[0]);
    FVI_UNROLL
    for (int k = 1; k <= RADIUS; k++) {
        low = vmlal_u8(low, vget_low_u8(means[k]), vget_low_u8(weights[k]));
        high = vmlal_high_u8(high, means[k], weights[k]);
    }
    return (int16x8x2_t){{(int16x8_t)low, (int16x8_t)high}};
}

/* `center` points into the horizontal sums of consecutive rows. */
FVI_INLINE int16x8x2_t sum_vertical(const int16x8x2_t *center, int16x4_t weights)
{
    int16x8_t terms[RADIUS + 1][2];
    FVI_UNROLL
    for (int k = RADIUS; k > 0; k--)
        FVI_EACH (half, 2)
            terms[k][half] = vhaddq_s16(center[-k].val[half], center[k].val[half]);
    FVI_EACH (half, 2) {
        terms[0][half] = vqrdmulhq_lane_s16(center->val[half], weights, 0);
        terms[3][half] = vqrdmulhq_lane_s16(terms[3][half], weights, 3);
    }
    FVI_EACH (half, 2) {
        terms[2][half] = vqrdmulhq_lane_s16(terms[2][half], weights, 2);
        terms[1][half] = vqrdmulhq_lane_s16(terms[1][half], weights, 1);
    }
    FVI_EACH (half, 2)
        terms[0][half] = vaddq_s16(terms[0][half], terms[3][half]);
    FVI_EACH (half, 2)
        terms[1][half] = vaddq_s16(terms[1][half], terms[2][half]);
    FVI_EACH (half, 2)
        terms[0][half] = vaddq_s16(terms[0][half], terms[1][half]);
    return (int16x8x2_t){{terms[0][0], terms[0][1]}};
}

FVI_INLINE void store_sums(int16_t *history, size_t index, int16x8x2_t sums)
{
    FVI_EACH (half, 2)
        vst1q_s16(history + 16 * index + 8 * half, sums.val[half]);
}

FVI_INLINE void set_offsets(ptrdiff_t *offsets, ptrdiff_t center, ptrdiff_t channels)
{
    FVI_UNROLL
    for (int k = -RADIUS; k <= RADIUS; k++)
        offsets[RADIUS + k] = center + k * channels;
}

/* Stores the horizontal sums of the column at element `i`, for `row_count` rows from `first_dy`. */
FVI_INLINE void store_column_sums(int16_t *sums, const fvi_kernel_args *args, ptrdiff_t i,
                                  int first_dy, int row_count)
{
    const fvi_gaussian_params *params = args->params;
    uint8x16_t weights[RADIUS + 1], taps[2 * RADIUS + 1];
    ptrdiff_t offsets[2 * RADIUS + 1];
    FVI_EACH (k, RADIUS + 1)
        weights[k] = vld1q_dup_u8(params->q8 + k);
    set_offsets(offsets, i, (ptrdiff_t)params->channels);
    for (int y = 0; y < row_count; y++) {
        load_taps(taps, fvi_get_input_row(args, 0, first_dy + y), offsets);
        store_sums(sums, (size_t)y, sum_horizontal(taps + RADIUS, weights));
    }
}

/* Fills the state with the horizontal sums of the six rows above the newest. */
static FVI_NOINLINE void prime_history(const fvi_kernel_args *args)
{
    const fvi_gaussian_params *params = args->params;
    ptrdiff_t channels = (ptrdiff_t)params->channels, count = (ptrdiff_t)args->count * channels;
    int16_t *history = (int16_t *)args->state + HISTORY_ROWS * channels * args->x;
    for (ptrdiff_t i = 0; i < count; i += 16, history += (ptrdiff_t)16 * HISTORY_ROWS)
        store_column_sums(history, args, i, -RADIUS, HISTORY_ROWS);
}

FVI_IN_ORDER
FVI_ARMV7_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_gaussian_7_u8, .vector_width = 16, .row_count = ROWS)
{
    if (args->restart)
        prime_history(args);
    const fvi_kernel_args local_args = *args;
    const fvi_gaussian_params *params = local_args.params;
    ptrdiff_t channels = (ptrdiff_t)params->channels,
              count = (ptrdiff_t)local_args.count * channels;
    int16_t *history = (int16_t *)local_args.state + HISTORY_ROWS * channels * local_args.x;
    int16x4_t vertical_weights = (int16x4_t)vld1_u16(params->weights.q16);
#ifdef __aarch64__
    uint8x16_t weights[RADIUS + 1];
    FVI_EACH (k, RADIUS + 1)
        weights[k] = vld1q_dup_u8(params->q8 + k);
    for (ptrdiff_t i = 0; i < count; i += 16, history += (ptrdiff_t)16 * HISTORY_ROWS) {
        ptrdiff_t offsets[2 * RADIUS + 1];
        set_offsets(offsets, i, channels);
        int16x8x2_t sums[HISTORY_ROWS + ROWS];
        int16x8x2_t result = {0};
        /* Read again for each column, or GCC would keep the address of every entry. */
        const fvi_kernel_args row_tables = {.in = args->in, .out = args->out};
        const uint8_t *src = fvi_get_input_row(&row_tables, 0, RADIUS);
        FVI_EACH (y, HISTORY_ROWS)
            sums[y] = (int16x8x2_t){{vld1q_s16(history + 16 * y), vld1q_s16(history + 16 * y + 8)}};
        /* Each result is stored one row late, which hides its latency. */
        FVI_UNROLL
        for (int y = 0; y < ROWS; y++) {
            uint8_t *previous_dst = fvi_get_output_row(&row_tables, 0, fvi_max(y - 1, 0));
            uint8x16_t taps[2 * RADIUS + 1];
            load_taps(taps, src, offsets);
            uint8x8_t low = vqrshrun_n_s16(result.val[0], 7);
            sums[HISTORY_ROWS + y] = sum_horizontal(taps + RADIUS, weights);
            src = fvi_get_input_row(&row_tables, 0, fvi_min(y + 1, ROWS - 1) + RADIUS);
            uint8x16_t pixels = vqrshrun_high_n_s16(low, result.val[1], 7);
            result = sum_vertical(sums + RADIUS + y, vertical_weights);
            if (y > 0)
                vst1q_u8(previous_dst + i, pixels);
        }
        FVI_EACH (y, HISTORY_ROWS)
            store_sums(history, y, sums[ROWS + y]);
        vst1q_u8((uint8_t *)fvi_get_output_row(&row_tables, 0, ROWS - 1) + i,
                 vqrshrun_high_n_s16(vqrshrun_n_s16(result.val[0], 7), result.val[1], 7));
    }
#else
    /* Armv7's registers hold seven rows of only eight sums, so the passes are separate. */
    for (ptrdiff_t i = 0; i < count; i += 16, history += (ptrdiff_t)16 * HISTORY_ROWS) {
        int16_t new_sums[16 * ROWS];
        store_column_sums(new_sums, &local_args, i, RADIUS, ROWS);
        for (ptrdiff_t x = 0; x < 16; x += 8) {
            int16x8x2_t sums[HISTORY_ROWS + ROWS];
            FVI_EACH (y, HISTORY_ROWS)
                sums[y].val[0] = sums[y].val[1] = vld1q_s16(history + 16 * y + x);
            FVI_EACH (y, ROWS) {
                int16x8x2_t *newest = sums + HISTORY_ROWS + y;
                newest->val[0] = newest->val[1] = vld1q_s16(new_sums + 16 * y + x);
                vst1_u8((uint8_t *)fvi_get_output_row(&local_args, 0, (int)y) + i + x,
                        vqrshrun_n_s16(sum_vertical(newest - RADIUS, vertical_weights).val[0], 7));
            }
            FVI_EACH (y, HISTORY_ROWS)
                vst1q_s16(history + 16 * y + x, sums[ROWS + y].val[0]);
        }
    }
#endif
}

#ifdef FVI_BUILD_CORE_VARIANTS

/* ---- One channel on in-order cores ---- */

FVI_INLINE void average_sides(uint8x8_t *means, const fvi_block_column *column, int distance)
{
    FVI_EACH (half, 2)
        means[half] = fvi_is_pair_rounded_up(distance, true)
                          ? vrhadd_u8(column->sides[0][half], column->sides[1][half])
                          : vhadd_u8(column->sides[0][half], column->sides[1][half]);
}

/* sum_horizontal() of line `y`, interleaved with the store of `result` as output row y − 1. */
FVI_INLINE int16x8x2_t sum_blocks(fvi_block_column *column, int y, const uint8x8_t *weights,
                                  int16x8x2_t result)
{
    uint8x8_t means[RADIUS + 1][2], pixels[2];
    uint16x8_t sums[2];
    fvi_extract_sides(column, y, 3);
    FVI_EACH (half, 2)
        pixels[half] = vqrshrun_n_s16(result.val[half], 7);
    average_sides(means[3], column, 3);
    fvi_extract_sides(column, y, 2);
    average_sides(means[2], column, 2);
    fvi_extract_sides(column, y, 1);
    average_sides(means[1], column, 1);
    FVI_EACH (half, 2)
        sums[half] = vmull_u8(fvi_get_block(column, y, half, 0), weights[0]);
    FVI_EACH (i, 2 * (size_t)RADIUS) {
        sums[i % 2] = vmlal_u8(sums[i % 2], means[RADIUS - i / 2][i % 2], weights[RADIUS - i / 2]);
        if (i >= 2 && i < 4)
            fvi_store_block(column, y - 1, i % 2, pixels[i % 2]);
    }
    return (int16x8x2_t){{(int16x8_t)sums[0], (int16x8_t)sums[1]}};
}

/* sum_vertical() for output row `y`, interleaved with the loads of line y + 1. The newest line
 * is used last. */
FVI_INLINE int16x8x2_t sum_rows(fvi_block_column *column, int y, const int16x8x2_t *center,
                                int16x4_t weights)
{
    int16x8_t terms[RADIUS + 1][2];
    FVI_UNROLL
    for (int k = 1; k <= RADIUS; k++)
        FVI_EACH (half, 2)
            terms[k][half] = vhaddq_s16(center[-k].val[half], center[k].val[half]);
    FVI_EACH (half, 2)
        terms[0][half] = vqrdmulhq_lane_s16(center->val[half], weights, 0);
    fvi_fetch_source_row(column, y + 2);
    FVI_EACH (half, 2)
        terms[1][half] = vqrdmulhq_lane_s16(terms[1][half], weights, 1);
    fvi_fetch_output_row(column, y);
    FVI_EACH (half, 2)
        terms[2][half] = vqrdmulhq_lane_s16(terms[2][half], weights, 2);
    FVI_EACH (half, 2)
        terms[3][half] = vqrdmulhq_lane_s16(terms[3][half], weights, 3);
    FVI_EACH (i, 2 * (size_t)RADIUS) {
        terms[0][i % 2] = vaddq_s16(terms[0][i % 2], terms[1 + i / 2][i % 2]);
        if (i < 4)
            fvi_load_block(column, y + 1, i);
    }
    return (int16x8x2_t){{terms[0][0], terms[0][1]}};
}

FVI_IN_ORDER_INDEXED
FVI_TIER_KERNEL(fvi_gaussian_7_u8, neon_in_order, .vector_width = 16, .row_count = ROWS,
                .overread = FVI_BLOCK_BYTES - RADIUS)
{
    const fvi_gaussian_params *params = args->params;
    if (params->channels > 1) {
        fvi_gaussian_7_u8_neon.run(args);
        return;
    }
    if (args->restart)
        prime_history(args);
    int16_t *history = (int16_t *)args->state + (ptrdiff_t)HISTORY_ROWS * args->x;
    int16x4_t vertical_weights = (int16x4_t)vld1_u16(params->weights.q16);
    uint8x8_t weights[RADIUS + 1];
    FVI_EACH (k, RADIUS + 1)
        weights[k] = vld1_dup_u8(params->q8 + k);
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count; i < count;
         i += 16, history += (ptrdiff_t)16 * HISTORY_ROWS) {
        fvi_block_column column;
        int16x8x2_t sums[HISTORY_ROWS + ROWS], result = {0};
        fvi_start_block_column(&column, args, RADIUS, ROWS, i);
        FVI_EACH (y, HISTORY_ROWS)
            sums[y] = (int16x8x2_t){{vld1q_s16(history + 16 * y), vld1q_s16(history + 16 * y + 8)}};
        FVI_UNROLL
        for (int y = 0; y < ROWS; y++) {
            sums[HISTORY_ROWS + y] = sum_blocks(&column, y, weights, result);
            result = sum_rows(&column, y, sums + RADIUS + y, vertical_weights);
        }
        FVI_EACH (y, HISTORY_ROWS)
            store_sums(history, y, sums[ROWS + y]);
        FVI_EACH (half, 2)
            fvi_store_block(&column, ROWS - 1, half, vqrshrun_n_s16(result.val[half], 7));
    }
}

#endif
