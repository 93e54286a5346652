/* Transforming lists of points, and computing a new camera matrix. */
#include "tests/harness/harness.h"

typedef struct {
    int count, strides[2]; /* in floats, of the input and the output */
    double matrix[9];
} points_params;

static const fv_calibration wide_camera = {
    FV_PINHOLE, {460, 0, 367, 0, 457, 248, 0, 0, 1}, {-0.283, 0.074, 0.0002, 0.00002}};

static void generate_case(trial *t)
{
    points_params *params = GET_PARAMS(t, points_params);
    params->count = 1 + t->width % 300;
    for (int i = 0; i < 2; i++)
        params->strides[i] = 2 + random_index(t, 4);
    for (int i = 0; i < 9; i++)
        params->matrix[i] = i < 6 ? random_real(t, -2, 2) : i < 8 ? random_real(t, -1e-4, 1e-4) : 1;
    add_raw_input(t, (size_t)(params->count - 1) * (size_t)params->strides[0] + 2, FV_F32);
    add_raw_output(t, (size_t)(params->count - 1) * (size_t)params->strides[1] + 2, FV_F32);
    t->relative_tolerance[0] = 1e-6;
}

static fv_status call_transform(fv_context *fv, trial *t)
{
    const points_params *params = GET_PARAMS(t, points_params);
    return fv_transform_points(fv, t->in[0].data, (size_t)params->strides[0] * sizeof(float),
                               params->count, t->out[0].data,
                               (size_t)params->strides[1] * sizeof(float), params->matrix);
}

static double compute_expected(const trial *t, int, int index, int, int)
{
    const points_params *params = GET_PARAMS(t, points_params);
    int axis = index % params->strides[1], first = index / params->strides[1] * params->strides[0];
    if (axis > 1)
        return -0x1.4b4b4ap-52; /* the harness's bytes of 0xA5 */
    double x = get_element(&t->in[0], first, 0, 0), y = get_element(&t->in[0], first + 1, 0, 0);
    const double *m = params->matrix;
    return (m[3 * axis] * x + m[3 * axis + 1] * y + m[3 * axis + 2]) / (m[6] * x + m[7] * y + m[8]);
}

static void keypoints_are_undistorted_in_place(fv_context *fv)
{
    fv_keypoint points[] = {{10, 20, 1, 2}, {700, 400, 3, 4}};
    fv_point packed[] = {{10, 20}, {700, 400}}, restored[2];
    assert_ok(fv, fv_undistort_points(fv, &packed->x, 2, &packed->x, &wide_camera));
    assert_ok(fv, fv_undistort_strided_points(fv, &points->x, sizeof *points, 2, &points->x,
                                              sizeof *points, &wide_camera));
    assert_memory_equal(
        points,
        ((fv_keypoint[]){{packed[0].x, packed[0].y, 1, 2}, {packed[1].x, packed[1].y, 3, 4}}),
        sizeof points);
    assert_ok(fv, fv_distort_strided_points(fv, &points->x, sizeof *points, 2, &restored->x,
                                            sizeof *restored, &wide_camera));
    assert_float_equal(restored[1].x, 700, 1e-3);
    assert_rejected(
        fv, FV_ERROR_LAYOUT, "dst_stride_bytes",
        fv_distort_strided_points(fv, &points->x, 16, 2, &restored->x, 6, &wide_camera));
    assert_rejected(fv, FV_ERROR_OVERLAP, "points",
                    fv_distort_strided_points(fv, &points->x, 16, 2, &points->x, 8, &wide_camera));
}

static void a_pipeline_rebinds_the_calibration(fv_context *fv)
{
    fv_calibration ideal = {FV_PINHOLE, {460, 0, 367, 0, 457, 248, 0, 0, 1}};
    fv_point point = {10, 20}, result;
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_undistort_points(fv_pipeline_recorder(pipeline), &point.x, 1, &result.x, &wide_camera);
    fv_slot slot = fv_pipeline_value(pipeline, &wide_camera);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, &ideal));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_float_equal(result.x, 10, 1e-4);
    fv_pipeline_destroy(pipeline);
}

/* The maximum distance, in pixels, by which a frame's transformed edges lie outside that frame. */
static double measure_overhang(fv_context *fv, const fv_calibration *calibration, bool undistorts)
{
    double overhang = -INFINITY;
    for (int i = 0; i < 4 * 101; i++) {
        float edge_fraction = (float)(i % 101) / 100, side = (float)(i / 101 % 2);
        float point[2] = {751 * (i < 202 ? edge_fraction : side),
                          479 * (i < 202 ? side : edge_fraction)};
        assert_ok(fv, (undistorts ? fv_undistort_points : fv_distort_points)(fv, point, 1, point,
                                                                             calibration));
        overhang =
            fmax(overhang, fmax(fabs(point[0] - 375.5) - 375.5, fabs(point[1] - 239.5) - 239.5));
    }
    return overhang;
}

static void the_new_camera_keeps_valid_pixels_or_all(fv_context *fv)
{
    fv_calibration calibration = wide_camera;
    for (int alpha = 0; alpha < 2; alpha++) {
        assert_ok(fv, fv_compute_new_camera(fv, &calibration, 752, 480, calibration.new_camera, 752,
                                            480, alpha));
        assert_true(fabs(measure_overhang(fv, &calibration, alpha)) < 0.05);
    }
    /* The corners of this lens are outside its model's domain. */
    calibration.distortion[1] = 0;
    assert_ok(
        fv, fv_compute_new_camera(fv, &calibration, 752, 480, calibration.new_camera, 752, 480, 0));
    assert_true(calibration.new_camera[0] > 0 && measure_overhang(fv, &calibration, false) < 0.05);
    assert_rejected(
        fv, FV_ERROR_RANGE, "alpha",
        fv_compute_new_camera(fv, &calibration, 752, 480, calibration.new_camera, 752, 480, 2));
}

/* The expected values are from OpenCV 4.6, for an image size of 751 × 479: its outline
 * ends at that size, not at the last pixel. */
static void matrices_and_points_agree_with_opencv(fv_context *fv)
{
    const fv_calibration calibration = {
        FV_PINHOLE, {460, 0, 367, 0, 457, 248, 0, 0, 1}, {-0.1, 0.02, 0.0002, 0.00002}};
    const int indices[4] = {0, 2, 4, 5};
    const double expected[3][4] = {{430.25, 365.94, 444.43, 248.56},
                                   {424.59, 366.02, 430.19, 248.56},
                                   {418.92, 366.10, 415.96, 248.56}};
    for (int i = 0; i < 3; i++) {
        double matrix[9];
        assert_ok(fv, fv_compute_new_camera(fv, &calibration, 752, 480, matrix, 752, 480, i / 2.0));
        for (int k = 0; k < 4; k++)
            assert_float_equal(matrix[indices[k]], expected[i][k], 0.1);
    }
    float point[2] = {100, 50};
    assert_ok(fv, fv_transform_points(fv, point, sizeof point, 1, point, sizeof point,
                                      (const double[]){1.1, 0.2, 3, -0.1, 0.9, 5, 1e-3, 2e-4, 1}));
    assert_float_equal(point[0], 110.81081, 1e-4);
    assert_float_equal(point[1], 36.03604, 1e-4);
}

TEST_SUITE
{
    static const operation operations[] = {{"transform_points", generate_case, call_transform,
                                            compute_expected,
                                            NO_WINDOWS | NO_VECTOR_ROWS | COST_BY_INPUT}};
    static const unit_test unit_tests[] = {UNIT_TEST(keypoints_are_undistorted_in_place),
                                           UNIT_TEST(a_pipeline_rebinds_the_calibration),
                                           UNIT_TEST(matrices_and_points_agree_with_opencv),
                                           UNIT_TEST(the_new_camera_keeps_valid_pixels_or_all)};
    REGISTER_TESTS(operations, unit_tests);
}
