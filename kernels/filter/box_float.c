/* The two passes of a box blur of F32, with the order of additions that reference/filter/box.h
 * defines. `scale` is at most 1 / area, so no sum exceeds FLT_MAX. */
#include "kernels/neon.h"
#include "reference/filter/box.h"

static void add_rows(float *sum, const float *a, const float *b, float scale, size_t count)
{
    for (size_t i = 0; i < count; i += 16) {
        float32x4_t sums[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            sums[v] =
                fvi_add_exact_product(vld1q_f32(a + i + 4 * v), vld1q_f32(b + i + 4 * v), scale);
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            vst1q_f32(sum + i + 4 * v, sums[v]);
    }
}

FVI_NEON_KERNEL(fvi_box_f32_v, .vector_width = 16)
{
    fvi_sum_floats_v(args, add_rows);
}

/* AArch64 divides between the additions, whose latency that hides. Armv7 has no vector division,
 * and divides each element as it stores it. */
FVI_INLINE float32x4_t divide_early(float32x4_t sums, float area)
{
#ifdef __aarch64__
    return vdivq_f32(sums, vdupq_n_f32(area));
#else
    (void)area;
    return sums;
#endif
}

/* Stores element i of each of four rows from means[i]. */
FVI_INLINE void store_means(float *const dst[4], const float32x4_t *means, size_t count, float area)
{
    for (size_t i = 0; i < count; i += 4) {
#ifdef __aarch64__
        (void)area;
        float32x4x4_t rows = vld4q_f32((const float *)(means + i));
        FVI_EACH (y, 4)
            vst1q_f32(dst[y] + i, rows.val[y]);
#else
        FVI_EACH (k, 16)
            dst[k / 4][i + k % 4] = ((const float *)(means + i))[k % 4 * 4 + k / 4] / area;
#endif
    }
}

/* The window means of every `step`th vector of `src`, below vector `count`. The first is at
 * position `phase` of its block. `suffix_sums` is scratch, and may be `dst`. */
FVI_INLINE void sum_windows(const float *src, float32x4_t *suffix_sums, float *dst, size_t count,
                            size_t step, size_t phase, const fvi_box_params *params)
{
    size_t window = (size_t)params->size * step, offset = phase * step;
    for (size_t i = 0; i < count; i += window - offset, offset = 0) {
        size_t end = i + window - offset, last = fvi_min_size(end, count);
        float32x4_t backward = vdupq_n_f32(0), forward = backward;
        for (size_t k = end; k > i; k -= step)
            suffix_sums[k - step] = backward = vaddq_f32(backward, vld1q_f32(src + 4 * (k - step)));
        for (size_t k = end + step; k < i + window; k += step)
            forward = vaddq_f32(forward, vld1q_f32(src + 4 * (k - step)));
        if (!offset)
            vst1q_f32(dst + 4 * i, divide_early(backward, params->scaled_area));
        for (size_t k = offset ? i : i + step; k < last; k += step) {
            forward = vaddq_f32(forward, vld1q_f32(src + 4 * (k + window - step)));
            vst1q_f32(dst + 4 * k,
                      divide_early(vaddq_f32(suffix_sums[k], forward), params->scaled_area));
        }
    }
}

/* A pixel of four channels is already a vector, so its rows need no interleaving. */
static FVI_NOINLINE void sum_4_channels_h(const fvi_kernel_args *args)
{
    const fvi_box_params params = *(const fvi_box_params *)args->params;
    for (int y = 0; y < 4; y++)
        sum_windows((const float *)fvi_get_input_row(args, 0, y) - 4 * (size_t)params.anchor,
                    args->state, fvi_get_output_row(args, 0, y), args->count, 1,
                    (size_t)(args->x % params.size), &params);
}

/* `pixel_count` pixels from `first_x` of four rows. These are interleaved in the state, so that
 * each lane follows the reference along one of them. */
static FVI_NOINLINE void sum_floats_h(const fvi_kernel_args *args, size_t first_x,
                                      size_t pixel_count)
{
    const fvi_box_params params = *(const fvi_box_params *)args->params;
    size_t channels = params.channels, size = (size_t)params.size, count = pixel_count * channels;
    size_t length = fvi_round_up(count + (size - 1) * channels, 4);
    float32x4_t *columns = args->state, *means = columns + length;
    const float *src[4];
    float *dst[4];
    FVI_EACH (y, 4) {
        src[y] = (const float *)fvi_get_input_row(args, 0, (int)y) + first_x * channels -
                 (size_t)params.anchor * channels;
        dst[y] = (float *)fvi_get_output_row(args, 0, (int)y) + first_x * channels;
    }
    for (size_t i = 0; i < length; i += 4) {
        float32x4x4_t rows;
        FVI_EACH (y, 4) {
            rows.val[y] = vld1q_f32(src[y]);
            src[y] += 4;
        }
        vst4q_f32((float *)(columns + i), rows);
    }
    for (size_t c = 0; c < channels; c++)
        sum_windows((const float *)(columns + c), means + c, (float *)(means + c), count - c,
                    channels, ((size_t)args->x + first_x) % size, &params);
    store_means(dst, means, count, params.scaled_area);
}

/* Long rows are split, so that the state stays in the cache. Armv7 always interleaves, since
 * store_means() does its divisions. */
FVI_NEON_KERNEL(fvi_box_f32_h, .vector_width = 4, .row_count = 4, .overread = 3)
{
    if (FVI_HAS_32_VECTORS && ((const fvi_box_params *)args->params)->channels == 4) {
        sum_4_channels_h(args);
        return;
    }
    size_t chunk_pixels =
        fvi_max_size(128, 16 * (size_t)((const fvi_box_params *)args->params)->size);
    for (size_t first = 0; first < args->count; first += chunk_pixels)
        sum_floats_h(args, first, fvi_min_size(args->count - first, chunk_pixels));
}
