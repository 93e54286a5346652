/* Tests of fv_box(). */
#include "tests/filter/neighborhood.h"

#include <float.h>

static void generate_case(trial *t)
{
    filter_window *params = GET_PARAMS(t, filter_window);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_F32);
    add_filter_images(t, type, type);
    bool is_3x3 = random_index(t, 5) == 0;
    params->width = is_3x3 ? 3 : generate_window_side(t, 21);
    params->height = is_3x3 ? 3 : generate_window_side(t, 21);
    t->tolerance[0] = type == FV_F32 ? 1e-3 : 1;
}

/* U8 windows of any shape whose area is at most 256, on rows that exceed the prefix buffer. */
static void generate_narrow_case(trial *t)
{
    filter_window *params = GET_PARAMS(t, filter_window);
    add_filter_images(t, FV_U8, FV_U8);
    params->height = RANDOM_CHOICE(t, 1, 2, 5, 16, 128, 256);
    params->width = 256 / params->height - random_index(t, 128 / params->height + 1);
    t->tolerance[0] = 1;
}

static fv_status call_box(fv_context *fv, trial *t)
{
    const filter_window *params = GET_PARAMS(t, filter_window);
    return fv_box(fv, &t->in[0], &t->out[0], params->width, params->height, t->border);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const filter_window *params = GET_PARAMS(t, filter_window);
    double sum = 0;
    for (int j = 0; j < params->height; j++)
        for (int i = 0; i < params->width; i++)
            sum += get_window_element(t, x, y, c, i, j);
    return sum / (params->width * params->height);
}

static void extremes_stay_constant_at_any_size(fv_context *fv)
{
    static const int sizes[][2] = {{3, 3},   {9, 1},   {15, 15},   {16, 16},
                                   {1, 256}, {17, 17}, {257, 255}, {1023, 1023}};
    static const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    for (int i = 0; i < COUNT(sizes) * COUNT(types) * 2; i++) {
        fv_type type = types[i / 2 % COUNT(types)];
        double value = i % 2 ? 0 : type == FV_F32 ? 7 : get_type_max(type);
        fv_image image = make_filled_image(20, 3, type, 1, value);
        const int *size = sizes[i / 2 / COUNT(types)];
        assert_ok(fv, fv_box(fv, &image, &image, size[0], size[1], fv_border_constant(value)));
        assert_elements(&image, value);
    }
}

static void a_huge_float_affects_only_its_windows(fv_context *fv)
{
    fv_image image = ROW(FV_F32, 1, 1e30, 1, 1, 1, 1, NAN, 1, 1, 1, 1);
    assert_ok(fv, fv_box(fv, &image, &image, 3, 1, fv_border_of(FV_BORDER_REPLICATE)));
    assert_true(get_element(&image, 3, 0, 0) == 1 && isnan(get_element(&image, 7, 0, 0)) &&
                get_element(&image, 8, 0, 0) == 1);
}

/* Blurring is linear, so pixels of ±FLT_MAX give FLT_MAX times the result for pixels of ±1. */
static void extreme_floats_do_not_overflow(fv_context *fv)
{
    enum { WIDTH = 70, HEIGHT = 20 };
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    for (int i = 0; i < 12; i++) {
        int size = 3 + 2 * (i / 3);
        fv_image results[2];
        for (int k = 0; k < 2; k++) {
            fv_image src = make_filled_image(WIDTH, HEIGHT, FV_F32, 1, k ? FLT_MAX : 1);
            for (int index = 0; index < WIDTH * HEIGHT / 4; index += 3)
                set_element(&src, index % WIDTH, index / WIDTH, 0, k ? -FLT_MAX : -1);
            results[k] = make_filled_image(WIDTH, HEIGHT, FV_F32, 1, 9);
            assert_ok(fv, i % 3 == 0 ? fv_box(fv, &src, &results[k], size, size + 1, border)
                                     : fv_gaussian(fv, &src, &results[k], size, i % 3 - 1, border));
        }
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_true(fabs(get_element(&results[1], x, y, 0) / FLT_MAX -
                                 get_element(&results[0], x, y, 0)) < 1e-6);
    }
}

TEST_SUITE
{
    static const operation operations[] = {{"box", generate_case, call_box, compute_expected,
                                            IN_PLACE, .trials = 60, .max_width = 140},
                                           {"box_narrow", generate_narrow_case, call_box,
                                            compute_expected, IN_PLACE, .trials = 16,
                                            .max_width = 900, .max_height = 10}};
    static const unit_test unit_tests[] = {UNIT_TEST(extremes_stay_constant_at_any_size),
                                           UNIT_TEST(extreme_floats_do_not_overflow),
                                           UNIT_TEST(a_huge_float_affects_only_its_windows)};
    REGISTER_TESTS(operations, unit_tests);
}
