/* tests/cli/test_warp.py compares calibrations with OpenCV. */
#include "tests/harness/harness.h"

static fv_image fill_map(fv_context *fv, fv_map_source source)
{
    fv_image map = make_filled_image(source.width, source.height, FV_F32, 2, 0);
    assert_ok(fv, fv_map_fill(fv, &source, &map, NULL));
    return map;
}

static void fixed_point_has_five_fraction_bits_per_axis(fv_context *fv)
{
    fv_image pixels = make_image(2, 1, FV_S16, 2, (const double[]){3, -4, 100, 7});
    fv_image fractions = ROW(FV_U16, 32 * 8 + 16, 32 * 31 + 1);
    fv_image map = fill_map(fv, fv_map_from_fixed(&pixels, &fractions));
    assert_elements(&map, 3.5, -3.75, 100 + 1.0 / 32, 7 + 31.0 / 32);
    map = fill_map(fv, fv_map_from_fixed(&pixels, NULL));
    assert_elements(&map, 3, -4, 100, 7);
}

static void a_mesh_is_blended_between_nodes(fv_context *fv)
{
    fv_image mesh =
        make_image(3, 2, FV_F32, 2, (const double[]){0, 0, 4, 0, 12, 0, 0, 8, 4, 16, 12, 8});
    fv_map_source source = fv_map_from_mesh(&mesh, 2, 4, 5, 2);
    fv_image map_x = make_filled_image(5, 2, FV_F32, 1, 0),
             map_y = make_filled_image(5, 2, FV_F32, 1, 0);
    assert_ok(fv, fv_map_fill(fv, &source, &map_x, &map_y));
    assert_elements(&map_x, 0, 2, 4, 8, 12);
    assert_elements(&map_y, 0, 0, 0, 0, 0, 2, 3, 4, 3, 2);
}

static void composed_maps_are_nan_outside_the_grid(fv_context *fv)
{
    fv_image map_x = ROW(FV_F32, 10, 20, 40), map_y = ROW(FV_F32, 1, 1, 3);
    fv_map_source first = fv_map_from_images(&map_x, &map_y);
    const double halve[9] = {1, 0, 0, 0, 1, 0, 0, 0, 2}, identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    fv_image map = fill_map(fv, fv_map_compose(&first, halve, 7, 1)),
             start = fv_crop(&map, 0, 0, 6, 1);
    assert_elements(&start, 10, 1, 15, 1, 20, 1, 30, 2, 40, 3, 50, 4);
    assert_true(isnan(get_element(&map, 6, 0, 0)));
    map = fill_map(fv, fv_map_compose(&first, identity, 4, 2));
    assert_true(get_element(&map, 2, 0, 0) == 40 && isnan(get_element(&map, 3, 0, 0)) &&
                isnan(get_element(&map, 0, 1, 0)));
}

static void compositions_apply_in_order(fv_context *fv)
{
    const double shift[9] = {1, 0, 1, 0, 1, 0, 0, 0, 1}, stretch[9] = {2, 0, 0, 0, 1, 5, 0, 0, 1};
    fv_map_source first = fv_map_from_matrix(shift, 1, 1);
    fv_image map = fill_map(fv, fv_map_compose(&first, stretch, 2, 1));
    assert_elements(&map, 1, 5, 3, 5);
}

static const fv_calibration pinhole = {
    FV_PINHOLE,
    {500, 0, 320, 0, 510, 240, 0, 0, 1},
    {-0.3, 0.1, 0.001, -0.002, -0.01, 0.02, 0.001, 0.0001},
    {0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8},
    {400, 0, 20, 0, 400, 200, 0, 0, 1},
};

static void undistorting_points_undoes_distorting(fv_context *fv)
{
    fv_calibration calibrations[2] = {pinhole, pinhole};
    calibrations[1].lens = FV_FISHEYE;
    memset(calibrations[1].distortion + 4, 0, sizeof(double[4]));
    const float ideal[8] = {320, 200, 100, 50, 600, 400, 200, 420};
    for (int k = 0; k < 2; k++) {
        float points[8];
        assert_ok(fv, fv_distort_points(fv, ideal, 4, points, &calibrations[k]));
        assert_true(fabsf(points[0] - 320) + fabsf(points[1] - 240) < 1e-3); /* on the axis */
        assert_ok(fv, fv_undistort_points(fv, points, 4, points, &calibrations[k]));
        for (int i = 0; i < 8; i++)
            assert_true(fabsf(points[i] - ideal[i]) < 1e-3);
    }
    assert_ok(fv, fv_undistort_points(fv, NULL, 0, NULL, &pinhole));
}

/* Long lenses are interpolated between points; short ones have too much curvature for that. */
static void lens_maps_agree_with_points(fv_context *fv)
{
    enum { WIDTH = 200 };
    for (int i = 0; i < 16; i++) {
        double focal = 60 + 10 * i * i;
        const fv_calibration lens = {i % 2 ? FV_PINHOLE : FV_FISHEYE,
                                     {focal, 0, 100, 0, focal, 7, 0, 0, 1},
                                     {-0.05, 0.01, -0.002, 0.0003}};
        fv_map_source source = fv_map_from_calibration(&lens, WIDTH, 1);
        fv_image map = make_filled_image(WIDTH, 1, FV_F32, 2, 0);
        assert_ok(fv, fv_map_fill(fv, &source, &map, NULL));
        for (int x = 0; x < WIDTH; x++) {
            float point[2] = {(float)x, 0};
            assert_ok(fv, fv_distort_points(fv, point, 1, point, &lens));
            for (int axis = 0; axis < 2; axis++) /* one step of a float between 128 and 256 */
                assert_true(fabs(get_element(&map, x, 0, axis) - point[axis]) <= 0x1p-16);
        }
    }
}

static void a_pipeline_undistorts_a_long_list(fv_context *fv)
{
    enum { POINT_COUNT = 300 };
    fv_image points = make_noise_image(POINT_COUNT, 1, FV_F32, 2, 1);
    fv_image direct = make_filled_image(POINT_COUNT, 1, FV_F32, 2, 0),
             from_pipeline = make_filled_image(POINT_COUNT, 1, FV_F32, 2, 1);
    assert_ok(fv, fv_undistort_points(fv, points.data, POINT_COUNT, direct.data, &pinhole));
    use_test_workers(fv, 3);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_undistort_points(fv_pipeline_recorder(pipeline), points.data, POINT_COUNT,
                        from_pipeline.data, &pinhole);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_same_image(&direct, &from_pipeline);
    fv_pipeline_destroy(pipeline);
}

static void points_without_a_ray_are_nan(fv_context *fv)
{
    float points[4] = {-2000, 200, NAN, 0}; /* behind the rotated camera */
    assert_ok(fv, fv_distort_points(fv, points, 2, points, &pinhole));
    assert_true(isnan(points[0]) && isnan(points[1]) && isnan(points[3]));
    /* r·(1 − r²/2) never exceeds 0.544. */
    fv_calibration folding = {FV_PINHOLE, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {-0.5}};
    memcpy(points, (float[4]){0.6F, 0, 0.4375F, 0}, sizeof points);
    assert_ok(fv, fv_undistort_points(fv, points, 2, points, &folding));
    assert_true(isnan(points[0]) && fabsf(points[2] - 0.5F) < 1e-6);
}

static void assert_source_rejected(fv_context *fv, fv_status status, const char *message,
                                   fv_map_source source)
{
    fv_image map = make_filled_image(4, 4, FV_F32, 2, 9);
    assert_rejected(fv, status, message, fv_map_fill(fv, &source, &map, NULL));
    assert_elements(&map, 9);
}

static void rejects_invalid_sources(fv_context *fv)
{
    fv_image mesh = make_filled_image(2, 2, FV_F32, 2, 0);
    assert_source_rejected(fv, FV_ERROR_RANGE, "fv_map_from_",
                           (fv_map_source){.width = 4, .height = 4});
    assert_source_rejected(fv, FV_ERROR_NULL, "matrix", fv_map_from_matrix(NULL, 4, 4));
    assert_source_rejected(fv, FV_ERROR_NULL, "first", fv_map_compose(NULL, pinhole.camera, 4, 4));
    assert_source_rejected(fv, FV_ERROR_SHAPE, "0x4", fv_map_from_matrix(pinhole.camera, 0, 4));
    assert_source_rejected(fv, FV_ERROR_SHAPE, "at least (3, 3)",
                           fv_map_from_mesh(&mesh, 2, 3, 4, 4));
    assert_source_rejected(fv, FV_ERROR_RANGE, "cell_width", fv_map_from_mesh(&mesh, NAN, 3, 4, 4));
    assert_source_rejected(fv, FV_ERROR_TYPE, "pixels", fv_map_from_fixed(&mesh, NULL));
    fv_calibration invalid[4] = {pinhole, pinhole, pinhole, pinhole};
    invalid[0].lens = FV_FISHEYE;
    invalid[1].camera[6] = 320; /* as if stored by columns */
    invalid[2].distortion[1] = INFINITY;
    invalid[3].new_camera[0] = 0;
    const char *message[4] = {"4 coefficients", "camera must be", "distortion[1]", "singular"};
    for (int k = 0; k < 4; k++)
        assert_source_rejected(fv, FV_ERROR_RANGE, message[k],
                               fv_map_from_calibration(&invalid[k], 4, 4));
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(fixed_point_has_five_fraction_bits_per_axis),
        UNIT_TEST(a_mesh_is_blended_between_nodes),
        UNIT_TEST(composed_maps_are_nan_outside_the_grid),
        UNIT_TEST(compositions_apply_in_order),
        UNIT_TEST(undistorting_points_undoes_distorting),
        UNIT_TEST(a_pipeline_undistorts_a_long_list),
        UNIT_TEST(points_without_a_ray_are_nan),
        UNIT_TEST(lens_maps_agree_with_points),
        UNIT_TEST(rejects_invalid_sources),
    };
    REGISTER_UNIT_TESTS(unit_tests);
}
