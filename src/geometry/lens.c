/* The pinhole and fisheye lens models, their domains and their inverses. */
#include "src/geometry/lens.h"

#include <fovea/warp.h>

#include "src/common/operation.h"
#include "src/geometry/matrix.h"
#include "src/geometry/polynomial.h"

/* Indices of a pinhole's coefficients. */
enum { K1, K2, P1, P2, K3, K4, K5, K6, S1, S2, S3, S4, TAU_X, TAU_Y };

static const double max_pinhole_radius = 1e9;

static bool is_unset(const double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] != 0)
            return false;
    return true;
}

/* ---- The domain of a model ---- */

/* With u = r², the radial term is f(r) = r·N(u) / D(u), and f′ = (N·D + 2u·(N′·D − N·D′)) / D².
 * In the worst direction the tangential and thin-prism terms lower that slope by at most
 * linear·r + cubic·r³. The domain ends where the slope reaches 0, or at a pole. */
static double find_pinhole_limit(const double *k)
{
    const double numerator[4] = {1, k[K1], k[K2], k[K3]}, denominator[4] = {1, k[K4], k[K5], k[K6]};
    double linear_x = 6 * k[P2] + 2 * k[S1], linear_y = 6 * k[P1] + 2 * k[S3];
    double linear = sqrt(linear_x * linear_x + linear_y * linear_y);
    double cubic = 4 * sqrt(k[S2] * k[S2] + k[S4] * k[S4]);
    double slope[FVI_MAX_POLYNOMIAL_TERMS] = {0},
           divisor[FVI_MAX_POLYNOMIAL_TERMS] = {0}; /* in r */
    for (int i = 0; i < 4; i++) {
        divisor[2 * i] = denominator[i];
        for (int j = 0; j < 4; j++) {
            slope[2 * (i + j)] += (1 + 2 * (i - j)) * numerator[i] * denominator[j];
            slope[2 * (i + j) + 1] -= linear * denominator[i] * denominator[j];
            slope[2 * (i + j) + 3] -= cubic * denominator[i] * denominator[j];
        }
    }
    /* The margin keeps D positive despite rounding. */
    return fvi_find_first_root(slope,
                               fvi_find_first_root(divisor, max_pinhole_radius) * (1 - 1e-9));
}

static double find_fisheye_limit(const double k[4])
{
    double slope[FVI_MAX_POLYNOMIAL_TERMS] = {1};
    for (int i = 1; i <= 4; i++)
        slope[2 * i] = (2 * i + 1) * k[i - 1];
    return fvi_find_first_root(slope, FVI_PI);
}

/* The sensor is rotated by τx about x and then by τy about y, and the optical axis keeps its
 * position. Returns false if the projection is singular. */
static bool compute_tilt(fvi_camera *camera)
{
    double cos_x = cos(camera->k[TAU_X]), sin_x = sin(camera->k[TAU_X]);
    double cos_y = cos(camera->k[TAU_Y]), sin_y = sin(camera->k[TAU_Y]);
    const double tilt[9] = {cos_x,        0, 0, -sin_x * sin_y, cos_y, 0, sin_y, -cos_y * sin_x,
                            cos_y * cos_x};
    memcpy(camera->tilt, tilt, sizeof tilt);
    return cos_x > 0 && cos_y > 0 && fvi_invert_3x3(tilt, camera->inverse_tilt);
}

/* Sets every member of `camera` but `domain_limit`, which is expensive to find. Returns false if
 * the tilt or the view is singular, and clears `is_tilted` if it is the view. */
static bool compute_projections(const fv_calibration *calibration, fvi_camera *camera)
{
    const double *intrinsics = calibration->camera;
    *camera = (fvi_camera){
        calibration->lens, {intrinsics[0], intrinsics[4]}, {intrinsics[2], intrinsics[5]}};
    memcpy(camera->k, calibration->distortion, sizeof camera->k);
    camera->is_tilted = !is_unset(camera->k + TAU_X, 2);
    if (camera->is_tilted && !compute_tilt(camera))
        return false;
    memcpy(camera->from_ray,
           is_unset(calibration->new_camera, 9) ? intrinsics : calibration->new_camera,
           sizeof camera->from_ray);
    if (!is_unset(calibration->rotation, 9))
        fv_compose_perspective(camera->from_ray, calibration->rotation, camera->from_ray);
    bool is_invertible = fvi_invert_3x3(camera->from_ray, camera->to_ray);
    camera->is_tilted &= is_invertible;
    camera->is_projective = !is_unset(camera->to_ray + 6, 2) || camera->to_ray[8] != 1;
    return is_invertible;
}

void fvi_make_camera(const fv_calibration *calibration, fvi_camera *camera)
{
    compute_projections(calibration, camera);
    camera->domain_limit =
        camera->lens == FV_PINHOLE ? find_pinhole_limit(camera->k) : find_fisheye_limit(camera->k);
}

bool fvi_check_calibration(fv_context *fv, const fv_calibration *calibration, fvi_camera *camera)
{
    if (!fvi_check_pointer(fv, "calibration", calibration) ||
        !fvi_check_finite(fv, "camera", calibration->camera, 9) ||
        !fvi_check_finite(fv, "distortion", calibration->distortion,
                          FV_MAX_DISTORTION_COEFFICIENTS) ||
        !fvi_check_finite(fv, "rotation", calibration->rotation, 9) ||
        !fvi_check_finite(fv, "new_camera", calibration->new_camera, 9))
        return false;
    const double *intrinsics = calibration->camera;
    if (calibration->lens != FV_PINHOLE && calibration->lens != FV_FISHEYE)
        return fvi_set_error(fv, FV_ERROR_RANGE, "lens is %d; expected FV_PINHOLE or FV_FISHEYE",
                             (int)calibration->lens);
    if (calibration->lens == FV_FISHEYE &&
        !is_unset(calibration->distortion + 4, FV_MAX_DISTORTION_COEFFICIENTS - 4))
        return fvi_set_error(
            fv, FV_ERROR_RANGE,
            "distortion has nonzero entries after the 4 coefficients of FV_FISHEYE");
    if (intrinsics[0] == 0 || intrinsics[4] == 0 || intrinsics[3] != 0 || intrinsics[6] != 0 ||
        intrinsics[7] != 0 || intrinsics[8] != 1)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "camera must be fx, 0, cx, 0, fy, cy, 0, 0, 1, with fx and fy not 0");
    fvi_camera checked;
    if (!compute_projections(calibration, &checked))
        return checked.is_tilted
                   ? fvi_set_error(fv, FV_ERROR_RANGE,
                                   "distortion has tilt angles %g and %g; expected radians between "
                                   "-pi/2 and pi/2",
                                   checked.k[TAU_X], checked.k[TAU_Y])
                   : fvi_set_error(fv, FV_ERROR_RANGE, "new_camera or rotation is singular");
    if (camera)
        fvi_make_camera(calibration, camera);
    return true;
}

/* ---- The models ---- */

FVI_INLINE double compute_radial_gain(const double *k, bool is_rational, double r2)
{
    double gain = 1 + ((k[K3] * r2 + k[K2]) * r2 + k[K1]) * r2;
    return is_rational ? gain / (1 + ((k[K6] * r2 + k[K5]) * r2 + k[K4]) * r2) : gain;
}

/* The tangential terms add 2p₁xy + p₂(r² + 2x²) to x, and the converse to y. Regrouped, the model
 * is (x, y)·(radial gain + 2p₁y + 2p₂x) plus this offset, which depends on the radius alone. */
FVI_INLINE void compute_offset(const double *k, bool has_prism, double r2, double offset[2])
{
    offset[0] = (has_prism ? k[P2] + (k[S1] + k[S2] * r2) : k[P2]) * r2;
    offset[1] = (has_prism ? k[P1] + (k[S3] + k[S4] * r2) : k[P1]) * r2;
}

/* `point` is on the plane z = 1. `is_extended` enables the coefficients after the fifth. */
FVI_INLINE void distort_pinhole(const fvi_camera *camera, bool is_extended, const double point[2],
                                double distorted[2])
{
    const double *k = camera->k;
    double x = point[0], y = point[1], r2 = x * x + y * y, offset[2];
    double scale = compute_radial_gain(k, is_extended, r2) + (2 * k[P1] * y + 2 * k[P2] * x);
    compute_offset(k, is_extended, r2, offset);
    distorted[0] = x * scale + offset[0];
    distorted[1] = y * scale + offset[1];
}

/* Applies a homography in place. A point behind its plane of projection becomes NaN. */
FVI_INLINE void project_point(const double matrix[9], double point[2])
{
    double projected[3];
    fvi_transform_point(matrix, point[0], point[1], projected);
    for (int i = 0; i < 2; i++)
        point[i] = projected[2] > 0 ? projected[i] / projected[2] : NAN;
}

/* atan(√u) / √u for u from 0 to 1: its Chebyshev interpolant, which is within 2·10⁻¹¹. */
FVI_INLINE double compute_arctangent_ratio(double u)
{
    static const double terms[13] = {
        0.9999999999887,  -0.3333333295150, 0.1999997833103,  -0.1428522553144, 0.1110530610218,
        -0.0904917588910, 0.0749525170494,  -0.0602217244279, 0.0436462250684,  -0.0260056252166,
        0.0114273917996,  -0.0031953342438, 0.0004192127739};
    double sum = terms[12];
    FVI_UNROLL
    for (int i = 11; i >= 0; i--)
        sum = sum * u + terms[i];
    return sum;
}

/* The fisheye model's θd / θ, from `angle_squared` = θ². */
FVI_INLINE double compute_fisheye_gain(const double k[4], double angle_squared)
{
    return 1 + angle_squared *
                   (k[0] + angle_squared * (k[1] + angle_squared * (k[2] + angle_squared * k[3])));
}

enum { BATCH_SIZE = 6 }; /* points whose dependency chains are interleaved */

/* The tangent of half a ray's angle from the z axis is radius / (|z| + √(z² + radius²)), which is
 * at most 1. A ray with negative z has the supplementary angle. Replaces each ray's x and y. */
FVI_INLINE void distort_fisheye(const fvi_camera *camera, double (*rays)[3], double *angle_squared,
                                int count)
{
    double r2[BATCH_SIZE], angle_per_radius[BATCH_SIZE];
    FVI_UNROLL
    for (int i = 0; i < count; i++) {
        r2[i] = rays[i][0] * rays[i][0] + rays[i][1] * rays[i][1];
        double halving = 1 / (fabs(rays[i][2]) + sqrt(rays[i][2] * rays[i][2] + r2[i]));
        angle_per_radius[i] = 2 * halving * compute_arctangent_ratio(r2[i] * halving * halving);
    }
    FVI_UNROLL
    for (int i = 0; i < count; i++)
        if (rays[i][2] < 0)
            angle_per_radius[i] = FVI_PI / sqrt(r2[i]) - angle_per_radius[i];
    FVI_UNROLL
    for (int i = 0; i < count; i++) {
        angle_squared[i] = r2[i] * angle_per_radius[i] * angle_per_radius[i];
        double scale = angle_per_radius[i] * compute_fisheye_gain(camera->k, angle_squared[i]);
        rays[i][0] *= scale;
        rays[i][1] *= scale;
    }
}

/* Each loop handles the whole batch, so that no branch separates the points' arithmetic. */
FVI_INLINE void distort_batch(const fvi_camera *restrict camera, fv_lens lens, bool is_extended,
                              double (*restrict points)[2], int count)
{
    double rays[BATCH_SIZE][3], r2[BATCH_SIZE]; /* r2 is a fisheye's squared angle */
    FVI_UNROLL
    for (int i = 0; i < count; i++)
        fvi_transform_point(camera->to_ray, points[i][0], points[i][1], rays[i]);
    if (lens == FV_FISHEYE) {
        distort_fisheye(camera, rays, r2, count);
    } else {
        if (camera->is_projective) {
            FVI_UNROLL
            for (int i = 0; i < count; i++) {
                double inverse_z = rays[i][2] > 0 ? 1 / rays[i][2] : NAN;
                rays[i][0] *= inverse_z;
                rays[i][1] *= inverse_z;
            }
        }
        FVI_UNROLL
        for (int i = 0; i < count; i++) {
            r2[i] = rays[i][0] * rays[i][0] + rays[i][1] * rays[i][1];
            distort_pinhole(camera, is_extended, rays[i], rays[i]);
        }
        FVI_UNROLL
        for (int i = 0; i < count; i++)
            if (is_extended && camera->is_tilted)
                project_point(camera->tilt, rays[i]);
    }
    FVI_UNROLL
    for (int i = 0; i < 2 * count; i++)
        points[i / 2][i % 2] = camera->focal[i % 2] * rays[i / 2][i % 2] + camera->center[i % 2];
    FVI_UNROLL
    for (int i = 0; i < count; i++)
        if (r2[i] > camera->domain_limit * camera->domain_limit)
            points[i][0] = points[i][1] = NAN;
}

void fvi_distort_points(const fvi_camera *camera, double (*points)[2], int count)
{
    bool is_extended = !is_unset(camera->k + K4, FV_MAX_DISTORTION_COEFFICIENTS - K4);
    for (; count >= BATCH_SIZE; count -= BATCH_SIZE, points += BATCH_SIZE) {
        if (camera->lens == FV_FISHEYE)
            distort_batch(camera, FV_FISHEYE, false, points, BATCH_SIZE);
        else if (is_extended)
            distort_batch(camera, FV_PINHOLE, true, points, BATCH_SIZE);
        else
            distort_batch(camera, FV_PINHOLE, false, points, BATCH_SIZE);
    }
    for (int i = 0; i < count; i++)
        distort_batch(camera, camera->lens, true, points + i, 1);
}

/* ---- Their inverses ---- */

/* Both inverses are equations in one unknown, `radius` (for a fisheye, the angle): a pinhole's ray
 * is parallel to `distorted` minus the offset at that radius. Sets the unit vector `direction`, and
 * returns the residual along it, which increases with `radius` throughout the domain. */
static double compute_residual(const fvi_camera *camera, const double distorted[2], double radius,
                               double direction[2])
{
    const double *k = camera->k;
    double r2 = radius * radius, offset[2] = {0, 0};
    if (camera->lens == FV_PINHOLE)
        compute_offset(k, true, r2, offset);
    double x = distorted[0] - offset[0], y = distorted[1] - offset[1];
    double length = sqrt(x * x + y * y), inverse_length = length > 0 ? 1 / length : 0;
    direction[0] = x * inverse_length;
    direction[1] = y * inverse_length;
    if (camera->lens == FV_FISHEYE)
        return radius * compute_fisheye_gain(k, r2) - length;
    return radius * compute_radial_gain(k, true, r2) +
           2 * r2 * (k[P1] * direction[1] + k[P2] * direction[0]) - length;
}

enum { SECANT_ITERATIONS = 16, MAX_ITERATIONS = 128 };
static const double residual_tolerance = 1e-13;
/* Covers the rounding of F32 coordinates at the end of the domain, relative to their magnitude. */
static const double rounding_margin = 0x1p-21;

/* Finds the root of compute_residual() by the secant method inside a bracket. It bisects when a
 * step leaves the bracket, and after SECANT_ITERATIONS. Returns NaN if the domain has no root. */
static double solve_radius(const fvi_camera *camera, const double distorted[2], double direction[2])
{
    double low = 0, high = camera->domain_limit * (1 - rounding_margin);
    double previous = 0, previous_residual = compute_residual(camera, distorted, 0, direction);
    double radius = -previous_residual, scale = 1 + radius;
    if (radius == 0)
        return 0;
    double residual = compute_residual(camera, distorted, high, direction);
    if (!(residual > 0))
        return residual > -rounding_margin * scale && isfinite(scale) ? high : NAN;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        if (i >= SECANT_ITERATIONS || !(radius > low && radius < high))
            radius = fmin((low + high) / 2, 2 * low + 1);
        residual = compute_residual(camera, distorted, radius, direction);
        if (fabs(residual) < residual_tolerance * scale || radius == low || radius == high)
            break;
        *(residual < 0 ? &low : &high) = radius;
        double step = residual * (radius - previous) / (residual - previous_residual);
        previous = radius;
        previous_residual = residual;
        radius -= step;
    }
    return radius;
}

void fvi_undistort_point(const fvi_camera *camera, double point[2])
{
    double distorted[2], direction[2], ideal[3];
    for (int i = 0; i < 2; i++)
        distorted[i] = (point[i] - camera->center[i]) / camera->focal[i];
    if (camera->is_tilted)
        project_point(camera->inverse_tilt, distorted);
    double radius = solve_radius(camera, distorted, direction), z = 1;
    if (camera->lens == FV_FISHEYE) {
        z = cos(radius);
        radius = sin(radius);
    }
    for (int i = 0; i < 3; i++) {
        const double *row = camera->from_ray + 3 * i;
        ideal[i] = (row[0] * direction[0] + row[1] * direction[1]) * radius + row[2] * z;
    }
    for (int i = 0; i < 2; i++)
        point[i] = ideal[2] > 0 ? ideal[i] / ideal[2] : NAN;
}
