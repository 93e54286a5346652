/* A custom kernel that adds a constant to the maximum of two opposite corners of its window. */
#include "tests/harness/harness.h"

typedef struct {
    int radius_x, radius_y, vector_width, row_count, channels, offset;
} corner_params;

static void compute_corners(const fv_kernel_args *args)
{
    const corner_params *params = args->params;
    ptrdiff_t shift = params->radius_x * params->channels;
    assert_int_equal(args->count % (size_t)params->vector_width, 0);
    for (int dy = 0; dy < params->row_count; dy++) {
        const uint8_t *above = args->in[dy - params->radius_y][0],
                      *below = args->in[dy + params->radius_y][0];
        uint8_t *dst = args->out[dy][0];
        for (ptrdiff_t i = 0; i < (ptrdiff_t)args->count * params->channels; i++)
            dst[i] = (uint8_t)((above[i - shift] > below[i + shift] ? above[i - shift]
                                                                    : below[i + shift]) /
                                   2 +
                               params->offset);
    }
}

static void generate_corners(trial *t)
{
    corner_params *params = GET_PARAMS(t, corner_params);
    bool is_stencil = random_index(t, 3);
    params->radius_x = is_stencil ? random_int(t, 1, 9) : 0;
    params->radius_y = is_stencil ? random_int(t, 0, 9) : 0;
    params->vector_width = RANDOM_CHOICE(t, 1, 8, 24, 128);
    params->row_count = is_stencil ? 1 << random_index(t, 5) : 1;
    params->channels = 1 + random_index(t, 4);
    params->offset = random_index(t, 100);
    generate_border(t, FV_U8, false);
    add_input(t, t->width, t->height, FV_U8, params->channels);
    add_output(t, t->width, t->height, FV_U8, params->channels);
}

static fv_status call_corners(fv_context *fv, trial *t)
{
    const corner_params *params = GET_PARAMS(t, corner_params);
    fv_kernel kernel = {
        params->radius_x ? FV_STENCIL : FV_POINTWISE, params->radius_x, params->radius_y,
        .variants = {{compute_corners, FV_CPU_NEON, params->vector_width, params->row_count},
                     {compute_corners, 0, params->vector_width, params->row_count}}};
    return fv_run_kernel(fv, &kernel, (const fv_image *[]){t->in}, 1, (fv_image *[]){t->out}, 1,
                         params, sizeof *params, t->border);
}

static double compute_expected_corners(const trial *t, int, int x, int y, int channel)
{
    const corner_params *params = GET_PARAMS(t, corner_params);
    return floor(fmax(get_border_element(t->in, &t->border, x - params->radius_x,
                                         y - params->radius_y, channel),
                      get_border_element(t->in, &t->border, x + params->radius_x,
                                         y + params->radius_y, channel)) /
                 2) +
           params->offset;
}

static void rejects_invalid_kernels(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1), dst = ROW(FV_U8, 7);
    const struct {
        fv_kernel kernel;
        const char *expected_message;
    } cases[] = {
        {{FV_POINTWISE}, "kernel.variants has none"},
        {{FV_POINTWISE, .radius_x = 1, .variants = {{compute_corners}}}, "kernel.radius_x is 1"},
        {{FV_STENCIL, .variants = {{compute_corners, .row_count = 3}}}, "row_count is 3"},
        {{FV_STENCIL, .variants = {{compute_corners}, {compute_corners, .vector_width = 129}}},
         "vector_width is 129"}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_rejected(fv, FV_ERROR_RANGE, cases[i].expected_message,
                        fv_run_kernel(fv, &cases[i].kernel, (const fv_image *[]){&src}, 1,
                                      (fv_image *[]){&dst}, 1, NULL, 0, fv_border_constant(0)));
    assert_elements(&dst, 7);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"custom_kernel", generate_corners, call_corners, compute_expected_corners, IN_PLACE}};
    static const unit_test unit_tests[] = {UNIT_TEST(rejects_invalid_kernels)};
    REGISTER_TESTS(operations, unit_tests);
}
