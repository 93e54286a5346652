/* A calibrated camera, ready to project rays. */
#pragma once

#include <fovea/map.h>

typedef struct {
    fv_lens lens;
    double focal[2], center[2], k[FV_MAX_DISTORTION_COEFFICIENTS];
    /* The end of the model's first monotonic interval: a radius on the plane z = 1 for a pinhole,
     * and an angle from the axis for a fisheye. */
    double domain_limit;
    bool is_tilted;
    bool is_projective;              /* `to_ray` gives rays whose z is not 1 */
    double tilt[9], inverse_tilt[9]; /* between the plane z = 1 and a tilted sensor */
    double from_ray[9], to_ray[9];   /* between the camera's rays and the ideal view's pixels */
} fvi_camera;

/* Also makes the camera, unless that is null. */
bool fvi_check_calibration(fv_context *fv, const fv_calibration *calibration, fvi_camera *camera);

/* For a checked calibration. */
void fvi_make_camera(const fv_calibration *calibration, fvi_camera *camera);

/* The inverse of fvi_distort_points(), for one point. */
void fvi_undistort_point(const fvi_camera *camera, double point[2]);

/* Replaces pixels of the ideal view with their positions in the camera's frame, or with
 * NaN outside the model's domain. */
void fvi_distort_points(const fvi_camera *camera, double (*points)[2], int count);
