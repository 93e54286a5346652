#include <fovea/bilateral.h>

#include "reference/analysis/bilateral.h"
#include "src/common/operation.h"

#include <math.h>

/* Up to these values of sigma_color, rounding adds at most 0.8 to a gray result and 0.95 to an RGB
 * one, by a numerical maximum over the 12 taps. For RGB, roots must also be 0 where δ saturates. */
static const double max_gray_table_sigma = 75, max_rgb_table_sigma = 50.9;

static const double log2_e = 1.4426950408889634;

typedef struct {
    double color_factor, space_factor; /* 1 / 2σ² */
    int radius;
    bool is_gray;
    bool uses_tables;
} bilateral_params;

/* Whether a weight can be rounded to a coarse entry alone. Over 12 taps, such roundings add at most
 * Σ (δ / 510) / (1 + Σ weight) ≤ 200 / 510 to the result. */
static bool is_coarse_only(double weight, int distance)
{
    return distance < 64 && distance <= 200 * (weight + 1.0 / 12) &&
           fvi_round(255 * weight) * distance <= FVI_MAX_COARSE_PRODUCT;
}

static void fill_ring_tables(const bilateral_params *params, fvi_bilateral_table *dst)
{
    *dst = (fvi_bilateral_table){.ring_count = params->radius == 1 ? 1 : FVI_BILATERAL_RINGS,
                                 .coarse_only_end = 64};
    for (int ring = 0; ring < dst->ring_count; ring++) {
        /* √weight, by second differences of its logarithm. */
        double root = exp(-params->space_factor * (1 << ring) / 2),
               ratio = exp(-params->color_factor / 2), ratio_step = ratio * ratio;
        for (int distance = 0; distance < 256 && root > 1e-3; distance++) {
            double weight = root * root;
            if (!params->is_gray) {
                dst->roots[ring][distance] =
                    fvi_saturate_u8(fvi_round(sqrt(FVI_BILATERAL_CENTER_WEIGHT) * root));
            } else if (is_coarse_only(weight, distance)) {
                dst->coarse[ring][distance] = (uint8_t)fvi_round(255 * weight);
            } else {
                /* roots² / 2 holds a weight of up to 0.498. */
                int coarse = weight > 0.498 ? (int)(255 * weight) : 0;
                double remainder = coarse ? sqrt(weight - coarse / 255.0) : root;
                dst->coarse[ring][distance] = (uint8_t)coarse;
                dst->roots[ring][distance] =
                    (uint8_t)fvi_round(sqrt(2 * FVI_BILATERAL_CENTER_WEIGHT) * remainder);
                dst->coarse_only_end = (uint8_t)fvi_min(dst->coarse_only_end, distance);
                dst->has_long_coarse_table |= coarse && distance >= 64;
            }
            root *= ratio;
            ratio *= ratio_step;
        }
    }
}

static fvi_bilateral_tap make_tap(const bilateral_params *params, int dx, int dy)
{
    double octaves = log2_e * params->space_factor * (dx * dx + dy * dy);
    int center_log_q8 = params->radius > FVI_MAX_INTEGER_RADIUS ? FVI_FLOAT_CENTER_LOG_Q8
                                                                : FVI_INTEGER_CENTER_LOG_Q8;
    return (fvi_bilateral_tap){(int8_t)dx, (int8_t)dy,
                               (int16_t)(center_log_q8 - fvi_round(256 * fmin(octaves, 64))),
                               (float)(FVI_LOG_WEIGHT_BIAS_Q23 - 0x1p23 * octaves)};
}

static void fill_taps(const bilateral_params *params, fvi_bilateral_table *dst)
{
    *dst =
        (fvi_bilateral_table){.has_float_sums = params->radius > FVI_MAX_INTEGER_RADIUS,
                              .color_factor_q23 = (float)(0x1p23 * log2_e * params->color_factor),
                              .tap_count = 1};
    double factor = sqrt(0x1p23 * log2_e * params->color_factor);
    while (factor >= 1) {
        factor /= 2;
        dst->distance_shift++;
    }
    dst->distance_factor_q15 = fvi_saturate_s16(fvi_round(0x1p15 * factor));
    for (int dy = -params->radius; dy <= params->radius; dy++)
        for (int dx = -params->radius; dx <= params->radius; dx++)
            if ((dx || dy) && dx * dx + dy * dy <= params->radius * params->radius)
                dst->taps[dst->tap_count++] = make_tap(params, dx, dy);
    dst->taps[0] = dst->taps[dst->tap_count] = make_tap(params, 0, 0);
}

static void prepare_weights(const fvi_stage *stage, void *table)
{
    const bilateral_params *params = stage->params;
    if (params->uses_tables)
        fill_ring_tables(params, table);
    else
        fill_taps(params, table);
}

fv_status fv_bilateral(fv_context *fv, const fv_image *src, fv_image *dst, int diameter,
                       double sigma_color, double sigma_space, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8) | FVI_TYPES(U16),
                       FVI_CHANNELS(1) | (src && src->type == FV_U16 ? 0 : FVI_CHANNELS(3))) ||
        !fvi_check_int(fv, "diameter", diameter, 0, FV_MAX_BILATERAL_DIAMETER) ||
        !fvi_check_real(fv, "sigma_color", sigma_color, 0.01, 1e6) ||
        !fvi_check_real(fv, "sigma_space", sigma_space, 0.01, diameter ? 1e6 : 20.99) ||
        !fvi_check_border(fv, &border, src->type, src->channels, false) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    bilateral_params params = {0.5 / (sigma_color * sigma_color), 0.5 / (sigma_space * sigma_space),
                               fvi_max(diameter ? diameter / 2 : (int)rint(1.5 * sigma_space), 1)};
    bool is_gray = src->channels == 1;
    params.is_gray = is_gray;
    bool is_small = src->type == FV_U8 && params.radius <= 2;
    params.uses_tables =
        is_small && sigma_color <= (is_gray ? max_gray_table_sigma : max_rgb_table_sigma);
    size_t side = 2 * (size_t)params.radius + 1;
    fvi_stage_desc desc = {.in = {{"src", src}},
                           .out = {{"dst", dst}},
                           .row_cost = (size_t)src->width * side * side,
                           .kernel = src->type == FV_U16 ? fvi_bilateral_depth
                                     : is_gray           ? fvi_bilateral_gray
                                                         : fvi_bilateral_rgb,
                           .radius_x = params.radius,
                           .radius_y = params.radius,
                           .border = &border,
                           .table_bytes = sizeof(fvi_bilateral_table) +
                                          side * side * sizeof(fvi_bilateral_tap),
                           .prepare = prepare_weights,
                           .state_bytes = is_small && !is_gray ? sizeof(fvi_bilateral_tile) : 0,
                           FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}
