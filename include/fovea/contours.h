/** @file
 * The boundaries of the shapes in a mask.
 */
#ifndef FOVEA_CONTOURS_H
#define FOVEA_CONTOURS_H

#include "polygon.h"

#define FV_MAX_CONTOUR_PIXELS (1 << 30) /**< The largest mask, in pixels. */

/** Which boundaries are listed. */
typedef enum fv_contour_mode {
    FV_CONTOURS_EXTERNAL = 0, /**< The outer boundaries of the shapes that are in no hole. */
    FV_CONTOURS_LIST = 1,     /**< Those of all shapes and holes, as siblings. */
    FV_CONTOURS_TREE = 2      /**< The same, each below the one that encloses it. */
} fv_contour_mode;

/** Which points of a boundary are listed. */
typedef enum fv_contour_points {
    FV_CONTOUR_CORNERS = 0,   /**< The ends of horizontal, vertical and diagonal runs. */
    FV_CONTOUR_ALL_PIXELS = 1 /**< Every boundary pixel, each time that it is passed. */
} fv_contour_points;

/** One closed boundary. The links are indices in its list, or −1. */
typedef struct fv_contour {
    int first_point;  /**< An index in the list of points. */
    int point_count;  /**< At least 1. */
    int parent;       /**< The contour that encloses it; always −1 outside #FV_CONTOURS_TREE. */
    int first_child;  /**< The first contour whose parent it is. */
    int next_sibling; /**< The next contour with the same parent. */
    int is_hole;      /**< 1 for the boundary of a hole, 0 for that of a shape. */
} fv_contour;

/** A list of contours; see keypoint.h. */
typedef struct fv_contours {
    fv_contour *items; /**< May be null if `capacity` is 0. */
    int capacity;      /**< From 0 to #FV_MAX_ITEMS. */
    int count;         /**< The items in use. */
    int64_t found;     /**< How many there were, whether or not they fitted. */
} fv_contours;

/** Traces the shapes of a U8 image with one channel: its pixels that are not 0, joined diagonally
 * too. The contours, their order and their points are those of OpenCV's `findContours`.
 *
 * If either list is too small, the result is the contours that start first in raster order, each of
 * them complete, and each list's `found` is the capacity that it needs.
 *
 * Time is linear in the pixels. Scratch is 8 bytes per pixel, which a checkerboard needs; other
 * images touch little of it. */
FV_API fv_status fv_find_contours(fv_context *fv, const fv_image *src, fv_contours *contours,
                                  fv_int_points *points, fv_contour_mode mode,
                                  fv_contour_points selection);

/** The points of contour `index`, in place. Empty if there is no such contour. */
FV_API fv_polygon fv_contour_polygon(const fv_contours *contours, const fv_int_points *points,
                                     int index);

#endif
