/* The tests of a box's score and of its overlap with another. */
#pragma once

#include "reference/kernel.h"

/* Whether the intersection over union is above `overlap`. `areas` is the sum of the two. */
FVI_INLINE bool fvi_is_overlap_above(double intersection, double areas, double overlap)
{
    return intersection > overlap * (areas - intersection);
}

/* flags[i] = scores[i] > threshold, which is false for NaN. Takes any count. */
FVI_DEFINE_KERNEL_TYPE(fvi_flag_scores_variant, void, const float *scores, size_t count,
                       float threshold, bool *flags);
FVI_DECLARE_TYPED_KERNEL(fvi_flag_scores_variant, fvi_flag_scores, neon, scalar);
