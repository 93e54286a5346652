/* NEON scores of HOG windows: scores[w] += Σ blocks[w·step + i]·weights[i], in F32. */
#include "reference/feature/hog_detect.h"
#include "kernels/feature/reduce.h"

/* Groups of windows share each load of the weights. Leaves each group's sums in `totals`. */
FVI_INLINE void score_groups(const float *blocks, const float *weights, fvi_hog_windows windows,
                             size_t group_count, float32x4_t *totals)
{
    size_t step = windows.step;
    float32x4_t sums[2 * FVI_HOG_GROUP] = {0};
    const float *end = weights + windows.length;
    for (const float *aligned_end = end - windows.length % 4; weights < aligned_end;
         weights += 4, blocks += 4) {
        float32x4_t weight = vld1q_f32(weights);
        FVI_UNROLL
        for (size_t k = 0; k < group_count * FVI_HOG_GROUP; k++)
            sums[k] = vaddq_f32(sums[k], vmulq_f32(vld1q_f32(blocks + k * step), weight));
    }
    FVI_UNROLL
    for (size_t group = 0; group < group_count; group++) {
        totals[group] = fvi_reduce_sums_f32(sums + group * FVI_HOG_GROUP);
        for (size_t i = 0; weights + i < end; i++) {
            const float *cursor = blocks + group * FVI_HOG_GROUP * step + i;
            float32x4_t values = {cursor[0], cursor[step], cursor[2 * step], cursor[3 * step]};
            totals[group] = vaddq_f32(totals[group], vmulq_n_f32(values, weights[i]));
        }
    }
}

/* The last group overlaps the one before, so its old scores are read first. */
static void add_scores_neon(const float *blocks, const float *weights, float *scores, size_t count,
                            fvi_hog_windows windows)
{
    FVI_ASSERT(count >= FVI_HOG_GROUP);
    size_t last = count - FVI_HOG_GROUP, next = 0;
    float32x4_t last_scores = vld1q_f32(scores + last), totals[2];
    for (; next + 2 * FVI_HOG_GROUP <= count; next += 2 * FVI_HOG_GROUP) {
        score_groups(blocks + next * windows.step, weights, windows, 2, totals);
        vst1q_f32(scores + next, vaddq_f32(vld1q_f32(scores + next), totals[0]));
        vst1q_f32(scores + next + 4, vaddq_f32(vld1q_f32(scores + next + 4), totals[1]));
    }
    for (; next < count; next += FVI_HOG_GROUP) {
        size_t first = next < last ? next : last;
        score_groups(blocks + first * windows.step, weights, windows, 1, totals);
        vst1q_f32(scores + first,
                  vaddq_f32(next < last ? vld1q_f32(scores + first) : last_scores, totals[0]));
    }
}

FVI_DEFINE_VARIANT(fvi_hog_score, neon, .run = add_scores_neon, .vector_width = FVI_HOG_GROUP);
