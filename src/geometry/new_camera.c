/* The ideal view that keeps all of a camera's pixels, or only valid ones. */
#include "src/geometry/lens.h"
#include "src/geometry/matrix.h"
#include "src/runtime/feed_ops.h"

enum { EDGE_STEPS = 64, BISECTION_STEPS = 24 };

/* On the plane z = 1: about 84° from the axis. A fisheye's wider rays have no useful position. */
static const double max_radius = 10;

static bool undistort_pixel(const fvi_camera *camera, const double pixel[2], double fraction,
                            double point[2])
{
    for (int i = 0; i < 2; i++)
        point[i] = camera->center[i] + (pixel[i] - camera->center[i]) * fraction;
    fvi_undistort_point(camera, point);
    return point[0] * point[0] + point[1] * point[1] <= max_radius * max_radius;
}

/* A pixel without a position is replaced by the last one that has one, on the line to it from the
 * principal point. */
static void undistort_edge_pixel(const fvi_camera *camera, const double pixel[2], double point[2])
{
    if (undistort_pixel(camera, pixel, 1, point))
        return;
    double valid = 0, step = 0.5;
    for (int i = 0; i < BISECTION_STEPS; i++) {
        valid += undistort_pixel(camera, pixel, valid + step, point) ? step : 0;
        step /= 2;
    }
    undistort_pixel(camera, pixel, valid, point);
}

/* Bounds are [axis][0 for the minimum, 1 for the maximum], on the plane z = 1. */
static void find_bounds(const fvi_camera *camera, const int size[2], double inner[2][2],
                        double outer[2][2])
{
    for (int axis = 0; axis < 2; axis++) {
        inner[axis][0] = outer[axis][1] = -INFINITY;
        inner[axis][1] = outer[axis][0] = INFINITY;
    }
    for (int edge = 0; edge < 4; edge++) {
        int axis = edge / 2, side = edge % 2;
        for (int step = 0; step <= EDGE_STEPS; step++) {
            double pixel[2], point[2];
            pixel[axis] = side * (size[axis] - 1);
            pixel[!axis] = (size[!axis] - 1.0) * step / EDGE_STEPS;
            undistort_edge_pixel(camera, pixel, point);
            inner[axis][side] = (side ? fmin : fmax)(inner[axis][side], point[axis]);
            for (int i = 0; i < 2; i++) {
                outer[i][0] = fmin(outer[i][0], point[i]);
                outer[i][1] = fmax(outer[i][1], point[i]);
            }
        }
    }
}

fv_status fv_compute_new_camera(fv_context *fv, const fv_calibration *calibration, int width,
                                int height, double new_camera[9], int new_width, int new_height,
                                double alpha)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "calibration", calibration) ||
        !fvi_check_not_result(fv, "calibration", calibration, sizeof *calibration) ||
        !fvi_check_pointer(fv, "new_camera", new_camera) ||
        !fvi_check_int(fv, "width", width, 2, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "height", height, 2, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "new_width", new_width, 2, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "new_height", new_height, 2, FV_MAX_SIDE) ||
        !fvi_check_real(fv, "alpha", alpha, 0, 1))
        return fvi_get_status(fv);
    double result[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1}, inner[2][2], outer[2][2];
    fv_calibration normalized = *calibration;
    memcpy(normalized.new_camera, result, sizeof result);
    fvi_camera camera;
    if (!fvi_check_calibration(fv, &normalized, &camera))
        return fvi_get_status(fv);
    find_bounds(&camera, (const int[]){width, height}, inner, outer);
    for (int axis = 0; axis < 2; axis++) {
        double last = (axis ? new_height : new_width) - 1;
        double inner_extent = inner[axis][1] - inner[axis][0];
        if (!(inner_extent > 0 && isfinite(inner_extent))) {
            fvi_set_error(fv, FV_ERROR_RANGE,
                          "calibration gives no upright rectangle of valid pixels at %dx%d", width,
                          height);
            return fvi_get_status(fv);
        }
        double inner_focal = (1 - alpha) * last / inner_extent,
               outer_focal = alpha * last / (outer[axis][1] - outer[axis][0]);
        result[4 * axis] = inner_focal + outer_focal;
        result[3 * axis + 2] = -inner_focal * inner[axis][0] - outer_focal * outer[axis][0];
    }
    memcpy(new_camera, result, sizeof result);
    return FV_OK;
}
