/* Σ (src − pivot) and Σ (src − pivot)² of each F32 channel, in doubles, which hold the square of
 * any float. reference/statistics/sum.h defines the order of additions. */
#include "kernels/statistics/sum.h"

/* The sums of a vector's four lanes. Armv7 has no vectors of doubles. */
#ifdef __aarch64__
typedef struct {
    float64x2_t pairs[2];
} lane_sums;

/* Adds `lanes` to `sums`; or, given `squares`, their deviations from `pivots` to both. */
FVI_INLINE void add_lanes(lane_sums *sums, lane_sums *squares, float32x4_t lanes,
                          const lane_sums *pivots)
{
    float64x2_t wide[2] = {vcvt_f64_f32(vget_low_f32(lanes)), vcvt_high_f64_f32(lanes)};
    FVI_EACH (half, 2) {
        if (squares) {
            wide[half] = vsubq_f64(wide[half], pivots->pairs[half]);
            squares->pairs[half] =
                vaddq_f64(squares->pairs[half], vmulq_f64(wide[half], wide[half]));
        }
        sums->pairs[half] = vaddq_f64(sums->pairs[half], wide[half]);
    }
}
#else
typedef struct {
    double pairs[2][2];
} lane_sums;

FVI_INLINE void add_lanes(lane_sums *sums, lane_sums *squares, float32x4_t lanes,
                          const lane_sums *pivots)
{
    FVI_EACH (i, 4) {
        double value = squares ? (double)lanes[i] - pivots->pairs[i / 2][i % 2] : lanes[i];
        if (squares)
            squares->pairs[i / 2][i % 2] += value * value;
        sums->pairs[i / 2][i % 2] += value;
    }
}
#endif

/* Four pixels occupy `channels` vectors. For each lane of vector `v`, this selects the byte of
 * its pixel in a word of four masks. */
FVI_INLINE uint32x4_t get_mask_byte_selector(int v, int channels)
{
    return (uint32x4_t){0xffu << 4 * v / channels * 8, 0xffu << (4 * v + 1) / channels * 8,
                        0xffu << (4 * v + 2) / channels * 8, 0xffu << (4 * v + 3) / channels * 8};
}

FVI_INLINE void sum_floats(const fvi_kernel_args *args, bool has_mask, bool is_squared,
                           int channels)
{
    const uint8_t *mask = has_mask ? fvi_get_input(args, 1) : NULL;
    fvi_float_sums *total = args->state;
    lane_sums sums[FV_MAX_CHANNELS] = {0}, squares[FV_MAX_CHANNELS] = {0},
              wide_pivots[FV_MAX_CHANNELS] = {0};
    uint32x4_t counts = vdupq_n_u32(0);
    size_t full_pixel_count = 0;
    float32x4_t pivots[FV_MAX_CHANNELS] = {0};
    FVI_UNROLL
    for (int i = 0; i < 4 * channels; i++) {
        pivots[i / 4][i % 4] = total->pivots[i % channels];
        wide_pivots[i / 4].pairs[i / 2 % 2][i % 2] = total->pivots[i % channels];
    }
    const float *src = fvi_get_input(args, 0), *end = src + args->count * (size_t)channels;
    /* With one channel the additions form one dependency chain; unrolling lets the loads and
     * conversions overlap it. */
    for (; channels == 1 && !is_squared && end - src >= 32; src += 32) {
        FVI_EACH (v, 8)
            add_lanes(sums, NULL, vld1q_f32(src + 4 * v), NULL);
    }
    for (; src < end; src += 4 * (size_t)channels) {
        uint32_t four_masks = UINT32_MAX;
        if (has_mask) {
            memcpy(&four_masks, mask, sizeof four_masks);
            mask += 4;
        }
        if (!four_masks)
            continue;
        float32x4_t values[FV_MAX_CHANNELS];
        FVI_EACH (c, (size_t)channels)
            values[c] = vld1q_f32(src + 4 * c);
        if (four_masks == UINT32_MAX) {
            full_pixel_count += 4;
        } else {
            uint32x4_t masks = vdupq_n_u32(four_masks);
            counts = vsubq_u32(counts, vtstq_u32(masks, get_mask_byte_selector(0, 1)));
            FVI_EACH (c, (size_t)channels)
                values[c] = vbslq_f32(vtstq_u32(masks, get_mask_byte_selector((int)c, channels)),
                                      values[c], pivots[c]);
        }
        FVI_EACH (c, (size_t)channels)
            add_lanes(&sums[c], is_squared ? &squares[c] : NULL, values[c], &wide_pivots[c]);
    }
    total->pixel_count += has_mask ? full_pixel_count + vaddvq_u32(counts) : args->count;
    FVI_UNROLL
    for (int i = 0; i < 4 * channels; i++) {
        total->sums[i % channels][i / channels] = sums[i / 4].pairs[i / 2 % 2][i % 2];
        total->squares[i % channels][i / channels] = squares[i / 4].pairs[i / 2 % 2][i % 2];
    }
}

FVI_NEON_KERNEL(fvi_sum_floats, .vector_width = 4)
{
    const fvi_sum_params params = *(const fvi_sum_params *)args->params;
    FVI_SPECIALIZE_SUM(sum_floats, params);
}
