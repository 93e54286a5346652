/* Tests of fv_rgb_to_gray(). */
#include "tests/harness/harness.h"

typedef struct {
    fv_format format;
} gray_params;

static void generate_case(trial *t)
{
    gray_params *params = GET_PARAMS(t, gray_params);
    params->format = RANDOM_CHOICE(t, FV_RGB, FV_BGR, FV_RGBA, FV_BGRA);
    add_input(t, t->width, t->height, FV_U8, params->format >= FV_RGBA ? 4 : 3);
    add_output(t, t->width, t->height, FV_U8, 1);
    t->tolerance[0] = 1;
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const gray_params *params = GET_PARAMS(t, gray_params);
    return fv_rgb_to_gray(fv, &t->in[0], &t->out[0], params->format);
}

static double compute_luma(const fv_image *src, int x, int y, int red)
{
    return 0.299 * get_element(src, x, y, red) + 0.587 * get_element(src, x, y, 1) +
           0.114 * get_element(src, x, y, 2 - red);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const gray_params *params = GET_PARAMS(t, gray_params);
    return compute_luma(&t->in[output], x, y,
                        params->format == FV_BGR || params->format == FV_BGRA ? 2 : c);
}

static void gray_pixels_are_unchanged(fv_context *fv)
{
    fv_image src = make_filled_image(256, 1, FV_U8, 3, 0),
             gray = make_filled_image(256, 1, FV_U8, 1, 0);
    for (int i = 0; i < 3 * 256; i++)
        set_element(&src, i / 3, 0, i % 3, floor(i / 3.0));
    assert_ok(fv, fv_rgb_to_gray(fv, &src, &gray, FV_RGB));
    for (int x = 0; x < 256; x++)
        assert_int_equal(get_element(&gray, x, 0, 0), x);
}

static void a_red_photograph_has_no_bias(fv_context *fv)
{
    fv_image src = load_test_image("coffee.png", 3);
    fv_image gray = make_filled_image(src.width, src.height, FV_U8, 1, 0);
    assert_ok(fv, fv_rgb_to_gray(fv, &src, &gray, FV_RGB));
    double sum = 0;
    int count = 0;
    for (int y = 0; y < src.height; y += 4)
        for (int x = 0; x < src.width; x += 3, count++)
            sum += get_element(&gray, x, y, 0) - compute_luma(&src, x, y, 0);
    assert_true(fabs(sum / count) < 0.1);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"rgb_to_gray", generate_case, call_operation, .compute_expected = compute_expected}};
    static const unit_test unit_tests[] = {UNIT_TEST(gray_pixels_are_unchanged),
                                           UNIT_TEST(a_red_photograph_has_no_bias)};
    REGISTER_TESTS(operations, unit_tests);
}
