/* The matrices of warps. */
#include "tests/harness/harness.h"

static void assert_close(const double *actual, const double *expected, int count)
{
    for (int i = 0; i < count; i++)
        assert_true(fabs(actual[i] - expected[i]) < 1e-9);
}

static void assert_maps_points(const double m[9], const double *src_points, const double *expected,
                               int count)
{
    for (int i = 0; i < 2 * count; i += 2) {
        double x = src_points[i], y = src_points[i + 1], w = m[6] * x + m[7] * y + m[8];
        const double point[2] = {(m[0] * x + m[1] * y + m[2]) / w,
                                 (m[3] * x + m[4] * y + m[5]) / w};
        assert_close(point, expected + i, 2);
    }
}

static void inverse_composes_to_identity(fv_context *fv)
{
    const double matrix[9] = {0.9, 0.12, 20, -0.03, 1.05, 12, -0.00004, 0.0002, 1};
    const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    double result[9];
    assert_ok(fv, fv_invert_perspective(fv, matrix, result));
    fv_compose_perspective(matrix, result, result);
    assert_close(result, identity, 9);
    memcpy(result, matrix, sizeof matrix);
    assert_ok(fv, fv_invert_affine(fv, result, result));
    fv_compose_affine(result, matrix, result);
    assert_close(result, identity, 6);
}

static void composing_is_warping_twice(fv_context *fv)
{
    const double first[6] = {1, 0, 1, 0, 1, 0}, second[6] = {2, 0, 0, 0, 1, 0};
    fv_image src = ROW(FV_U8, 10, 20, 30, 40), dst = ROW(FV_U8, 0, 0);
    double composed[6];
    fv_compose_affine(first, second, composed);
    assert_ok(fv, fv_warp_affine(fv, &src, &dst, composed, FV_NEAREST, fv_border_constant(0)));
    assert_elements(&dst, 20, 40);
}

static void rotation_is_anticlockwise(fv_context *fv)
{
    fv_image src = make_image(2, 2, FV_U8, 1, (const double[]){1, 2, 3, 4});
    fv_image dst = make_filled_image(2, 2, FV_U8, 1, 0);
    double matrix[6];
    fv_affine_from_rotation(0.5, 0.5, -270, 1, matrix);
    assert_true(matrix[0] == 0 && matrix[1] == -1);
    assert_ok(fv, fv_warp_affine(fv, &src, &dst, matrix, FV_BILINEAR, fv_border_constant(0)));
    assert_elements(&dst, 2, 4, 1, 3);
    /* OpenCV: invertAffineTransform(getRotationMatrix2D((10, 20), 150, 2)) */
    fv_affine_from_rotation(10, 20, 150, 2, matrix);
    const double opencv[6] = {-0.4330127018922, -0.25,          19.330127018922, 0.25,
                              -0.4330127018922, 26.160254037844};
    assert_close(matrix, opencv, 6);
}

static void matrices_pass_through_their_points(fv_context *fv)
{
    const double src[8] = {560, 400, 720, 410, 1200, 700, 80, 690};
    const double dst[8] = {0, 0, 399, 0, 399, 599, 0, 599};
    double matrix[9];
    assert_ok(fv, fv_perspective_from_points(fv, src, dst, matrix));
    assert_maps_points(matrix, dst, src, 4);
    assert_true(matrix[8] == 1);
    assert_ok(fv, fv_affine_from_points(fv, src, dst, matrix));
    fv_perspective_from_affine(matrix, matrix);
    assert_maps_points(matrix, dst, src, 3);
}

static void rejects_degenerate_input(fv_context *fv)
{
    const double square[8] = {0, 0, 1, 0, 1, 1, 0, 1},
                 collinear[8] = {0, 0, 1, 0, 0.3, 0.3, 0.1, 0.1};
    const double singular[9] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
                 with_nan[6] = {1, NAN};
    double matrix[9] = {0};
    assert_rejected(fv, FV_ERROR_RANGE, "singular", fv_invert_perspective(fv, singular, matrix));
    assert_rejected(fv, FV_ERROR_RANGE, "matrix[1]", fv_invert_affine(fv, with_nan, matrix));
    assert_rejected(fv, FV_ERROR_NULL, "inverse", fv_invert_affine(fv, singular, NULL));
    assert_rejected(fv, FV_ERROR_RANGE, "dst_points has three collinear",
                    fv_perspective_from_points(fv, square, collinear, matrix));
    assert_rejected(fv, FV_ERROR_RANGE, "src_points has three collinear",
                    fv_affine_from_points(fv, singular, square, matrix));
    assert_close(matrix, (const double[9]){0}, 9);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(inverse_composes_to_identity), UNIT_TEST(composing_is_warping_twice),
        UNIT_TEST(rotation_is_anticlockwise),    UNIT_TEST(matrices_pass_through_their_points),
        UNIT_TEST(rejects_degenerate_input),
    };
    REGISTER_UNIT_TESTS(unit_tests);
}
