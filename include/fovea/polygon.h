/** @file
 * Measures of polygons and sets of points, and moments.
 *
 * A polygon has from 0 to #FV_MAX_ITEMS points, which must be finite. With none, every measure is
 * 0. Areas and lengths have at least 40 bits of precision, and other arithmetic is in double
 * precision, so tests of collinearity are exact for integer coordinates of up to 2²⁵. The functions
 * that take a polygon compute at once: a pipeline cannot record them.
 */
#ifndef FOVEA_POLYGON_H
#define FOVEA_POLYGON_H

#include "keypoint.h"

/** The coordinates of a pixel. */
typedef struct fv_int_point {
    int32_t x; /**< To the right. */
    int32_t y; /**< Downwards. */
} fv_int_point;

/** A list of pixels' coordinates; see keypoint.h. */
typedef struct fv_int_points {
    fv_int_point *items; /**< May be null if `capacity` is 0. */
    int capacity;        /**< From 0 to #FV_MAX_ITEMS. */
    int count;           /**< The items in use. */
    int64_t found;       /**< How many there were, whether or not they fitted. */
} fv_int_points;

/** A list of a polygon's vertices; see keypoint.h. If not all fit, it holds the first. */
typedef struct fv_vertices {
    fv_point *items; /**< May be null if `capacity` is 0. */
    int capacity;    /**< From 0 to #FV_MAX_ITEMS. */
    int count;       /**< The items in use. */
    int64_t found;   /**< How many there were, whether or not they fitted. */
} fv_vertices;

/** A view of packed points in the caller's memory. */
typedef struct fv_polygon {
    const void *points; /**< May be null if `count` is 0. */
    int count;          /**< Of points. */
    fv_type type;       /**< #FV_F32 for fv_point, or #FV_S32 for fv_int_point. */
} fv_polygon;

/** A view of float points. */
FV_API fv_polygon fv_wrap_points(const fv_point *points, int count);

/** A view of integer points. */
FV_API fv_polygon fv_wrap_int_points(const fv_int_point *points, int count);

/** A rectangle at any angle, or the ellipse inscribed in it. */
typedef struct fv_rotated_rect {
    fv_point center; /**< Where its diagonals meet. */
    float width;     /**< The side that points along `angle`. */
    float height;    /**< The other side. */
    float angle;     /**< In degrees from the x axis towards the y axis. */
} fv_rotated_rect;

/** Computes the four corners, clockwise on the screen; at angle 0, from the top left. */
FV_API void fv_rotated_rect_corners(fv_rotated_rect rect, fv_point corners[4]);

/** A circle. */
typedef struct fv_circle {
    fv_point center; /**< In pixels. */
    float radius;    /**< In pixels. */
} fv_circle;

/** The moments up to the third order. Element [p][q] weights x to the power p and y to the power q,
 * and is 0 where p + q exceeds 3. If the mass is 0, so is every member. */
typedef struct fv_moments {
    double raw[4][4];     /**< About the origin. `raw[0][0]` is the area or the mass. */
    double central[4][4]; /**< About the centroid. */
    double center_x;      /**< Of the centroid. */
    double center_y;      /**< Of the centroid. */
} fv_moments;

/** Computes the enclosed area, for either winding order. */
FV_API fv_status fv_polygon_area(fv_context *fv, fv_polygon polygon, double *area);

/** Computes the length, with the edge from the last point to the first if `is_closed`. */
FV_API fv_status fv_polygon_perimeter(fv_context *fv, fv_polygon polygon, double *perimeter,
                                      bool is_closed);

/** Finds the smallest box of pixels that holds the points, rounded down: one point gives 1×1. A box
 * that `int` cannot describe is an error. */
FV_API fv_status fv_polygon_bounds(fv_context *fv, fv_polygon polygon, fv_rect *bounds);

/** Tests whether the polygon has an area, and turns one way and only once around. Repeated points
 * and points within an edge are ignored. */
FV_API fv_status fv_polygon_is_convex(fv_context *fv, fv_polygon polygon, bool *is_convex);

/** Computes the distance from `point` to the boundary: positive inside, by the even-odd rule,
 * negative outside, and 0 on it. Without points it is −∞. */
FV_API fv_status fv_polygon_signed_distance(fv_context *fv, fv_polygon polygon, double *distance,
                                            fv_point point);

/** Computes the moments of the enclosed region. */
FV_API fv_status fv_polygon_moments(fv_context *fv, fv_polygon polygon, fv_moments *moments);

/** Computes the moments of a U8 image with one channel. With `is_binary`, every pixel that is not 0
 * counts as 1. A pipeline can record this. */
FV_API fv_status fv_image_moments(fv_context *fv, const fv_image *src, fv_moments *moments,
                                  bool is_binary);

/** Lists the corners of the convex hull, clockwise on the screen, from the minimum x and then the
 * minimum y. Collinear points give their two ends, and equal points one. Takes O(n log n) time. */
FV_API fv_status fv_convex_hull(fv_context *fv, fv_polygon polygon, fv_vertices *hull);

/** Lists some of the points, in order, so that no other is farther than `tolerance` from the edge
 * that replaces it (Douglas and Peucker's method). An open polygon keeps its ends. Takes O(n log n)
 * time: a part that keeps splitting near its end is split in its middle half instead. */
FV_API fv_status fv_simplify_polygon(fv_context *fv, fv_polygon polygon, fv_vertices *simplified,
                                     double tolerance, bool is_closed);

/** Finds the rectangle of minimum area around the points. Its angle is from 0 up to 90. */
FV_API fv_status fv_min_area_rect(fv_context *fv, fv_polygon polygon, fv_rotated_rect *rect);

/** Finds the smallest circle around the points, with a radius that is rounded up to hold them. */
FV_API fv_status fv_enclosing_circle(fv_context *fv, fv_polygon polygon, fv_circle *circle);

#endif
