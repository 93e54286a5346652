/* Tests of convolution with float taps. */
#include "tests/filter/neighborhood.h"

enum { MAX_SIDE = 7 };

typedef struct {
    filter_window window;
    fv_convolve_options options;
    bool is_separable;
    float taps[MAX_SIDE * MAX_SIDE];
} convolve_params;

static void generate_case(trial *t)
{
    convolve_params *params = GET_PARAMS(t, convolve_params);
    fv_type src_type = (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U16, FV_S16, FV_F32, FV_F32);
    add_filter_images(t, src_type,
                      random_index(t, 2) ? src_type
                                         : (fv_type)RANDOM_CHOICE(t, FV_U8, FV_S16, FV_F32));
    int max_side = has_slow_oracle(t) ? 3 : MAX_SIDE;
    params->is_separable = random_index(t, 2);
    params->window.width = 1 + random_index(t, max_side);
    params->window.height = 1 + random_index(t, max_side);
    params->options.anchor_x = random_int(t, -1, params->window.width - 1);
    params->options.anchor_y = random_int(t, -1, params->window.height - 1);
    params->options.offset = random_real(t, -50, 130);
    bool has_equal_taps = random_index(t, 2);
    for (int i = 0; i < COUNT(params->taps); i++)
        params->taps[i] =
            (float)(has_equal_taps ? (random_index(t, 5) - 2) * 0.1 : random_uniform(t, -0.3, 0.4));
    t->rounding_margin = src_type == FV_U8 || src_type == FV_F32 ? 0.002 : 0.1;
    t->tolerance[0] = t->out[0].type == FV_F32 ? t->rounding_margin : 0;
}

static fv_status call_convolve(fv_context *fv, trial *t)
{
    const convolve_params *params = GET_PARAMS(t, convolve_params);
    if (params->is_separable)
        return fv_convolve_separable_float(fv, &t->in[0], &t->out[0], params->taps,
                                           params->window.width, params->taps + MAX_SIDE,
                                           params->window.height, params->options, t->border);
    return fv_convolve_float(fv, &t->in[0], &t->out[0], params->taps, params->window.width,
                             params->window.height, params->options, t->border);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const convolve_params *params = GET_PARAMS(t, convolve_params);
    int left =
        x - (params->options.anchor_x < 0 ? params->window.width / 2 : params->options.anchor_x);
    int top =
        y - (params->options.anchor_y < 0 ? params->window.height / 2 : params->options.anchor_y);
    double sum = params->options.offset;
    for (int j = 0; j < params->window.height; j++)
        for (int i = 0; i < params->window.width; i++)
            sum += get_border_element(&t->in[0], &t->border, left + i, top + j, c) *
                   (params->is_separable ? (double)params->taps[i] * params->taps[MAX_SIDE + j]
                                         : params->taps[j * params->window.width + i]);
    return sum;
}

static void a_pipeline_rebinds_and_checks_the_taps(fv_context *fv)
{
    const float taps[] = {1, 0}, new_taps[] = {0.5f, 2}, invalid_taps[] = {1, NAN};
    fv_image src = ROW(FV_U8, 10, 20), dst = ROW(FV_F32, 0, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_convolve_float(fv_pipeline_recorder(pipeline), &src, &dst, taps, 2, 1,
                      fv_convolve_defaults(), fv_border_constant(4));
    fv_slot slot = fv_pipeline_value(pipeline, taps);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, new_taps));
    assert_rejected(fv, FV_ERROR_RANGE, "taps[1]",
                    fv_pipeline_bind_value(pipeline, slot, invalid_taps));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 22, 45);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const operation operations[] = {{"convolve_float", generate_case, call_convolve,
                                            compute_expected, IN_PLACE, .trials = 50,
                                            .max_width = 110, .max_height = 12}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_pipeline_rebinds_and_checks_the_taps)};
    REGISTER_TESTS(operations, unit_tests);
}
