/* Scalar scores of HOG windows: dot products in F32; see hog_detect.h. */
#include "reference/feature/hog_detect.h"

static void add_scores_scalar(const float *blocks, const float *weights, float *scores,
                              size_t count, fvi_hog_windows windows)
{
    for (size_t window = 0; window < count; window++, blocks += windows.step) {
        float lanes[4] = {0};
        size_t i = 0;
        for (; i + 4 <= windows.length; i += 4) {
            FVI_UNROLL
            for (size_t k = 0; k < 4; k++)
                lanes[k] += blocks[i + k] * weights[i + k];
        }
        float sum = fvi_sum_hog_lanes(lanes);
        for (; i < windows.length; i++)
            sum += blocks[i] * weights[i];
        scores[window] += sum;
    }
}

FVI_DEFINE_VARIANT(fvi_hog_score, scalar, .run = add_scores_scalar);
