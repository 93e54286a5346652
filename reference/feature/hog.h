/* Kernels that compute a row of `count` cells or blocks. */
#pragma once

#include "reference/kernel.h"

#include <fovea/hog.h>

enum { FVI_HOG_MAX_CELL = 32, FVI_HOG_MAX_BINS = 36, FVI_HOG_MAX_MAGNITUDE = 8191 };

/* The period of the phase. It is also a bin's width once they are multiplied by the bins, so a
 * cell's sums are integers below 32²·8191·256 < 2³¹. */
FVI_INLINE int fvi_get_hog_period(const fv_hog_layout *layout)
{
    return layout->range == FV_PHASE_UNSIGNED ? 180 : 256;
}

FVI_INLINE int fvi_count_hog_block_values(const fv_hog_layout *layout)
{
    return layout->block_cells * layout->block_cells * layout->bins;
}

/* What is added to a block's norm before dividing by it: for each value, and after clipping. */
#define FVI_HOG_EPSILON 0.1f
#define FVI_HOG_CLIPPED_EPSILON 1e-3f

/* Floats are summed in the vector variant's order: in four lanes, which are then added in pairs,
 * followed by the last count % 4 terms. */
FVI_INLINE float fvi_sum_hog_lanes(const float lanes[4])
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

typedef struct {
    const void *src[FVI_HOG_MAX_CELL][2]; /* [row of the cell or block][input] */
    float *dst;
    void *scratch;
} fvi_hog_rows;

/* The inputs are magnitude and phase. The vector width is the minimum of count·cell_size.
 * `scratch` holds two sums for each of bins + 1 slots, for the cells within FVI_HOG_SPAN pixels. */
FVI_DEFINE_KERNEL_TYPE(fvi_hog_variant, void, const fvi_hog_rows *rows, size_t count,
                       const fv_hog_layout *layout);
FVI_DECLARE_TYPED_KERNEL(fvi_hog_variant, fvi_hog_cells, neon, scalar);
enum { FVI_HOG_MIN_PIXELS = 8, FVI_HOG_SPAN = 128 };

FVI_INLINE size_t fvi_get_hog_scratch_bytes(const fv_hog_layout *layout)
{
    return (size_t)(FVI_HOG_SPAN / layout->cell_size * (layout->bins + 1)) * sizeof(uint32_t[2]);
}

/* The input is cells. `count` is at least the vector width. */
FVI_DECLARE_TYPED_KERNEL(fvi_hog_variant, fvi_hog_blocks, neon, scalar);
enum { FVI_HOG_GROUP = 4 };
