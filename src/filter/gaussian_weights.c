/* Computes Gaussian taps, and quantises them within the error bound. */
#include "src/filter/gaussian_weights.h"

#include <math.h>

void fvi_make_gaussian_taps(float *taps, int radius, double sigma)
{
    static const uint8_t opencv_taps_q8[][5] = {{72, 56, 28, 8}, {60, 51, 30, 13, 4}};
    if (sigma == FV_OPENCV_SIGMA && (radius == 3 || radius == 4)) {
        for (int k = 0; k <= radius; k++)
            taps[k] = (float)opencv_taps_q8[radius - 3][k] / 256;
        return;
    }
    if (sigma == FV_OPENCV_SIGMA)
        sigma = radius < 3 ? 0 : 0.3 * radius + 0.5;
    double total = taps[0] = 1, tap = 1;
    for (int k = 1; k <= radius; k++) {
        tap = sigma > 0 ? exp(-0.5 * (k / sigma) * (k / sigma))
                        : tap * (radius - k + 1) / (radius + k);
        taps[k] = tap > 1e-20 ? (float)tap : 0; /* far from subnormal */
        total += 2 * tap;
    }
    for (int k = 0; k <= radius; k++)
        taps[k] = (float)(taps[k] / total);
}

/* ---- Integer weights for U8 ----
 *
 * A result is within 1 if its error before the final rounding is below 1. Weights that have the
 * right total, and whose absolute errors add up to the fraction e of it, change a pass's output by
 * at most 255·e / 2 on any input.
 *
 * Each of n 16-bit weights has a mean error of at most ½ in 2¹⁶, so a pass errs by at most
 * n·255 / 2¹⁸: 0.498 at the maximum size. Rounding the intermediate and its pair means adds less
 * than 1/256. 8-bit weights are used only where the bound is verified for the kernel. */

static double get_pair_weight(const float *taps, int k)
{
    return k ? 2.0 * taps[k] : taps[k];
}

/* Largest-remainder rounding to weights that add up to `total`. */
static void quantize_q16(fvi_gaussian_params *params, const float *taps, int total)
{
    uint16_t *weights = params->weights.q16;
    int deficit = total;
    for (int k = 0; k <= params->radius; k++) {
        weights[k] = (uint16_t)fvi_min(fvi_round(get_pair_weight(taps, k) * total), UINT16_MAX);
        deficit -= weights[k];
    }
    for (int step = deficit > 0 ? 1 : -1; deficit != 0; deficit -= step) {
        int index = 0;
        double max_remainder = -1;
        for (int k = 0; k <= params->radius; k++) {
            double remainder = (get_pair_weight(taps, k) * total - weights[k]) * step;
            if (remainder > max_remainder) {
                max_remainder = remainder;
                index = k;
            }
        }
        weights[index] = (uint16_t)fvi_min(weights[index] + step, UINT16_MAX);
    }
}

/* Rounds the weights times `scale` to 8 bits. Returns their total, or 0 if a sum could overflow, or
 * the pass's worst-case error or bias is too large. */
static int try_q8_scale(fvi_gaussian_params *params, const float *taps, int scale, bool is_size_7)
{
    /* The other pass and the truncations add less than 0.04 to `max_error`. */
    const double max_error = 0.96, max_bias = 1.0 / 16;
    int parity_totals[2] = {0, 0}, rounding_totals[2] = {0, 0};
    for (int k = 0; k <= params->radius; k++) {
        int weight = fvi_round(get_pair_weight(taps, k) * scale);
        if (weight > UINT8_MAX)
            return 0;
        params->q8[k] = (uint8_t)weight;
        parity_totals[k % 2] += weight;
        rounding_totals[fvi_is_pair_rounded_up(k, is_size_7)] += k ? weight : 0;
    }
    if (fvi_max(parity_totals[0], parity_totals[1]) > UINT16_MAX / UINT8_MAX)
        return 0;
    int total = parity_totals[0] + parity_totals[1];
    /* A pair's mean is off by 0 or ½, and by ¼ on average. */
    double error = 0.5 * fvi_max(rounding_totals[0], rounding_totals[1]);
    double bias = 0.25 * (rounding_totals[1] - rounding_totals[0]);
    for (int k = 0; k <= params->radius; k++)
        error += 127.5 * fabs(params->q8[k] - get_pair_weight(taps, k) * total);
    return error < max_error * total && fabs(bias) < max_bias * total ? total : 0;
}

/* Searches for a scale at which 8-bit weights meet the bound. Returns their total, or 0. */
static int search_q8_scale(fvi_gaussian_params *params, const float *taps, bool is_size_7)
{
    int min_scale = is_size_7 ? 72 : 452, max_scale = is_size_7 ? 128 : 514;
    for (int scale = max_scale; scale >= min_scale; scale--) {
        int total = try_q8_scale(params, taps, scale, is_size_7);
        if (total && total <= max_scale)
            return total;
    }
    return 0;
}

bool fvi_quantize_size_7(fvi_gaussian_params *params, const float *taps)
{
    int total = search_q8_scale(params, taps, true);
    if (!total)
        return false;
    quantize_q16(params, taps, fvi_round(0x1p22 / total));
    return fvi_max(params->weights.q16[0], params->weights.q16[1]) <= INT16_MAX;
}

void fvi_sum_tails(fvi_gaussian_params *params, const float *taps)
{
    double tail = 0;
    for (int k = params->radius; k >= 0; k--)
        params->weights.tails[k] = (float)(tail += taps[k]);
}

double fvi_quantize_separable(fvi_separable_gaussian_params *params, const float *taps_x,
                              const float *taps_y)
{
    /* The bound of 8-bit weights allows for the errors of only this many horizontal weights, which
     * must also fit 16 bits. */
    bool may_use_q8 =
        params->vertical.radius >= FVI_GAUSSIAN_MIN_Q8_RADIUS &&
        fvi_max(params->vertical.radius, params->horizontal.radius) <= FVI_GAUSSIAN_MAX_Q8_RADIUS;
    int q8_total = may_use_q8 ? search_q8_scale(&params->vertical, taps_y, false) : 0;
    double max_weight = fmax(get_pair_weight(taps_x, 0), get_pair_weight(taps_x, 1));
    params->has_q8_weights = max_weight * 0x1p25 < 60000.0 * q8_total;
    double gain = params->has_q8_weights ? q8_total / 2.0 : 256;
    if (!params->has_q8_weights)
        quantize_q16(&params->vertical, taps_y, 1 << 16);
    quantize_q16(&params->horizontal, taps_x, fvi_round(0x1p24 / gain));
    return gain;
}
