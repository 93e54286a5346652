/* Scalar test of detection scores: flags[i] = scores[i] > threshold. */
#include "reference/feature/box_suppression.h"

static void flag_scores(const float *scores, size_t count, float threshold, bool *flags)
{
    for (size_t i = 0; i < count; i++)
        flags[i] = scores[i] > threshold;
}

FVI_DEFINE_VARIANT(fvi_flag_scores, scalar, .run = flag_scores);
