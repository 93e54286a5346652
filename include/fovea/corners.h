/** @file
 * Harris and Shi–Tomasi corners of a U8 image with one channel.
 *
 * Both measure the matrix [a b; b c] of the sums of gx², gx·gy and gy² over a block around each
 * pixel. As in OpenCV, the gradients are Sobel's over 255 · block · 2^(size − 1), and an even block
 * extends further up and left. The sums are exact, except that sizes 5 and 7 first round the
 * gradients to as many bits, at least 11, as the sums can hold.
 */
#ifndef FOVEA_CORNERS_H
#define FOVEA_CORNERS_H

#include "keypoint.h"

#define FV_MAX_CORNER_BLOCK 31  /**< The maximum fv_cornerness::block. */
#define FV_MAX_REFINE_RADIUS 31 /**< The maximum fv_refinement::radius. */

/** The function of the matrix that gives the response. */
typedef enum fv_corner_measure {
    FV_SHI_TOMASI = 0, /**< The smaller eigenvalue. */
    FV_HARRIS = 1      /**< a·c − b² − k·(a + c)². */
} fv_corner_measure;

/** How a pixel's response is computed. */
typedef struct fv_cornerness {
    fv_corner_measure measure; /**< The formula. */
    int block;                 /**< The block's side, from 1 to #FV_MAX_CORNER_BLOCK. */
    int size;                  /**< Of the Sobel kernel: 3, 5 or 7. */
    double k;                  /**< Harris's, from 0 to 1; usually 0.04. */
} fv_cornerness;

/** Shi and Tomasi's measure of 3×3 gradients. */
FV_API fv_cornerness fv_shi_tomasi(int block);

/** Harris's measure of 3×3 gradients. */
FV_API fv_cornerness fv_harris(int block, double k);

/** Every pixel's response, in F32. The error is under 10⁻⁶ of a + c, or for Harris of its square.
 * `border` extends the image and then the gradients, which are 0 beyond a constant one. */
FV_API fv_status fv_corner_response(fv_context *fv, const fv_image *src, fv_image *dst,
                                    fv_cornerness cornerness, fv_border border);

/** Which corners fv_good_features() selects. */
typedef struct fv_corner_limits {
    int count;      /**< The maximum count, up to #FV_MAX_ITEMS; or 0 for all. */
    double quality; /**< A response must be above this fraction of the maximum: from 0 to 1. */
    double spacing; /**< The minimum distance between corners, from 0 to 10⁶ pixels. */
    /** A response must also be above this, in the units of fv_corner_response(); from 0. With a
     * `quality` of 0 it is the only threshold. */
    double threshold;
} fv_corner_limits;

/** Any count, a quality of 0.01 and a spacing of 10 pixels. */
FV_API fv_corner_limits fv_corner_limit_defaults(void);

/** The best corners, strongest first; ties are in raster order.
 *
 * Candidates are the pixels off the image's edge whose response, with a reflected border, is above
 * that of the four neighbours before them and no less than that of the four after. (They win ties
 * with the top row and left column.) In order of strength, each is kept unless a kept one is nearer
 * than the spacing. `found` is how many were kept.
 *
 * `mask` is U8, or null. Where it is 0, a pixel is no candidate and cannot be the maximum.
 *
 * Only a few rows of responses exist at a time. Each worker's scratch has capacity for
 * count · ⌈spacing⌉² candidates of 8 bytes, or for a quarter of the pixels if that is less.
 */
FV_API fv_status fv_good_features(fv_context *fv, const fv_image *src, const fv_image *mask,
                                  fv_keypoints *corners, fv_cornerness cornerness,
                                  fv_corner_limits limits);

/** How fv_refine_corners() searches. */
typedef struct fv_refinement {
    int radius; /**< The window is 2·radius + 1 pixels square; from 1 to #FV_MAX_REFINE_RADIUS. */
    int dead_zone;  /**< The radius of an ignored centre, below `radius`; or −1 for none. */
    int iterations; /**< The maximum step count, from 1 to 100. */
    double epsilon; /**< A step no longer than this is the last; from 0 to 100 pixels. */
} fv_refinement;

/** A radius of 5, no dead zone, 40 iterations and an epsilon of 0.001. */
FV_API fv_refinement fv_refinement_defaults(void);

/** Moves each corner to where the edges in its window meet, as OpenCV's `cornerSubPix` does.
 *
 * The border is replicated. A corner stays as it is if it is outside the image or NaN, if
 * its window is flat, or if it would leave the image or move by more than the radius on
 * an axis. */
FV_API fv_status fv_refine_corners(fv_context *fv, const fv_image *src, fv_keypoints *corners,
                                   fv_refinement refinement);

#endif
