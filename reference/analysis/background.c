#include "reference/analysis/background.h"

typedef struct {
    int16_t weight, mean, variance;
} mixture_mode;

static int16_t multiply_q15(int a, int b)
{
    return fvi_saturate_s16((a * b + 0x4000) >> 15);
}

/* Saturates at a distance of 128. */
static int16_t compute_squared_distance_q1(int pixel_q7, int mean_q7)
{
    int distance_q8 = fvi_saturate_s16(2 * (int16_t)(pixel_q7 - mean_q7));
    return multiply_q15(distance_q8, distance_q8);
}

static void update_mode(const fvi_mixture_params *params, mixture_mode *mode, int pixel_q7)
{
    mode->weight = fvi_saturate_s16(mode->weight + params->rate_q15);
    int shift = __builtin_clrsb(mode->weight) - 16;
    int rate_q13 =
        multiply_q15(fvi_saturate_s16(params->scaled_rate_q14 << shift),
                     (int16_t)(FVI_RATE_INTERCEPT_Q14 - (mode->weight * (1 << shift) >> 1)));
    int rate_q15 = fvi_saturate_s16(4 * rate_q13), distance_q7 = (int16_t)(pixel_q7 - mode->mean);
    /* Q5 holds the square of a distance of up to 32, which is 3σ at a variance of 113. */
    int distance_q10 = fvi_saturate_s16(8 * distance_q7);
    int excess_q5 =
        fvi_saturate_s16(multiply_q15(distance_q10, distance_q10) - (mode->variance >> 3));
    int variance = mode->variance + fvi_saturate_s16((excess_q5 * rate_q15 + 0x800) >> 12);
    mode->mean = (int16_t)(mode->mean + multiply_q15(distance_q7, rate_q15));
    mode->variance = (int16_t)fvi_clamp(variance, params->min_variance_q8, params->max_variance_q8);
}

static bool update_pixel(const fvi_mixture_params *params, mixture_mode modes[FVI_MODE_COUNT],
                         int pixel_q7)
{
    int total = 0, preceding = 0, matched = -1;
    for (int i = 0; i < FVI_MODE_COUNT; i++)
        total = fvi_saturate_s16(total + modes[i].weight);
    bool is_background = false;
    for (int i = 0; i < FVI_MODE_COUNT; i++) {
        int squared_q1 = compute_squared_distance_q1(pixel_q7, modes[i].mean);
        is_background |= (i == 0 || preceding < multiply_q15(total, params->ratio_q15)) &&
                         squared_q1 < multiply_q15(modes[i].variance, params->threshold_q8);
        if (matched < 0 && squared_q1 < multiply_q15(modes[i].variance, params->match_threshold_q8))
            matched = i;
        preceding = fvi_saturate_s16(preceding + modes[i].weight);
        int decayed = (uint16_t)(modes[i].weight - multiply_q15(modes[i].weight, params->rate_q15));
        modes[i].weight = (int16_t)fvi_max(decayed - params->prior_q15, 0);
    }
    if (matched < 0) {
        matched = FVI_MODE_COUNT - 1;
        modes[matched] =
            (mixture_mode){params->rate_q15, (int16_t)pixel_q7, params->initial_variance_q8};
    } else {
        update_mode(params, &modes[matched], pixel_q7);
    }
    for (int i = FVI_MODE_COUNT - 1; i > 0; i--) {
        if (modes[i].weight > modes[i - 1].weight) {
            mixture_mode heavier = modes[i];
            modes[i] = modes[i - 1];
            modes[i - 1] = heavier;
        }
    }
    return is_background;
}

static void update_mixture(const fvi_mixture_params *params, const uint8_t *frame,
                           const fvi_mixture_row *model, uint8_t *foreground, size_t block_count)
{
    for (size_t x = 0; x < block_count * FVI_MODEL_BLOCK_PIXELS; x++) {
        int16_t *fields[FVI_MODE_COUNT][FVI_MODE_FIELDS];
        mixture_mode modes[FVI_MODE_COUNT];
        FVI_UNROLL
        for (size_t i = 0; i < FVI_MODE_COUNT; i++) {
            FVI_UNROLL
            for (size_t field = 0; field < FVI_MODE_FIELDS; field++)
                fields[i][field] = fvi_locate_mode_field(model, x / 8, i, field) + x % 8;
            modes[i] = (mixture_mode){*fields[i][FVI_MODE_WEIGHT], *fields[i][FVI_MODE_MEAN],
                                      *fields[i][FVI_MODE_VARIANCE]};
        }
        foreground[x] = update_pixel(params, modes, frame[x] << 7) ? 0 : UINT8_MAX;
        for (size_t i = 0; i < FVI_MODE_COUNT; i++) {
            *fields[i][FVI_MODE_WEIGHT] = modes[i].weight;
            *fields[i][FVI_MODE_MEAN] = modes[i].mean;
            *fields[i][FVI_MODE_VARIANCE] = modes[i].variance;
        }
    }
}
FVI_DEFINE_VARIANT(fvi_update_mixture, scalar, .run = update_mixture);
