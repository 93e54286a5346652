/** @file
 * Stereo: rectification, disparity, speckle removal, depth and 3-D points.
 *
 * A disparity image is S16 in 1/16 pixel: left pixel (x, y) shows what right pixel (x − d, y)
 * shows. An invalid pixel is 16·(`min_disparity` − 1). Columns where part of the search range is
 * outside the right image are invalid.
 */
#ifndef FOVEA_STEREO_H
#define FOVEA_STEREO_H

#include "core.h"
#include "map.h"

/** The parameters of block matching. They mean what they do to OpenCV's `StereoBM`. */
typedef struct fv_stereo_bm_options {
    int min_disparity;     /**< The first disparity searched, from −1024 to 1024. */
    int disparity_count;   /**< A multiple of 16, from 16 to 256. */
    int block_size;        /**< Odd, from 5 to 51. */
    int prefilter_cap;     /**< The horizontal Sobel gradient is clipped to ± this: 1 to 63. */
    int texture_threshold; /**< The minimum sum of a block's absolute gradients: 0 to 65535. */
    /** From 0 to 100. Every disparity over 1 from the best must cost more than this percentage
     * above it. 0 disables the test. */
    int uniqueness_ratio;
} fv_stereo_bm_options;

/** 64 disparities from 0, blocks of 15, a cap of 31, a texture of 10 and a ratio of 15. */
FV_API fv_stereo_bm_options fv_stereo_bm_defaults(void);

/** Block matching on a rectified pair of one-channel U8 images.
 *
 * The cost is the sum of absolute differences of clipped gradients, whose border is replicated. A
 * difference counts as at most 65535 / `block_size`², which has no effect up to a block of 31 at
 * the default cap. Ties go to the largest disparity. The fraction is the vertex of the symmetric V
 * through the best cost and its two neighbours. */
FV_API fv_status fv_stereo_bm(fv_context *fv, const fv_image *left, const fv_image *right,
                              fv_image *disparity, fv_stereo_bm_options options);

/** The parameters of semi-global matching. Costs and penalties are in census bits. */
typedef struct fv_stereo_sgm_options {
    int min_disparity;    /**< As in fv_stereo_bm_options. */
    int disparity_count;  /**< As in fv_stereo_bm_options. */
    int block_size;       /**< The side of the square of 24 census samples: odd, from 3 to 11. */
    int small_penalty;    /**< For a step of 1 between neighbours: 0 to `large_penalty`. */
    int large_penalty;    /**< For a larger step: 1 to 61. */
    int uniqueness_ratio; /**< As in fv_stereo_bm_options. */
    /** The left-right check: a pixel is invalid if its disparity differs by more than this from
     * that of the cheapest match to the same right pixel. Up to 256; −1 disables the check. */
    int max_left_right_difference;
} fv_stereo_sgm_options;

/** 64 disparities from 0, a block of 5, penalties of 12 and 48, a ratio of 10 and a check of 1. */
FV_API fv_stereo_sgm_options fv_stereo_sgm_defaults(void);

/** Semi-global matching on a rectified pair of one-channel U8 images.
 *
 * Hamming distances of census codes are aggregated along paths from the left, the right and above.
 * The path from above restarts 8 rows before each multiple of 128 rows, so threads share the
 * work with the same result. Each takes about 3·width·`disparity_count` bytes, at any height.
 * Ties and fractions are as in fv_stereo_bm(). */
FV_API fv_status fv_stereo_sgm(fv_context *fv, const fv_image *left, const fv_image *right,
                               fv_image *disparity, fv_stereo_sgm_options options);

/** Sets small regions of an S16 image to `invalid_value`, as OpenCV's `filterSpeckles` does.
 *
 * Valid pixels that share an edge and differ by at most `max_difference` (0 to 65535, in the
 * image's units) are in one region. Regions of at most `max_area` pixels are removed. `dst` may be
 * `src`. */
FV_API fv_status fv_filter_speckles(fv_context *fv, const fv_image *src, fv_image *dst,
                                    int invalid_value, int max_area, int max_difference);

/** depth = `focal_baseline` / d, for d in pixels, in single precision.
 *
 * `focal_baseline` is the focal length in pixels times the baseline in the unit of depth, from
 * 10⁻⁹ to 10¹². `depth` is F32 by default, or U16, which rounds. It is 0 where d is not positive or
 * is below `min_disparity`, and where U16 cannot hold it. */
FV_API fv_status fv_disparity_to_depth(fv_context *fv, const fv_image *disparity, fv_image *depth,
                                       double focal_baseline, int min_disparity);

/** (X, Y, Z, W) = `q`·(x, y, d, 1), for d in pixels and a row-major 4×4 matrix, in single
 * precision. `points` is F32 with three channels: X/W, Y/W and Z/W, or NaN where d is below
 * `min_disparity` or W is 0. */
FV_API fv_status fv_disparity_to_points(fv_context *fv, const fv_image *disparity, fv_image *points,
                                        const double q[16], int min_disparity);

/** As fv_disparity_to_points(), but every disparity is valid, and a W of 0 gives infinities. */
FV_API fv_status fv_reproject_disparity(fv_context *fv, const fv_image *disparity, fv_image *points,
                                        const double q[16]);

/** Two cameras side by side, as OpenCV's `stereoCalibrate` gives them. */
typedef struct fv_stereo_rig {
    fv_calibration left;   /**< Its `rotation` and `new_camera` are ignored. */
    fv_calibration right;  /**< Likewise. */
    double rotation[9];    /**< R: a point p of the left camera is R·p + T to the right one. */
    double translation[3]; /**< T. Its x is negative, and its largest component. */
    int width;             /**< Of the images. */
    int height;            /**< Of the images. */
} fv_stereo_rig;

/** Two ideal views with the same camera matrix, in which a point has the same row. */
typedef struct fv_stereo_rectification {
    fv_calibration left;   /**< For fv_map_from_calibration(). */
    fv_calibration right;  /**< For fv_map_from_calibration(). */
    double q[16];          /**< For fv_disparity_to_points(), in the left view's coordinates. */
    double focal_baseline; /**< For fv_disparity_to_depth(), in the unit of `translation`. */
} fv_stereo_rectification;

/** Rotates each camera by half of their relative rotation, and then both so that the baseline is
 * the x axis. The views have the mean vertical focal length, and the mean of the two image centres
 * stays at the centre. The result is computed at once, on any kind of context. */
FV_API fv_status fv_stereo_rectify(fv_context *fv, const fv_stereo_rig *rig,
                                   fv_stereo_rectification *rectification);

#endif
