/* A box blur of U8 in one pass, for areas from 9 to 256. With S the window's sum of pixel − 128,
 * which fits S16, dst = 128 + ((S·inverse_area_q18 + 2¹⁷) >> 18). */
#pragma once

#include "reference/kernel.h"

enum { FVI_MIN_NARROW_AREA = 9, FVI_MAX_NARROW_AREA = 256 };

typedef struct {
    size_t channels;
    int width, height;
    int16_t inverse_area_q18;
} fvi_narrow_box_params;

/* The NEON kernel buffers horizontal prefix sums, as vectors of eight rows: twice a window's
 * width, plus a chunk. */
enum { FVI_PREFIX_CHUNK = 512, FVI_BOX_BLOCK = 16 };

FVI_INLINE size_t fvi_count_prefix_sums(const fvi_narrow_box_params *params)
{
    return 2 * fvi_round_up((size_t)params->width * params->channels, FVI_BOX_BLOCK) +
           FVI_PREFIX_CHUNK;
}

/* `sums` has the prefix sums, and then each column's sum of pixel − 128 without the last row of
 * its window. Each of a row's segments (left edge, interior, right edge) has separate columns,
 * with both margins. */
typedef struct {
    size_t used_columns;
    _Alignas(16) uint16_t sums[];
} fvi_narrow_box_state;

/* Returns the sums of the `count` columns of this call. */
FVI_INLINE uint16_t *fvi_reserve_column_sums(const fvi_kernel_args *args, size_t count)
{
    fvi_narrow_box_state *state = args->state;
    size_t first = args->x ? state->used_columns : 0;
    state->used_columns = first + count;
    return state->sums + 8 * fvi_count_prefix_sums(args->params) + first;
}

FVI_DECLARE_KERNEL(fvi_narrow_box, neon, scalar);
