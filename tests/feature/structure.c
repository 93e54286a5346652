/* Tests of fv_corner_response(). */
#include "tests/feature/cornerness.h"
#include "tests/feature/sobel.h"

static void generate_case(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_F32, 1);
    generate_border(t, FV_U8, false);
    generate_cornerness(t);
}

static fv_status call_structure(fv_context *fv, trial *t)
{
    return fv_corner_response(fv, &t->in[0], &t->out[0], get_cornerness(t), t->border);
}

/* The step to which gradients are rounded, so that a block of the steepest fits 31 bits. */
static double get_gradient_step(fv_cornerness cornerness)
{
    double max_gradient = 255 * (cornerness.size == 3   ? 4
                                 : cornerness.size == 5 ? 48
                                                        : 640),
           step = 1;
    while (pow(ceil(max_gradient / step) * cornerness.block, 2) > INT32_MAX ||
           max_gradient / step > 16383)
        step *= 2;
    assert_true(step == 1 || max_gradient / step > 512);
    return step;
}

static void verify_structure(const trial *t)
{
    fv_cornerness cornerness = get_cornerness(t);
    fv_image gradients =
        compute_sobel(&t->in[0], cornerness.size, get_gradient_step(cornerness), &t->border);
    fv_border border = fv_border_of(t->border.mode);
    double unit =
        get_gradient_step(cornerness) / (255 * cornerness.block * pow(2, cornerness.size - 1));
    for (int pixel = 0; pixel < t->width * t->height; pixel += 1 + cornerness.block / 8 * 6) {
        int x = pixel % t->width, y = pixel / t->width;
        double a = 0, b = 0, c = 0;
        for (int i = 0; i < cornerness.block * cornerness.block; i++) {
            int u = x + i % cornerness.block - cornerness.block / 2,
                v = y + i / cornerness.block - cornerness.block / 2;
            double gx = unit * get_border_element(&gradients, &border, u, v, 0),
                   gy = unit * get_border_element(&gradients, &border, u, v, 1);
            a += gx * gx;
            b += gx * gy;
            c += gy * gy;
        }
        bool is_harris = cornerness.measure == FV_HARRIS;
        double exact = is_harris ? a * c - b * b - cornerness.k * (a + c) * (a + c)
                                 : (a + c) / 2 - hypot((a - c) / 2, b);
        assert_true(fabs(get_element(&t->out[0], x, y, 0) - exact) <=
                    1e-6 * pow(a + c, 1 + is_harris));
    }
}

/* Around a dot of 255, the sums of gx² and gy² are 12·255², and the unit is 1 / (12·255). */
static void a_dot_has_a_known_response(fv_context *fv)
{
    fv_image src = make_filled_image(19, 7, FV_U8, 1, 0),
             dst = make_filled_image(19, 7, FV_F32, 1, 9);
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    set_element(&src, 9, 3, 0, 255);
    assert_ok(fv, fv_corner_response(fv, &src, &dst, fv_shi_tomasi(3), border));
    assert_true(fabs(get_element(&dst, 9, 3, 0) - 1.0 / 12) < 1e-7 &&
                get_element(&dst, 0, 0, 0) == 0);
    assert_ok(fv, fv_corner_response(fv, &src, &dst, fv_harris(3, 0.05), border));
    assert_true(fabs(get_element(&dst, 9, 3, 0) - 0.8 / 144) < 1e-8);
    assert_rejected(fv, FV_ERROR_RANGE, "block",
                    fv_corner_response(fv, &src, &dst, fv_shi_tomasi(32), border));
}

TEST_SUITE
{
    static const operation operations[] = {
        {"corner_response", generate_case, call_structure, NULL, 0, verify_structure}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_dot_has_a_known_response)};
    REGISTER_TESTS(operations, unit_tests);
}
