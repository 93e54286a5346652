/* The border path of the sampler, and border indices of four pixels at a time. */
#pragma once

#include "kernels/neon.h"
#include "reference/geometry/sample.h"

/* One axis of the source, as fvi_get_border_index() sees it. */
typedef struct {
    int32x4_t last, period, mirror_sum, step_bytes;
    float32x4_t inverse_period;
} fvi_border_axis;

FVI_INLINE fvi_border_axis fvi_make_border_axis(fv_border_mode mode, int size, ptrdiff_t step_bytes)
{
    int mirror_sum = fvi_get_mirror_sum(mode, size), period = fvi_get_border_period(mode, size);
    return (fvi_border_axis){vdupq_n_s32(size - 1), vdupq_n_s32(period), vdupq_n_s32(mirror_sum),
                             vdupq_n_s32((int32_t)step_bytes), vdupq_n_f32(1.0F / (float)period)};
}

FVI_INLINE int32x4_t fvi_select_min_unsigned(int32x4_t a, int32x4_t b)
{
    return (int32x4_t)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

/* `index` modulo the period, or that plus one period. |index| ≤ 2²³, so it is exact as a float. */
FVI_INLINE int32x4_t fvi_estimate_phase(const fvi_border_axis *axis, int32x4_t index)
{
    /* The estimate of the quotient is off by at most 1, so one correction in each direction
     * suffices. */
    int32x4_t quotient = vcvtmq_s32_f32(vmulq_f32(vcvtq_f32_s32(index), axis->inverse_period));
    index = vmlsq_s32(index, quotient, axis->period);
    return fvi_select_min_unsigned(index, vaddq_s32(index, axis->period));
}

/* For k below `count`, sets `offsets[k]` to the byte offset of pixel `index` + k after the border
 * is applied, and `is_outside[k]` where it is the constant instead. FV_BORDER_WRAP represents all
 * periodic modes: without mirroring, `mirror_sum` − index never is the minimum. */
FVI_INLINE void fvi_fold_indices(const fvi_border_axis *axis, fv_border_mode mode, int32x4_t index,
                                 int count, int32x4_t *offsets, uint32x4_t *is_outside)
{
    if (mode == FV_BORDER_WRAP)
        index = fvi_estimate_phase(axis, index);
    FVI_UNROLL
    for (int k = 0; k < count; k++) {
        int32x4_t pixel = index;
        if (mode == FV_BORDER_WRAP) {
            index = fvi_select_min_unsigned(index, vsubq_s32(index, axis->period));
            pixel = vminq_s32(index, vsubq_s32(axis->mirror_sum, index));
        } else if (mode == FV_BORDER_REPLICATE) {
            pixel = vminq_s32(vmaxq_s32(index, vdupq_n_s32(0)), axis->last);
        }
        is_outside[k] = mode == FV_BORDER_CONSTANT
                            ? vcgtq_u32((uint32x4_t)index, (uint32x4_t)axis->last)
                            : vdupq_n_u32(0);
        offsets[k] = (int32x4_t)vmulq_u32((uint32x4_t)pixel, (uint32x4_t)axis->step_bytes);
        index = vaddq_s32(index, vdupq_n_s32(1));
    }
}

/* For bilinear U8 with a border that is not constant: positions in the scratch, from index 0, that
 * give the same results and are mostly inside the source. */
fvi_positions fvi_fold_positions(const fvi_sample_job *job, fvi_positions positions, size_t count);

/* Nearest or bilinear at any positions. */
void fvi_sample_border(const fvi_sample_job *job, fvi_positions positions, size_t count,
                       uint8_t *dst);
