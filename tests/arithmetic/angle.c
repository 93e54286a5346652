/* Tests of fv_compute_angle(). */
#include "tests/harness/harness.h"

static void generate_angle(trial *t)
{
    int channels = 1 + random_index(t, 4);
    add_input(t, t->width, t->height, FV_F32, channels);
    add_input(t, t->width, t->height, FV_F32, channels);
    add_output(t, t->width, t->height, FV_F32, channels);
    double full_turn = *GET_PARAMS(t, double) = random_real(t, 1, 360);
    t->tolerance[0] = 2e-5 * full_turn;
}

static fv_status call_angle(fv_context *fv, trial *t)
{
    return fv_compute_angle(fv, &t->in[0], &t->in[1], &t->out[0], *GET_PARAMS(t, double));
}

static double compute_expected_angle(const trial *t, int output, int x, int y, int channel)
{
    /* Adding 0 drops the sign of −0. */
    double turns = atan2(get_element(&t->in[1], x, y, channel) + 0.0,
                         get_element(&t->in[output], x, y, channel) + 0.0) /
                   (2 * acos(-1));
    return (turns < 0 ? turns + 1 : turns) * *GET_PARAMS(t, const double);
}

static void axes_are_exact(fv_context *fv)
{
    fv_image gx = ROW(FV_F32, 0, 3, 0, -1e30, 0), gy = ROW(FV_F32, 0, 0, 1e-30, 0, -2);
    assert_ok(fv, fv_compute_angle(fv, &gx, &gy, &gx, 360));
    assert_elements(&gx, 0, 0, 90, 180, 270);
}

TEST_SUITE
{
    static const operation operations[] = {{"compute_angle", generate_angle, call_angle,
                                            compute_expected_angle, IN_PLACE, .trials = 20}};
    static const unit_test unit_tests[] = {UNIT_TEST(axes_are_exact)};
    REGISTER_TESTS(operations, unit_tests);
}
