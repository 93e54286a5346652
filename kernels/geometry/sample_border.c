/* Sampling at any positions: the border maps each tap to a source offset or to the constant, the
 * taps are copied to the scratch, and sample_blend.c blends them. Coordinates are within ±2²⁰
 * pixels, so Q8 fits S32. */
#include "kernels/geometry/sample_border.h"
#include "kernels/geometry/sample_blend.h"
#include "kernels/geometry/sample_taps.h"

/* Fills the scratch's `tap_offsets`. FV_BORDER_WRAP represents all periodic modes. */
FVI_INLINE void locate_taps(const fvi_sample_job *job, fv_border_mode mode, fvi_positions positions,
                            size_t count)
{
    const fvi_sampler *sampler = job->sampler;
    int32_t (*tap_offsets)[FVI_TAP_BATCH] = job->scratch->tap_offsets;
    fvi_border_axis x_axis =
        fvi_make_border_axis(sampler->mode, sampler->src.width, (ptrdiff_t)sampler->pixel_bytes);
    fvi_border_axis y_axis =
        fvi_make_border_axis(sampler->mode, sampler->src.height, sampler->src.stride_bytes);
    for (size_t i = 0; i < count; i += 4) {
        int32x4_t x_q8 = vld1q_s32(positions.x_q8 + i), columns[2], rows[2];
        uint32x4_t outside_x[2], outside_y[2];
        fvi_fold_indices(&x_axis, mode, vshrq_n_s32(x_q8, 8), 2, columns, outside_x);
        fvi_fold_indices(&y_axis, mode, vshrq_n_s32(vld1q_s32(positions.y_q8 + i), 8), 2, rows,
                         outside_y);
        FVI_UNROLL
        for (int tap = 0; tap < 4; tap++) {
            uint32x4_t is_outside = mode == FV_BORDER_CONSTANT
                                        ? vorrq_u32(outside_x[tap % 2], outside_y[tap / 2])
                                        : vceqq_s32(x_q8, vdupq_n_s32(FVI_INVALID_COORDINATE));
            uint32x4_t offset = vaddq_u32((uint32x4_t)columns[tap % 2], (uint32x4_t)rows[tap / 2]);
            vst1q_s32(tap_offsets[tap] + i,
                      vbslq_s32(is_outside, vdupq_n_s32(FVI_OUTSIDE_OFFSET), (int32x4_t)offset));
        }
    }
}

/* The source position that the border maps a coordinate to. */
FVI_INLINE int32x4_t fold_position(const fvi_border_axis *axis, fv_border_mode mode,
                                   int32x4_t value_q8)
{
    if (mode == FV_BORDER_REPLICATE)
        return vminq_s32(vmaxq_s32(value_q8, vdupq_n_s32(0)), vshlq_n_s32(axis->last, 8));
    int32x4_t phase = fvi_estimate_phase(axis, vshrq_n_s32(value_q8, 8));
    int32x4_t phase_q8 =
        vsliq_n_s32(value_q8, fvi_select_min_unsigned(phase, vsubq_s32(phase, axis->period)), 8);
    return mode == FV_BORDER_WRAP
               ? phase_q8
               : vminq_s32(phase_q8, vsubq_s32(vshlq_n_s32(axis->mirror_sum, 8), phase_q8));
}

/* FV_BORDER_REFLECT represents both modes that mirror. */
FVI_INLINE void fold_positions(const fvi_sampler *sampler, fv_border_mode mode,
                               fvi_positions positions, size_t count, fvi_positions folded)
{
    fvi_border_axis x_axis = fvi_make_border_axis(sampler->mode, sampler->src.width, 0);
    fvi_border_axis y_axis = fvi_make_border_axis(sampler->mode, sampler->src.height, 0);
    uint32x4_t margin_q8 = vdupq_n_u32(FVI_MIRROR_MARGIN * 256);
    uint32x4_t unfolded_width_q8 = vdupq_n_u32((sampler->src.width + 2 * FVI_MIRROR_MARGIN) * 256);
    for (size_t i = 0; i < count; i += FVI_BLOCK) {
        int32x4_t x_q8[2], y_q8[2];
        FVI_UNROLL
        for (int k = 0; k < 2; k++) {
            int32x4_t original = vld1q_s32(positions.x_q8 + i + 4 * k);
            uint32x4_t is_unchanged = vceqq_s32(original, vdupq_n_s32(FVI_INVALID_COORDINATE));
            if (mode == FV_BORDER_REFLECT)
                is_unchanged =
                    vorrq_u32(is_unchanged, vcltq_u32(vaddq_u32((uint32x4_t)original, margin_q8),
                                                      unfolded_width_q8));
            x_q8[k] = vbslq_s32(is_unchanged, original, fold_position(&x_axis, mode, original));
            y_q8[k] = fold_position(&y_axis, mode, vld1q_s32(positions.y_q8 + i + 4 * k));
        }
        FVI_UNROLL
        for (int k = 0; k < 2; k++) {
            vst1q_s32(folded.x_q8 + i + 4 * k, x_q8[k]);
            vst1q_s32(folded.y_q8 + i + 4 * k, y_q8[k]);
        }
    }
}

fvi_positions fvi_fold_positions(const fvi_sample_job *job, fvi_positions positions, size_t count)
{
    fvi_positions folded = {.x_q8 = job->scratch->x_q8, .y_q8 = job->scratch->y_q8};
    if (job->sampler->mode == FV_BORDER_REPLICATE)
        fold_positions(job->sampler, FV_BORDER_REPLICATE, positions, count, folded);
    else if (job->sampler->mode == FV_BORDER_WRAP)
        fold_positions(job->sampler, FV_BORDER_WRAP, positions, count, folded);
    else
        fold_positions(job->sampler, FV_BORDER_REFLECT, positions, count, folded);
    return folded;
}

/* Whether no tap of a strip touches the source. */
FVI_INLINE bool is_outside_source(const fv_image *src, fvi_positions positions, size_t first)
{
    uint32x4_t overlaps = vdupq_n_u32(0);
    FVI_UNROLL
    for (size_t i = 0; i < FVI_STRIP; i += 4) {
        uint32x4_t x =
            vaddq_u32((uint32x4_t)vld1q_s32(positions.x_q8 + first + i), vdupq_n_u32(256));
        uint32x4_t y =
            vaddq_u32((uint32x4_t)vld1q_s32(positions.y_q8 + first + i), vdupq_n_u32(256));
        overlaps =
            vorrq_u32(overlaps, vandq_u32(vcltq_u32(x, vdupq_n_u32(src->width * 256 + 256)),
                                          vcltq_u32(y, vdupq_n_u32(src->height * 256 + 256))));
    }
    return vmaxvq_u32(overlaps) == 0;
}

static void sample_bordered_batch(const fvi_sample_job *job, fvi_positions positions, size_t count,
                                  uint8_t *dst)
{
    const fvi_sampler *sampler = job->sampler;
    fvi_sample_scratch *scratch = job->scratch;
    if (sampler->mode == FV_BORDER_CONSTANT)
        locate_taps(job, FV_BORDER_CONSTANT, positions, count);
    else if (sampler->mode == FV_BORDER_REPLICATE)
        locate_taps(job, FV_BORDER_REPLICATE, positions, count);
    else
        locate_taps(job, FV_BORDER_WRAP, positions, count);
    bool is_nearest = sampler->precision == FVI_INTEGER_PIXELS;
    for (int tap = 0; tap < (is_nearest ? 1 : 4); tap++)
        fvi_copy_pixels_or_constant(sampler->src.data, sampler->constant, sampler->pixel_bytes,
                                    scratch->tap_offsets[tap], count,
                                    is_nearest ? dst : scratch->taps[tap]);
    if (!is_nearest)
        fvi_blend_staged(job, false, positions, count, dst);
}

void fvi_sample_border(const fvi_sample_job *job, fvi_positions positions, size_t count,
                       uint8_t *dst)
{
    const fvi_sampler *sampler = job->sampler;
    bool is_constant = sampler->mode == FV_BORDER_CONSTANT;
    for (size_t i = 0; i < count;) {
        size_t start = i;
        while (is_constant && i < count && is_outside_source(&sampler->src, positions, i))
            i += FVI_STRIP;
        if (i > start)
            fvi_sample_constant(sampler, i - start, dst + start * sampler->pixel_bytes);
        if (i == count)
            break;
        start = i;
        do
            i += FVI_STRIP;
        while (i < start + fvi_min_size(count - start, FVI_TAP_BATCH) &&
               !(is_constant && is_outside_source(&sampler->src, positions, i)));
        sample_bordered_batch(job, fvi_offset_positions(positions, start), i - start,
                              dst + start * sampler->pixel_bytes);
    }
}
