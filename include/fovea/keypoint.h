/** @file
 * Points, keypoints, and lists of them.
 *
 * Every list has the same four members. The caller sets `items` and `capacity`, and an operation
 * that fills the list sets `count` and `found`. If more were found than fit, the list holds the
 * strongest; ties go to the first in raster order.
 *
 * A pipeline uses a list in place, so one stage can fill it and the next can read it. Between runs
 * its members may change, but `capacity` may not grow beyond what was recorded.
 */
#ifndef FOVEA_KEYPOINT_H
#define FOVEA_KEYPOINT_H

#include "core.h"

#define FV_MAX_ITEMS (1 << 26) /**< The maximum capacity of a list. */

/** A position in pixels. Pixel (x, y) has its centre at those integer coordinates. */
typedef struct fv_point {
    float x; /**< To the right. */
    float y; /**< Downwards. */
} fv_point;

/** A position that a detector chose. */
typedef struct fv_keypoint {
    float x;     /**< As in fv_point. */
    float y;     /**< As in fv_point. */
    float score; /**< The detector's measure: higher is stronger. */
    float angle; /**< In degrees from the x axis towards the y axis; 0 until it is measured. */
} fv_keypoint;

/** A list of keypoints in the caller's memory. */
typedef struct fv_keypoints {
    fv_keypoint *items; /**< May be null if `capacity` is 0. */
    int capacity;       /**< From 0 to #FV_MAX_ITEMS. */
    int count;          /**< The items in use. */
    int64_t found;      /**< How many there were, whether or not they fitted. */
} fv_keypoints;

#endif
