/* Tests of fv_blend_normalized(). */
#include "tests/harness/harness.h"

static void generate_blend(trial *t)
{
    int channels = 1 + random_index(t, 4);
    for (int i = 0; i < 4; i++)
        add_input(t, t->width, t->height, i < 2 ? FV_U8 : FV_F32, i < 2 ? channels : 1);
    add_output(t, t->width, t->height, FV_U8, channels);
    /* Weights of opposite signs would cancel. */
    for (int y = 0; y < t->height; y++)
        for (int i = 0; i < 2 * t->width; i++)
            set_element(&t->in[2 + i % 2], i / 2, y, 0,
                        fabs(get_element(&t->in[2 + i % 2], i / 2, y, 0)));
    t->rounding_margin = 1e-3;
}

static fv_status call_blend(fv_context *fv, trial *t)
{
    return fv_blend_normalized(fv, &t->in[0], &t->in[1], &t->in[2], &t->in[3], &t->out[0]);
}

static double compute_expected_blend(const trial *t, int output, int x, int y, int channel)
{
    double u = get_element(&t->in[2], x, y, 0), v = get_element(&t->in[3], x, y, 0);
    return (u * get_element(&t->in[output], x, y, channel) +
            v * get_element(&t->in[1], x, y, channel)) /
           (u + v + 1e-5);
}

static void unusual_weights_saturate(fv_context *fv)
{
    fv_image a = ROW(FV_U8, 200, 200, 200, 200), b = ROW(FV_U8, 10, 10, 10, 10);
    fv_image weights_a = ROW(FV_F32, 0, 2, -1, NAN), weights_b = ROW(FV_F32, 0, -1, 2, 1);
    assert_ok(fv, fv_blend_normalized(fv, &a, &b, &weights_a, &weights_b, &a));
    assert_elements(&a, 0, 255, 0, 0);
}

TEST_SUITE
{
    static const operation operations[] = {{"blend_normalized", generate_blend, call_blend,
                                            compute_expected_blend, IN_PLACE, .trials = 20}};
    static const unit_test unit_tests[] = {UNIT_TEST(unusual_weights_saturate)};
    REGISTER_TESTS(operations, unit_tests);
}
