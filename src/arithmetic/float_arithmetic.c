/* Entry points that compute in single precision: division, weighted sums, absolute conversion
 * and min-max normalisation. */
#include "src/arithmetic/float_arithmetic.h"

#include <fovea/statistics.h>

#include <float.h>
#include <math.h>

static bool check_coefficient(fv_context *fv, const char *name, double value)
{
    return fvi_check_real(fv, name, value, -FLT_MAX, FLT_MAX);
}

/* Subnormals become 0, as they do in Armv7 NEON. */
static float convert_coefficient(double value)
{
    return fabs(value) < FLT_MIN ? 0 : (float)value;
}

static bool check_output(fv_context *fv, fv_image *dst, const fv_image *src, fv_type type)
{
    return fvi_check_type(fv, "dst", type, FVI_PIXEL_TYPES) &&
           fvi_check_dst_like(fv, "dst", dst, src, type, src->channels);
}

fv_status fvi_submit_float_kernel(fv_context *fv, fvi_kernel kernel, const fv_image *a,
                                  const fv_operand *b, fv_image *dst, fv_type type,
                                  fvi_float_params params)
{
    if (!check_output(fv, dst, a, type))
        return fvi_get_status(fv);
    params.src_type = a->type;
    params.dst_type = type;
    params.is_constant = b->is_constant;
    params.channels = b->is_constant ? (size_t)a->channels : 1;
    for (int i = 0, c = 0; b->is_constant && i < FVI_CONSTANT_PERIOD;
         i++, c = c + 1 < a->channels ? c + 1 : 0)
        params.constant[i] = convert_coefficient(b->value[c]);
    for (int i = 0; i < 3; i++)
        params.factors[i] = convert_coefficient(params.factors[i]);
    /* A variable factor may become an integer, whose stage must then fit this one's memory. */
    _Static_assert(sizeof params <= sizeof(fvi_constant_params), "and the converse must hold too");
    union {
        fvi_float_params floats;
        fvi_constant_params integers;
    } padded_params = {params};
    bool may_become_integer = params.formula == FVI_PRODUCT && fvi_has_variable_parameters(fv);
    const fvi_stage_desc desc = {
        .in = {{"a", a}, {"b", b->is_constant ? NULL : b->image}},
        .out = {{"dst", dst}},
        .kernel = kernel,
        .elementwise = !b->is_constant,
        .table_bytes = may_become_integer ? FVI_CONSTANT_PIXELS * fvi_get_pixel_bytes(a) : 0,
        FVI_PARAMS(padded_params)};
    return fvi_submit_point(fv, &desc);
}

fv_status fvi_submit_float_arithmetic(fv_context *fv, const fv_image *a, const fv_operand *b,
                                      fv_image *dst, fv_type type, fvi_float_params params)
{
    return fvi_submit_float_kernel(fv, fvi_float_arithmetic, a, b, dst, type, params);
}

/* Only the order of a constant among the multiples of ½ affects the result, so it is replaced by a
 * multiple of ¼ with the same order, with which single precision is exact. */
fv_status fvi_submit_exact_constant(fv_context *fv, const fv_image *a, const fv_operand *b,
                                    fv_image *dst, fv_type type, fvi_float_params params)
{
    fv_operand quarters = {true};
    for (int c = 0; c < a->channels; c++) {
        double halves = 2 * fmin(fmax(b->value[c], -0x1p18), 0x1p18);
        quarters.value[c] = (floor(halves) + ceil(halves)) / 4;
    }
    return fvi_submit_float_arithmetic(fv, a, &quarters, dst, type, params);
}

fv_status fv_divide(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst, double scale)
{
    if (!fvi_begin_arithmetic_call(fv, __func__, a, &b) || !check_coefficient(fv, "scale", scale))
        return fvi_get_status(fv);
    return fvi_submit_float_kernel(fv, fvi_float_quotient, a, &b, dst,
                                   fvi_get_type_or_default(dst, a->type),
                                   (fvi_float_params){FVI_QUOTIENT, .factors = {(float)scale}});
}

/* Q6 is exact, for coefficients that are multiples of 1/64. Q13 errs by under 0.08 before the final
 * rounding. Each needs the sum of any two bytes to fit its 16 bits. */
static void choose_fixed_point(fvi_float_params *params)
{
    const float *factors = params->factors;
    float low = 255 * (fminf(factors[0], 0) + fminf(factors[1], 0)) + factors[2],
          high = 255 * (fmaxf(factors[0], 0) + fmaxf(factors[1], 0)) + factors[2],
          extent = fmaxf(-low, high);
    if (!(fabsf(factors[0]) < 3.99f && fabsf(factors[1]) < 3.99f && extent < 1023))
        return;
    bool is_q6 = extent < 511 && (factors[0] >= 0 || factors[1] >= 0);
    for (int i = 0; i < 3; i++)
        is_q6 &= 64 * factors[i] == (float)fvi_round(64 * factors[i]);
    params->formula = is_q6 ? FVI_WEIGHTED_SUM_Q6 : FVI_WEIGHTED_SUM_Q13;
    for (int i = 0; i < 3; i++)
        params->fixed_factors[i] = (int16_t)fvi_round(factors[i] * (is_q6   ? 64.0
                                                                    : i < 2 ? 8192.0
                                                                            : 32.0));
}

fv_status fv_add_weighted(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                          double weight_a, double weight_b, double offset)
{
    if (!fvi_begin_arithmetic_call(fv, __func__, a, &b) ||
        !check_coefficient(fv, "weight_a", weight_a) ||
        !check_coefficient(fv, "weight_b", weight_b) || !check_coefficient(fv, "offset", offset))
        return fvi_get_status(fv);
    fv_type type = fvi_get_type_or_default(dst, a->type);
    fvi_float_params params = {FVI_WEIGHTED_SUM,
                               .factors = {(float)weight_a, (float)weight_b, (float)offset}};
    if (a->type == FV_U8 && type == FV_U8 && !b.is_constant)
        choose_fixed_point(&params);
    return fvi_submit_float_arithmetic(fv, a, &b, dst, type, params);
}

fv_status fv_convert_absolute(fv_context *fv, const fv_image *src, fv_image *dst, double scale,
                              double offset)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) ||
        !check_coefficient(fv, "scale", scale) || !check_coefficient(fv, "offset", offset))
        return fvi_get_status(fv);
    return fvi_submit_float_arithmetic(
        fv, src, &(fv_operand){true}, dst, FV_U8,
        (fvi_float_params){FVI_ABS_DIFFERENCE, .is_shared_integer = true,
                           .factors = {(float)scale, 0, (float)offset}});
}

/* ---- Min-max normalisation ---- */

typedef struct {
    const fvi_variant *variant;
    double low, high;
} normalize_params;

static void normalize_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const normalize_params *stage_params = stage->params;
    double minimum = ((const fv_extreme *)fvi_get_argument(stage, 0))->value;
    double range = ((const fv_extreme *)fvi_get_argument(stage, 1))->value - minimum;
    double scale =
        range > 0 ? fmin(fmax((stage_params->high - stage_params->low) / range, -FLT_MAX), FLT_MAX)
                  : 0;
    fvi_float_params params = {
        FVI_SCALED_DIFFERENCE,
        stage->in[0].image->type,
        stage->out[0].image->type,
        1,
        true,
        true,
        .factors = {convert_coefficient(scale), 0, convert_coefficient(stage_params->low)}};
    for (int i = 0; i < FVI_CONSTANT_PERIOD; i++)
        params.constant[i] = (float)minimum;
    const fvi_point_call call = {stage_params->variant, .params = &params,
                                 .in_bytes = {(uint8_t)fvi_get_element_bytes(params.src_type)},
                                 .out_bytes = {(uint8_t)fvi_get_element_bytes(params.dst_type)}};
    for (int y = band->top; y < band->bottom; y++) {
        const void *in[FVI_MAX_PORTS] = {fvi_get_plane_row(&band->in[0], y)};
        void *out[FVI_MAX_PORTS] = {fvi_get_plane_row(&band->out[0], y)};
        fvi_run_points(&call, in, out, (size_t)stage->width);
    }
}

fv_status fv_normalize_min_max(fv_context *fv, const fv_image *src, const fv_image *mask,
                               fv_image *dst, double low, double high)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_CHANNELS(1)) ||
        (mask && !fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)) ||
        !check_coefficient(fv, "low", low) || !check_coefficient(fv, "high", high) ||
        !check_output(fv, dst, src, fvi_get_type_or_default(dst, src->type)) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true))
        return fvi_get_status(fv);
    fvi_begin_composite(fv);
    fv_extreme *extremes = fvi_allocate_for_composite(fv, 2 * sizeof *extremes);
    if (extremes) {
        fv_min_max(fv, src, mask, &extremes[0], &extremes[1]);
        normalize_params params = {FVI_SELECT(fv, fvi_float_arithmetic), low, high};
        const fvi_argument arguments[] = {{"minimum", FVI_READ, &extremes[0], sizeof *extremes},
                                          {"maximum", FVI_READ, &extremes[1], sizeof *extremes}};
        fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"src", src}},
                                               .out = {{"dst", dst}},
                                               .arguments = arguments,
                                               .argument_count = 2,
                                               .iterate = normalize_rows,
                                               .in_place = true,
                                               FVI_PARAMS(params)});
    }
    return fvi_end_composite(fv);
}
