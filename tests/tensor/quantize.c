/* Tests of fv_quantize_rounded(). */
#include "tests/harness/harness.h"

typedef struct {
    double scale;
    int zero_point;
    fv_rounding rounding;
    fv_tensor src, dst;
} quantize_params;

static void generate_case(trial *t)
{
    quantize_params *params = GET_PARAMS(t, quantize_params);
    size_t count = (size_t)t->width;
    fv_image *src = add_raw_input(t, count, (fv_type)RANDOM_CHOICE(t, FV_F32, FV_F32, FV_F16));
    for (int i = 0; i < t->width; i++)
        set_element(src, i, 0, 0, (random_index(t, 1201) - 600) / 4.0);
    add_raw_output(t, count, (fv_type)RANDOM_CHOICE(t, FV_U8, FV_S8, FV_U16, FV_S16, FV_S32));
    params->scale = random_index(t, 2) ? 0.5 : random_real(t, 0.001, 3);
    params->zero_point = random_int(t, -100, 128);
    params->rounding = (fv_rounding)random_int(t, FV_TIES_TO_EVEN, FV_TIES_AWAY_FROM_ZERO);
}

static fv_tensor wrap_row(const fv_image *row)
{
    return fv_wrap_tensor(row->data, row->type, 1, &row->width);
}

static fv_status call_quantize(fv_context *fv, trial *t)
{
    quantize_params *params = GET_PARAMS(t, quantize_params);
    params->src = wrap_row(&t->in[0]);
    params->dst = wrap_row(&t->out[0]);
    return fv_quantize_rounded(fv, &params->src, &params->dst, params->scale, params->zero_point,
                               params->rounding);
}

static double compute_expected(const trial *t, int, int x, int, int)
{
    const quantize_params *params = GET_PARAMS(t, quantize_params);
    float quotient = (float)get_element(&t->in[0], x, 0, 0) / (float)params->scale;
    return (double)(params->rounding == FV_TIES_TO_EVEN ? nearbyintf(quotient) : roundf(quotient)) +
           params->zero_point;
}

static void ties_round_before_an_odd_zero_point_is_added(fv_context *fv)
{
    fv_image values = ROW(FV_F32, -2.5, -0.5, 0.5, 1.5, 2.5, 1e9),
             result = ROW(FV_S8, 0, 0, 0, 0, 0, 0);
    fv_tensor src = wrap_row(&values), dst = wrap_row(&result);
    assert_ok(fv, fv_quantize_rounded(fv, &src, &dst, 1, 1, FV_TIES_TO_EVEN));
    assert_elements(&result, -1, 1, 1, 3, 3, 127);
    assert_ok(fv, fv_quantize_rounded(fv, &src, &dst, 1, 1, FV_TIES_AWAY_FROM_ZERO));
    assert_elements(&result, -2, 0, 2, 3, 4, 127);
}

TEST_SUITE
{
    static const operation operations[] = {{"quantize_rounded", generate_case, call_quantize,
                                            compute_expected, NO_WINDOWS | COST_BY_INPUT}};
    static const unit_test unit_tests[] = {UNIT_TEST(ties_round_before_an_odd_zero_point_is_added)};
    REGISTER_TESTS(operations, unit_tests);
}
