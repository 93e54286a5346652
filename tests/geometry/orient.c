/* Flips, transposition and rotations. */
#include "tests/harness/harness.h"

typedef struct {
    fv_flip_mode mode;
    int degrees;
} orient_params;

static void add_images(trial *t, bool is_transposed)
{
    int channels = RANDOM_CHOICE(t, 1, 1, 2, 3, 3, 4);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_F32);
    add_input(t, is_transposed ? t->height : t->width, is_transposed ? t->width : t->height, type,
              channels);
    add_output(t, t->width, t->height, type, channels);
}

static void generate_flip(trial *t)
{
    add_images(t, false);
    GET_PARAMS(t, orient_params)->mode = random_int(t, FV_FLIP_HORIZONTAL, FV_FLIP_BOTH);
}

static fv_status call_flip(fv_context *fv, trial *t)
{
    return fv_flip(fv, &t->in[0], &t->out[0], GET_PARAMS(t, orient_params)->mode);
}

static double compute_expected_flip(const trial *t, int output, int x, int y, int c)
{
    return get_element(
        &t->in[output],
        GET_PARAMS(t, orient_params)->mode == FV_FLIP_VERTICAL ? x : t->width - 1 - x,
        GET_PARAMS(t, orient_params)->mode == FV_FLIP_HORIZONTAL ? y : t->height - 1 - y, c);
}

static void generate_transpose(trial *t)
{
    add_images(t, true);
}

static fv_status call_transpose(fv_context *fv, trial *t)
{
    return fv_transpose(fv, &t->in[0], &t->out[0]);
}

static double compute_expected_transpose(const trial *t, int output, int x, int y, int c)
{
    return get_element(&t->in[output], y, x, c);
}

static void generate_rotate(trial *t)
{
    GET_PARAMS(t, orient_params)->degrees = RANDOM_CHOICE(t, 0, 90, 90, 180, 270, -90, 450);
    add_images(t, GET_PARAMS(t, orient_params)->degrees % 180);
}

static fv_status call_rotate(fv_context *fv, trial *t)
{
    return fv_rotate(fv, &t->in[0], &t->out[0], GET_PARAMS(t, orient_params)->degrees);
}

static double compute_expected_rotation(const trial *t, int output, int x, int y, int c)
{
    int right = t->width - 1 - x, below = t->height - 1 - y;
    const int positions[4][2] = {{x, y}, {y, right}, {right, below}, {below, x}};
    const int *pixel = positions[(GET_PARAMS(t, orient_params)->degrees + 360) % 360 / 90];
    return get_element(&t->in[output], pixel[0], pixel[1], c);
}

static void rotation_is_clockwise(fv_context *fv)
{
    fv_image src = make_image(3, 2, FV_U8, 1, (const double[]){1, 2, 3, 4, 5, 6});
    fv_image dst = make_filled_image(2, 3, FV_U8, 1, 0);
    assert_ok(fv, fv_rotate(fv, &src, &dst, 90));
    assert_rejected(fv, FV_ERROR_RANGE, "not a multiple of 90", fv_rotate(fv, &src, &dst, 1));
    assert_rejected(fv, FV_ERROR_OVERLAP, "dst", fv_flip(fv, &dst, &dst, FV_FLIP_HORIZONTAL));
    assert_elements(&dst, 4, 1, 5, 2, 6, 3);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"flip", generate_flip, call_flip, .compute_expected = compute_expected_flip},
        {"transpose", generate_transpose, call_transpose, compute_expected_transpose,
         .max_width = 70, .max_height = 70},
        {"rotate", generate_rotate, call_rotate, compute_expected_rotation, .max_width = 70,
         .max_height = 70}};
    static const unit_test unit_tests[] = {UNIT_TEST(rotation_is_clockwise)};
    REGISTER_TESTS(operations, unit_tests);
}
