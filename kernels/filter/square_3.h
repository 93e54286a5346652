/* The load schedule of 3×3 kernels. They process one column of vectors at a time, and load each
 * line (source row) FVI_LINES_AHEAD lines before they use it, one vector after every second
 * operation. */
#pragma once

#include "kernels/neon.h"

enum { FVI_ROWS_3 = 8, FVI_LINES_3 = FVI_ROWS_3 + 2, FVI_LINES_AHEAD = 2 };

typedef struct {
    const uint8_t *src[FVI_LINES_3];
    uint8_t *dst[FVI_ROWS_3];
    ptrdiff_t pixel_bytes, row_bytes;
} fvi_rows_3;

/* lines[y] has the pixels at dx = −1, +1 and 0, in that order. */
typedef struct {
    ptrdiff_t offsets[3];
    uint8x16_t lines[FVI_LINES_3][3];
} fvi_column_3;

/* The kernel's parameter is a size_t: the channel count. */
FVI_INLINE void fvi_init_rows_3(fvi_rows_3 *rows, const fvi_kernel_args *args, fv_type type)
{
    rows->pixel_bytes = (ptrdiff_t)(*(const size_t *)args->params * fvi_get_element_bytes(type));
    rows->row_bytes = (ptrdiff_t)args->count * rows->pixel_bytes;
    FVI_UNROLL
    for (int y = 0; y < FVI_LINES_3; y++)
        rows->src[y] = fvi_get_input_row(args, 0, y - 1);
    FVI_UNROLL
    for (int y = 0; y < FVI_ROWS_3; y++)
        rows->dst[y] = fvi_get_output_row(args, 0, y);
}

/* Loads neighbour `k` of line y + FVI_LINES_AHEAD. */
FVI_INLINE void fvi_load_ahead(fvi_column_3 *column, const fvi_rows_3 *rows, int y, int k)
{
    if (y + FVI_LINES_AHEAD < FVI_LINES_3)
        column->lines[y + FVI_LINES_AHEAD][k] =
            vld1q_u8(rows->src[y + FVI_LINES_AHEAD] + column->offsets[k]);
}

FVI_INLINE void fvi_start_column_3(fvi_column_3 *column, const fvi_rows_3 *rows, ptrdiff_t offset)
{
    column->offsets[0] = offset - rows->pixel_bytes;
    column->offsets[1] = offset + rows->pixel_bytes;
    column->offsets[2] = offset;
    FVI_UNROLL
    for (int k = 0; k < 3 * FVI_LINES_AHEAD; k++)
        fvi_load_ahead(column, rows, k / 3 - FVI_LINES_AHEAD, k % 3);
}
