/** @file
 * ORB features of a U8 image with one channel: oriented corners with 256-bit descriptors.
 *
 * A keypoint maps to its nearest pixel, and the image is extended by #FV_BORDER_REFLECT. One that
 * is outside the image, or NaN, gets an angle of 0 and a descriptor of zeros.
 */
#ifndef FOVEA_ORB_H
#define FOVEA_ORB_H

#include "match.h"
#include "pyramid.h"

#define FV_ORB_RADIUS 15 /**< Of the disc that orients a keypoint, and of a pattern's square. */

/** The pairs of pixels that a descriptor compares. */
typedef struct fv_orb_pattern {
    /** For each bit, x and y of one offset and then of another, each within ±#FV_ORB_RADIUS. */
    int8_t pairs[256][4];
} fv_orb_pattern;

/** The pattern that a null argument selects. It is Fovea's own and **differs from OpenCV's**, so
 * stored OpenCV descriptors and vocabularies need fv_get_rublee_orb_pattern(). */
FV_API const fv_orb_pattern *fv_orb_default_pattern(void);

/** The pattern that Rublee et al. (2011) published, which OpenCV, ORB-SLAM and their vocabularies
 * use. Prefer it. Its numbers are under the BSD 3-Clause licence in `LICENSE.orb-pattern`. */
FV_API const fv_orb_pattern *fv_get_rublee_orb_pattern(void);

/** Sets each keypoint's angle, from 0 to below 360, to the direction of the centroid of the disc
 * around it. The disc is OpenCV's. */
FV_API fv_status fv_orb_orient(fv_context *fv, const fv_image *src, fv_keypoints *keypoints);

/** Describes each keypoint. `descriptors` must have capacity for their count, or in a
 * pipeline for their capacity.
 *
 * The image is blurred by a 7×7 fv_gaussian() with a sigma of 2. The pattern is rotated by the
 * keypoint's angle, to within 0.002 pixel, and rounded to integer offsets. A bit is 1 if the first
 * of its pair is the darker. An angle that is not finite counts as 0. `pattern` may be null. */
FV_API fv_status fv_orb_describe(fv_context *fv, const fv_image *src, const fv_keypoints *keypoints,
                                 fv_descriptors *descriptors, const fv_orb_pattern *pattern);

/** How fv_orb() finds features. Start from fv_orb_defaults(). */
typedef struct fv_orb_options {
    int levels;    /**< From 1 to #FV_MAX_LEVELS. Smaller ones that are all margin are left out. */
    double ratio;  /**< From one level's sides to the next, from 1.01 to 4. */
    int threshold; /**< Of fv_fast(). */
    int margin;    /**< Pixels along each level's edges in which no corner is taken, from 0. */
    const fv_orb_pattern *pattern; /**< May be null. */
    /** Spreads each level's keypoints evenly, as ORB-SLAM does: it takes FAST corners from cells of
     * 35 pixels, and keeps the strongest in each leaf of a quadtree. */
    bool spread;
    /** With `spread`, the FAST threshold of cells that have no corner: up to `threshold`, and
     * usually 7. With 0 they are not searched again. */
    int low_threshold;
} fv_orb_options;

/** OpenCV's defaults: 8 levels at a ratio of 1.2, a threshold of 20 and a margin of 31. */
FV_API fv_orb_options fv_orb_defaults(void);

/** Finds, orients and describes up to `keypoints->capacity` corners. `descriptors` needs as much.
 *
 * Each level is a bilinear fv_resize() of the one before, and has a fraction of the capacity in
 * proportion to its sides. Of twice that many of its strongest FAST corners, it keeps those with
 * the best Harris response (7×7, k = 0.04), which is their score.
 *
 * Keypoints are in pixels of `src`, listed level by level and then strongest first. `found` counts
 * all FAST corners. `mask` is U8 or null, as for fv_fast(). `level_counts` is null, or gets the
 * number of keypoints from each of `options.levels` levels. */
FV_API fv_status fv_orb(fv_context *fv, const fv_image *src, const fv_image *mask,
                        fv_keypoints *keypoints, fv_descriptors *descriptors, int *level_counts,
                        fv_orb_options options);

/** As fv_orb(), and writes each keypoint's level to `levels`, which has `keypoints->capacity`
 * elements. A keypoint of level n covers about 31·ratioⁿ pixels. */
FV_API fv_status fv_find_orb_features(fv_context *fv, const fv_image *src, const fv_image *mask,
                                      fv_keypoints *keypoints, fv_descriptors *descriptors,
                                      int *levels, fv_orb_options options);

#endif
