/* Bouguet's rectification. Rotations are row-major 3×3 matrices. */
#include <fovea/stereo.h>

#include "src/base/check.h"

#include <math.h>

static double compute_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void rotate_vector(const double rotation[9], const double vector[3], double result[3])
{
    for (size_t i = 0; i < 3; i++)
        result[i] = compute_dot(rotation + 3 * i, vector);
}

/* result = a·bᵀ */
static void multiply_by_transpose(const double a[9], const double b[9], double result[9])
{
    for (size_t i = 0; i < 3; i++)
        rotate_vector(b, a + 3 * i, result + 3 * i);
}

/* From the quaternion (w, x, y, z), of any length. */
static void make_rotation(double w, double x, double y, double z, double rotation[9])
{
    double s = 2 / (w * w + x * x + y * y + z * z);
    const double elements[9] = {
        1 - s * (y * y + z * z), s * (x * y - z * w),     s * (x * z + y * w),
        s * (x * y + z * w),     1 - s * (x * x + z * z), s * (y * z - x * w),
        s * (x * z - y * w),     s * (y * z + x * w),     1 - s * (x * x + y * y)};
    memcpy(rotation, elements, sizeof elements);
}

static bool check_rig(fv_context *fv, const fv_stereo_rig *rig)
{
    if (!fvi_check_int(fv, "rig.width", rig->width, 1, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "rig.height", rig->height, 1, FV_MAX_SIDE))
        return false;
    const double *r = rig->rotation, *t = rig->translation;
    double product[9];
    multiply_by_transpose(r, r, product);
    for (int i = 0; i < 9; i++)
        if (!(fabs(product[i] - (i % 4 == 0)) < 1e-3))
            return fvi_set_error(
                fv, FV_ERROR_RANGE,
                "rig.rotation times its transpose has %g at index %d; expected the identity",
                product[i], i);
    if (r[0] + r[4] + r[8] <= 1)
        return fvi_set_error(
            fv, FV_ERROR_RANGE,
            "rig.rotation has a trace of %g; expected a rotation by less than 90 degrees",
            r[0] + r[4] + r[8]);
    if (!(-t[0] > fabs(t[1]) && -t[0] > fabs(t[2]) && -t[0] > 1e-9 && -t[0] < 1e9))
        return fvi_set_error(
            fv, FV_ERROR_RANGE,
            "rig.translation is (%g, %g, %g); expected x to be negative and the largest component",
            t[0], t[1], t[2]);
    return true;
}

fv_status fv_stereo_rectify(fv_context *fv, const fv_stereo_rig *rig,
                            fv_stereo_rectification *rectification)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "rig", rig) ||
        !fvi_check_pointer(fv, "rectification", rectification) || !check_rig(fv, rig))
        return fvi_get_status(fv);
    /* Adding its length to a quaternion's w halves its angle. */
    const double *r = rig->rotation;
    double w = 1 + r[0] + r[4] + r[8], axis[3] = {r[7] - r[5], r[2] - r[6], r[3] - r[1]};
    double halves[2][9], t[3], alignment[9];
    w += sqrt(w * w + compute_dot(axis, axis));
    make_rotation(-w, axis[0], axis[1], axis[2], halves[0]);
    make_rotation(w, axis[0], axis[1], axis[2], halves[1]);
    rotate_vector(halves[0], rig->translation, t);
    double baseline = sqrt(compute_dot(t, t));
    make_rotation(baseline - t[0], 0, -t[2], t[1], alignment);

    fv_stereo_rectification result = {rig->left, rig->right};
    fv_calibration *views[2] = {&result.left, &result.right};
    double focal = (rig->left.camera[4] + rig->right.camera[4]) / 2;
    const double center[2] = {(rig->width - 1) / 2.0, (rig->height - 1) / 2.0};
    double cx = center[0], cy = center[1];
    for (int side = 0; side < 2; side++) {
        const double *k = views[side]->camera;
        if (!fvi_check_real(fv, side ? "rig.right's fx" : "rig.left's fx", k[0], 1e-6, 1e9) ||
            !fvi_check_real(fv, side ? "rig.right's fy" : "rig.left's fy", k[4], 1e-6, 1e9))
            return fvi_get_status(fv);
        multiply_by_transpose(alignment, halves[side], views[side]->rotation);
        /* Distortion is negligible this near to the principal point. */
        double ray[3];
        rotate_vector(views[side]->rotation,
                      (const double[]){(center[0] - k[2]) / k[0], (center[1] - k[5]) / k[4], 1},
                      ray);
        cx -= focal * ray[0] / ray[2] / 2;
        cy -= focal * ray[1] / ray[2] / 2;
    }
    if (!fvi_check_real(fv, "the rectified cx", cx, -1e9, 1e9) ||
        !fvi_check_real(fv, "the rectified cy", cy, -1e9, 1e9))
        return fvi_get_status(fv);
    const double camera[9] = {focal, 0, cx, 0, focal, cy, 0, 0, 1};
    const double q[16] = {1, 0, 0, -cx, 0, 1, 0, -cy, 0, 0, 0, focal, 0, 0, 1 / baseline, 0};
    memcpy(result.left.new_camera, camera, sizeof camera);
    memcpy(result.right.new_camera, camera, sizeof camera);
    memcpy(result.q, q, sizeof q);
    result.focal_baseline = focal * baseline;
    *rectification = result;
    return FV_OK;
}
