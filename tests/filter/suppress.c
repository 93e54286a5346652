/* Tests of fv_suppress_non_maxima(). */
#include "tests/filter/neighborhood.h"

static void generate_case(trial *t)
{
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U16, FV_S16, FV_F32);
    add_filter_images(t, type, type);
}

static fv_status call_suppress(fv_context *fv, trial *t)
{
    return fv_suppress_non_maxima(fv, &t->in[0], &t->out[0], t->border);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    double center = get_element(&t->in[output], x, y, c);
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            double neighbor = get_border_element(&t->in[output], &t->border, x + dx, y + dy, c);
            if (neighbor > center || (neighbor == center && 3 * dy + dx > 0))
                return 0;
        }
    }
    return center;
}

static void ties_keep_the_last_pixel(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 1, 5, 5, 5, 2, 3, 1);
    assert_ok(fv, fv_suppress_non_maxima(fv, &image, &image, fv_border_constant(0)));
    assert_elements(&image, 0, 0, 0, 5, 0, 3, 0);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"suppress_non_maxima", generate_case, call_suppress, compute_expected, IN_PLACE}};
    static const unit_test unit_tests[] = {UNIT_TEST(ties_keep_the_last_pixel)};
    REGISTER_TESTS(operations, unit_tests);
}
