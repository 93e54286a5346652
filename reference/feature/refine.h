/* One step of sub-pixel refinement. Sums are made in four lanes, by column, so that every variant
 * rounds alike. */
#pragma once

#include "reference/kernel.h"

enum { FVI_REFINE_LANES = 4 };

typedef struct {
    int radius;
    int columns;            /* of the window, rounded up to FVI_REFINE_LANES */
    const uint8_t *pixels;  /* 2·radius + 4 rows of `columns` + 9, from radius + 1 up and left */
    ptrdiff_t stride_bytes; /* of those */
    float fraction_x, fraction_y; /* the centre's fractions, in 4096ths, so nothing is subnormal */
} fvi_refine_window;

/* With w the weight and (x, y) the offset from the centre, the sums of w·gx², w·gx·gy, w·gy², and
 * then of w·gx·(gx·x + gy·y) and w·gy·(gx·x + gy·y). */
typedef struct {
    float lanes[5][FVI_REFINE_LANES];
} fvi_refine_sums;

/* A row of samples holds the window's columns and one on each side. */
FVI_INLINE size_t fvi_get_sample_pitch(int columns)
{
    return fvi_round_up((size_t)columns + 2, 8);
}

/* `weights` has `columns` values per row, padded with zeros. `samples` is scratch for 2·radius + 3
 * rows of float samples. */
FVI_DEFINE_KERNEL_TYPE(fvi_refine_variant, void, const fvi_refine_window *window,
                       const float *weights, float *samples, fvi_refine_sums *result);
FVI_DECLARE_TYPED_KERNEL(fvi_refine_variant, fvi_refine_step, neon, scalar);
