/* Computes the fvi_resize_tap of each output byte, four samples at a time:
 *
 *     position = origin + index·step                     Q40 in S64, plus the rounding offset
 *     tap      = (first_byte + ⌊position⌋·step_bytes, step_bytes, fraction in Q8)
 *
 * The high word of a position is its value in Q8, which fits 24 bits. */
#include "kernels/channels.h"
#include "reference/geometry/resize_taps.h"

/* The upper half of a position has the eight bits of fraction of a tap. */
FVI_INLINE int32x4_t compute_positions_q8(int64x2_t low_positions, int64x2_t high_positions,
                                          bool is_area, float area_scale)
{
    int32x4_t position_q8 = vuzpq_s32((int32x4_t)low_positions, (int32x4_t)high_positions).val[1];
    if (!is_area)
        return position_q8;
    int32x4_t end_fraction = vcombine_s32(vshrn_n_s64(low_positions, FVI_AREA_SHIFT),
                                          vshrn_n_s64(high_positions, FVI_AREA_SHIFT)) &
                             INT32_MAX;
    int32x4_t weight_q8 = vcvtq_s32_f32(
        vaddq_f32(vmulq_n_f32(vcvtq_f32_s32(end_fraction), area_scale), vdupq_n_f32(0.5f)));
    return (position_q8 & ~255) + vminq_s32(weight_q8 - 256, vdupq_n_s32(0));
}

/* The taps of four samples, from the first of each. `packed_bytes` is their count of bytes, where
 * that is at most 4 and they leave no gaps, or else 0. */
FVI_INLINE void store_taps(fvi_resize_tap *taps, const fvi_tap_params *params,
                           uint32x4_t first_taps, int packed_bytes)
{
    fvi_resize_tap pitch = (fvi_resize_tap)params->pitch << FVI_TAP_OFFSET_SHIFT;
    if (packed_bytes) {
        fvi_channels channel_taps = {0};
        FVI_EACH (i, (size_t)packed_bytes)
            channel_taps.val[i] = (uint8x16_t)(first_taps + (fvi_resize_tap)i * pitch);
        fvi_store_channels(taps, channel_taps, packed_bytes, sizeof *taps);
    } else if (params->bytes == 1) {
        FVI_EACH (i, 4)
            taps[i * params->stride] = first_taps[i];
    } else {
        for (size_t next = 0; next < params->bytes; next += 4) {
            size_t first = next + 4 <= params->bytes ? next : params->bytes - 4;
            uint32x4_t ramp = ((uint32x4_t){0, 1, 2, 3} + (fvi_resize_tap)first) * pitch;
            FVI_EACH (i, 4)
                vst1q_u32(taps + i * params->stride + first, ramp + first_taps[i]);
        }
    }
}

FVI_INLINE void compute_tap_groups(const fvi_tap_params *shared_params, int packed_bytes)
{
    const fvi_tap_params params = *shared_params;
    bool is_nearest = params.axis.interpolation == FV_NEAREST,
         is_area = params.axis.interpolation == FV_AREA;
    int64_t step = params.axis.step;
    int64_t origin = params.axis.origin + (is_area      ? (FVI_AXIS_ONE + step) / 2
                                           : is_nearest ? FVI_AXIS_ONE / 2
                                                        : FVI_AXIS_ONE / 512);
    float area_scale = is_area ? fvi_get_area_scale(&params.axis) : 0;
    int64x2_t low_positions = {origin, origin + step}, high_positions = low_positions + 2 * step;
    int32x4_t min_q8 = vdupq_n_s32(params.axis.first << 8),
              max_q8 = vdupq_n_s32(params.axis.last << 8);
    uint32x4_t fraction_mask = vdupq_n_u32(is_nearest ? 0 : 255),
               first = vdupq_n_u32(params.first_byte << FVI_TAP_OFFSET_SHIFT);
    uint32x4_t distance = vdupq_n_u32(params.step_bytes << FVI_TAP_DISTANCE_SHIFT);
    fvi_resize_tap *taps = params.taps;
    for (size_t group_count = (size_t)params.axis.count / 4,
                remainder = (size_t)params.axis.count % 4;
         group_count;) {
        for (; group_count; group_count--, taps += 4 * params.stride, low_positions += 4 * step,
                            high_positions += 4 * step) {
            uint32x4_t position_q8 = (uint32x4_t)vminq_s32(
                vmaxq_s32(compute_positions_q8(low_positions, high_positions, is_area, area_scale),
                          min_q8),
                max_q8);
            uint32x4_t first_taps = vmlaq_n_u32(first, vshrq_n_u32(position_q8, 8),
                                                params.step_bytes << FVI_TAP_OFFSET_SHIFT);
            store_taps(taps, &params,
                       first_taps + (position_q8 & fraction_mask) +
                           (vtstq_u32(position_q8, fraction_mask) & distance),
                       packed_bytes);
        }
        /* One more group ends at the last sample. */
        group_count = remainder > 0;
        taps -= group_count * (4 - remainder) * params.stride;
        low_positions -= (int64_t)(4 - remainder) * step;
        high_positions -= (int64_t)(4 - remainder) * step;
        remainder = 0;
    }
}

static void compute_taps(const fvi_tap_params *params)
{
    FVI_ASSERT(params->step_bytes > 0);

    if (params->axis.count >= 4 && params->bytes == params->stride &&
        params->bytes <= FV_MAX_CHANNELS)
        FVI_WITH_CHANNELS(params->bytes, compute_tap_groups, params);
    else if (params->axis.count >= 4 && (params->bytes == 1 || params->bytes >= 4))
        compute_tap_groups(params, 0);
    else
        fvi_compute_taps_scalar.run(params);
}

FVI_DEFINE_VARIANT(fvi_compute_taps, neon, .run = compute_taps);
