/* A box blur of U8 in one pass, with the formula of reference/filter/box_narrow.h.
 *
 * Running column sums are computed for eight rows and transposed, so that a vector holds one
 * column of those rows. A horizontal prefix sum is then one addition per vector, and a window's
 * sum is the difference of two prefix sums. All sums wrap modulo 2¹⁶; that difference is within
 * ±128·256, so it fits S16. */
#include "reference/filter/box_narrow.h"
#include "kernels/channels.h"

enum { ROWS = 8 };

typedef struct {
    const uint8_t *entering[ROWS], *leaving[ROWS];
} box_rows;

/* sums[half][y] receives the vertical window sums of sixteen columns from `i`. `column_sums` is
 * their running state. */
FVI_INLINE void slide_columns(const box_rows *rows, ptrdiff_t i, uint16_t *column_sums,
                              uint16x8_t sums[2][ROWS])
{
    uint16x8x2_t sum = fvi_load_pair(column_sums), changes[ROWS];
    uint8x16_t entering[ROWS], leaving[ROWS];
    FVI_EACH (y, 2)
        entering[y] = vld1q_u8(rows->entering[y] + i);
    leaving[0] = vld1q_u8(rows->leaving[0] + i);
    FVI_EACH (y, ROWS) {
        if (y + 1 < ROWS)
            leaving[y + 1] = vld1q_u8(rows->leaving[y + 1] + i);
        if (y + 2 < ROWS)
            entering[y + 2] = vld1q_u8(rows->entering[y + 2] + i);
        if (y == 0)
            sum = (uint16x8x2_t){{vaddw_u8(sum.val[0], vget_low_u8(entering[0])),
                                  vaddw_high_u8(sum.val[1], entering[0])}};
        else
            sum = fvi_add_pairs(sum, changes[y - 1]);
        FVI_EACH (half, 2)
            sums[half][y] = sum.val[half];
        if (y + 1 < ROWS)
            changes[y] = fvi_subtract_wide(entering[y + 1], leaving[y]);
    }
    vst1q_u16(column_sums, vsubw_u8(sum.val[0], vget_low_u8(leaving[ROWS - 1])));
    vst1q_u16(column_sums + 8, vsubw_high_u8(sum.val[1], leaving[ROWS - 1]));
}

/* Three rounds of transpositions, of 16-, 32- and 64-bit elements. */
FVI_INLINE void transpose_u16_8x8(uint16x8_t rows[8])
{
    uint32x4_t pairs[8];
    uint64x2_t quads[8];
    FVI_EACH (i, 8)
        pairs[i] = (uint32x4_t)vtrnq_u16(rows[i & 6], rows[i | 1]).val[i & 1];
    FVI_EACH (i, 8)
        quads[i] = (uint64x2_t)vtrnq_u32(pairs[i & 5], pairs[i | 2]).val[i >> 1 & 1];
    FVI_EACH (i, 8)
        rows[i] = (uint16x8_t)(i & 4 ? vzip2q_u64(quads[i & 3], quads[i | 4])
                                     : vzip1q_u64(quads[i & 3], quads[i | 4]));
}

/* Converts eight columns to prefix sums, and stores them. `totals` has the last of each channel,
 * oldest first. */
FVI_INLINE void accumulate_columns(uint16x8_t columns[8], uint16x8_t *totals, uint16x8_t *prefixes,
                                   size_t channels)
{
    FVI_EACH (x, 8) {
        columns[x] = vaddq_u16(columns[x], x < channels ? totals[x] : columns[x - channels]);
        prefixes[x] = columns[x];
    }
    FVI_EACH (c, channels)
        totals[c] = columns[8 - channels + c];
}

/* Converts the prefix sums of eight columns to their means minus 128, in Q3. */
FVI_INLINE void divide_sums(uint16x8_t sums[8], const uint16x8_t *window_starts,
                            int16x8_t inverse_area_q18)
{
    uint16x8_t loaded[8];
    FVI_EACH (x, 8)
        loaded[x] = window_starts[x];
    FVI_EACH (x, 8)
        sums[x] = vsubq_u16(sums[x], loaded[x]);
    FVI_EACH (x, 8)
        sums[x] = (uint16x8_t)vqdmulhq_s16((int16x8_t)sums[x], inverse_area_q18);
}

/* Rounds sixteen columns of means, and transposes the 8×8 bytes in each half of the vectors. */
FVI_INLINE void store_means(const fvi_kernel_args *args, ptrdiff_t i, uint16x8_t means_q3[2][8])
{
    int8x8_t low[8];
    uint8x16_t bytes[8];
    uint16x8_t pairs[8];
    uint32x4_t quads[8];
    uint8_t *dst[ROWS];
    void *(*out)[FVI_MAX_PORTS] = args->out;
    FVI_EACH (x, 8)
        low[x] = vqrshrn_n_s16((int16x8_t)means_q3[0][x], 3);
    FVI_EACH (x, 8)
        bytes[x] = (uint8x16_t)vqrshrn_high_n_s16(low[x], (int16x8_t)means_q3[1][x], 3);
    FVI_EACH (x, 8)
        bytes[x] = veorq_u8(bytes[x], vdupq_n_u8(128));
    FVI_EACH (x, 8)
        pairs[x] = (uint16x8_t)vtrnq_u8(bytes[x & 6], bytes[x | 1]).val[x & 1];
    FVI_EACH (x, 8) {
        quads[x] = (uint32x4_t)vtrnq_u16(pairs[x & 5], pairs[x | 2]).val[x >> 1 & 1];
        if (x < 2)
            dst[x] = out[x][0];
    }
    FVI_EACH (y, ROWS + 1) {
        if (y < ROWS)
            bytes[y] = (uint8x16_t)vtrnq_u32(quads[y & 3], quads[y | 4]).val[y >> 2];
        if (y > 0)
            vst1q_u8(dst[y - 1] + i, bytes[y - 1]);
        if (y + 2 < ROWS)
            dst[y + 2] = out[y + 2][0];
    }
}

/* Sets the column sums to those of all rows of the first window but the newest. */
static FVI_NOINLINE void prime_columns(const fvi_kernel_args *args, uint16_t *column_sums,
                                       ptrdiff_t first, ptrdiff_t end)
{
    int height = ((const fvi_narrow_box_params *)args->params)->height;
    for (ptrdiff_t i = first; i < end; i += FVI_BOX_BLOCK, column_sums += FVI_BOX_BLOCK) {
        uint16x8_t low = vdupq_n_u16((uint16_t)(-128 * height)), high = low;
        for (int dy = -(height / 2); dy < (height - 1) / 2; dy++) {
            uint8x16_t pixels = vld1q_u8((const uint8_t *)fvi_get_input_row(args, 0, dy) + i);
            low = vaddw_u8(low, vget_low_u8(pixels));
            high = vaddw_high_u8(high, pixels);
        }
        fvi_store_halves(column_sums, (uint16x8x2_t){{low, high}});
    }
}

/* Column block i completes the windows of output block i. Blocks at negative indices only fill
 * the first window; columns to the left of it cancel in the difference. */
FVI_INLINE void blur_rows(const fvi_kernel_args *args, size_t channels)
{
    const fvi_narrow_box_params *params = args->params;
    size_t window_elements = (size_t)params->width * channels,
           history_count = fvi_round_up(window_elements, FVI_BOX_BLOCK);
    ptrdiff_t first = -(ptrdiff_t)fvi_round_up(window_elements - channels, FVI_BOX_BLOCK);
    ptrdiff_t count = (ptrdiff_t)(args->count * channels);
    ptrdiff_t right_margin = (params->width - 1) / 2 * (ptrdiff_t)channels;
    uint16_t *column_sums = fvi_reserve_column_sums(args, (size_t)(count - first));
    if (args->restart)
        prime_columns(args, column_sums, first + right_margin, count + right_margin);
    box_rows rows;
    FVI_EACH (y, ROWS) {
        rows.entering[y] = fvi_get_input_row(args, 0, (int)y + (params->height - 1) / 2);
        rows.leaving[y] = fvi_get_input_row(args, 0, (int)y - params->height / 2);
    }
    uint16x8_t *buffer = (uint16x8_t *)((fvi_narrow_box_state *)args->state)->sums;
    uint16x8_t *prefixes = buffer + history_count,
               *buffer_end = buffer + fvi_count_prefix_sums(params);
    uint16x8_t totals[FV_MAX_CHANNELS];
    int16x8_t inverse_area_q18 = vdupq_n_s16(params->inverse_area_q18);
    FVI_EACH (c, channels)
        *(prefixes - channels + c) = totals[c] = vdupq_n_u16(0);
    for (ptrdiff_t i = first; i < count; prefixes = buffer + history_count) {
        ptrdiff_t end =
            i + (ptrdiff_t)fvi_min_size((size_t)(count - i), (size_t)(buffer_end - prefixes));
        for (const uint16x8_t *window_starts = prefixes - window_elements; i < end;
             i += FVI_BOX_BLOCK, column_sums += FVI_BOX_BLOCK, prefixes += FVI_BOX_BLOCK,
                              window_starts += FVI_BOX_BLOCK) {
            uint16x8_t sums[2][ROWS];
            slide_columns(&rows, i + right_margin, column_sums, sums);
            FVI_EACH (half, 2)
                transpose_u16_8x8(sums[half]);
            FVI_EACH (half, 2)
                accumulate_columns(sums[half], totals, prefixes + 8 * half, channels);
            if (i < 0)
                continue;
            FVI_EACH (half, 2)
                divide_sums(sums[half], window_starts + 8 * half, inverse_area_q18);
            store_means(args, i, sums);
        }
        if (i < count)
            memcpy(buffer, prefixes - history_count, history_count * sizeof *buffer);
    }
}

FVI_IN_ORDER_INDEXED
FVI_NEON_KERNEL(fvi_narrow_box, .vector_width = FVI_BOX_BLOCK, .row_count = ROWS,
                .overread = FVI_BOX_BLOCK - 1)
{
    FVI_WITH_CHANNELS(((const fvi_narrow_box_params *)args->params)->channels, blur_rows, args);
}
