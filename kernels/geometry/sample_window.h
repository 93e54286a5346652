/* Loading a window of a U8 grey source, and looking up a block's taps in it. */
#pragma once

#include "kernels/geometry/bilinear.h"

/* The source's rows 0, 1, 1, 2 and 3. The compiler cannot tell that the second and third are the
 * same, so it loads that row twice, straight into the two pairs of registers that look it up.
 * Given one load, GCC 12 copies all four registers. */
typedef struct {
    const uint8_t *first[5];
    int stride_bytes;
} fvi_source_rows;

FVI_INLINE fvi_source_rows fvi_get_source_rows(const fvi_sampler *sampler)
{
    const uint8_t *const *rows = sampler->rows;
    return (fvi_source_rows){{rows[0], sampler->second_row, rows[1], rows[2], rows[3]},
                             (int)sampler->src.stride_bytes};
}

/* A window's rows 0, 1, 1, 2 and 3. Without `has_four_rows` it uses three rows, or for nearest
 * sampling two; the compiler drops the other loads. GCC 16 would keep tuples here on the stack. */
typedef struct {
    uint8x16_t rows[5];
} fvi_window_bytes;

/* The lookup table of `rows[first]` and the next. */
FVI_INLINE uint8x16x2_t fvi_make_window_table(fvi_window_bytes window, size_t first)
{
    return (uint8x16x2_t){{window.rows[first], window.rows[first + 1]}};
}

FVI_INLINE ptrdiff_t fvi_get_window_offset(const fvi_source_rows *rows, ptrdiff_t left, int top)
{
    return (ptrdiff_t)top * rows->stride_bytes + left;
}

FVI_INLINE fvi_window_bytes fvi_load_window(const fvi_source_rows *rows, ptrdiff_t offset)
{
    fvi_window_bytes window;
    FVI_EACH (y, 5)
        window.rows[y] = vld1q_u8(rows->first[y] + offset);
    return window;
}

/* A block's top and bottom taps. Like `cells`, each is eight left ones and then eight right ones.
 */
FVI_INLINE uint8x16x2_t fvi_look_up_taps(fvi_window_bytes window, bool has_four_rows,
                                         uint8x16_t cells)
{
    uint8x16_t top = vqtbl2q_u8(fvi_make_window_table(window, 0), cells),
               bottom = vqtbl2q_u8(fvi_make_window_table(window, 2), cells);
    if (has_four_rows) {
        cells = vsubq_u8(cells, vdupq_n_u8(2 * FVI_WINDOW_WIDTH));
        top = vqtbx1q_u8(top, window.rows[3], cells);
        bottom = vqtbx1q_u8(bottom, window.rows[4], cells);
    }
    return (uint8x16x2_t){{top, bottom}};
}

/* Samples groups until one has a window that is unusable. Returns the count of groups that it
 * sampled. */
size_t fvi_sample_windows(const fvi_sampler *sampler, const fvi_group *groups, size_t count,
                          uint8_t *dst);
