/* Scalar kernels of Lucas–Kanade; track.h has the sums and their ranges. */
#include "reference/feature/track.h"

#include <stdlib.h>

static void copy_patch(const fvi_patch *patch, int8_t *dst, int margin)
{
    for (int y = 0; y < patch->height + margin; y++)
        for (int x = 0; x < patch->width + margin; x++)
            dst[y * fvi_get_patch_pitch(patch) + x] =
                (int8_t)(patch->origin[y * patch->stride_bytes + x] - 128);
}

/* Half the difference of two sides, each smoothed by 1 2 1. The roundings' biases cancel. */
FVI_INLINE int compute_gradient(const int8_t *center, int step, int normal_step)
{
    const int8_t *low = center - step, *high = center + step;
    int low_mean = (((low[-normal_step] + low[normal_step] + 1) >> 1) + *low) >> 1;
    int high_mean = (((high[-normal_step] + high[normal_step] + 1) >> 1) + *high + 1) >> 1;
    return (high_mean - low_mean) >> 1;
}

static void compute_gradients_scalar(fvi_patch *patch)
{
    FVI_ASSERT(patch->width <= FV_MAX_TRACK_WINDOW && patch->height <= FV_MAX_TRACK_WINDOW);
    int pitch = fvi_get_patch_pitch(patch), count = pitch * (patch->height + 2);
    int min_value = INT8_MAX, max_value = INT8_MIN;
    copy_patch(patch, patch->before, 2);
    for (int i = 0; i < count; i++) {
        min_value = fvi_min(min_value, patch->before[i]);
        max_value = fvi_max(max_value, patch->before[i]);
    }
    int offset = fvi_set_patch_gain(patch, min_value, max_value);
    for (int i = 0; i < count; i++)
        patch->after[i] = (int8_t)(fvi_max(patch->before[i], -INT8_MAX) * patch->gain + offset);
    patch->xx = patch->xy = patch->yy = patch->reference_sums[0] = patch->reference_sums[1] = 0;
    for (int y = 0; y < patch->height; y++) {
        for (int i = y * pitch; i < y * pitch + patch->width; i++) {
            int gx = compute_gradient(patch->after + i + pitch + 1, 1, pitch);
            int gy = compute_gradient(patch->after + i + pitch + 1, pitch, 1);
            patch->gx[i] = (int8_t)gx;
            patch->gy[i] = (int8_t)gy;
            patch->xx += gx * gx;
            patch->xy += gx * gy;
            patch->yy += gy * gy;
            patch->reference_sums[0] += gx * patch->before[i + pitch + 1];
            patch->reference_sums[1] += gy * patch->before[i + pitch + 1];
        }
    }
}

FVI_DEFINE_VARIANT(fvi_patch_gradients, scalar, .run = compute_gradients_scalar);

static void correlate_patch_scalar(fvi_patch *patch)
{
    FVI_ASSERT(patch->width <= FV_MAX_TRACK_WINDOW && patch->height <= FV_MAX_TRACK_WINDOW);
    int pitch = fvi_get_patch_pitch(patch);
    copy_patch(patch, patch->after, 1);
    for (int position = 0; position < 4; position++) {
        const int8_t *shifted = patch->after + position / 2 * pitch + position % 2;
        int32_t sum_x = 0, sum_y = 0;
        for (int y = 0; y < patch->height; y++) {
            for (int i = y * pitch; i < y * pitch + patch->width; i++) {
                sum_x += patch->gx[i] * shifted[i];
                sum_y += patch->gy[i] * shifted[i];
            }
        }
        patch->shifted_sums[0][position] = sum_x;
        patch->shifted_sums[1][position] = sum_y;
    }
}

FVI_DEFINE_VARIANT(fvi_patch_correlate, scalar, .run = correlate_patch_scalar);

static void compute_residual_scalar(fvi_patch *patch)
{
    int pitch = fvi_get_patch_pitch(patch);
    patch->residual_q7 = 0;
    for (int y = 0; y < patch->height; y++) {
        for (int i = y * pitch; i < y * pitch + patch->width; i++) {
            int difference = 128 * patch->before[i + pitch + 1];
            for (int position = 0; position < 4; position++)
                difference += patch->minus_weights_q7[position] *
                              patch->after[i + position / 2 * pitch + position % 2];
            patch->residual_q7 += (uint32_t)abs(difference);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_patch_residual, scalar, .run = compute_residual_scalar);

static fvi_moments sum_moments_scalar(const fvi_patch *patch, const int8_t *values)
{
    fvi_moments moments = {0};
    for (int y = 0; y < patch->height; y++, values += fvi_get_patch_pitch(patch)) {
        for (int x = 0; x < patch->width; x++) {
            moments.sum += values[x];
            moments.square_sum += values[x] * values[x];
        }
    }
    return moments;
}

FVI_DEFINE_VARIANT(fvi_patch_moments, scalar, .run = sum_moments_scalar);

static void relight_patch_scalar(fvi_patch *patch, int16_t gain_q12, int16_t offset_q4)
{
    for (int i = 0; i < fvi_get_patch_pitch(patch) * (patch->height + 1); i++)
        patch->before[i] = (int8_t)fvi_clamp(
            (((patch->before[i] * gain_q12 + 128) >> 8) + offset_q4 + 8) >> 4, INT8_MIN, INT8_MAX);
}

FVI_DEFINE_VARIANT(fvi_patch_relight, scalar, .run = relight_patch_scalar);
