/* Horizontal neighbours for the Cortex-A53 and A55, where an unaligned 16-byte load takes three
 * cycles and pairs with no vector operation. Rows are loaded once, as blocks of eight bytes, and a
 * neighbour is an EXT of two blocks. Two 64-bit operations issue together, and on the A55 a 64-bit
 * load issues with the 128-bit operation before it. */
#pragma once

#include "kernels/channels.h"

/* The bytes that are loaded on each side of a run of blocks, and so the largest offset. */
enum { FVI_BLOCK_BYTES = 8 };

/* The eight bytes at `offset`, a constant from −8 to 8, from the start of `*block`. */
FVI_INLINE uint8x8_t fvi_extract_block(const uint8x8_t *block, int offset)
{
    block -= offset < 0;
    switch (offset < 0 ? offset + FVI_BLOCK_BYTES : offset) {
    case 0: return block[0];
    case 1: return vext_u8(block[0], block[1], 1);
    case 2: return vext_u8(block[0], block[1], 2);
    case 3: return vext_u8(block[0], block[1], 3);
    case 4: return vext_u8(block[0], block[1], 4);
    case 5: return vext_u8(block[0], block[1], 5);
    case 6: return vext_u8(block[0], block[1], 6);
    case 7: return vext_u8(block[0], block[1], 7);
    default: return block[1];
    }
}

/* A column of sixteen bytes that a kernel filters from top to bottom, in fully unrolled code. A
 * line is a source row, and a row an output row. Each load and store is a separate function, so
 * that the kernel can issue it after a 128-bit operation.
 *     byte offset   −8        0         8         16
 *     blocks[y]     |    0    |    1    |    2    |    3    |
 *     half                    |    0    |    1    | */
enum { FVI_COLUMN_ROWS = 16, FVI_MAX_COLUMN_LINES = FVI_COLUMN_ROWS + 2 };

typedef struct {
    const void *(*in)[FVI_MAX_PORTS]; /* entry 0 is line 0 */
    void *(*out)[FVI_MAX_PORTS];
    int line_count; /* the source rows that are loaded */
    const uint8_t *src[FVI_MAX_COLUMN_LINES];
    uint8_t *dst[FVI_COLUMN_ROWS];
    ptrdiff_t offsets[4]; /* of the blocks; 1 and 2 are the column */
    uint8x8_t blocks[FVI_MAX_COLUMN_LINES][4];
    uint8x8_t sides[2][2]; /* the left and the right neighbours of each half */
} fvi_block_column;

/* The functions below do nothing for a `y` that is out of range, which lets a software pipeline
 * fill and drain. */
FVI_INLINE bool fvi_is_column_line(const fvi_block_column *column, int y)
{
    return y >= 0 && y < column->line_count;
}

FVI_INLINE bool fvi_is_column_row(int y)
{
    return y >= 0 && y < FVI_COLUMN_ROWS;
}

FVI_INLINE void fvi_fetch_source_row(fvi_block_column *column, int y)
{
    if (fvi_is_column_line(column, y))
        column->src[y] = column->in[y][0];
}

FVI_INLINE void fvi_fetch_output_row(fvi_block_column *column, int y)
{
    if (fvi_is_column_row(y))
        column->dst[y] = column->out[y][0];
}

/* `index` is from 0 to 3. */
FVI_INLINE void fvi_load_block(fvi_block_column *column, int y, size_t index)
{
    if (fvi_is_column_line(column, y))
        column->blocks[y][index] = vld1_u8(column->src[y] + column->offsets[index]);
}

/* The eight bytes of line `y` that start `offset` bytes from block `half` of the column. */
FVI_INLINE uint8x8_t fvi_get_block(const fvi_block_column *column, int y, size_t half, int offset)
{
    return fvi_extract_block(column->blocks[y] + 1 + half, offset);
}

/* Sets `sides` to the bytes of line `y` at ±`distance`. */
FVI_INLINE void fvi_extract_sides(fvi_block_column *column, int y, int distance)
{
    FVI_EACH (i, 4)
        if (fvi_is_column_line(column, y))
            column->sides[i % 2][i / 2] =
                fvi_get_block(column, y, i / 2, i % 2 ? distance : -distance);
}

FVI_INLINE void fvi_store_block(const fvi_block_column *column, int y, size_t half, uint8x8_t bytes)
{
    if (fvi_is_column_row(y))
        vst1_u8(column->dst[y] + column->offsets[1 + half], bytes);
}

/* Loads line 0, which is input row `first_dy`, of the column at byte `offset`, and fetches the
 * address of line 1. */
FVI_INLINE void fvi_start_block_column(fvi_block_column *column, const fvi_kernel_args *args,
                                       int first_dy, int line_count, ptrdiff_t offset)
{
    column->in = args->in + first_dy;
    column->line_count = line_count;
    column->out = args->out;
    FVI_EACH (y, 2)
        fvi_fetch_source_row(column, (int)y);
    FVI_EACH (k, 4)
        column->offsets[k] = offset + FVI_BLOCK_BYTES * ((ptrdiff_t)k - 1);
    FVI_EACH (k, 4)
        fvi_load_block(column, 0, k);
}

/* Computes a call of FVI_COLUMN_ROWS rows with `variant`, which has half as many and no state. */
FVI_INLINE void fvi_run_as_two_calls(const fvi_variant *variant, const fvi_kernel_args *args)
{
    fvi_kernel_args half_args = *args;
    for (int i = 0; i < 2;
         i++, half_args.in += FVI_COLUMN_ROWS / 2, half_args.out += FVI_COLUMN_ROWS / 2)
        variant->run(&half_args);
}
