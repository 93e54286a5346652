#include "tests/harness/harness.h"

static fv_stereo_rig make_rig(void)
{
    double c = cos(0.1), s = sin(0.1), d = cos(0.05), e = sin(0.05);
    return (fv_stereo_rig){{FV_PINHOLE, {500, 0, 310, 0, 505, 250, 0, 0, 1}, {-0.2, 0.05}},
                           {FV_PINHOLE, {520, 0, 330, 0, 515, 235, 0, 0, 1}, {-0.1, 0.02}},
                           {c, s * e, s * d, 0, d, -e, -s, c * e, c * d},
                           {-0.12, 0.01, -0.02},
                           640,
                           480};
}

/* The position of a point, in the camera's own coordinates, in its rectified view. */
static fv_point project_point(fv_context *fv, const fv_calibration *view, const double point[3])
{
    double x = point[0] / point[2], y = point[1] / point[2], r2 = x * x + y * y;
    double scale = 1 + r2 * (view->distortion[0] + r2 * view->distortion[1]);
    float pixel[2] = {(float)(view->camera[0] * x * scale + view->camera[2]),
                      (float)(view->camera[4] * y * scale + view->camera[5])};
    assert_ok(fv, fv_undistort_points(fv, pixel, 1, pixel, view));
    return (fv_point){pixel[0], pixel[1]};
}

static void rows_agree_and_q_restores_distances(fv_context *fv)
{
    fv_stereo_rig rig = make_rig();
    fv_stereo_rectification result;
    assert_ok(fv, fv_stereo_rectify(fv, &rig, &result));
    for (int i = 0; i < 20; i++) {
        double point[3] = {0.1 * (i % 5 - 2), 0.1 * (i % 4 - 2), 1 + 0.2 * i}, moved[3];
        for (size_t j = 0; j < 3; j++)
            moved[j] = rig.rotation[3 * j] * point[0] + rig.rotation[3 * j + 1] * point[1] +
                       rig.rotation[3 * j + 2] * point[2] + rig.translation[j];
        fv_point left = project_point(fv, &result.left, point),
                 right = project_point(fv, &result.right, moved);
        assert_float_equal(left.y, right.y, 1e-3);
        double disparity = left.x - right.x, w = result.q[14] * disparity;
        assert_float_equal(hypot(hypot(left.x + result.q[3], left.y + result.q[7]), result.q[11]) /
                               w,
                           hypot(hypot(point[0], point[1]), point[2]), 1e-3);
        assert_float_equal(result.focal_baseline / disparity, result.q[11] / w, 1e-5);
    }
}

static void invalid_rigs_are_rejected(fv_context *fv)
{
    fv_stereo_rig rig = make_rig();
    fv_stereo_rectification result;
    rig.translation[0] = 0.12;
    assert_rejected(fv, FV_ERROR_RANGE, "rig.translation", fv_stereo_rectify(fv, &rig, &result));
    rig.rotation[1] = NAN;
    assert_rejected(fv, FV_ERROR_RANGE, "rig.rotation", fv_stereo_rectify(fv, &rig, &result));
    rig = make_rig();
    rig.right.camera[4] = 0;
    assert_rejected(fv, FV_ERROR_RANGE, "rig.right's fy", fv_stereo_rectify(fv, &rig, &result));
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(rows_agree_and_q_restores_distances),
                                           UNIT_TEST(invalid_rigs_are_rejected)};
    REGISTER_UNIT_TESTS(unit_tests);
}
