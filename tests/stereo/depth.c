#include "tests/harness/harness.h"

typedef struct {
    double q[16], focal_baseline;
    int min_disparity;
} depth_params;

static void generate_depth(trial *t)
{
    depth_params *params = GET_PARAMS(t, depth_params);
    add_input(t, t->width, t->height, FV_S16, 1);
    if (add_output(t, t->width, t->height, RANDOM_CHOICE(t, FV_U16, FV_F32), 1)->type == FV_F32)
        t->relative_tolerance[0] = 3e-7;
    t->rounding_margin = 0.02;
    params->focal_baseline = random_real(t, 0.01, 1e6);
    params->min_disparity = random_int(t, -1024, 1024);
}

static fv_status call_depth(fv_context *fv, trial *t)
{
    const depth_params *params = GET_PARAMS(t, depth_params);
    return fv_disparity_to_depth(fv, &t->in[0], &t->out[0], params->focal_baseline,
                                 params->min_disparity);
}

static double compute_expected_depth(const trial *t, int output, int x, int y, int channel)
{
    const depth_params *params = GET_PARAMS(t, depth_params);
    double disparity = get_element(&t->in[0], x, y, channel) / 16;
    double depth = disparity > 0 && disparity >= params->min_disparity
                       ? params->focal_baseline / disparity
                       : 0;
    return t->out[output].type == FV_U16 && depth >= 65535.5 ? 0 : depth;
}

/* Every term is positive, so that no sum cancels. */
static void generate_points(trial *t)
{
    depth_params *params = GET_PARAMS(t, depth_params);
    add_input(t, t->width, t->height, FV_S16, 1);
    add_output(t, t->width, t->height, FV_F32, 3);
    t->relative_tolerance[0] = 1e-6;
    for (int i = 0; i < 16; i++)
        params->q[i] = i % 4 == 3 ? random_real(t, 5000, 9000) : random_real(t, 0, 1);
    params->min_disparity = random_int(t, -1024, -1000);
}

static fv_status call_points(fv_context *fv, trial *t)
{
    const depth_params *params = GET_PARAMS(t, depth_params);
    return fv_disparity_to_points(fv, &t->in[0], &t->out[0], params->q, params->min_disparity);
}

static double compute_expected_point(const trial *t, int output, int x, int y, int channel)
{
    (void)output;
    const depth_params *params = GET_PARAMS(t, depth_params);
    const double *row = params->q + 4 * (size_t)channel, *last = params->q + 12;
    double d = get_element(&t->in[0], x, y, 0) / 16;
    return d < params->min_disparity ? NAN
                                     : (row[0] * x + row[1] * y + row[2] * d + row[3]) /
                                           (last[0] * x + last[1] * y + last[2] * d + last[3]);
}

static void invalid_and_infinite_points_are_nan(fv_context *fv)
{
    fv_image disparity = ROW(FV_S16, -16, 0, 32), points = make_filled_image(3, 1, FV_F32, 3, 0);
    const double q[16] = {1, 0, 0, -1, 0, 1, 0, -3, 0, 0, 0, 100, 0, 0, 4, 0};
    assert_ok(fv, fv_disparity_to_points(fv, &disparity, &points, q, 0));
    for (int i = 0; i < 6; i++)
        assert_true(isnan(get_element(&points, i / 3, 0, i % 3)));
    fv_image valid = fv_crop(&points, 2, 0, 1, 1);
    assert_elements(&valid, 0.125, -0.375, 12.5);
    assert_ok(fv, fv_reproject_disparity(fv, &disparity, &points, q));
    assert_true(get_element(&points, 0, 0, 2) == -25 && get_element(&points, 1, 0, 2) == INFINITY);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"disparity_to_depth", generate_depth, call_depth, compute_expected_depth, IN_PLACE},
        {"disparity_to_points", generate_points, call_points, compute_expected_point}};
    static const unit_test unit_tests[] = {UNIT_TEST(invalid_and_infinite_points_are_nan)};
    REGISTER_TESTS(operations, unit_tests);
}
