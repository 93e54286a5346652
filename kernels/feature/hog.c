/* NEON normalisation of HOG blocks: value / (norm + epsilon), in F32. Four blocks are processed
 * together, so that they share each square root and division. */
#include "reference/feature/hog.h"
#include "kernels/feature/reduce.h"

typedef enum { MEASURE_L1, MEASURE_L2, CLIP_AND_MEASURE, SCALE } block_pass;

FVI_INLINE float32x4_t scale_values(float32x4_t values, float32x4_t scales, float clip,
                                    block_pass pass)
{
    return pass == SCALE              ? vmulq_f32(values, scales)
           : pass == CLIP_AND_MEASURE ? vminq_f32(vmulq_f32(values, scales), vdupq_n_f32(clip))
                                      : values;
}

FVI_INLINE float32x4_t add_norm_term(float32x4_t sums, float32x4_t values, block_pass pass)
{
    return vaddq_f32(sums, pass == MEASURE_L1 ? vabsq_f32(values) : vmulq_f32(values, values));
}

/* Returns the blocks' norms. */
FVI_INLINE float32x4_t run_block_pass(float *blocks, ptrdiff_t count, float32x4_t scales,
                                      float clip, block_pass pass)
{
    float32x4_t sums[FVI_HOG_GROUP] = {0};
    float *cursor = blocks;
    for (float *end = blocks + (count & ~3); cursor < end; cursor += 4) {
        float32x4_t values[FVI_HOG_GROUP];
        FVI_UNROLL
        for (int block = 0; block < FVI_HOG_GROUP; block++) {
            values[block] = scale_values(vld1q_f32(cursor + block * count),
                                         vdupq_n_f32(scales[block]), clip, pass);
            sums[block] = add_norm_term(sums[block], values[block], pass);
        }
        FVI_UNROLL
        for (int block = 0; block < FVI_HOG_GROUP; block++)
            if (pass >= CLIP_AND_MEASURE)
                vst1q_f32(cursor + block * count, values[block]);
    }
    float32x4_t totals = fvi_reduce_sums_f32(sums);
    for (; cursor < blocks + count; cursor++) {
        float32x4_t values = {cursor[0], cursor[count], cursor[2 * count], cursor[3 * count]};
        values = scale_values(values, scales, clip, pass);
        totals = add_norm_term(totals, values, pass);
        FVI_UNROLL
        for (int block = 0; block < FVI_HOG_GROUP; block++)
            if (pass >= CLIP_AND_MEASURE)
                cursor[block * count] = values[block];
    }
    return pass == MEASURE_L2 || pass == CLIP_AND_MEASURE ? vsqrtq_f32(totals) : totals;
}

FVI_INLINE float32x4_t compute_scales(float32x4_t lengths, float epsilon)
{
    return vdivq_f32(vdupq_n_f32(1), vaddq_f32(lengths, vdupq_n_f32(epsilon)));
}

/* The last group overlaps the previous one, and recomputes the same values. */
static void normalize_blocks_neon(const fvi_hog_rows *rows, size_t count,
                                  const fv_hog_layout *layout)
{
    FVI_ASSERT(count >= FVI_HOG_GROUP);
    ptrdiff_t value_count = fvi_count_hog_block_values(layout),
              step = layout->block_step * layout->bins;
    int row_length = layout->block_cells * layout->bins, block_count = (int)count;
    for (int next = 0; next < block_count; next += FVI_HOG_GROUP) {
        int first = fvi_min(next, block_count - FVI_HOG_GROUP);
        float *dst = rows->dst + first * value_count;
        for (int y = 0; y < layout->block_cells; y++) {
            const float *src = (const float *)rows->src[y][0] + first * step;
            float *cursor = dst + y * row_length;
            for (const float *last = src + row_length - 4;;) {
                float32x4_t values[FVI_HOG_GROUP];
                FVI_UNROLL
                for (int block = 0; block < FVI_HOG_GROUP; block++)
                    values[block] = vld1q_f32(src + block * step);
                FVI_UNROLL
                for (int block = 0; block < FVI_HOG_GROUP; block++)
                    vst1q_f32(cursor + block * value_count, values[block]);
                if (src == last)
                    break;
                ptrdiff_t advance = last - src < 4 ? last - src : 4;
                src += advance;
                cursor += advance;
            }
        }
        float32x4_t scales = vdupq_n_f32(1);
        scales = compute_scales(layout->norm == FV_HOG_L1
                                    ? run_block_pass(dst, value_count, scales, 0, MEASURE_L1)
                                    : run_block_pass(dst, value_count, scales, 0, MEASURE_L2),
                                FVI_HOG_EPSILON * (float)value_count);
        if (layout->norm == FV_HOG_L2_HYS)
            scales = compute_scales(
                run_block_pass(dst, value_count, scales, (float)layout->clip, CLIP_AND_MEASURE),
                FVI_HOG_CLIPPED_EPSILON);
        run_block_pass(dst, value_count, scales, 0, SCALE);
    }
}

FVI_DEFINE_VARIANT(fvi_hog_blocks, neon, .run = normalize_blocks_neon,
                   .vector_width = FVI_HOG_GROUP);
