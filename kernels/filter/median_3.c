/* The 3×3 median, by minima and maxima in the pixels' own type. A line is the three pixels of
 * one source row. */
#include "kernels/filter/half_vectors.h"
#include "kernels/filter/square_3.h"
#include "kernels/typed.h"
#include "reference/filter/median.h"

/* With each line sorted, the median is median(max(low), median(middle), min(high)). Two output rows
 * share that work for the two lines that both cover. */
FVI_INLINE void compute_median_3x3(const fvi_kernel_args *args, fv_type type)
{
    fvi_rows_3 rows;
    fvi_init_rows_3(&rows, args, type);
    for (ptrdiff_t i = 0; i < rows.row_bytes; i += 16) {
        fvi_column_3 column;
        fvi_start_column_3(&column, &rows, i);
        uint8x16_t low[FVI_LINES_3], middle[FVI_LINES_3], high[FVI_LINES_3], candidates[3] = {0};
        FVI_UNROLL
        for (int y = 0; y <= FVI_LINES_3; y++) {
            /* The median of the previous row's three candidates is interleaved with the sort of
             * this line. */
            const uint8x16_t *line = column.lines[fvi_min(y, FVI_LINES_3 - 1)];
            uint8x16_t smaller = fvi_min_lanes(line[0], line[1], type),
                       pair_max = fvi_max_lanes(line[0], line[1], type);
            fvi_load_ahead(&column, &rows, y, 0);
            uint8x16_t outer_min = fvi_min_lanes(candidates[0], candidates[2], type),
                       outer_max = fvi_max_lanes(candidates[0], candidates[2], type);
            uint8x16_t inner = fvi_min_lanes(pair_max, line[2], type);
            outer_max = fvi_min_lanes(outer_max, candidates[1], type);
            fvi_load_ahead(&column, &rows, y, 1);
            uint8x16_t line_middle = fvi_max_lanes(smaller, inner, type),
                       median = fvi_max_lanes(outer_min, outer_max, type);
            fvi_load_ahead(&column, &rows, y, 2);
            uint8x16_t line_low = fvi_min_lanes(smaller, inner, type),
                       line_high = fvi_max_lanes(pair_max, line[2], type);
            if (y >= 3)
                vst1q_u8(rows.dst[y - 3] + i, median);
            if (y == FVI_LINES_3)
                break;
            low[y] = line_low;
            middle[y] = line_middle;
            high[y] = line_high;
            if (y < 2)
                continue;
            int b = y & ~1, a = b - 1, unshared = y % 2 ? y : y - 2;
            uint8x16_t upper = fvi_max_lanes(middle[a], middle[b], type);
            uint8x16_t lows = fvi_max_lanes(low[a], low[b], type),
                       highs = fvi_min_lanes(high[a], high[b], type);
            uint8x16_t lower = fvi_min_lanes(middle[a], middle[b], type);
            upper = fvi_min_lanes(upper, middle[unshared], type);
            candidates[0] = fvi_max_lanes(lows, low[unshared], type);
            candidates[2] = fvi_min_lanes(highs, high[unshared], type);
            candidates[1] = fvi_max_lanes(lower, upper, type);
        }
    }
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_median_3_u8, .vector_width = 16, .row_count = FVI_ROWS_3)
{
    compute_median_3x3(args, FV_U8);
}

#ifdef FVI_BUILD_CORE_VARIANTS

/* The sorted neighbours along a line, of the even and the odd pixels among 32. */
typedef struct {
    uint8x16_t low[2], middle[2], high[2];
} sorted_line;

/* An even pixel and the next share the pair that they form. `left` has the pixels before the even
 * ones and the even ones; `right` has the odd pixels and those after them. */
FVI_INLINE sorted_line sort_pixel_pairs(uint8x16x2_t left, uint8x16x2_t right)
{
    sorted_line line;
    uint8x16_t larger = vmaxq_u8(left.val[1], right.val[0]);
    uint8x16_t smaller = vminq_u8(left.val[1], right.val[0]);
    const uint8x16_t third[2] = {left.val[0], right.val[1]};
    FVI_EACH (half, 2)
        line.middle[half] = vminq_u8(larger, third[half]);
    FVI_EACH (half, 2)
        line.high[half] = vmaxq_u8(larger, third[half]);
    FVI_EACH (half, 2)
        line.low[half] = vminq_u8(smaller, third[half]);
    FVI_EACH (half, 2)
        line.middle[half] = vmaxq_u8(smaller, line.middle[half]);
    return line;
}

/* The medians of the lines `a`, `b` and `unshared`. What depends only on `a` and `b` is computed
 * once for two output rows. */
FVI_INLINE uint8x16x2_t select_line_medians(const sorted_line *a, const sorted_line *b,
                                            const sorted_line *unshared)
{
    uint8x16_t low[2], middle[2], high[2], lower[2];
    uint8x16x2_t medians;
    FVI_EACH (half, 2)
        low[half] = vmaxq_u8(a->low[half], b->low[half]);
    FVI_EACH (half, 2)
        high[half] = vminq_u8(a->high[half], b->high[half]);
    FVI_EACH (half, 2)
        middle[half] = vmaxq_u8(a->middle[half], b->middle[half]);
    FVI_EACH (half, 2)
        lower[half] = vminq_u8(a->middle[half], b->middle[half]);
    FVI_EACH (half, 2)
        low[half] = vmaxq_u8(low[half], unshared->low[half]);
    FVI_EACH (half, 2)
        middle[half] = vminq_u8(middle[half], unshared->middle[half]);
    FVI_EACH (half, 2)
        high[half] = vminq_u8(high[half], unshared->high[half]);
    FVI_EACH (half, 2)
        middle[half] = vmaxq_u8(middle[half], lower[half]);
    FVI_EACH (half, 2)
        lower[half] = vminq_u8(low[half], high[half]);
    FVI_EACH (half, 2)
        high[half] = vmaxq_u8(low[half], high[half]);
    FVI_EACH (half, 2)
        high[half] = vminq_u8(high[half], middle[half]);
    FVI_EACH (half, 2)
        medians.val[half] = vmaxq_u8(lower[half], high[half]);
    return medians;
}

/* One channel. On these cores LD2 and ST2 take no longer than plain accesses. */
FVI_IN_ORDER_INDEXED
FVI_TIER_KERNEL(fvi_median_3_u8, neon_in_order, .vector_width = 32, .row_count = FVI_COLUMN_ROWS)
{
    enum { LINES = FVI_COLUMN_ROWS + 2 };
    if (*(const size_t *)args->params > 1) {
        fvi_run_as_two_calls(&fvi_median_3_u8_neon, args);
        return;
    }
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count; i < count; i += 32) {
        const fvi_kernel_args row_tables = {.in = args->in, .out = args->out};
        const uint8_t *src = fvi_get_input_row(&row_tables, 0, -1);
        uint8x16x2_t left = vld2q_u8(src + (i - 1)), right = vld2q_u8(src + (i + 1));
        sorted_line lines[LINES];
        src = fvi_get_input_row(&row_tables, 0, 0);
        FVI_UNROLL
        for (int y = 0; y < LINES; y++) {
            uint8_t *dst = fvi_get_output_row(&row_tables, 0, fvi_max(y - 2, 0));
            lines[y] = sort_pixel_pairs(left, right);
            left = vld2q_u8(src + (i - 1));
            right = vld2q_u8(src + (i + 1));
            src = fvi_get_input_row(&row_tables, 0, fvi_min(y + 1, LINES - 2));
            if (y >= 2)
                vst2q_u8(dst + i, select_line_medians(&lines[(y & ~1) - 1], &lines[y & ~1],
                                                      &lines[y % 2 ? y : y - 2]));
        }
    }
}

#endif

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_median_3_u16, .vector_width = 8, .row_count = FVI_ROWS_3)
{
    compute_median_3x3(args, FV_U16);
}
