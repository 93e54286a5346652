/* scores[w] += Σ blocks[w·step + i]·weights[i] over i < length, for `count` windows. `count` is at
 * least the vector width. */
#pragma once

#include "reference/feature/hog.h"

typedef struct {
    size_t length, step; /* in floats: of the weights, and from one window to the next */
} fvi_hog_windows;

FVI_DEFINE_KERNEL_TYPE(fvi_hog_score_variant, void, const float *blocks, const float *weights,
                       float *scores, size_t count, fvi_hog_windows windows);
FVI_DECLARE_TYPED_KERNEL(fvi_hog_score_variant, fvi_hog_score, neon, scalar);
