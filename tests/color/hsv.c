/* Tests of fv_rgb_to_hsv(). */
#include "tests/harness/harness.h"

typedef struct {
    fv_format format;
} hsv_params;

static void generate_case(trial *t)
{
    hsv_params *params = GET_PARAMS(t, hsv_params);
    params->format = RANDOM_CHOICE(t, FV_RGB, FV_BGR, FV_RGBA, FV_BGRA);
    add_input(t, t->width, t->height, FV_U8, params->format >= FV_RGBA ? 4 : 3);
    add_output(t, t->width, t->height, FV_U8, 3);
    t->tolerance[0] = 1;
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const hsv_params *params = GET_PARAMS(t, hsv_params);
    return fv_rgb_to_hsv(fv, &t->in[0], &t->out[0], params->format);
}

/* A hue that may have wrapped is taken on the side of `hsv`, the result. */
static double compute_hsv(const fv_image *src, const fv_image *hsv, int red, int x, int y, int c)
{
    double r = get_element(src, x, y, red), g = get_element(src, x, y, 1),
           b = get_element(src, x, y, 2 - red);
    double max_value = fmax(fmax(r, g), b), chroma = max_value - fmin(fmin(r, g), b);
    if (c == 2 || chroma == 0)
        return c == 2 ? max_value : 0;
    if (c == 1)
        return 255 * chroma / max_value;
    double hue = max_value == r   ? 30 * (g - b) / chroma
                 : max_value == g ? 60 + 30 * (b - r) / chroma
                                  : 120 + 30 * (r - g) / chroma;
    return hue < 0 && get_element(hsv, x, y, 0) > 90 ? hue + 180 : hue < -1.5 ? hue + 180 : hue;
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const hsv_params *params = GET_PARAMS(t, hsv_params);
    int red = params->format == FV_BGR || params->format == FV_BGRA ? 2 : 0;
    return compute_hsv(&t->in[0], &t->out[output], red, x, y, c);
}

static void primaries_are_exact(fv_context *fv)
{
    fv_image image =
        make_image(6, 1, FV_U8, 3,
                   (const double[]){255, 0, 0, 9, 9, 0, 0, 77, 0, 0, 0, 1, 200, 0, 200, 255, 0, 1});
    assert_ok(fv, fv_rgb_to_hsv(fv, &image, &image, FV_RGB));
    assert_elements(&image, 0, 255, 255, 30, 255, 9, 60, 255, 77, 120, 255, 1, 150, 255, 200, 0,
                    255, 255);
}

/* Saturation depends on two channels, and hue on two differences: these are all of the pairs. */
static void every_quotient_is_within_one(fv_context *fv)
{
    fv_image src = make_filled_image(256, 256, FV_U8, 3, 0),
             hsv = make_filled_image(256, 256, FV_U8, 3, 0);
    for (int c = 0; c < 2; c++) {
        for (int i = 0; i < 256 * 256; i++)
            memcpy((uint8_t *)src.data + 3 * i, (uint8_t[]){i >> 8, i & 255, c ? i & 255 : 0}, 3);
        assert_ok(fv, fv_rgb_to_hsv(fv, &src, &hsv, FV_RGB));
        for (int i = 0; i < 256 * 256; i++)
            assert_true(fabs(get_element(&hsv, i & 255, i >> 8, c) -
                             compute_hsv(&src, &hsv, 0, i & 255, i >> 8, c)) < 1);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"rgb_to_hsv", generate_case, call_operation, compute_expected, IN_PLACE, .trials = 20}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(primaries_are_exact),
        {"every_quotient_is_within_one", every_quotient_is_within_one, true}};
    REGISTER_TESTS(operations, unit_tests);
}
