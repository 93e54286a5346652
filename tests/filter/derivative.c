/* Tests of the exact gradients and Laplacian of U8. */
#include "tests/filter/neighborhood.h"

enum { SOBEL, SCHARR, CENTRAL };

typedef struct {
    int kind, size;
    int only_axis; /* 0 for gx, 1 for gy, -1 for both */
} derivative_params;

/* By size / 2, centred on index 3. */
static const double smoothing[4][7] = {
    {0, 0, 0, 1}, {0, 0, 1, 2, 1}, {0, 1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
static const double first_derivative[4][7] = {
    {0}, {0, 0, -1, 0, 1}, {0, -1, -2, 0, 2, 1}, {-1, -4, -5, 0, 5, 4, 1}};
static const double second_derivative[4][7] = {
    {0, 0, 1, -2, 1}, {0, 0, 1, -2, 1}, {0, 1, 0, -2, 0, 1}, {1, 2, -1, -4, -1, 2, 1}};

static double apply_taps(const trial *t, const double *taps_h, const double *taps_v, int x, int y,
                         int c)
{
    double sum = 0;
    for (int j = 0; j < 7; j++)
        for (int i = 0; taps_v[j] && i < 7; i++)
            sum += taps_h[i]
                       ? taps_h[i] * taps_v[j] *
                             get_border_element(&t->in[0], &t->border, x + i - 3, y + j - 3, c)
                       : 0;
    return sum;
}

static fv_type generate_size_and_type(trial *t, int size)
{
    derivative_params *params = GET_PARAMS(t, derivative_params);
    params->size = random_int(t, size, size);
    return size == 7 || random_index(t, 4) == 0 ? FV_S32 : FV_S16;
}

static void generate_gradients(trial *t)
{
    derivative_params *params = GET_PARAMS(t, derivative_params);
    params->kind = RANDOM_CHOICE(t, SOBEL, SOBEL, SOBEL, SCHARR, CENTRAL);
    params->only_axis = RANDOM_CHOICE(t, 0, 1, -1, -1, -1);
    fv_type type =
        generate_size_and_type(t, params->kind == SOBEL ? RANDOM_CHOICE(t, 3, 3, 5, 7) : 3);
    add_filter_images(t, FV_U8, type);
    if (params->only_axis < 0)
        add_output(t, t->width, t->height, type, t->in[0].channels);
}

static fv_status call_gradients(fv_context *fv, trial *t)
{
    const derivative_params *params = GET_PARAMS(t, derivative_params);
    fv_image *gx = params->only_axis == 1 ? NULL : &t->out[0];
    fv_image *gy = params->only_axis == 0 ? NULL : &t->out[t->outputs - 1];
    if (params->kind == SOBEL)
        return fv_sobel(fv, &t->in[0], gx, gy, params->size, t->border);
    return (params->kind == SCHARR ? fv_scharr : fv_central_difference)(fv, &t->in[0], gx, gy,
                                                                        t->border);
}

static double compute_expected_gradient(const trial *t, int output, int x, int y, int c)
{
    const derivative_params *params = GET_PARAMS(t, derivative_params);
    static const double scharr[7] = {0, 0, 3, 10, 3};
    const double *difference = first_derivative[params->size / 2];
    const double *smoothing_taps =
        params->kind == SCHARR ? scharr : smoothing[params->kind == SOBEL ? params->size / 2 : 0];
    return output == 1 || params->only_axis == 1
               ? apply_taps(t, smoothing_taps, difference, x, y, c)
               : apply_taps(t, difference, smoothing_taps, x, y, c);
}

static void generate_laplacian(trial *t)
{
    add_filter_images(t, FV_U8, generate_size_and_type(t, RANDOM_CHOICE(t, 1, 3, 5, 7)));
}

static fv_status call_laplacian(fv_context *fv, trial *t)
{
    const derivative_params *params = GET_PARAMS(t, derivative_params);
    return fv_laplacian(fv, &t->in[0], &t->out[0], params->size, t->border);
}

static double compute_expected_laplacian(const trial *t, int, int x, int y, int c)
{
    const derivative_params *params = GET_PARAMS(t, derivative_params);
    int radius = params->size / 2;
    return apply_taps(t, second_derivative[radius], smoothing[radius], x, y, c) +
           apply_taps(t, smoothing[radius], second_derivative[radius], x, y, c);
}

static void size_7_needs_32_bits(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 0, 0, 0, 0, 0, 0, 0, 0, 128, 255, 255, 255, 255, 255, 255, 255, 255);
    fv_image dst_s32 = make_filled_image(17, 1, FV_S32, 1, 0),
             dst_s16 = make_filled_image(17, 1, FV_S16, 1, 9);
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    assert_ok(fv, fv_sobel(fv, &src, &dst_s32, NULL, 7, border));
    assert_int_equal(get_element(&dst_s32, 8, 0, 0), 163200);
    assert_rejected(fv, FV_ERROR_OVERFLOW, "gx is S16",
                    fv_sobel(fv, &src, &dst_s16, NULL, 7, border));
    assert_rejected(fv, FV_ERROR_OVERLAP, "gy overlaps gx",
                    fv_sobel(fv, &src, &dst_s16, &dst_s16, 5, border));
    assert_rejected(fv, FV_ERROR_NULL, "both null", fv_scharr(fv, &src, NULL, NULL, border));
    assert_elements(&dst_s16, 9);
}

TEST_SUITE
{
    static const operation operations[] = {{"gradients", generate_gradients, call_gradients,
                                            compute_expected_gradient, .max_width = 130},
                                           {"laplacian", generate_laplacian, call_laplacian,
                                            compute_expected_laplacian, .trials = 16,
                                            .max_width = 100}};
    static const unit_test unit_tests[] = {UNIT_TEST(size_7_needs_32_bits)};
    REGISTER_TESTS(operations, unit_tests);
}
