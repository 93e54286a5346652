/* The accumulator cells of one point at many angles, or of many points at one angle. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    const float *x, *y;
    const uint32_t *offsets;
} fvi_hough_vectors;

/* Adding this leaves the nearest integer, with ties to even, in a float's low bits. */
#define FVI_ROUNDING_ADDEND 0x1.8p23f
enum { FVI_ROUNDING_ADDEND_BITS = 0x4B400000 };

/* The element of `offsets` for which a rho of 0 gives cell `index`. */
FVI_INLINE uint32_t fvi_get_cell_offset(int32_t index)
{
    return (uint32_t)(index - FVI_ROUNDING_ADDEND_BITS);
}

/* cells[i] = offsets[i] + the bits of (x[i]·`x` + y[i]·`y` + FVI_ROUNDING_ADDEND), for a multiple
 * of 16 vectors. */
FVI_DEFINE_KERNEL_TYPE(fvi_hough_cells_variant, void, const fvi_hough_vectors *vectors, float x,
                       float y, uint32_t *cells, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_hough_cells_variant, fvi_hough_cells, neon, scalar);

/* The same for each vector and for its mirror image (−x[i], y[i]), which share their products. In
 * `offsets` and `cells`, each four vectors are followed by their four mirror images. */
FVI_DECLARE_TYPED_KERNEL(fvi_hough_cells_variant, fvi_mirrored_hough_cells, neon, scalar);

/* The first index from `first` up to `end` with at least `min_votes`, or `end`. */
FVI_DEFINE_KERNEL_TYPE(fvi_find_full_cell_variant, size_t, const uint32_t *votes, size_t first,
                       size_t end, uint32_t min_votes);
FVI_DECLARE_TYPED_KERNEL(fvi_find_full_cell_variant, fvi_find_full_cell, neon, scalar);
