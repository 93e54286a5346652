/* Single pyramid steps. */
#include "tests/harness/harness.h"

static const double taps[5] = {1, 4, 6, 4, 1};

static void generate_down(trial *t)
{
    int channels = 1 + random_index(t, 4);
    add_input(t, t->width, t->height, FV_U8, channels);
    add_output(t, (t->width + 1) / 2, (t->height + 1) / 2, FV_U8, channels);
    generate_border(t, FV_U8, false);
}

static fv_status call_down(fv_context *fv, trial *t)
{
    return fv_pyramid_down(fv, &t->in[0], &t->out[0], t->border);
}

static double compute_expected_down(const trial *t, int output, int x, int y, int c)
{
    double sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += taps[dx + 2] * taps[dy + 2] *
                   get_border_element(&t->in[output], &t->border, 2 * x + dx, 2 * y + dy, c);
    return sum / 256;
}

static void generate_up(trial *t)
{
    int channels = 1 + random_index(t, 4);
    add_input(t, (t->width + 1) / 2, (t->height + 1) / 2, FV_U8, channels);
    add_output(t, t->width, t->height, FV_U8, channels);
    generate_border(t, FV_U8, false);
}

static fv_status call_up(fv_context *fv, trial *t)
{
    return fv_pyramid_up(fv, &t->in[0], &t->out[0], t->border);
}

static double compute_expected_up(const trial *t, int output, int x, int y, int c)
{
    double sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if ((x + dx) % 2 == 0 && (y + dy) % 2 == 0)
                sum +=
                    taps[dx + 2] * taps[dy + 2] *
                    get_border_element(&t->in[output], &t->border, (x + dx) / 2, (y + dy) / 2, c);
    return sum / 64;
}

static fv_status call_up_asymmetric(fv_context *fv, trial *t)
{
    return fv_pyramid_up_asymmetric(fv, &t->in[0], &t->out[0]);
}

static double compute_expected_up_asymmetric(const trial *t, int output, int x, int y, int c)
{
    const fv_image *src = &t->in[output];
    double sum = 0;
    for (int dy = y % 2 - 2; dy <= 2; dy += 2)
        for (int dx = x % 2 - 2; dx <= 2; dx += 2)
            sum += taps[dx + 2] * taps[dy + 2] *
                   get_element(src, (int)fmin(fabs((double)x + dx) / 2, src->width - 1),
                               (int)fmin(fabs((double)y + dy) / 2, src->height - 1), c);
    return sum / 64;
}

static void sizes_are_checked(fv_context *fv)
{
    fv_image src = make_filled_image(5, 3, FV_U8, 1, 9), dst = make_filled_image(2, 2, FV_U8, 1, 0);
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    assert_rejected(fv, FV_ERROR_SHAPE, "dst is 2x2, not 3x2",
                    fv_pyramid_down(fv, &src, &dst, border));
    assert_rejected(fv, FV_ERROR_SHAPE, "dst is 5x3, not 4x3",
                    fv_pyramid_up(fv, &dst, &src, border));
}

TEST_SUITE
{
    static const operation operations[] = {
        {"pyramid_down", generate_down, call_down, .compute_expected = compute_expected_down},
        {"pyramid_up", generate_up, call_up, compute_expected_up, .flags = SIZED_BY_CALLER},
        {"pyramid_up_asymmetric", generate_up, call_up_asymmetric, compute_expected_up_asymmetric,
         .flags = SIZED_BY_CALLER, .trials = 20}};
    static const unit_test unit_tests[] = {UNIT_TEST(sizes_are_checked)};
    REGISTER_TESTS(operations, unit_tests);
}
