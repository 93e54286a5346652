/* Tests of Gaussian blurs. */
#include "tests/filter/neighborhood.h"

#include <stdlib.h>

typedef struct {
    filter_window window;
    double sigma, taps[64];
} gaussian_params;

_Static_assert(offsetof(gaussian_params, window) == 0, "neighborhood.h accesses it at offset 0");

static void set_taps(trial *t, int size, double sigma)
{
    gaussian_params *params = GET_PARAMS(t, gaussian_params);
    double *taps = params->taps, total = 0;
    params->window.width = params->window.height = size;
    params->sigma = sigma;
    for (int i = 0; i < size; i++) {
        int k = i - size / 2;
        total += taps[i] =
            sigma ? exp(-k * k / (2 * sigma * sigma)) : 1 / (tgamma(i + 1) * tgamma(size - i));
    }
    for (int i = 0; i < size; i++) /* binomial taps are exact multiples of a power of two */
        taps[i] =
            sigma ? taps[i] / total : ldexp(round(ldexp(taps[i] / total, size - 1)), 1 - size);
}

static void generate_case(trial *t)
{
    gaussian_params *params = GET_PARAMS(t, gaussian_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U16, FV_U16, FV_F32, FV_F32);
    add_filter_images(t, type, type);
    int size = has_slow_oracle(t) ? 5 : RANDOM_CHOICE(t, 1, 3, 3, 5, 5, 7, 9, 11, 15);
    double sigma = random_index(t, 2) ? 0 : random_uniform(t, 0.1, 4);
    set_taps(t, size, sigma);
    params->window.width = random_int(t, size, size);
    params->sigma = random_real(t, sigma, sigma);
    bool is_exact = sigma == 0 && size <= (type == FV_U8 ? 11 : 5);
    t->tolerance[0] = type == FV_F32 ? 1e-3 : !is_exact;
}

/* Grey U8 at the radii that have 8-bit vertical weights, with a sigma that suits the size. */
static void generate_wide_gray(trial *t)
{
    gaussian_params *params = GET_PARAMS(t, gaussian_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    generate_border(t, FV_U8, false);
    int radius = 3 + random_index(t, 11);
    params->window.width = 2 * radius + 1;
    params->sigma = random_uniform(t, radius / 3.0, radius / 1.5);
    set_taps(t, params->window.width, params->sigma);
    t->tolerance[0] = 1;
}

static fv_status call_gaussian(fv_context *fv, trial *t)
{
    const gaussian_params *params = GET_PARAMS(t, gaussian_params);
    return fv_gaussian(fv, &t->in[0], &t->out[0], params->window.width, params->sigma, t->border);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const gaussian_params *params = GET_PARAMS(t, gaussian_params);
    const double *taps = params->taps;
    double sum = 0;
    for (int j = 0; j < params->window.height; j++)
        for (int i = 0; i < params->window.width; i++)
            sum += taps[i] * taps[j] * get_window_element(t, x, y, c, i, j);
    return sum;
}

static void photographs_are_within_one_and_unbiased(fv_context *fv)
{
    static const double kernels[][2] = {{3, 0.8}, {7, 2}, {21, 3.5}};
    fv_image image = load_test_image("camera.png", 1);
    trial t = {.in = {fv_crop(&image, 200, 100, 100, 60)},
               .out = {make_filled_image(100, 60, FV_U8, 1, 0)}};
    for (int k = 0; k < COUNT(kernels); k++) {
        set_taps(&t, (int)kernels[k][0], kernels[k][1]);
        assert_ok(fv, call_gaussian(fv, &t));
        double bias = 0;
        for (int i = 0; i < 100 * 60; i++) {
            double error = get_element(&t.out[0], i % 100, i / 100, 0) -
                           compute_expected(&t, 0, i % 100, i / 100, 0);
            assert_true(fabs(error) < 1.5);
            bias += error / (100 * 60);
        }
        assert_true(fabs(bias) < 0.1);
    }
}

/* Every pattern of 0 and 255 by distance from the center includes the one that matches the signs of
 * the weights' errors. Large kernels get random patterns and stripes instead. */
static void assert_patterns_within_one(fv_context *fv, trial *t, int size, double sigma)
{
    gaussian_params *params = GET_PARAMS(t, gaussian_params);
    int radius = size / 2, pattern_count = radius <= 10 ? 2 << radius : 512;
    set_taps(t, size, sigma);
    const double *taps = params->taps;
    fv_image columns = make_filled_image(pattern_count, size, FV_U8, 1, 0);
    fv_image result = make_filled_image(size, size, FV_U8, 1, 0);
    fv_image rows = make_filled_image(size, pattern_count, FV_U8, 1, 0);
    double *expected = allocate_test_memory((size_t)pattern_count * sizeof *expected);
    for (int x = 0; x < pattern_count; x++) {
        int period = 2 + x % 16;
        bool is_set[64];
        for (int k = 0; k <= radius; k++)
            is_set[k] = radius <= 10 ? x >> k & 1
                        : x < 256    ? (k + x / 16) % period < period / 2
                                     : random_index(t, 2);
        expected[x] = 0;
        for (int y = 0; y < size; y++) {
            int value = is_set[abs(y - radius)] ? 255 : 0;
            set_element(&columns, x, y, 0, value);
            set_element(&rows, y, x, 0, value);
            expected[x] += taps[y] * value;
        }
    }
    for (int x = 0; x < pattern_count; x++) {
        fv_image sources[2] = {fv_crop(&columns, x, 0, 1, size), fv_crop(&rows, 0, x, size, 1)};
        for (int axis = 0; axis < 2; axis++) {
            fv_image dst = axis ? fv_crop(&result, 0, 0, size, 1) : fv_crop(&result, 0, 0, 1, size);
            assert_ok(fv, fv_gaussian(fv, &sources[axis], &dst, size, sigma,
                                      fv_border_of(FV_BORDER_REPLICATE)));
            double actual = get_element(&dst, axis ? radius : 0, axis ? 0 : radius, 0);
            if (!(fabs(actual - expected[x]) < 1.5))
                fail_msg("size %d, sigma %g, pattern %d: %g, expected %g", size, sigma, x, actual,
                         expected[x]);
        }
    }
}

static void worst_case_patterns_are_within_one(fv_context *fv)
{
    static const double kernels[][2] = {{7, 0.3}, {7, 1.4}, {7, 2},    {7, 30},  {9, 1.7},
                                        {11, 2},  {13, 4},  {21, 3.5}, {41, 6.5}};
    trial t = {.random = 1};
    for (int i = 0; i < COUNT(kernels); i++)
        assert_patterns_within_one(fv, &t, (int)kernels[i][0], kernels[i][1]);
}

static void a_constant_stays_constant(fv_context *fv)
{
    static const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    static const double sigmas[] = {0.01, 0.7, 2, 9, 170};
    for (int i = 0; i < COUNT(types) * COUNT(sigmas); i++) {
        fv_type type = types[i % COUNT(types)];
        double value = type == FV_F32 ? 0.1f : get_type_max(type);
        fv_image image = make_filled_image(9, 2, type, 3, value);
        assert_ok(fv, fv_gaussian(fv, &image, &image, 0, sigmas[i / COUNT(types)],
                                  fv_border_constant(value)));
        assert_elements(&image, value);
    }
}

static void small_kernels_keep_every_float_constant(fv_context *fv)
{
    for (int i = 0; i < 200; i++) {
        double value = (float)(1 + i / 199.0) * (i % 3 ? 1e-9f : -3e30f);
        fv_image image = make_filled_image(3, 2, FV_F32, 1, value);
        assert_ok(fv, fv_gaussian(fv, &image, &image, i % 2 ? 3 : 5, i % 8 < 2 ? 0.9 : 0,
                                  fv_border_of(FV_BORDER_REFLECT)));
        assert_elements(&image, value);
    }
}

static void an_infinity_fills_its_window(fv_context *fv)
{
    for (int i = 0; i < 8; i++) {
        int radius = 1 + i / 2;
        fv_image image = make_filled_image(70, 30, FV_F32, 1, 2);
        set_element(&image, 33, 15, 0, -INFINITY);
        assert_ok(fv, fv_gaussian(fv, &image, &image, 2 * radius + 1, i % 2 * 1.5,
                                  fv_border_of(FV_BORDER_REFLECT)));
        for (int y = 0; y < 30; y++)
            for (int x = 0; x < 70; x++)
                assert_true(get_element(&image, x, y, 0) ==
                            (abs(x - 33) <= radius && abs(y - 15) <= radius ? -INFINITY : 2));
    }
}

/* An axis of size 1 has outer taps of 0, which must not spread a NaN or an infinity. */
static void size_1_keeps_non_finite_values_in_their_row(fv_context *fv)
{
    fv_image image = make_filled_image(70, 9, FV_F32, 1, 2);
    set_element(&image, 33, 2, 0, NAN);
    set_element(&image, 33, 6, 0, INFINITY);
    assert_ok(fv, fv_gaussian_xy(fv, &image, &image, 3, 1, 1, 1, fv_border_of(FV_BORDER_REFLECT)));
    for (int y = 0; y < 9; y++) {
        for (int x = 0; x < 70; x++) {
            double actual = get_element(&image, x, y, 0);
            bool is_covered = abs(x - 33) <= 1;
            assert_true(is_covered && y == 2 ? isnan(actual)
                                             : actual == (is_covered && y == 6 ? INFINITY : 2));
        }
    }
}

static void band_boundaries_are_exact(fv_context *fv)
{
    for (int workers = 1; workers <= 8; workers++) {
        fv_image image = make_image(1, 4, FV_U8, 1, (const double[]){0, 40, 80, 120});
        use_serial_workers(fv, workers);
        assert_ok(fv, fv_gaussian(fv, &image, &image, 3, 0, fv_border_of(FV_BORDER_REPLICATE)));
        assert_elements(&image, 10, 40, 80, 110);
    }
}

typedef struct {
    filter_window window;
    double sigmas[2], taps[2][23];
} anisotropic_params;

static void generate_anisotropic(trial *t)
{
    anisotropic_params *params = GET_PARAMS(t, anisotropic_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U16, FV_F32);
    add_filter_images(t, type, type);
    for (int axis = 0; axis < 2; axis++) {
        int size = has_slow_oracle(t) ? 3 : RANDOM_CHOICE(t, 1, 3, 5, 7, 9, 11, 23);
        double sigma = random_index(t, 4) ? random_uniform(t, 0.1, 4) : 0;
        trial square = {0};
        set_taps(&square, size, sigma);
        memcpy(params->taps[axis], GET_PARAMS(&square, gaussian_params)->taps,
               sizeof params->taps[axis]);
        *(axis ? &params->window.height : &params->window.width) = size;
        params->sigmas[axis] = random_real(t, sigma, sigma);
    }
    t->tolerance[0] = type == FV_F32 ? 1e-3 : 1;
}

static fv_status call_anisotropic(fv_context *fv, trial *t)
{
    const anisotropic_params *params = GET_PARAMS(t, anisotropic_params);
    return fv_gaussian_xy(fv, &t->in[0], &t->out[0], params->window.width, params->window.height,
                          params->sigmas[0], params->sigmas[1], t->border);
}

static double compute_expected_anisotropic(const trial *t, int, int x, int y, int c)
{
    const anisotropic_params *params = GET_PARAMS(t, anisotropic_params);
    double sum = 0;
    for (int j = 0; j < params->window.height; j++)
        for (int i = 0; i < params->window.width; i++)
            sum += params->taps[0][i] * params->taps[1][j] * get_window_element(t, x, y, c, i, j);
    return sum;
}

static void gives_the_taps_of_opencv(fv_context *fv)
{
    fv_image taps = make_filled_image(7, 1, FV_F32, 1, 0);
    assert_ok(fv, fv_get_gaussian_taps(fv, taps.data, 7, FV_OPENCV_SIGMA));
    assert_elements(&taps, 0.03125, 0.109375, 0.21875, 0.28125, 0.21875, 0.109375, 0.03125);
    assert_rejected(fv, FV_ERROR_RANGE, "sigma", fv_get_gaussian_taps(fv, taps.data, 7, -2));
}

static fv_status blur_with_sigma(fv_context *fv, const void *sigma, void *user)
{
    fv_image *images = user;
    return fv_gaussian(fv, &images[0], &images[1], 9, *(const double *)sigma,
                       fv_border_constant(9));
}

/* On U8 the two sigmas take weights of 8 and of 16 bits. */
static void a_pipeline_changes_sigma(fv_context *fv)
{
    const double sigmas[] = {2, 0.4};
    for (int first = 0; first < 2; first++) {
        fv_image images[] = {make_noise_image(70, 20, FV_U8, 1, 1),
                             make_filled_image(70, 20, FV_U8, 1, 0)};
        fv_image direct[] = {images[0], make_filled_image(70, 20, FV_U8, 1, 0)};
        assert_ok(fv, blur_with_sigma(fv, &sigmas[!first], direct));
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        fv_slot slot = fv_pipeline_parameters(pipeline, blur_with_sigma, images, &sigmas[first],
                                              sizeof *sigmas);
        assert_ok(fv, fv_pipeline_finish(pipeline));
        assert_ok(fv, fv_pipeline_set_parameters(pipeline, slot, &sigmas[!first], sizeof *sigmas));
        assert_ok(fv, fv_pipeline_run(pipeline));
        assert_same_image(&images[1], &direct[1]);
        fv_pipeline_destroy(pipeline);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"gaussian", generate_case, call_gaussian, compute_expected, IN_PLACE, .trials = 90},
        {"gaussian_wide_gray", generate_wide_gray, call_gaussian, compute_expected, IN_PLACE,
         .trials = 30, .max_width = 230, .max_height = 6},
        {"gaussian_xy", generate_anisotropic, call_anisotropic, compute_expected_anisotropic,
         IN_PLACE, .max_width = 90, .max_height = 12}};
    static const unit_test unit_tests[] = {
        {"photographs_are_within_one_and_unbiased", photographs_are_within_one_and_unbiased,
         .once = true},
        {"worst_case_patterns_are_within_one", worst_case_patterns_are_within_one, .once = true},
        UNIT_TEST(a_constant_stays_constant),
        UNIT_TEST(gives_the_taps_of_opencv),
        UNIT_TEST(a_pipeline_changes_sigma),
        UNIT_TEST(small_kernels_keep_every_float_constant),
        UNIT_TEST(an_infinity_fills_its_window),
        UNIT_TEST(size_1_keeps_non_finite_values_in_their_row),
        UNIT_TEST(band_boundaries_are_exact)};
    REGISTER_TESTS(operations, unit_tests);
}
