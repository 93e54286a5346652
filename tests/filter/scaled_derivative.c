/* Tests of scaled derivatives and Laplacians. */
#include "tests/filter/neighborhood.h"

typedef struct {
    filter_window window;
    fv_derivative_options options;
    bool is_laplacian;
} derivative_params;

static void generate_case(trial *t)
{
    derivative_params *params = GET_PARAMS(t, derivative_params);
    fv_derivative_options *options = &params->options;
    fv_type src_type = (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_S16, FV_F32);
    add_filter_images(t, src_type, (fv_type)RANDOM_CHOICE(t, FV_F32, FV_F32, FV_S16, FV_U8));
    params->is_laplacian = random_index(t, 3) == 0;
    options->size = has_slow_oracle(t) ? 3 : RANDOM_CHOICE(t, FV_SCHARR_SIZE, 1, 3, 5, 7);
    params->is_laplacian &= options->size != FV_SCHARR_SIZE;
    options->order_x = random_index(t, options->size == FV_SCHARR_SIZE ? 2 : 3);
    options->order_y = options->size == FV_SCHARR_SIZE ? 1 - options->order_x
                                                       : random_int(t, options->order_x == 0, 2);
    params->window.width = params->window.height = options->size < 3 ? 3 : options->size;
    options->scale = random_real(t, -1, 2) / (1 << 2 * (params->window.width - 2));
    options->offset = random_real(t, -10, 128);
    t->rounding_margin = src_type == FV_U8 || src_type == FV_F32 ? 0.002 : 0.1;
    t->tolerance[0] = t->out[0].type == FV_F32 ? t->rounding_margin : 0;
}

static fv_status call_derivative(fv_context *fv, trial *t)
{
    const derivative_params *params = GET_PARAMS(t, derivative_params);
    if (params->is_laplacian)
        return fv_compute_scaled_laplacian(fv, &t->in[0], &t->out[0], params->options.size,
                                           params->options.scale, params->options.offset,
                                           t->border);
    return fv_differentiate(fv, &t->in[0], &t->out[0], params->options, t->border);
}

static int get_tap(int size, int order, int index)
{
    /* By size, from FV_SCHARR_SIZE to 7, and then by order. */
    static const int taps[5][3][7] = {
        {{3, 10, 3}, {-1, 0, 1}},
        {{0, 1, 0}, {-1, 0, 1}, {1, -2, 1}},
        {{1, 2, 1}, {-1, 0, 1}, {1, -2, 1}},
        {{1, 4, 6, 4, 1}, {-1, -2, 0, 2, 1}, {1, 0, -2, 0, 1}},
        {{1, 6, 15, 20, 15, 6, 1}, {-1, -4, -5, 0, 5, 4, 1}, {1, 2, -1, -4, -1, 2, 1}}};
    return taps[(size + 1) / 2][order][index];
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const derivative_params *params = GET_PARAMS(t, derivative_params);
    int size = params->options.size;
    double sum = 0;
    for (int j = 0; j < params->window.height; j++)
        for (int i = 0; i < params->window.width; i++)
            sum += get_window_element(t, x, y, c, i, j) *
                   (params->is_laplacian ? get_tap(size, 2, i) * get_tap(size, 0, j) +
                                               get_tap(size, 0, i) * get_tap(size, 2, j)
                                         : get_tap(size, params->options.order_x, i) *
                                               get_tap(size, params->options.order_y, j));
    return sum * params->options.scale + params->options.offset;
}

static void the_defaults_differentiate_a_ramp(fv_context *fv)
{
    fv_image src = ROW(FV_U16, 0, 1000, 2000), dst = ROW(FV_F32, 0, 0, 0);
    fv_derivative_options options = fv_derivative_defaults();
    assert_ok(fv, fv_differentiate(fv, &src, &dst, options, fv_border_of(FV_BORDER_REPLICATE)));
    assert_elements(&dst, 4000, 8000, 4000);
    options.order_x = 0;
    assert_rejected(fv, FV_ERROR_RANGE, "order_y",
                    fv_differentiate(fv, &src, &dst, options, fv_border_constant(0)));
}

TEST_SUITE
{
    static const operation operations[] = {{"differentiate", generate_case, call_derivative,
                                            compute_expected, IN_PLACE, .trials = 60,
                                            .max_width = 90, .max_height = 12}};
    static const unit_test unit_tests[] = {UNIT_TEST(the_defaults_differentiate_a_ramp)};
    REGISTER_TESTS(operations, unit_tests);
}
