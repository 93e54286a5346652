/* The kernels of block matching. Indices form groups of 16. A row's costs are laid out as
 * [group][x][16], and the minimum of each group as [group][x]. */
#pragma once

#include "reference/stereo/disparity.h"

/* dst[x] = cap + the horizontal Sobel gradient at column x + 1 of `rows`, clipped to ±cap. `count`
 * is at least the vector width. */
FVI_DEFINE_KERNEL_TYPE(fvi_bm_prefilter_variant, void, const uint8_t *const rows[3], uint8_t *dst,
                       size_t count, int cap);
FVI_DECLARE_TYPED_KERNEL(fvi_bm_prefilter_variant, fvi_bm_prefilter, neon, scalar);

enum { FVI_BM_DELTA_BYTES = 32 };

typedef struct {
    size_t count; /* of pixels: a multiple of 16 */
    size_t group_count, block_size;
    int prefilter_cap, max_difference, texture_threshold, uniqueness_ratio;
    uint16_t *costs, *minima;
    uint16_t *texture_columns; /* count + block_size, rounded up to 16 */
    int8_t *deltas;            /* scratch: FVI_BM_DELTA_BYTES·(count + block_size) */
    uint16_t *selection;       /* scratch: 2·count */
} fvi_bm_row;

/* Prefiltered rows, from the first column of the first block. `right` is at index 0. */
typedef struct {
    const uint8_t *left, *right;
} fvi_bm_pair;

/* Moves the blocks down: adds the differences of one row pair to `costs` and `texture_columns`,
 * and subtracts those of another. The NEON variant also writes `minima`, for its selection. */
FVI_DEFINE_KERNEL_TYPE(fvi_bm_update_variant, void, const fvi_bm_row *row, fvi_bm_pair entering,
                       fvi_bm_pair leaving);
FVI_DECLARE_TYPED_KERNEL(fvi_bm_update_variant, fvi_bm_update, neon, scalar);

/* Finds each pixel's first minimum, and applies the texture and uniqueness tests. */
FVI_DEFINE_KERNEL_TYPE(fvi_bm_select_variant, void, const fvi_bm_row *row,
                       const fvi_winners *winners);
FVI_DECLARE_TYPED_KERNEL(fvi_bm_select_variant, fvi_bm_select, neon, scalar);

FVI_INLINE uint16_t *fvi_get_bm_cost(const fvi_bm_row *row, size_t x, size_t index)
{
    return row->costs + (index / 16 * row->count + x) * 16 + index % 16;
}

FVI_INLINE void fvi_set_bm_neighbors(const fvi_bm_row *row, const fvi_winners *winners, size_t x,
                                     size_t index)
{
    winners->previous_cost[x] = *fvi_get_bm_cost(row, x, index ? index - 1 : 1);
    winners->next_cost[x] =
        *fvi_get_bm_cost(row, x, index + 1 < 16 * row->group_count ? index + 1 : index - 1);
}
