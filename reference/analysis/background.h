/* The update of a mixture of three Gaussians, which are sorted by weight.
 *
 * A mode has a weight (Q15), a mean (Q7) and a variance (Q8), each in a vector of 8 pixels.
 * Products are doubling multiplies that keep the rounded high half, as SQRDMULH does. */
#pragma once

#include "reference/kernel.h"

enum { FVI_MODE_COUNT = 3, FVI_MODEL_BLOCK_PIXELS = 8, FVI_MODEL_BLOCK_ELEMENTS = 72 };
enum { FVI_MODE_WEIGHT, FVI_MODE_MEAN, FVI_MODE_VARIANCE, FVI_MODE_FIELDS };

/* The rate of a matched mode is learning_rate / weight. With the weight normalized to m, from 0.5
 * to 1, 1/m is FVI_RATE_GAIN·(FVI_RATE_INTERCEPT − m), within 6%. */
enum { FVI_RATE_INTERCEPT_Q14 = 24576 };
#define FVI_RATE_GAIN (32.0 / 17)

typedef struct {
    int16_t rate_q15, scaled_rate_q14; /* learning_rate, and that times FVI_RATE_GAIN */
    int16_t prior_q15; /* subtracted from every weight, so that unused modes vanish */
    int16_t threshold_q8, match_threshold_q8, ratio_q15;
    int16_t initial_variance_q8, min_variance_q8, max_variance_q8;
} fvi_mixture_params;

/* A row of the model has four planes, so that a block leaves the cache lines of unused modes alone.
 * Each has these vectors for every block:
 *     0: weight 0, mean 0, variance 0, weight 1      2: mean 1, variance 1
 *     1: weight 2                                    3: mean 2, variance 2 */
typedef struct {
    int16_t *planes[4];
} fvi_mixture_row;

FVI_INLINE size_t fvi_get_plane_vectors(size_t plane)
{
    return plane == 0 ? 4 : plane == 1 ? 1 : 2;
}

FVI_INLINE int16_t *fvi_locate_mode_field(const fvi_mixture_row *row, size_t block, size_t mode,
                                          size_t field)
{
    size_t plane = mode == 0 ? 0 : field == FVI_MODE_WEIGHT ? mode - 1 : mode + 1;
    size_t vector = mode == 0 ? field : plane == 0 ? 3 : plane == 1 ? 0 : field - 1;
    return row->planes[plane] +
           (block * fvi_get_plane_vectors(plane) + vector) * FVI_MODEL_BLOCK_PIXELS;
}

/* Updates `model` in place. `frame` and `foreground` may be the same. */
FVI_DEFINE_KERNEL_TYPE(fvi_update_mixture_variant, void, const fvi_mixture_params *params,
                       const uint8_t *frame, const fvi_mixture_row *model, uint8_t *foreground,
                       size_t block_count);
FVI_DECLARE_TYPED_KERNEL(fvi_update_mixture_variant, fvi_update_mixture, neon, scalar);
