/** @file
 * Prepared maps, their sources, and camera calibration.
 *
 * Describe where each output pixel comes from with an fv_map_source, prepare it once, and apply it
 * to every frame. Coordinates and sampling are those of fv_remap().
 */
#ifndef FOVEA_MAP_H
#define FOVEA_MAP_H

#include "core.h"
#include "frame.h"

#define FV_MAX_DISTORTION_COEFFICIENTS 14 /**< The length of fv_calibration::distortion. */

/** How a lens distorts rays. */
typedef enum fv_lens {
    /** OpenCV's standard model: k₁, k₂, p₁, p₂, k₃, k₄, k₅, k₆, s₁, s₂, s₃, s₄, τx, τy. */
    FV_PINHOLE = 1,
    FV_FISHEYE = 2 /**< OpenCV's `fisheye` model: k₁, k₂, k₃, k₄. */
} fv_lens;

/** A camera and the ideal view to compute from it. The numbers are row-major, and mean what
 * they do to OpenCV's `initUndistortRectifyMap`. */
typedef struct fv_calibration {
    fv_lens lens;     /**< The model of `distortion`. */
    double camera[9]; /**< fx, 0, cx, 0, fy, cy, 0, 0, 1. As in OpenCV, skew is ignored. */
    /** Those that were not calibrated are 0. */
    double distortion[FV_MAX_DISTORTION_COEFFICIENTS];
    double rotation[9]; /**< The rectifying rotation; all zeros for none. */
    /** Of the ideal view (of a 3×4 projection, the left three columns); all zeros for `camera`. */
    double new_camera[9];
} fv_calibration;

/** The source position of every pixel of an output. Make one with an `fv_map_from_` function; it is
 * checked when it is used. It copies numbers, but only refers to an image's pixels. */
typedef struct fv_map_source {
    int width;  /**< Of the output. */
    int height; /**< Of the output. */
    /** @cond INTERNAL */
    int kind;
    const char *missing;
    double homography[9];
    fv_image grids[2];
    double cell_size[2];
    fv_calibration calibration;
    /** @endcond */
} fv_map_source;

/** F32 maps, as fv_remap() takes them. */
FV_API fv_map_source fv_map_from_images(const fv_image *map_x, const fv_image *map_y);

/** OpenCV's fixed-point pair. `pixels` is S16 with two channels (16SC2). `fractions` is U16 (16UC1)
 * and holds 32·y + x in 32nds of a pixel, or is null. */
FV_API fv_map_source fv_map_from_fixed(const fv_image *pixels, const fv_image *fractions);

/** The positions of fv_warp_perspective(). See also fv_perspective_from_affine(). */
FV_API fv_map_source fv_map_from_matrix(const double matrix[9], int width, int height);

/** A coarse mesh, interpolated bilinearly. `mesh` is F32 with two channels, and node (i, j) holds
 * the source position of output pixel (i·`cell_width`, j·`cell_height`). The nodes must reach the
 * output's last pixel. Cells are at least 1 pixel on a side. */
FV_API fv_map_source fv_map_from_mesh(const fv_image *mesh, double cell_width, double cell_height,
                                      int width, int height);

/** The map that undistorts and rectifies a camera's frames. A ray has no position, and gives
 * the border's constant, if it is beyond the first interval of radii on which the model is
 * monotonic, or behind a pinhole camera. A fisheye's rays may be up to 180° from its axis. */
FV_API fv_map_source fv_map_from_calibration(const fv_calibration *calibration, int width,
                                             int height);

/** In one pass, what remapping by `first` and then fv_warp_perspective() by `homography` would do.
 * Matrices and calibrations hold beyond the output of `first`. Maps and meshes are interpolated
 * bilinearly, and give no position more than half a pixel beyond their ends. */
FV_API fv_map_source fv_map_compose(const fv_map_source *first, const double homography[9],
                                    int width, int height);

/** Writes a source's positions as F32 maps for fv_remap(): two planes, or `map_x` alone with two
 * channels if `map_y` is null. Where there is no position they are NaN. */
FV_API fv_status fv_map_fill(fv_context *fv, const fv_map_source *source, fv_image *map_x,
                             fv_image *map_y);

/** A map in the form that is fastest to apply. It never changes, so any number of contexts and
 * pipelines may use it at once. */
typedef struct fv_map fv_map;

/** Prepares a map for sources with the size, type and channels of `src`, whose pixels and stride do
 * not matter. The map no longer needs `source` or its images.
 *
 * Memory comes from `fv`: 6.5 bytes per output pixel if the map is smooth, or 4.5 for nearest
 * sampling. Where 32 neighbours in a row are over 255 pixels apart, or only some have a position,
 * they take 8 or 10 more. A checking context counts that memory for fv_block_bytes(), taking the
 * worst case if the source's images have no pixels, and gives a map that can only be checked with.
 * A recorder rejects the call. After an error `*map` is unchanged. */
FV_API fv_status fv_map_prepare(fv_context *fv, const fv_map_source *source, const fv_image *src,
                                fv_interpolation interpolation, fv_border border, fv_map **map);

/** As fv_map_prepare(), for frames with the format, size, matrix, range and siting of `src`. Its
 * planes do not matter.
 *
 * `source` is in luma pixels, and chroma is sampled on its own grid. P010 is sampled as 16 bits.
 * Packed 4:2:2 and RGB565 are sampled as NV16 and RGB, in a temporary copy of the frame.
 *
 * The border's constant is red, green, blue and alpha from 0 to 255 whatever the format, so 0 is
 * black. A grey or depth format takes the first value, as one of its own samples. */
FV_API fv_status fv_map_prepare_frame(fv_context *fv, const fv_map_source *source,
                                      const fv_frame *src, fv_interpolation interpolation,
                                      fv_border border, fv_map **map);

/** Returns a map's memory to the context that prepared it, which must still exist and not be in use
 * by another thread. Null is ignored. */
FV_API void fv_map_destroy(fv_map *map);

/** The memory that a map takes, or would take if a checking context made it; 0 for null. */
FV_API size_t fv_map_bytes(const fv_map *map);

/** As fv_remap(). From F32 maps it gives the same bytes, except that bilinear U8 has weights of its
 * own, which are also within 1 of the exact result. Not in place. A pipeline reads the map on every
 * run, and fv_pipeline_bind_value() swaps it for one of the same shapes. */
FV_API fv_status fv_remap_prepared(fv_context *fv, const fv_image *src, fv_image *dst,
                                   const fv_map *map);

/** As fv_remap_prepared(), for a map from fv_map_prepare_frame(). `dst` has the format, matrix,
 * range and siting of `src`. */
FV_API fv_status fv_remap_prepared_frame(fv_context *fv, const fv_frame *src, fv_frame *dst,
                                         const fv_map *map);

/** Maps points of a camera's frame to the ideal view, as OpenCV's `undistortPoints` does when it
 * is given R and P and runs to convergence. With an identity `new_camera` they come out normalised.
 * Each list holds `count` pairs of x and y, and the two may be the same. A point becomes NaN
 * unless a ray that is in the model's first monotonic interval, and in front of the view, maps to
 * it. */
FV_API fv_status fv_undistort_points(fv_context *fv, const float *points, int count,
                                     float *undistorted, const fv_calibration *calibration);

/** The inverse of fv_undistort_points(): the positions that fv_map_from_calibration() gives. */
FV_API fv_status fv_distort_points(fv_context *fv, const float *points, int count, float *distorted,
                                   const fv_calibration *calibration);

/** As fv_undistort_points(), for an x and a y at the start of each of `count` structs, such as
 * `&keypoints.items->x` with a stride of `sizeof(fv_keypoint)`. Strides are multiples of 4, from 8.
 * Bytes between the points stay as they are. In place, the two strides are equal. */
FV_API fv_status fv_undistort_strided_points(fv_context *fv, const float *points,
                                             size_t src_stride_bytes, int count, float *undistorted,
                                             size_t dst_stride_bytes,
                                             const fv_calibration *calibration);

/** As fv_distort_points(), with the lists of fv_undistort_strided_points(). */
FV_API fv_status fv_distort_strided_points(fv_context *fv, const float *points,
                                           size_t src_stride_bytes, int count, float *distorted,
                                           size_t dst_stride_bytes,
                                           const fv_calibration *calibration);

/** matrix·(x, y, 1) over its third component, in double precision, with the lists of
 * fv_undistort_strided_points(). A zero divisor gives NaN. See also fv_perspective_from_affine().
 */
FV_API fv_status fv_transform_points(fv_context *fv, const float *points, size_t src_stride_bytes,
                                     int count, float *transformed, size_t dst_stride_bytes,
                                     const double matrix[9]);

/** A value for fv_calibration::new_camera, for frames of `width` × `height` and an ideal view of
 * `new_width` × `new_height`. An `alpha` of 0 keeps only valid pixels, 1 keeps all of the frame's,
 * and other values blend the two matrices.
 *
 * The calibration's rotation applies, and its own `new_camera` is ignored and may be the output.
 * Pixels that fv_undistort_points() makes NaN, or that are over 84° from the view's axis, are not
 * kept. It runs at once on any context. */
FV_API fv_status fv_compute_new_camera(fv_context *fv, const fv_calibration *calibration, int width,
                                       int height, double new_camera[9], int new_width,
                                       int new_height, double alpha);

#endif
