/** @file
 * Hough transforms for lines and segments.
 */
#ifndef FOVEA_HOUGH_H
#define FOVEA_HOUGH_H

#include "keypoint.h"

/** The points where x·cos(theta) + y·sin(theta) = rho. */
typedef struct fv_line {
    float rho;     /**< In pixels; may be negative. */
    float theta;   /**< In radians, from 0 to below π. */
    int32_t votes; /**< The pixels on it. */
} fv_line;

/** A list of lines, with the members of fv_keypoints. */
typedef struct fv_lines {
    fv_line *items; /**< May be null if `capacity` is 0. */
    int capacity;   /**< From 0 to #FV_MAX_ITEMS. */
    int count;      /**< The items in use. */
    int64_t found;  /**< How many there were, whether or not they fitted. */
} fv_lines;

/** Two edge pixels and the line between them. */
typedef struct fv_segment {
    int32_t x1; /**< The first end's column. */
    int32_t y1; /**< The first end's row. */
    int32_t x2; /**< The second end's column. */
    int32_t y2; /**< The second end's row. */
} fv_segment;

/** A list of segments, with the members of fv_keypoints. */
typedef struct fv_segments {
    fv_segment *items; /**< May be null if `capacity` is 0. */
    int capacity;      /**< From 0 to #FV_MAX_ITEMS. */
    int count;         /**< The items in use. */
    int64_t found;     /**< How many there were, whether or not they fitted. */
} fv_segments;

/** The parameters of both transforms. Angles times steps of rho are at most 2²⁸. */
typedef struct fv_hough_options {
    double rho_step; /**< In pixels, from 0.1 to 1000. */
    int angle_count; /**< Steps of theta in 180°, from 1 to 3600. */
    int min_votes;   /**< From 1 to 32767. */
    int min_length;  /**< Segments only: the minimum extent in x or in y. */
    int max_gap;     /**< Segments only: the maximum number of consecutive missing pixels. */
} fv_hough_options;

/** Steps of 1 pixel and 1°, 80 votes, a length of 30 and a gap of 10. */
FV_API fv_hough_options fv_hough_defaults(void);

/** Each non-zero pixel of `edges`, U8 with one channel, votes for the nearest rho at every theta.
 * Lists the cells with at least `min_votes` that are maxima among their four neighbours, most votes
 * first; ties go to the lower theta, then the lower rho. */
FV_API fv_status fv_hough_lines(fv_context *fv, const fv_image *edges, fv_lines *lines,
                                fv_hough_options options);

/** The progressive probabilistic transform of Matas, Galambos and Kittler, in a fixed pseudorandom
 * order on one thread. When a pixel's vote brings a line to `min_votes`, that line is followed
 * both ways from it, and its pixels are removed. A full list keeps the longest segments. They are
 * listed longest first. */
FV_API fv_status fv_hough_segments(fv_context *fv, const fv_image *edges, fv_segments *segments,
                                   fv_hough_options options);

#endif
