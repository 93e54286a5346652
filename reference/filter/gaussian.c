/* Scalar Gaussians of U8; gaussian.h gives their formulas and ranges. */
#include "reference/filter/gaussian.h"

FVI_SCALAR_KERNEL(fvi_gaussian_7_u8)
{
    enum { RADIUS = 3, HISTORY_ROWS = 2 * RADIUS };
    const fvi_gaussian_params *params = args->params;
    ptrdiff_t channels = (ptrdiff_t)params->channels;
    int16_t *history = (int16_t *)args->state + HISTORY_ROWS * channels * args->x;
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)args->count * channels; i++, history += HISTORY_ROWS) {
        int16_t sums[HISTORY_ROWS + 1];
        if (!args->restart)
            memcpy(sums, history, HISTORY_ROWS * sizeof *sums);
        for (int dy = args->restart ? -RADIUS : RADIUS; dy <= RADIUS; dy++) {
            const uint8_t *src = (const uint8_t *)fvi_get_input_row(args, 0, dy) + i;
            int sum = 0;
            for (int k = 0; k <= RADIUS; k++)
                sum +=
                    params->q8[k] *
                    ((src[-k * channels] + src[k * channels] + fvi_is_pair_rounded_up(k, true)) >>
                     1);
            sums[RADIUS + dy] = (int16_t)sum;
        }
        memcpy(history, sums + 1, HISTORY_ROWS * sizeof *sums);
        int sum = 1 << 6;
        for (int k = 0; k <= RADIUS; k++)
            sum += (((sums[RADIUS - k] + sums[RADIUS + k]) >> 1) * params->weights.q16[k] +
                    (1 << 14)) >>
                   15;
        dst[i] = (uint8_t)(sum >> 7);
    }
}

static uint16_t sum_vertical(const fvi_kernel_args *args, size_t i)
{
    const fvi_separable_gaussian_params *params = args->params;
    const fvi_gaussian_params *axis = &params->vertical;
    unsigned sum = 0;
    for (int k = 0; k <= axis->radius; k++) {
        const uint8_t *above = fvi_get_input_row(args, 0, -k),
                      *below = fvi_get_input_row(args, 0, k);
        unsigned pair = above[i] + below[i];
        sum += params->has_q8_weights
                   ? axis->q8[k] * ((pair + fvi_is_pair_rounded_up(k, false)) >> 1)
                   : axis->weights.q16[k] * pair;
    }
    return (uint16_t)(params->has_q8_weights ? sum >> 1 : (sum + (1 << 8)) >> 9);
}

FVI_SCALAR_KERNEL(fvi_gaussian_u8)
{
    const fvi_separable_gaussian_params *params = args->params;
    const fvi_gaussian_params *axis = &params->horizontal;
    ptrdiff_t channels = (ptrdiff_t)axis->channels, count = (ptrdiff_t)args->count * channels;
    uint16_t *line = (uint16_t *)args->state + fvi_get_line_margin(params),
             constant[FV_MAX_CHANNELS];
    for (int c = 0; c < FV_MAX_CHANNELS; c++)
        constant[c] = (uint16_t)params->border_values[c];
    for (ptrdiff_t i = 0; i < count; i++)
        line[i] = sum_vertical(args, (size_t)i);
    fvi_extend_lines(line, 1, params, args->count, constant, sizeof *line);
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t sum = 1 << 23;
        for (int k = 0; k <= axis->radius; k++)
            sum += axis->weights.q16[k] *
                   ((uint32_t)(line[i - k * channels] + line[i + k * channels]) >> 1);
        dst[i] = (uint8_t)(sum >> 24);
    }
}
