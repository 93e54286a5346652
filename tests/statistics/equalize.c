/* Tests of fv_equalize(). */
#include "tests/harness/harness.h"

static void generate_case(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
}

static fv_status call_equalize(fv_context *fv, trial *t)
{
    return fv_equalize(fv, &t->in[0], &t->out[0]);
}

static void verify_equalize(const trial *t)
{
    double cumulative[256] = {0}, first_count = 0;
    for (int i = 0; i < t->width * t->height; i++)
        cumulative[(int)get_element(&t->in[0], i % t->width, i / t->width, 0)]++;
    for (int sample = 0; sample < 256; sample++) {
        cumulative[sample] += sample ? cumulative[sample - 1] : 0;
        first_count = first_count ? first_count : cumulative[sample];
    }
    for (int i = 0; i < t->width * t->height; i++) {
        int x = i % t->width, y = i / t->width, sample = (int)get_element(&t->in[0], x, y, 0);
        double exact = first_count == cumulative[255] ? sample
                                                      : 255 * (cumulative[sample] - first_count) /
                                                            (cumulative[255] - first_count);
        assert_true(fabs(get_element(&t->out[0], x, y, 0) - exact) < 0.5001);
    }
}

static void stretches_values_and_keeps_a_constant_image(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 50, 51, 52, 53), constant = ROW(FV_U8, 77, 77);
    assert_ok(fv, fv_equalize(fv, &image, &image));
    assert_elements(&image, 0, 85, 170, 255);
    assert_ok(fv, fv_equalize(fv, &constant, &constant));
    assert_elements(&constant, 77);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"equalize", generate_case, call_equalize, NULL, IN_PLACE | NO_WINDOWS, verify_equalize}};
    static const unit_test unit_tests[] = {UNIT_TEST(stretches_values_and_keeps_a_constant_image)};
    REGISTER_TESTS(operations, unit_tests);
}
