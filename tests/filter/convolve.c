/* Tests of convolution with integer taps. */
#include "tests/filter/neighborhood.h"

enum { MAX_SIDE = 11 };

typedef struct {
    filter_window window;
    int divisor;
    bool is_separable;
    int16_t taps[MAX_SIDE * MAX_SIDE];
} convolve_params;

_Static_assert(offsetof(convolve_params, window) == 0, "neighborhood.h accesses it at offset 0");

static void generate_case(trial *t, bool is_separable)
{
    convolve_params *params = GET_PARAMS(t, convolve_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_S16, FV_S16, FV_S32);
    add_filter_images(t, FV_U8, type);
    params->is_separable = is_separable;
    params->window.width = generate_window_side(t, MAX_SIDE);
    params->window.height = generate_window_side(t, MAX_SIDE);
    int max_value = RANDOM_CHOICE(t, 2, 20, 127, is_separable ? 200 : 32767),
        min_value = random_index(t, 2) ? -max_value : 0;
    int16_t *taps = params->taps;
    for (int i = 0; i < MAX_SIDE * MAX_SIDE; i++)
        taps[i] = (int16_t)(min_value + random_index(t, max_value - min_value + 1));
    /* Absolute taps that add up to about 255 are at the limit of 16-bit sums. */
    int64_t tap_count = (int64_t)params->window.width * params->window.height;
    if (!is_separable && tap_count > 0 && tap_count <= MAX_SIDE * MAX_SIDE && !random_index(t, 3)) {
        int abs_sum = random_int(t, 254, 256), sign = RANDOM_CHOICE(t, -1, 0, 1);
        for (int i = 0; i < tap_count; i++)
            taps[i] =
                (int16_t)((abs_sum + i) / tap_count * (sign ? sign : RANDOM_CHOICE(t, -1, 1)));
    }
    params->divisor = type == FV_S32 || random_index(t, 2)
                          ? 1 << random_index(t, 14)
                          : random_int(t, 1, 16384 >> random_index(t, 12));
    /* A side of 256 is valid but exceeds `taps`, so it is replaced by an invalid one. */
    if (params->window.width == 256)
        params->window.width = -1;
    if (params->window.height == 256)
        params->window.height = -1;
}

static void generate_general(trial *t)
{
    generate_case(t, false);
}

/* The calls that have a kernel for their size: 3×3 or 5×5 with 16-bit sums, to U8. */
static void generate_small_square(trial *t)
{
    convolve_params *params = GET_PARAMS(t, convolve_params);
    add_filter_images(t, FV_U8, FV_U8);
    int size = RANDOM_CHOICE(t, 3, 5, 5), abs_sum = RANDOM_CHOICE(t, 40, 128, 255);
    params->window.width = params->window.height = size;
    params->divisor = 1 << random_index(t, 8);
    int negative_period = RANDOM_CHOICE(t, 2, 5, 1000), first = random_index(t, size * size);
    for (int i = 0; i < size * size; i++) {
        int magnitude = random_index(t, (abs_sum < 127 ? abs_sum : 127) / (i ? 3 : 1) + 1);
        abs_sum -= magnitude;
        params->taps[(first + i) % (size * size)] =
            (int16_t)(random_index(t, negative_period) ? magnitude : -magnitude);
    }
}

static void generate_separable(trial *t)
{
    generate_case(t, true);
}

static fv_status call_convolve(fv_context *fv, trial *t)
{
    const convolve_params *params = GET_PARAMS(t, convolve_params);
    const int16_t *taps = params->taps;
    if (params->is_separable)
        return fv_convolve_separable(fv, &t->in[0], &t->out[0], taps, params->window.width,
                                     taps + MAX_SIDE, params->window.height, params->divisor,
                                     t->border);
    return fv_convolve(fv, &t->in[0], &t->out[0], taps, params->window.width, params->window.height,
                       params->divisor, t->border);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const convolve_params *params = GET_PARAMS(t, convolve_params);
    const int16_t *taps = params->taps;
    double sum = 0;
    for (int j = 0; j < params->window.height; j++)
        for (int i = 0; i < params->window.width; i++)
            sum += get_window_element(t, x, y, c, i, j) *
                   (params->is_separable ? taps[i] * taps[MAX_SIDE + j]
                                         : taps[j * params->window.width + i]);
    return sum / params->divisor;
}

static void ties_round_up_on_both_sides_of_zero(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 3, 9, 2, 4), dst = ROW(FV_S16, 0, 0, 0, 0);
    assert_ok(fv,
              fv_convolve(fv, &src, &dst, (const int16_t[]){-1}, 1, 1, 6, fv_border_constant(0)));
    assert_elements(&dst, 0, -1, 0, -1);
    assert_ok(fv,
              fv_convolve(fv, &src, &dst, (const int16_t[]){1}, 1, 1, 6, fv_border_constant(0)));
    assert_elements(&dst, 1, 2, 0, 1);
}

static void rejects_taps_that_could_overflow(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 7);
    const int16_t taps[] = {3000};
    assert_rejected(
        fv, FV_ERROR_OVERFLOW, "could overflow",
        fv_convolve_separable(fv, &image, &image, taps, 1, taps, 1, 1, fv_border_constant(0)));
    assert_elements(&image, 7);
}

typedef struct {
    fv_image src, square, separable;
} convolve_images;

static fv_status convolve_dense_and_separable(fv_context *fv, const void *taps, void *user)
{
    convolve_images *images = user;
    fv_convolve(fv, &images->src, &images->square, taps, 2, 1, 1, fv_border_constant(1));
    return fv_convolve_separable(fv, &images->src, &images->separable, taps, 1, taps, 2, 1,
                                 fv_border_constant(1));
}

static void a_pipeline_changes_taps_and_takes_them_from_a_stage(fv_context *fv)
{
    for (int is_fed = 0; is_fed < 2; is_fed++) {
        convolve_images images = {ROW(FV_U8, 2, 3), ROW(FV_S16, 0, 0), ROW(FV_S16, 0, 0)};
        fv_image taps = ROW(FV_S16, 1, 0), new_taps = ROW(FV_S16, -2, 300);
        fv_tensor src_taps = fv_wrap_tensor(new_taps.data, FV_S16, 1, &taps.width),
                  dst_taps = fv_wrap_tensor(taps.data, FV_S16, 1, &taps.width);
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        fv_slot slot = {0};
        if (is_fed) {
            fv_copy_tensor(fv_pipeline_recorder(pipeline), &src_taps, &dst_taps);
            convolve_dense_and_separable(fv_pipeline_recorder(pipeline), taps.data, &images);
        } else {
            slot = fv_pipeline_parameters(pipeline, convolve_dense_and_separable, &images,
                                          taps.data, sizeof(int16_t[2]));
        }
        assert_ok(fv, fv_pipeline_finish(pipeline));
        if (!is_fed)
            assert_ok(
                fv, fv_pipeline_set_parameters(pipeline, slot, new_taps.data, sizeof(int16_t[2])));
        assert_ok(fv, fv_pipeline_run(pipeline));
        assert_elements(&images.square, 598, 896);
        assert_elements(&images.separable, -1196, -1796);
        fv_pipeline_destroy(pipeline);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"convolve", generate_general, call_convolve, compute_expected, IN_PLACE, .max_width = 150},
        {"convolve_small_square", generate_small_square, call_convolve, compute_expected, IN_PLACE,
         .max_width = 150},
        {"convolve_separable", generate_separable, call_convolve, compute_expected, IN_PLACE,
         .max_width = 130}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(ties_round_up_on_both_sides_of_zero), UNIT_TEST(rejects_taps_that_could_overflow),
        UNIT_TEST(a_pipeline_changes_taps_and_takes_them_from_a_stage)};
    REGISTER_TESTS(operations, unit_tests);
}
