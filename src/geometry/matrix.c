/* Inverts, composes and solves for the matrices of warps. */
#include <fovea/warp.h>

#include "src/geometry/matrix.h"

#include <float.h>

bool fvi_check_finite(fv_context *fv, const char *name, const double *values, int count)
{
    if (!fvi_check_pointer(fv, name, values))
        return false;
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return fvi_set_error(fv, FV_ERROR_RANGE, "%s[%d] is %g; it must be finite", name, i,
                                 values[i]);
    return true;
}

/* An entry of a 3×3 matrix whose rows and columns repeat. */
static double get_entry(const double matrix[9], int row, int column)
{
    return matrix[row % 3 * 3 + column % 3];
}

bool fvi_invert_3x3(const double matrix[9], double inverse[9])
{
    double determinant = 0, magnitude = 0; /* of the terms that may cancel in the determinant */
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            double plus = get_entry(matrix, j + 1, i + 1) * get_entry(matrix, j + 2, i + 2);
            double minus = get_entry(matrix, j + 1, i + 2) * get_entry(matrix, j + 2, i + 1);
            inverse[3 * i + j] = plus - minus;
            if (j == 0) {
                determinant += matrix[i] * (plus - minus);
                magnitude += fabs(matrix[i]) * (fabs(plus) + fabs(minus));
            }
        }
    }
    bool is_invertible = fabs(determinant) > magnitude * (8 * DBL_EPSILON);
    for (int i = 0; is_invertible && i < 9; i++) {
        inverse[i] /= determinant;
        is_invertible = isfinite(inverse[i]);
    }
    return is_invertible;
}

void fv_perspective_from_affine(const double affine[6], double perspective[9])
{
    memmove(perspective, affine, 6 * sizeof(double));
    perspective[6] = perspective[7] = 0;
    perspective[8] = 1;
}

void fv_compose_perspective(const double first[9], const double second[9], double result[9])
{
    double product[9] = {0};
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            product[i] += get_entry(first, i / 3, k) * get_entry(second, k, i);
    memcpy(result, product, sizeof product);
}

void fv_compose_affine(const double first[6], const double second[6], double result[6])
{
    double left[9], right[9];
    fv_perspective_from_affine(first, left);
    fv_perspective_from_affine(second, right);
    fv_compose_perspective(left, right, left);
    memcpy(result, left, 6 * sizeof(double));
}

/* For a matrix of 6 or 9 numbers. */
static fv_status invert_matrix(fv_context *fv, const double *matrix, int count, double *inverse)
{
    if (!fvi_check_finite(fv, "matrix", matrix, count) ||
        !fvi_check_pointer(fv, "inverse", inverse))
        return fvi_get_status(fv);
    double square[9] = {[8] = 1}, result[9];
    memcpy(square, matrix, (size_t)count * sizeof(double));
    if (fvi_invert_3x3(square, result))
        memcpy(inverse, result, (size_t)count * sizeof(double));
    else
        fvi_set_error(fv, FV_ERROR_RANGE, "matrix is singular");
    return fvi_get_status(fv);
}

fv_status fv_invert_affine(fv_context *fv, const double matrix[6], double inverse[6])
{
    return fvi_begin_call(fv, __func__) ? invert_matrix(fv, matrix, 6, inverse)
                                        : fvi_get_status(fv);
}

fv_status fv_invert_perspective(fv_context *fv, const double matrix[9], double inverse[9])
{
    return fvi_begin_call(fv, __func__) ? invert_matrix(fv, matrix, 9, inverse)
                                        : fvi_get_status(fv);
}

void fv_affine_from_rotation(double center_x, double center_y, double degrees, double scale,
                             double matrix[6])
{
    /* Multiples of 90° are removed first, so that they are exact. */
    double angle = fmod(degrees, 360), quarters = round(angle / 90);
    double radians = (angle - 90 * quarters) * FVI_RADIANS_PER_DEGREE;
    double cosine = cos(radians) / scale, sine = sin(radians) / scale;
    for (int i = isnan(quarters) ? 0 : (int)quarters & 3; i > 0; i--) {
        double previous_cosine = cosine;
        cosine = -sine;
        sine = previous_cosine;
    }
    const double result[6] = {cosine, -sine,  center_x - cosine * center_x + sine * center_y,
                              sine,   cosine, center_y - sine * center_x - cosine * center_y};
    memcpy(matrix, result, sizeof result);
}

/* The matrix that takes the three unit vectors to the first three points, and (1, 1, 1) to the
 * fourth if there is one. False if three of the points are collinear. */
static bool compute_basis(const double *points, int count, double basis[9])
{
    const double columns[9] = {points[0], points[2], points[4], points[1], points[3],
                               points[5], 1,         1,         1};
    double inverse[9], weights[3] = {1, 1, 1};
    memcpy(basis, columns, sizeof columns);
    if (!fvi_invert_3x3(columns, inverse))
        return false;
    if (count == 4)
        fvi_transform_point(inverse, points[6], points[7], weights);
    for (int i = 0; i < 9; i++) {
        if (fabs(weights[i % 3]) < 1e-9) /* they add up to 1 */
            return false;
        basis[i] *= weights[i % 3];
    }
    return true;
}

static fv_status solve_from_points(fv_context *fv, const double *src_points,
                                   const double *dst_points, int count, double *matrix)
{
    if (!fvi_check_finite(fv, "src_points", src_points, 2 * count) ||
        !fvi_check_finite(fv, "dst_points", dst_points, 2 * count) ||
        !fvi_check_pointer(fv, "matrix", matrix))
        return fvi_get_status(fv);
    double to_src[9], to_dst[9], result[9];
    bool is_src_valid = compute_basis(src_points, count, to_src);
    if (!is_src_valid || !compute_basis(dst_points, count, to_dst) ||
        !fvi_invert_3x3(to_dst, result)) {
        fvi_set_error(fv, FV_ERROR_RANGE, "%s has three collinear points",
                      is_src_valid ? "dst_points" : "src_points");
        return fvi_get_status(fv);
    }
    fv_compose_perspective(to_src, result, result);
    double scale = fabs(result[8]) > 1e-9 ? result[8] : 1;
    for (int i = 0; i < (count == 3 ? 6 : 9); i++)
        matrix[i] = result[i] / scale;
    return FV_OK;
}

fv_status fv_affine_from_points(fv_context *fv, const double src_points[6],
                                const double dst_points[6], double matrix[6])
{
    return fvi_begin_call(fv, __func__) ? solve_from_points(fv, src_points, dst_points, 3, matrix)
                                        : fvi_get_status(fv);
}

fv_status fv_perspective_from_points(fv_context *fv, const double src_points[8],
                                     const double dst_points[8], double matrix[9])
{
    return fvi_begin_call(fv, __func__) ? solve_from_points(fv, src_points, dst_points, 4, matrix)
                                        : fvi_get_status(fv);
}
