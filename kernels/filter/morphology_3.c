/* Dilation and erosion by a 3×3 square or cross. */
#include "kernels/filter/morphology.h"
#include "kernels/filter/square_3.h"

/* columns[y] is the extremum of lines y to y + 2. Two output rows share that of their two common
 * lines. */
FVI_INLINE void select_from_lines(uint8x16_t *columns, const uint8x16_t *lines, bool is_max)
{
    uint8x16_t shared[FVI_ROWS_3 / 2];
    FVI_EACH (k, FVI_ROWS_3 / 2)
        shared[k] = fvi_select_extremum(lines[2 * k + 1], lines[2 * k + 2], FV_U8, is_max);
    FVI_EACH (y, FVI_ROWS_3)
        columns[y] = fvi_select_extremum(shared[y / 2], lines[y % 2 ? y + 2 : y], FV_U8, is_max);
}

/* Writes sixteen outputs from `x`. `columns` receives the vertical extrema of columns x + 1 to x
 * + 16, and `previous` has those of the sixteen before them. */
FVI_INLINE void filter_gray_block(const fvi_rows_3 *rows, ptrdiff_t x, const uint8x16_t *previous,
                                  uint8x16_t *columns, bool is_max)
{
    uint8x16_t lines[FVI_LINES_3], results[2];
    ptrdiff_t right = x + 1;
    FVI_EACH (y, FVI_LINES_3)
        lines[y] = vld1q_u8(rows->src[y] + right);
    select_from_lines(columns, lines, is_max);
    FVI_EACH (pair, FVI_ROWS_3 / 2) {
        const uint8x16_t *earlier = previous + 2 * pair, *later = columns + 2 * pair;
        uint8x16_t left[2], middle[2];
        FVI_EACH (k, 2) {
            left[k] = vextq_u8(earlier[k], later[k], 14);
            if (pair > 0)
                vst1q_u8(rows->dst[2 * pair + k - 2] + x, results[k]);
        }
        FVI_EACH (k, 2)
            middle[k] = vextq_u8(earlier[k], later[k], 15);
        FVI_EACH (k, 2)
            left[k] = fvi_select_extremum(left[k], later[k], FV_U8, is_max);
        FVI_EACH (k, 2)
            results[k] = fvi_select_extremum(left[k], middle[k], FV_U8, is_max);
    }
    FVI_EACH (k, 2)
        vst1q_u8(rows->dst[FVI_ROWS_3 - 2 + k] + x, results[k]);
}

/* One-byte pixels are filtered vertically first, so each line is loaded once. `even` and `odd`
 * alternate, which avoids register copies. */
FVI_INLINE void filter_gray_square_3(const fvi_rows_3 *rows, bool is_max)
{
    uint8x16_t lines[FVI_LINES_3], even[FVI_ROWS_3], odd[FVI_ROWS_3];
    FVI_EACH (y, FVI_LINES_3)
        lines[y] = vld1q_u8(rows->src[y] - 1);
    select_from_lines(odd, lines, is_max);
    FVI_EACH (y, FVI_ROWS_3)
        odd[y] = vextq_u8(odd[y], odd[y], 2);
    for (ptrdiff_t x = 0; x < rows->row_bytes; x += 32) {
        filter_gray_block(rows, x, odd, even, is_max);
        if (x + 16 == rows->row_bytes)
            return;
        filter_gray_block(rows, x + 16, even, odd, is_max);
    }
}

/* Two output rows share the extreme of the two source rows that both cover. */
FVI_INLINE void filter_square_3(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    fvi_rows_3 rows;
    fvi_init_rows_3(&rows, args, type);
    if (FVI_HAS_32_VECTORS && type == FV_U8 && rows.pixel_bytes == 1 && rows.row_bytes > 32) {
        filter_gray_square_3(&rows, is_max);
        return;
    }
    for (ptrdiff_t i = 0; i < rows.row_bytes; i += 16) {
        fvi_column_3 column;
        fvi_start_column_3(&column, &rows, i);
        uint8x16_t lines[FVI_LINES_3], shared = {0};
        FVI_UNROLL
        for (int y = 0; y < FVI_LINES_3; y++) {
            uint8x16_t sides =
                fvi_select_extremum(column.lines[y][0], column.lines[y][1], type, is_max);
            fvi_load_ahead(&column, &rows, y, 0);
            lines[y] = fvi_select_extremum(sides, column.lines[y][2], type, is_max);
            fvi_load_ahead(&column, &rows, y, 1);
            if (y >= 2 && y % 2 == 0)
                shared = fvi_select_extremum(lines[y - 1], lines[y], type, is_max);
            uint8x16_t result =
                fvi_select_extremum(shared, lines[y % 2 ? y : fvi_max(y - 2, 0)], type, is_max);
            fvi_load_ahead(&column, &rows, y, 2);
            if (y >= 2)
                vst1q_u8(rows.dst[y - 2] + i, result);
        }
    }
}

FVI_INLINE void filter_cross_3(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    fvi_rows_3 rows;
    fvi_init_rows_3(&rows, args, type);
    for (ptrdiff_t i = 0; i < rows.row_bytes; i += 16) {
        fvi_column_3 column;
        fvi_start_column_3(&column, &rows, i);
        uint8x16_t shared = {0}, result = {0};
        fvi_load_ahead(&column, &rows, 0, 2);
        FVI_UNROLL
        for (int y = 1; y <= FVI_ROWS_3; y++) {
            fvi_load_ahead(&column, &rows, y - 1, 0);
            uint8x16_t sides =
                fvi_select_extremum(column.lines[y][0], column.lines[y][1], type, is_max);
            if (y % 2)
                shared =
                    fvi_select_extremum(column.lines[y][2], column.lines[y + 1][2], type, is_max);
            fvi_load_ahead(&column, &rows, y - 1, 1);
            sides =
                fvi_select_extremum(sides, column.lines[y % 2 ? y - 1 : y + 1][2], type, is_max);
            if (y > 1)
                vst1q_u8(rows.dst[y - 2] + i, result);
            fvi_load_ahead(&column, &rows, y, 2);
            result = fvi_select_extremum(sides, shared, type, is_max);
        }
        vst1q_u8(rows.dst[FVI_ROWS_3 - 1] + i, result);
    }
}

/* `lane_count` is the elements in a vector. */
#define DEFINE_KERNELS(name, type, lane_count, is_max)                                             \
    FVI_IN_ORDER                                                                                   \
    FVI_NEON_KERNEL(name##_square_3, .vector_width = (lane_count), .row_count = FVI_ROWS_3)        \
    {                                                                                              \
        filter_square_3(args, type, is_max);                                                       \
    }                                                                                              \
    FVI_IN_ORDER                                                                                   \
    FVI_NEON_KERNEL(name##_cross_3, .vector_width = (lane_count), .row_count = FVI_ROWS_3)         \
    {                                                                                              \
        filter_cross_3(args, type, is_max);                                                        \
    }

DEFINE_KERNELS(fvi_dilate_u8, FV_U8, 16, true)
DEFINE_KERNELS(fvi_dilate_u16, FV_U16, 8, true)
DEFINE_KERNELS(fvi_erode_u8, FV_U8, 16, false)
DEFINE_KERNELS(fvi_erode_u16, FV_U16, 8, false)
