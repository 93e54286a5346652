/* Tests of fv_hsv_to_rgb(). */
#include "tests/harness/harness.h"

static void generate_hsv(trial *t)
{
    fv_format format = *GET_PARAMS(t, fv_format) =
        RANDOM_CHOICE(t, FV_RGB, FV_BGR, FV_RGBA, FV_BGRA);
    add_input(t, t->width, t->height, FV_U8, 3);
    add_output(t, t->width, t->height, FV_U8, format >= FV_RGBA ? 4 : 3);
    t->tolerance[0] = 1;
}

static fv_status call_hsv(fv_context *fv, trial *t)
{
    return fv_hsv_to_rgb(fv, &t->in[0], &t->out[0], *GET_PARAMS(t, fv_format));
}

static double compute_expected_rgb(const trial *t, int output, int x, int y, int c)
{
    fv_format format = *GET_PARAMS(t, fv_format);
    const fv_image *hsv = &t->in[output];
    int color = format == FV_BGR || format == FV_BGRA ? 2 - c : c;
    double sector = fmod(5 - 2 * color + get_element(hsv, x, y, 0) / 30, 6);
    return c == 3 ? 255
                  : get_element(hsv, x, y, 2) * (1 - get_element(hsv, x, y, 1) / 255 *
                                                         clamp(fmin(sector, 4 - sector), 0, 1));
}

static void primaries_are_exact(fv_context *fv)
{
    fv_image image = make_image(
        4, 1, FV_U8, 3, (const double[]){0, 255, 255, 30, 255, 9, 120, 255, 77, 50, 0, 200});
    assert_ok(fv, fv_hsv_to_rgb(fv, &image, &image, FV_RGB));
    assert_elements(&image, 255, 0, 0, 9, 9, 0, 0, 0, 77, 200, 200, 200);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"hsv_to_rgb", generate_hsv, call_hsv, compute_expected_rgb, IN_PLACE, .trials = 24}};
    static const unit_test unit_tests[] = {UNIT_TEST(primaries_are_exact)};
    REGISTER_TESTS(operations, unit_tests);
}
