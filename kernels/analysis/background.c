/* The update of reference/analysis/background.c on eight pixels. Weights are from 0 to 1 in Q15,
 * means from 0 to 255 in Q7 and variances from 1 to 127 in Q8, so all fit signed 16-bit lanes. */
#include "reference/analysis/background.h"
#include "kernels/neon.h"

typedef struct {
    int16x8_t fields[FVI_MODE_FIELDS];
} mixture_mode;

FVI_INLINE mixture_mode select_mode(uint16x8_t mask, mixture_mode a, mixture_mode b)
{
    FVI_EACH (i, FVI_MODE_FIELDS)
        b.fields[i] = vbslq_s16(mask, a.fields[i], b.fields[i]);
    return b;
}

FVI_INLINE int16x8_t subtract_wrapping(int16x8_t a, int16x8_t b)
{
    return (int16x8_t)vsubq_u16((uint16x8_t)a, (uint16x8_t)b);
}

FVI_INLINE mixture_mode update_mode(const fvi_mixture_params *params, mixture_mode mode,
                                    int16x8_t pixels)
{
    int16x8_t weight = vqaddq_s16(mode.fields[FVI_MODE_WEIGHT], vdupq_n_s16(params->rate_q15));
    int16x8_t mean = mode.fields[FVI_MODE_MEAN], variance = mode.fields[FVI_MODE_VARIANCE],
              shift = vclsq_s16(weight);
    int16x8_t reciprocal = subtract_wrapping(vdupq_n_s16(FVI_RATE_INTERCEPT_Q14),
                                             vshrq_n_s16(vshlq_s16(weight, shift), 1));
    int16x8_t rate = vqshlq_n_s16(
        vqrdmulhq_s16(vqshlq_s16(vdupq_n_s16(params->scaled_rate_q14), shift), reciprocal), 2);
    int16x8_t distance = subtract_wrapping(pixels, mean), distance_q10 = vqshlq_n_s16(distance, 3);
    int16x8_t excess =
        vqsubq_s16(vqrdmulhq_s16(distance_q10, distance_q10), vshrq_n_s16(variance, 3));
    int16x8_t step =
        vqrshrn_high_n_s32(vqrshrn_n_s32(vmull_s16(vget_low_s16(excess), vget_low_s16(rate)), 12),
                           vmull_high_s16(excess, rate), 12);
    variance =
        vminq_s16(vmaxq_s16(vqaddq_s16(variance, step), vdupq_n_s16(params->min_variance_q8)),
                  vdupq_n_s16(params->max_variance_q8));
    return (mixture_mode){
        {weight, (int16x8_t)vaddq_u16((uint16x8_t)mean, (uint16x8_t)vqrdmulhq_s16(distance, rate)),
         variance}};
}

FVI_INLINE void sort_modes(mixture_mode *first, mixture_mode *second)
{
    uint16x8_t is_heavier =
        vcgtq_s16(second->fields[FVI_MODE_WEIGHT], first->fields[FVI_MODE_WEIGHT]);
    mixture_mode heavier = select_mode(is_heavier, *second, *first);
    *second = select_mode(is_heavier, *first, *second);
    *first = heavier;
}

FVI_INLINE int16x8_t decay_weight(const fvi_mixture_params *params, int16x8_t weight)
{
    return (int16x8_t)vqsubq_u16(
        (uint16x8_t)subtract_wrapping(weight, vqrdmulhq_n_s16(weight, params->rate_q15)),
        vdupq_n_u16((uint16_t)params->prior_q15));
}

typedef struct {
    uint16x8_t is_near, is_match;
} mode_test;

FVI_INLINE mode_test test_mode(const fvi_mixture_params *params, mixture_mode mode,
                               int16x8_t pixels)
{
    int16x8_t distance = vqshlq_n_s16(subtract_wrapping(pixels, mode.fields[FVI_MODE_MEAN]), 1),
              squared = vqrdmulhq_s16(distance, distance),
              variance = mode.fields[FVI_MODE_VARIANCE];
    return (mode_test){vcltq_s16(squared, vqrdmulhq_n_s16(variance, params->threshold_q8)),
                       vcltq_s16(squared, vqrdmulhq_n_s16(variance, params->match_threshold_q8))};
}

FVI_INLINE bool has_all_lanes(uint16x8_t mask)
{
    return vget_lane_u64((uint64x1_t)vmovn_u16(mask), 0) == UINT64_MAX;
}

FVI_INLINE mixture_mode load_mode(const fvi_mixture_row *model, size_t block, size_t mode,
                                  int16x8_t weight)
{
    return (mixture_mode){
        {weight, vld1q_s16(fvi_locate_mode_field(model, block, mode, FVI_MODE_MEAN)),
         vld1q_s16(fvi_locate_mode_field(model, block, mode, FVI_MODE_VARIANCE))}};
}

FVI_INLINE void store_modes(const fvi_mixture_row *model, size_t block, const mixture_mode *modes,
                            size_t mode_count)
{
    FVI_EACH (i, mode_count * FVI_MODE_FIELDS)
        vst1q_s16(fvi_locate_mode_field(model, block, i / 3, i % 3), modes[i / 3].fields[i % 3]);
}

/* Returns the background mask. The means and variances of a mode are accessed only if the modes
 * before it leave some pixel undecided, or are about to change their order. */
FVI_INLINE uint16x8_t update_block(const fvi_mixture_params *params, const fvi_mixture_row *model,
                                   size_t block, int16x8_t pixels)
{
    int16x8_t weights[FVI_MODE_COUNT], decayed[FVI_MODE_COUNT];
    FVI_EACH (i, FVI_MODE_COUNT)
        weights[i] = vld1q_s16(fvi_locate_mode_field(model, block, i, FVI_MODE_WEIGHT));
    FVI_EACH (i, 2)
        decayed[i] = decay_weight(params, weights[i]);
    decayed[2] = weights[2];
    if (vget_lane_u64((uint64x1_t)vqmovn_u16((uint16x8_t)weights[2]), 0)) {
        decayed[2] = decay_weight(params, weights[2]);
        vst1q_s16(fvi_locate_mode_field(model, block, 2, FVI_MODE_WEIGHT), decayed[2]);
    }
    mixture_mode modes[FVI_MODE_COUNT] = {load_mode(model, block, 0, decayed[0])};
    mode_test first = test_mode(params, modes[0], pixels);
    uint16x8_t is_third_last = vcgeq_s16(decayed[1], decayed[2]), is_background = first.is_near;
    if (has_all_lanes(first.is_match & is_background & is_third_last &
                      vcgeq_s16(decayed[0], decayed[1]))) {
        modes[0] = update_mode(params, modes[0], pixels);
        store_modes(model, block, modes, 1);
        vst1q_s16(fvi_locate_mode_field(model, block, 1, FVI_MODE_WEIGHT), decayed[1]);
        return is_background;
    }

    modes[1] = load_mode(model, block, 1, decayed[1]);
    mode_test second = test_mode(params, modes[1], pixels);
    int16x8_t cumulative = vqaddq_s16(weights[0], weights[1]);
    int16x8_t limit = vqrdmulhq_n_s16(vqaddq_s16(cumulative, weights[2]), params->ratio_q15);
    is_background |= second.is_near & vcltq_s16(weights[0], limit);
    uint16x8_t is_matched = first.is_match | second.is_match,
               is_third_eligible = vcltq_s16(cumulative, limit);
    mixture_mode matched = select_mode(first.is_match, modes[0], modes[1]);
    if (has_all_lanes(is_matched & is_third_last & (is_background | ~is_third_eligible))) {
        matched = update_mode(params, matched, pixels);
        modes[0] = select_mode(first.is_match, matched, modes[0]);
        modes[1] = select_mode(first.is_match, modes[1], matched);
        sort_modes(&modes[0], &modes[1]);
        store_modes(model, block, modes, 2);
        return is_background;
    }

    modes[2] = load_mode(model, block, 2, decayed[2]);
    mode_test third = test_mode(params, modes[2], pixels);
    matched = update_mode(params, select_mode(is_matched, matched, modes[2]), pixels);
    mixture_mode created = {
        {vdupq_n_s16(params->rate_q15), pixels, vdupq_n_s16(params->initial_variance_q8)}};
    modes[0] = select_mode(first.is_match, matched, modes[0]);
    modes[1] = select_mode(second.is_match & ~first.is_match, matched, modes[1]);
    modes[2] = select_mode(is_matched, modes[2], select_mode(third.is_match, matched, created));
    sort_modes(&modes[1], &modes[2]);
    sort_modes(&modes[0], &modes[1]);
    store_modes(model, block, modes, 3);
    return is_background | (third.is_near & is_third_eligible);
}

static void update_mixture(const fvi_mixture_params *shared_params, const uint8_t *frame,
                           const fvi_mixture_row *row, uint8_t *foreground, size_t block_count)
{
    const fvi_mixture_params params = *shared_params;
    const fvi_mixture_row model = *row;
    for (size_t block = 0; block < block_count; block++) {
        int16x8_t pixels_q7 = (int16x8_t)vshll_n_u8(vld1_u8(frame + 8 * block), 7);
        vst1_u8(foreground + 8 * block,
                vmvn_u8(vmovn_u16(update_block(&params, &model, block, pixels_q7))));
    }
}
FVI_DEFINE_VARIANT(fvi_update_mixture, neon, .run = update_mixture);
