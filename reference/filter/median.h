/* Stencil kernels that take a median. */
#pragma once

#include "reference/filter/window.h"

/* The parameter is a size_t: the channel count. */
FVI_DECLARE_KERNEL(fvi_median_3_u8, neon_in_order, neon, scalar);
FVI_DECLARE_KERNEL(fvi_median_3_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_median_5_u8, neon_in_order, neon, scalar);
FVI_DECLARE_KERNEL(fvi_median_5_u16, neon, scalar);

/* The same, with this state: sorted lines of one vector's width, and merged pairs of them. */
enum { FVI_MERGED_SIZE = 7, FVI_MERGED_ROWS = 16 };
typedef struct {
    _Alignas(16) uint8_t lines[FVI_MERGED_ROWS + FVI_MERGED_SIZE][FVI_MERGED_SIZE][16];
    uint8_t pairs[(FVI_MERGED_ROWS + FVI_MERGED_SIZE) / 2][2 * FVI_MERGED_SIZE][16];
} fvi_merge_state;

FVI_DECLARE_KERNEL(fvi_median_7_u8, neon, scalar);

/* The table is an fvi_shape_taps of at most 255. The state has two rows. */
FVI_DECLARE_KERNEL(fvi_median_shape_u8, neon, scalar);

/* A square of up to 255 on a side, by histograms. */
typedef struct {
    size_t channels;
    int radius;
} fvi_large_median_params;

/* There is one of these for each column of each channel. The NEON kernel's counts are cumulative:
 * `coarse[k]` is of the pixels whose high four bits are at most k, and `fine[k][j]` is of those
 * whose high bits are k and whose low bits are at most j. The scalar kernel counts equal bits. */
typedef struct {
    uint8_t coarse[16], fine[16][16];
} fvi_column_counts;

/* Each of a row's segments (left edge, interior, right edge) has separate columns, with both
 * margins. */
typedef struct {
    _Alignas(16) size_t used_columns;
    _Alignas(16) fvi_column_counts columns[];
} fvi_large_median_state;

FVI_DECLARE_KERNEL(fvi_median_large_u8, neon, scalar);

/* The body of both variants. `update_columns` adds a row to the histograms if `change` is 1, and
 * removes it if that is −1. */
FVI_INLINE void
fvi_run_large_median(const fvi_kernel_args *args,
                     void (*update_columns)(fvi_column_counts *columns, const uint8_t *src,
                                            size_t count, int change),
                     void (*compute_medians)(const fvi_column_counts *columns, uint8_t *dst,
                                             size_t count, size_t channels, size_t size))
{
    const fvi_large_median_params params = *(const fvi_large_median_params *)args->params;
    fvi_large_median_state *state = args->state;
    size_t margin = (size_t)params.radius * params.channels, count = args->count * params.channels;
    state->used_columns = args->x ? state->used_columns : 0;
    fvi_column_counts *columns = state->columns + state->used_columns;
    size_t width = count + 2 * margin;
    state->used_columns += width;
    if (args->restart)
        memset(columns, 0, width * sizeof *columns);
    for (int dy = args->restart ? -params.radius : params.radius; dy <= params.radius; dy++)
        update_columns(columns, (const uint8_t *)fvi_get_input_row(args, 0, dy) - margin, width, 1);
    for (size_t c = 0; c < params.channels; c++)
        compute_medians(columns + c, (uint8_t *)fvi_get_output(args, 0) + c, count, params.channels,
                        2 * (size_t)params.radius + 1);
    update_columns(columns, (const uint8_t *)fvi_get_input_row(args, 0, -params.radius) - margin,
                   width, -1);
}
