/* Tests of the operations that compute in single precision, and of fractional constants. */
#include "tests/harness/harness.h"

enum { ADD, SUBTRACT, ABSDIFF, MINIMUM, MAXIMUM, COMPARE, MULTIPLY, DIVIDE, WEIGHTED, ABSOLUTE };

typedef struct {
    int function;
    fv_comparison comparison;
    double constant[FV_MAX_CHANNELS], factors[3];
} arithmetic_params;

static fv_type generate_type(trial *t)
{
    return (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_S16, FV_F32);
}

static void generate_constant(trial *t, double extent)
{
    double *constant = GET_PARAMS(t, arithmetic_params)->constant;
    bool is_shared = random_index(t, 2), has_ties = random_index(t, 2);
    for (int c = 0; c < FV_MAX_CHANNELS; c++) {
        double value = random_real(t, -extent, extent);
        constant[c] = c && is_shared ? constant[0] : has_ties ? round(2 * value) / 2 : value;
    }
}

static void generate_constant_case(trial *t)
{
    arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    params->function = random_index(t, MULTIPLY + 1);
    params->comparison = (fv_comparison)random_index(t, 6);
    fv_type type = (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U16, FV_S16);
    int channels = 1 + random_index(t, 4);
    add_input(t, t->width, t->height, type, channels);
    add_output(t, t->width, t->height, params->function == COMPARE ? FV_U8 : type, channels);
    generate_constant(t, params->function == MULTIPLY ? 3 : RANDOM_CHOICE(t, 3, 300, 70000));
    t->tolerance[0] = params->function == MULTIPLY;
}

static void generate_real_case(trial *t, int function, fv_type src_type, fv_type dst_type)
{
    arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    int channels = 1 + random_index(t, 4);
    bool is_dyadic = random_index(t, 2);
    params->function = function;
    add_input(t, t->width, t->height, src_type, channels);
    if (function != ABSOLUTE && random_index(t, 4))
        add_input(t, t->width, t->height, src_type, channels);
    add_output(t, t->width, t->height, dst_type, channels);
    generate_constant(t, 100);
    for (int i = 0; i < 3; i++) {
        double extent = i == 2 ? 100 : RANDOM_CHOICE(t, 1, 1, 4),
               value = random_real(t, -extent, extent);
        params->factors[i] = is_dyadic ? round(8 * value) / 8 : value;
    }
    t->rounding_margin = 0.08;
    t->tolerance[0] = dst_type == FV_F32 ? 0.08 : 0;
    t->relative_tolerance[0] = 1e-6;
}

static void generate_weighted(trial *t)
{
    fv_type src_type = generate_type(t), dst_type = generate_type(t);
    bool is_u8 = random_index(t, 2);
    generate_real_case(t, WEIGHTED, is_u8 ? FV_U8 : src_type, is_u8 ? FV_U8 : dst_type);
}

static void generate_divide(trial *t)
{
    fv_type src_type = generate_type(t), dst_type = generate_type(t);
    bool is_u8 = random_index(t, 3) == 0;
    generate_real_case(t, DIVIDE, is_u8 ? FV_U8 : src_type, is_u8 ? FV_U8 : dst_type);
}

static void generate_absolute(trial *t)
{
    generate_real_case(t, ABSOLUTE, generate_type(t), FV_U8);
    if (random_index(t, 2))
        GET_PARAMS(t, arithmetic_params)->factors[2] = 0;
}

static fv_status call_arithmetic(fv_context *fv, trial *t)
{
    const arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    fv_image *a = &t->in[0], *dst = &t->out[0];
    fv_operand b = {t->inputs == 1, &t->in[1]};
    memcpy(b.value, params->constant, sizeof b.value);
    switch (params->function) {
    case ADD: return fv_add(fv, a, b, dst);
    case SUBTRACT: return fv_subtract(fv, a, b, dst);
    case ABSDIFF: return fv_absdiff(fv, a, b, dst);
    case MINIMUM: return fv_minimum(fv, a, b, dst);
    case MAXIMUM: return fv_maximum(fv, a, b, dst);
    case COMPARE: return fv_compare(fv, a, b, dst, params->comparison);
    case MULTIPLY: return fv_multiply(fv, a, b, dst, 0.75);
    case DIVIDE: return fv_divide(fv, a, b, dst, params->factors[0]);
    case WEIGHTED:
        return fv_add_weighted(fv, a, b, dst, params->factors[0], params->factors[1],
                               params->factors[2]);
    default: return fv_convert_absolute(fv, a, dst, params->factors[0], params->factors[2]);
    }
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    double a = get_element(&t->in[0], x, y, c);
    double b = t->inputs > 1 ? get_element(&t->in[1], x, y, c) : params->constant[c];
    switch (params->function) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case ABSDIFF: return fabs(a - b);
    case MINIMUM: return fmin(a, b);
    case MAXIMUM: return fmax(a, b);
    case COMPARE:
        return 255 *
               (const bool[]){a == b, a != b, a > b, a >= b, a < b, a <= b}[params->comparison];
    case MULTIPLY: return a * b * 0.75;
    case DIVIDE: return b == 0 && t->in[0].type != FV_F32 ? 0 : a * params->factors[0] / b;
    case WEIGHTED: return a * params->factors[0] + b * params->factors[1] + params->factors[2];
    default: return fabs(a * params->factors[0] + params->factors[2]);
    }
}

static void generate_normalize(trial *t)
{
    arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    add_input(t, t->width, t->height, generate_type(t), 1);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    add_output(t, t->width, t->height, generate_type(t), 1);
    params->factors[0] = random_index(t, 2) ? 0 : random_real(t, -10, 100);
    params->factors[1] = random_real(t, -10, 300);
}

static fv_status call_normalize(fv_context *fv, trial *t)
{
    const arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    return fv_normalize_min_max(fv, &t->in[0], get_mask(t), &t->out[0], params->factors[0],
                                params->factors[1]);
}

static void verify_normalize(const trial *t)
{
    const arithmetic_params *params = GET_PARAMS(t, arithmetic_params);
    const fv_image *src = &t->in[0], *dst = &t->out[0];
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < t->width * t->height; i++) {
        if (!get_mask(t) || get_element(get_mask(t), i % t->width, i / t->width, 0) != 0) {
            low = fmin(low, get_element(src, i % t->width, i / t->width, 0));
            high = fmax(high, get_element(src, i % t->width, i / t->width, 0));
        }
    }
    for (int i = 0; i < t->width * t->height; i++) {
        double value = get_element(src, i % t->width, i / t->width, 0);
        double expected =
            params->factors[0] +
            (high > low ? (value - low) / (high - low) * (params->factors[1] - params->factors[0])
                        : 0);
        if (dst->type != FV_F32)
            expected = clamp(expected, get_type_min(dst->type), get_type_max(dst->type));
        assert_true(fabs(get_element(dst, i % t->width, i / t->width, 0) - expected) <
                    (dst->type == FV_F32 ? 1e-3 : 0.52) + 1e-6 * fabs(expected));
    }
}

static void a_pipeline_normalizes_by_the_extremes_of_each_run(fv_context *fv)
{
    fv_image src = ROW(FV_U16, 100, 200, 500), dst = ROW(FV_U8, 0, 0, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_normalize_min_max(fv_pipeline_recorder(pipeline), &src, NULL, &dst, 0, 200);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 0, 50, 200);
    set_element(&src, 0, 0, 0, 800);
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 200, 0, 100);
    fv_pipeline_destroy(pipeline);
}

static fv_status add_and_threshold(fv_context *fv, const void *values, void *user)
{
    double value = *(const double *)values;
    fv_image *images = user;
    fv_add(fv, &images[0], fv_operand_constant(value), &images[1]);
    return fv_adaptive_threshold(fv, &images[0], &images[2], (fv_adaptive_options){3, value},
                                 fv_border_of(FV_BORDER_REPLICATE));
}

static void a_pipeline_changes_the_sign_of_a_constant_and_an_offset(fv_context *fv)
{
    fv_image images[] = {ROW(FV_U8, 5, 5, 254), ROW(FV_U8, 0, 0, 0), ROW(FV_U8, 0, 0, 0)};
    double value = 3;
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_slot slot =
        fv_pipeline_parameters(pipeline, add_and_threshold, images, &value, sizeof value);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&images[1], 8, 8, 255);
    assert_elements(&images[2], 255, 0, 255);
    value = -7.5;
    assert_ok(fv, fv_pipeline_set_parameters(pipeline, slot, &value, sizeof value));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&images[1], 0, 0, 247);
    assert_elements(&images[2], 0, 0, 255);
    fv_pipeline_destroy(pipeline);
}

static fv_status apply_gains(fv_context *fv, const void *values, void *user)
{
    fv_image *images = user;
    fv_operand gains = fv_operand_constant(0);
    memcpy(gains.value, values, sizeof(double[2]));
    return fv_multiply(fv, &images[0], gains, &images[1], 1);
}

static void a_pipeline_changes_gains_between_integers_and_fractions(fv_context *fv)
{
    const double gains[2][2] = {{1, 2}, {1.5, 0.25}};
    for (int first = 0; first < 2; first++) {
        fv_image images[] = {make_filled_image(70, 2, FV_U8, 2, 100),
                             make_filled_image(70, 2, FV_U8, 2, 0)};
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        fv_slot slot =
            fv_pipeline_parameters(pipeline, apply_gains, images, gains[first], sizeof *gains);
        assert_ok(fv, fv_pipeline_finish(pipeline));
        assert_ok(fv, fv_pipeline_set_parameters(pipeline, slot, gains[!first], sizeof *gains));
        assert_ok(fv, fv_pipeline_run(pipeline));
        assert_elements(&images[1], 100 * gains[!first][0], 100 * gains[!first][1]);
        fv_pipeline_destroy(pipeline);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"real_constant", generate_constant_case, call_arithmetic, compute_expected, IN_PLACE,
         .trials = 100},
        {"add_weighted", generate_weighted, call_arithmetic, compute_expected, IN_PLACE,
         .trials = 80},
        {"divide", generate_divide, call_arithmetic, compute_expected, IN_PLACE},
        {"convert_absolute", generate_absolute, call_arithmetic, compute_expected, IN_PLACE},
        {"normalize_min_max", generate_normalize, call_normalize, NULL, IN_PLACE | NO_WINDOWS,
         verify_normalize}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(a_pipeline_changes_gains_between_integers_and_fractions),
        UNIT_TEST(a_pipeline_normalizes_by_the_extremes_of_each_run),
        UNIT_TEST(a_pipeline_changes_the_sign_of_a_constant_and_an_offset)};
    REGISTER_TESTS(operations, unit_tests);
}
