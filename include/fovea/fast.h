/** @file
 * FAST-9 corners of a U8 image with one channel.
 *
 * A pixel is a corner at threshold t if nine in a row of the sixteen on a circle of radius 3 are
 * all brighter than it by more than t, or all darker. Its score is the highest such t. Pixels
 * within 3 of an edge are not tested. Corners are listed by row and then by column.
 *
 * `mask` is U8, or null. A corner where it is 0 is left out but still suppresses others.
 */
#ifndef FOVEA_FAST_H
#define FOVEA_FAST_H

#include "keypoint.h"

/** Finds the corners that OpenCV's `FAST` does, at a `threshold` from 0 to 255.
 * With `suppress`, a corner must score above 0 and above its eight neighbours. */
FV_API fv_status fv_fast(fv_context *fv, const fv_image *src, const fv_image *mask,
                         fv_keypoints *corners, int threshold, bool suppress);

/** Which corners next to others are kept. */
typedef enum fv_fast_suppression {
    FV_SUPPRESS_NONE = 0, /**< All of them. */
    FV_SUPPRESS_TIES = 1, /**< Those that score above their eight neighbours, as in OpenCV. */
    /** Those that score at least as much as the four neighbours before them, in raster order, and
     * above the four after: the rule of OpenVX and Compute Library. */
    FV_KEEP_LAST_TIE = 2
} fv_fast_suppression;

/** As fv_fast(), with a choice of rule. Under suppression a corner must score above 0. */
FV_API fv_status fv_find_fast_corners(fv_context *fv, const fv_image *src, const fv_image *mask,
                                      fv_keypoints *corners, int threshold,
                                      fv_fast_suppression suppression);

/** How fv_fast_grid() spreads its corners. */
typedef struct fv_fast_cells {
    int width;         /**< Of a cell, at least 4. Cells start at the image's top left. */
    int height;        /**< Of a cell, at least 4. */
    int count;         /**< The maximum corner count that a cell keeps, at least 1. */
    int low_threshold; /**< For cells with no corner; from 0 to `threshold`. */
} fv_fast_cells;

/** Cells of 32×32 pixels that keep 4 corners, and a low threshold of 7. */
FV_API fv_fast_cells fv_fast_cell_defaults(void);

/** The strongest few corners of each cell, with suppression, which extends across cells.
 * A cell that has none at `threshold` is searched again at `cells.low_threshold`. */
FV_API fv_status fv_fast_grid(fv_context *fv, const fv_image *src, const fv_image *mask,
                              fv_keypoints *corners, int threshold, fv_fast_cells cells);

#endif
