#include "reference/analysis/template.h"

#include <math.h>

static void slide_columns(fvi_patch_columns columns, const uint8_t *entering,
                          const uint8_t *leaving, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        columns.sums[x] += (uint32_t)(entering[x] - leaving[x]);
        columns.squares[x] += (uint32_t)(entering[x] * entering[x] - leaving[x] * leaving[x]);
    }
}
FVI_DEFINE_VARIANT(fvi_slide_columns, scalar, .run = slide_columns);

static void score_patches(const fvi_template_sums *pattern, fvi_patch_columns columns,
                          const uint32_t *correlations, float *scores, size_t count)
{
    const fvi_template_sums template_sums = *pattern;
    uint32_t sum = fvi_sum_leading_columns(columns.sums, template_sums.width),
             squares = fvi_sum_leading_columns(columns.squares, template_sums.width);
    for (size_t x = 0; x < count; x++) {
        sum += columns.sums[x + template_sums.width - 1] - (columns.sums - 1)[x];
        squares += columns.squares[x + template_sums.width - 1] - (columns.squares - 1)[x];
        uint32_t products = correlations[x] + template_sums.center * sum;
        if (template_sums.is_zncc) {
            float covariance =
                (float)((int64_t)template_sums.area * products - (int64_t)template_sums.sum * sum);
            float variance = (float)((int64_t)template_sums.area * squares - (int64_t)sum * sum);
            float score =
                covariance * template_sums.inverse_norm / sqrtf(variance < 1 ? 1 : variance);
            scores[x] = score > 1 ? 1 : score < -1 ? -1 : score;
        } else {
            scores[x] = (float)(squares + template_sums.squares - 2 * products);
        }
    }
}
FVI_DEFINE_VARIANT(fvi_score_patches, scalar, .run = score_patches);
