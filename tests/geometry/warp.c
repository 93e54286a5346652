/* Nearest and bilinear warps. */
#include "tests/geometry/sampling.h"

static void generate_warp(trial *t, int count)
{
    generate_sampling(t);
    double *matrix = GET_PARAMS(t, sampling_params)->matrix;
    generate_affine(t, matrix);
    matrix[8] = 1;
    if (count == 9) {
        double max_perspective = pow(10, -RANDOM_CHOICE(t, 1, 2, 3, 3, 4, 5));
        matrix[6] = random_uniform(t, -max_perspective, max_perspective);
        matrix[7] = random_uniform(t, -0.05, 0.05);
    }
    if (t->fuzz_parameters)
        matrix[random_index(t, count)] = random_real(t, -1, 1);
    /* Positions are within 1/256 on each axis, and the image may be noise. */
    fv_type type = t->in[0].type;
    if (GET_PARAMS(t, sampling_params)->interpolation == FV_BILINEAR)
        t->tolerance[0] = (type == FV_F32 ? 2000 : get_type_max(type) + 1) * 2 / 256;
}

static void generate_affine_warp(trial *t)
{
    generate_warp(t, 6);
}

static void generate_perspective_warp(trial *t)
{
    generate_warp(t, 9);
}

/* Rows that enter and leave a wide source, at slopes that suit three-row windows, four-row windows
 * and none. */
static void generate_crossing(trial *t)
{
    int channels = RANDOM_CHOICE(t, 1, 1, 1, 2, 3, 4);
    add_input(t, 300, 100, FV_U8, channels);
    add_output(t, t->width, t->height, FV_U8, channels);
    generate_border(t, FV_U8, true);
    GET_PARAMS(t, sampling_params)->interpolation = FV_BILINEAR;
    t->tolerance[0] = 2;
    double x_slope = random_uniform(t, -2.2, 2.2), y_slope = random_uniform(t, -0.35, 0.35),
           middle = random_index(t, t->width);
    const double matrix[9] = {x_slope,
                              0.4,
                              150 - x_slope * middle,
                              y_slope,
                              9.7,
                              20 - y_slope * middle,
                              random_index(t, 2) ? 0 : random_uniform(t, -5e-4, 5e-4),
                              0,
                              1};
    memcpy(GET_PARAMS(t, sampling_params)->matrix, matrix, sizeof matrix);
}

static fv_status call_affine(fv_context *fv, trial *t)
{
    return fv_warp_affine(fv, &t->in[0], &t->out[0], GET_PARAMS(t, sampling_params)->matrix,
                          GET_PARAMS(t, sampling_params)->interpolation, t->border);
}

static fv_status call_perspective(fv_context *fv, trial *t)
{
    return fv_warp_perspective(fv, &t->in[0], &t->out[0], GET_PARAMS(t, sampling_params)->matrix,
                               GET_PARAMS(t, sampling_params)->interpolation, t->border);
}

static double project_coordinate(const double matrix[9], int axis, double x, double y)
{
    const double *row = matrix + 3 * axis;
    double divisor = matrix[6] * x + matrix[7] * y + matrix[8];
    return divisor == 0 ? NAN : (row[0] * x + row[1] * y + row[2]) / divisor;
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    double u = project_coordinate(GET_PARAMS(t, sampling_params)->matrix, 0, x, y),
           v = project_coordinate(GET_PARAMS(t, sampling_params)->matrix, 1, x, y);
    double tie_distance = fmin(fabs(u - floor(u) - 0.5), fabs(v - floor(v) - 0.5));
    if (GET_PARAMS(t, sampling_params)->interpolation == FV_NEAREST && tie_distance < 1.0 / 256)
        return NAN;
    return compute_expected_sample(&t->in[0], &t->border,
                                   GET_PARAMS(t, sampling_params)->interpolation, u, v, c);
}

static void mirrors_about_pixel_centers(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 10, 20, 30, 40), dst = ROW(FV_U8, 0, 0, 0, 0);
    const double mirror[6] = {-1, 0, 3, 0, 1, 0};
    assert_ok(fv, fv_warp_affine(fv, &src, &dst, mirror, FV_BILINEAR, fv_border_constant(0)));
    assert_elements(&dst, 40, 30, 20, 10);
}

static void zero_divisor_gives_the_constant(fv_context *fv)
{
    fv_image src = make_filled_image(16, 1, FV_U8, 1, 0),
             dst = make_filled_image(6, 1, FV_U8, 1, 0);
    for (int x = 0; x < 16; x++)
        set_element(&src, x, 0, 0, 10 * x + 5);
    const double matrix[9] = {1, 0, 0, 0, 1, 0, -0.25, 0, 1};
    fv_border border = fv_border_constant(255);
    assert_ok(fv, fv_warp_perspective(fv, &src, &dst, matrix, FV_NEAREST, border));
    assert_elements(&dst, 5, 15, 45, 125, 255, 255);
    border.mode = FV_BORDER_REPLICATE;
    assert_ok(fv, fv_warp_perspective(fv, &src, &dst, matrix, FV_NEAREST, border));
    assert_elements(&dst, 5, 15, 45, 125, 255, 5);
}

static void identity_copies_from_an_odd_address(fv_context *fv)
{
    const double identity[6] = {1, 0, 0, 0, 1, 0};
    fv_image buffer = make_noise_image(21, 6, FV_U8, 1, 1),
             dst = make_filled_image(19, 5, FV_U8, 1, 0);
    fv_image src = fv_crop(&buffer, (uintptr_t)buffer.data % 2 ? 0 : 1, 0, 19, 5);
    assert_ok(fv, fv_warp_affine(fv, &src, &dst, identity, FV_BILINEAR, fv_border_constant(0)));
    assert_same_image(&src, &dst);
}

/* A triangle wave of slope ±1 converts an error of position into the same error of value. */
static void positions_hold_across_the_widest_image(fv_context *fv)
{
    const double matrices[][9] = {{0.99991, 0, 0.3, 0, 0, 0, 0, 0, 1},
                                  {1.7, 0, 0.3, 0, 0, 0, 1.1e-5, 0, 1},
                                  {3.1, 0, 0.3, 0, 0, 0, 4e-4, 0, 1},
                                  {-0.9, 0, 65000, 0, 0, 0, 9e-4, 0, 1}};
    fv_image src = make_filled_image(FV_MAX_SIDE, 1, FV_F32, 1, 0);
    fv_image dst = make_filled_image(FV_MAX_SIDE, 1, FV_F32, 1, 0);
    for (int x = 0; x < FV_MAX_SIDE; x++)
        set_element(&src, x, 0, 0, fabs(x % 200 - 100.0));
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    for (int k = 0; k < COUNT(matrices); k++) {
        assert_ok(fv, fv_warp_perspective(fv, &src, &dst, matrices[k], FV_BILINEAR, border));
        for (int x = 0; x < FV_MAX_SIDE; x += 7) {
            double exact = compute_expected_sample(&src, &border, FV_BILINEAR,
                                                   project_coordinate(matrices[k], 0, x, 0), 0, 0);
            assert_true(fabs(get_element(&dst, x, 0, 0) - exact) < 1.0 / 256);
        }
    }
}

static void is_within_one_on_a_test_image(fv_context *fv)
{
    const double matrix[9] = {0.9, 0.12, 120, -0.03, 1.05, 112, -0.0003, 0.0002, 1};
    fv_image src = load_test_image("camera.png", 1), dst = make_filled_image(300, 100, FV_U8, 1, 0);
    fv_border border = fv_border_constant(0);
    assert_ok(fv, fv_warp_perspective(fv, &src, &dst, matrix, FV_BILINEAR, border));
    double sum = 0;
    for (int i = 0; i < 300 * 100; i++) {
        int x = i % 300, y = i / 300;
        double exact =
            compute_expected_sample(&src, &border, FV_BILINEAR, project_coordinate(matrix, 0, x, y),
                                    project_coordinate(matrix, 1, x, y), 0);
        assert_true(fabs(get_element(&dst, x, y, 0) - floor(exact + 0.5)) <= 1);
        sum += get_element(&dst, x, y, 0) - exact;
    }
    assert_true(fabs(sum) / (300 * 100) < 0.02);
}

static void a_pipeline_rebinds_the_matrix(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 10, 20, 30, 40), dst = ROW(FV_U8, 0, 0, 0, 0), warped = {0};
    const double identity[6] = {1, 0, 0, 0, 1, 0}, shift[6] = {1, 0, 1, 0, 1, 0}, bad[6] = {NAN};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_pipeline_input(pipeline, &src);
    fv_warp_affine(fv_pipeline_recorder(pipeline), &src, &warped, identity, FV_BILINEAR,
                   fv_border_constant(0));
    fv_slot slot = fv_pipeline_value(pipeline, identity);
    fv_pipeline_bind(pipeline, fv_pipeline_output(pipeline, &warped), &dst);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, shift));
    assert_rejected(fv, FV_ERROR_RANGE, "matrix[0]", fv_pipeline_bind_value(pipeline, slot, bad));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 20, 30, 40, 0);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    enum { FLAGS = SIZED_BY_CALLER | COST_BY_INPUT };
    static const operation operations[] = {
        {"warp_affine", generate_affine_warp, call_affine, compute_expected, FLAGS, .trials = 100,
         .max_height = 8},
        {"warp_perspective", generate_perspective_warp, call_perspective, compute_expected, FLAGS,
         .trials = 100, .max_height = 8},
        {"warp_long_rows", generate_perspective_warp, call_perspective, compute_expected, FLAGS,
         .trials = 20, .max_width = 1200, .max_height = 3},
        {"warp_crossing", generate_crossing, call_perspective, compute_expected, SIZED_BY_CALLER,
         .trials = 120, .max_width = 700, .max_height = 4},
    };
    static const unit_test unit_tests[] = {
        UNIT_TEST(mirrors_about_pixel_centers),
        UNIT_TEST(zero_divisor_gives_the_constant),
        UNIT_TEST(identity_copies_from_an_odd_address),
        UNIT_TEST(positions_hold_across_the_widest_image),
        UNIT_TEST(is_within_one_on_a_test_image),
        UNIT_TEST(a_pipeline_rebinds_the_matrix),
    };
    REGISTER_TESTS(operations, unit_tests);
}
