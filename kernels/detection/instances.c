/* dst[x] = Σ weights[k]·prototype k at x, in float lanes. Products and sums are rounded separately
 * and in the reference's order, so any range of floats needs no wider type. */
#include "reference/detection/instances.h"
#include "kernels/neon.h"

/* The last block overlaps the one before. */
FVI_INLINE void combine_blocks(const uint8_t *src, ptrdiff_t plane_stride_bytes,
                               const float *weights, int plane_count, float *dst, size_t count,
                               size_t vector_count)
{
    for (size_t next = 0; next < count; next += 4 * vector_count) {
        size_t x = fvi_min_size(next, count - 4 * vector_count);
        float32x4_t sums[4];
        FVI_EACH (i, vector_count)
            sums[i] = vdupq_n_f32(0);
        for (int k = 0; k < plane_count; k++) {
            const float *row = (const float *)(src + k * plane_stride_bytes) + x;
            FVI_EACH (i, vector_count)
                sums[i] = vaddq_f32(sums[i], vmulq_n_f32(vld1q_f32(row + 4 * i), weights[k]));
        }
        FVI_EACH (i, vector_count)
            vst1q_f32(dst + x + 4 * i, sums[i]);
    }
}

static void combine_planes(const uint8_t *src, ptrdiff_t plane_stride_bytes, const float *weights,
                           int plane_count, float *dst, size_t count)
{
    if (count >= 16)
        combine_blocks(src, plane_stride_bytes, weights, plane_count, dst, count, 4);
    else if (count >= 4)
        combine_blocks(src, plane_stride_bytes, weights, plane_count, dst, count, 1);
    else
        fvi_combine_planes_scalar.run(src, plane_stride_bytes, weights, plane_count, dst, count);
}

FVI_DEFINE_VARIANT(fvi_combine_planes, neon, .run = combine_planes);

/* Four pixels at a time; the last four overlap those before. */
static void combine_pixels(const float *src, const float *weights, int plane_count, float *dst,
                           size_t count)
{
    size_t stride = (size_t)plane_count, vector_end = stride & ~(size_t)3;
    if (count < 4) {
        fvi_combine_pixels_scalar.run(src, weights, plane_count, dst, count);
        return;
    }
    for (size_t next = 0; next < count; next += 4) {
        size_t x = fvi_min_size(next, count - 4);
        float32x4_t sums[4];
        FVI_EACH (i, 4)
            sums[i] = vdupq_n_f32(0);
        for (size_t k = 0; k < vector_end; k += 4) {
            float32x4_t factors = vld1q_f32(weights + k);
            FVI_EACH (i, 4)
                sums[i] =
                    vaddq_f32(sums[i], vmulq_f32(factors, vld1q_f32(src + (x + i) * stride + k)));
        }
        FVI_EACH (i, 4) {
            float32x2_t pair = vpadd_f32(vget_low_f32(sums[i]), vget_high_f32(sums[i]));
            dst[x + i] = vget_lane_f32(vpadd_f32(pair, pair), 0);
            for (size_t k = vector_end; k < stride; k++)
                dst[x + i] += weights[k] * src[(x + i) * stride + k];
        }
    }
}

FVI_DEFINE_VARIANT(fvi_combine_pixels, neon, .run = combine_pixels);
