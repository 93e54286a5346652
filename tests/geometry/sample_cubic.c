/* Bicubic remap and warps. */
#include "tests/geometry/filtering.h"
#include "tests/geometry/sampling.h"

static double compute_bicubic(const fv_image *src, const fv_border *border, double x, double y,
                              int c)
{
    if (isnan(x) || isnan(y))
        return border->value[c];
    x = clamp(x, -0x1p20, 0x1p20);
    y = clamp(y, -0x1p20, 0x1p20);
    double sum = 0;
    for (int i = 0; i < 16; i++) {
        int u = (int)floor(x) + i % 4 - 1, v = (int)floor(y) + i / 4 - 1;
        sum += evaluate_keys(u - x, -0.75) * evaluate_keys(v - y, -0.75) *
               get_border_element(src, border, u, v, c);
    }
    return sum;
}

static void generate_images(trial *t)
{
    generate_sampling(t);
    /* A position that is off by 2⁻¹⁷ on each axis moves the result by up to 2⁻¹⁵ of the range. */
    t->tolerance[0] = t->in[0].type == FV_U8 ? 1 : t->in[0].type == FV_U16 ? 2 : 0.064;
}

static void generate_remap(trial *t)
{
    generate_images(t);
    generate_maps(t, add_input(t, t->width, t->height, FV_F32, 2), NULL);
}

static fv_status call_remap(fv_context *fv, trial *t)
{
    return fv_remap(fv, &t->in[0], &t->out[0], &t->in[1], NULL, FV_BICUBIC, t->border);
}

static double compute_expected_remap(const trial *t, int output, int x, int y, int c)
{
    (void)output;
    return compute_bicubic(&t->in[0], &t->border, get_element(&t->in[1], x, y, 0),
                           get_element(&t->in[1], x, y, 1), c);
}

/* The matrix is in 256ths, so that the warp's positions are exact. */
static void generate_warp(trial *t)
{
    double *matrix = GET_PARAMS(t, sampling_params)->matrix;
    generate_images(t);
    generate_affine(t, matrix);
    for (int i = 0; i < 6; i++)
        matrix[i] = round(matrix[i] * 256) / 256;
}

static fv_status call_warp(fv_context *fv, trial *t)
{
    return fv_warp_affine(fv, &t->in[0], &t->out[0], GET_PARAMS(t, sampling_params)->matrix,
                          FV_BICUBIC, t->border);
}

static double compute_expected_warp(const trial *t, int output, int x, int y, int c)
{
    (void)output;
    const double *m = GET_PARAMS(t, sampling_params)->matrix;
    return compute_bicubic(&t->in[0], &t->border, m[0] * x + m[1] * y + m[2],
                           m[3] * x + m[4] * y + m[5], c);
}

static void an_integer_position_copies_its_pixel(fv_context *fv)
{
    static const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    for (int i = 0; i < 12; i++) {
        fv_image src = make_noise_image(70, 9, types[i % 3], 1 + i / 3, 3),
                 dst = make_filled_image(70, 9, types[i % 3], 1 + i / 3, 0);
        assert_ok(fv,
                  fv_warp_perspective(fv, &src, &dst, (const double[]){2, 0, 0, 0, 2, 0, 0, 0, 2},
                                      FV_BICUBIC, fv_border_constant(5)));
        assert_same_image(&src, &dst);
    }
}

/* Black and white noise maximises the error of the weights, which the contract bounds by 0.65
 * before rounding. The rows are long enough for the line path. */
static void warps_are_within_one_at_maximum_contrast(fv_context *fv)
{
    enum { WIDTH = 224, HEIGHT = 12 };
    const double matrix[6] = {251 / 256.0, 17 / 256.0, -3, 13 / 256.0, 263 / 256.0, 1};
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    for (int channels = 1; channels <= 4; channels++) {
        fv_image src = make_binary_noise_image(WIDTH, 3 * HEIGHT, channels),
                 dst = make_filled_image(WIDTH, HEIGHT, FV_U8, channels, 0);
        assert_ok(fv, fv_warp_affine(fv, &src, &dst, matrix, FV_BICUBIC, border));
        double error_sum = 0;
        for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
            int c = i % channels, x = i / channels % WIDTH, y = i / channels / WIDTH;
            double exact = compute_bicubic(&src, &border, matrix[0] * x + matrix[1] * y + matrix[2],
                                           matrix[3] * x + matrix[4] * y + matrix[5], c);
            double error = get_element(&dst, x, y, c) - clamp(exact, 0, 255);
            assert_true(fabs(error) < 0.65 + 0.5);
            error_sum += error;
        }
        assert_true(fabs(error_sum) / (WIDTH * HEIGHT * channels) < 0.03);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"remap_bicubic", generate_remap, call_remap, compute_expected_remap, COST_BY_INPUT,
         .max_width = 150, .max_height = 6},
        {"warp_bicubic", generate_warp, call_warp, compute_expected_warp,
         SIZED_BY_CALLER | COST_BY_INPUT, .trials = 30, .max_width = 300, .max_height = 5}};
    static const unit_test unit_tests[] = {UNIT_TEST(an_integer_position_copies_its_pixel),
                                           UNIT_TEST(warps_are_within_one_at_maximum_contrast)};
    REGISTER_TESTS(operations, unit_tests);
}
