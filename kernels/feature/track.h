/* The patch kernels, parameterised by the multiply-accumulate of bytes: NEON or dot product. */
#pragma once

#include "kernels/feature/reduce.h"
#include "reference/feature/track.h"

/* Adds sixteen products to the lanes of `sums`, in any order. */
typedef int32x4_t fvi_add_products(int32x4_t sums, int8x16_t a, int8x16_t b);

/* Copies the window and `margin` more columns and rows, reading nothing else. */
void fvi_copy_patch(const fvi_patch *patch, int8_t *dst, int margin);

/* Copies `before`, leaves it stretched in `after`, and makes `window_mask`. */
void fvi_prepare_patch(fvi_patch *patch);

/* The patch's length in bytes, up to the window's last pixel. */
FVI_INLINE ptrdiff_t fvi_get_patch_length(const fvi_patch *patch)
{
    return patch->height * fvi_get_patch_pitch(patch) - 2;
}

FVI_INLINE int8x16_t fvi_compute_patch_gradient(const int8x16_t low[3], const int8x16_t high[3])
{
    return vhsubq_s8(vrhaddq_s8(vrhaddq_s8(high[0], high[2]), high[1]),
                     vhaddq_s8(vrhaddq_s8(low[0], low[2]), low[1]));
}

FVI_INLINE void fvi_compute_patch_gradients(fvi_patch *patch, fvi_add_products *add)
{
    fvi_prepare_patch(patch);
    ptrdiff_t pitch = fvi_get_patch_pitch(patch);
    int32x4_t sums[4] = {0}, xx = vdupq_n_s32(0);
    for (ptrdiff_t i = 0, length = fvi_get_patch_length(patch); i < length; i += 16) {
        int8x16_t rows[3][3], columns[3][3];
        FVI_UNROLL
        for (int k = 0; k < 9; k++)
            rows[k / 3][k % 3] = columns[k % 3][k / 3] =
                vld1q_s8(patch->after + i + k / 3 * pitch + k % 3);
        int8x16_t window_mask = vld1q_s8(patch->window_mask + i),
                  reference = vld1q_s8(patch->before + i + pitch + 1);
        int8x16_t gx = vandq_s8(fvi_compute_patch_gradient(columns[0], columns[2]), window_mask);
        int8x16_t gy = vandq_s8(fvi_compute_patch_gradient(rows[0], rows[2]), window_mask);
        vst1q_s8(patch->gx + i, gx);
        vst1q_s8(patch->gy + i, gy);
        xx = add(xx, gx, gx);
        sums[0] = add(sums[0], gx, gy);
        sums[1] = add(sums[1], gy, gy);
        sums[2] = add(sums[2], gx, reference);
        sums[3] = add(sums[3], gy, reference);
    }
    int32x4_t totals = fvi_reduce_sums_s32(sums);
    patch->xx = vaddvq_s32(xx);
    patch->xy = totals[0];
    patch->yy = totals[1];
    vst1_s32(patch->reference_sums, vget_high_s32(totals));
}

FVI_INLINE void fvi_correlate_patch(fvi_patch *patch, fvi_add_products *add)
{
    fvi_copy_patch(patch, patch->after, 1);
    ptrdiff_t pitch = fvi_get_patch_pitch(patch);
    int32x4_t sums_x[4] = {0}, sums_y[4] = {0};
    for (ptrdiff_t i = 0, length = fvi_get_patch_length(patch); i < length; i += 16) {
        int8x16_t gx = vld1q_s8(patch->gx + i), gy = vld1q_s8(patch->gy + i);
        FVI_UNROLL
        for (int k = 0; k < 4; k++) {
            int8x16_t shifted = vld1q_s8(patch->after + i + k / 2 * pitch + k % 2);
            sums_x[k] = add(sums_x[k], gx, shifted);
            sums_y[k] = add(sums_y[k], gy, shifted);
        }
    }
    vst1q_s32(patch->shifted_sums[0], fvi_reduce_sums_s32(sums_x));
    vst1q_s32(patch->shifted_sums[1], fvi_reduce_sums_s32(sums_y));
}
