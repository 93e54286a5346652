/** @file
 * Pyramidal Lucas–Kanade tracking of points between two U8 images with one channel.
 *
 * From the coarsest level to the finest, the window around each point's nearest pixel is moved over
 * the next image, sampled bilinearly, until the difference no longer correlates with the window's
 * 3×3 Sobel gradients. These are scaled to the window's contrast and rounded to 8 bits. Only the
 * part of a window that lies inside both images counts, so no border mode applies.
 */
#ifndef FOVEA_TRACK_H
#define FOVEA_TRACK_H

#include "keypoint.h"
#include "pyramid.h"

#define FV_MAX_TRACK_WINDOW 31 /**< The maximum side of a tracking window. */

/** The outcome of tracking a point. */
typedef enum fv_track_status {
    FV_TRACK_FOUND = 0,   /**< It was tracked. */
    FV_TRACK_FLAT = 1,    /**< Its window has too little texture, in some direction. */
    FV_TRACK_OUTSIDE = 2, /**< It or its guess is NaN, or it starts or ends outside the image. */
    FV_TRACK_ONE_WAY = 3  /**< It failed the forward-backward check. */
} fv_track_status;

/** A point's new position. One that is lost keeps its old position, and has an error of 0. */
typedef struct fv_track {
    float x;                /**< In the next image, as in fv_point. */
    float y;                /**< In the next image, as in fv_point. */
    float error;            /**< The mean absolute difference of the two windows, within 2. */
    fv_track_status status; /**< Whether it was tracked. */
} fv_track;

/** A list of tracks in the caller's memory, one for each point and in their order. */
typedef struct fv_tracks {
    fv_track *items; /**< May be null if `capacity` is 0. */
    int capacity;    /**< At least the points' count, or in a pipeline their capacity. */
    int count;       /**< The items in use, lost ones too. */
    int64_t found;   /**< The points' count. */
} fv_tracks;

/** How points are tracked. Start from fv_track_defaults(). */
typedef struct fv_track_options {
    /** The window's side, from 3 to #FV_MAX_TRACK_WINDOW. An even one extends further up and left.
     */
    int window;
    /** From 1 to #FV_MAX_LEVELS, counting the full size: OpenCV's `maxLevel` + 1. Smaller
     * levels whose width or height is not above `window` are left out. */
    int levels;
    /** The maximum step count on each level, from 1 to 100. */
    int iterations;
    /** A level ends at a step no longer than this, in its own pixels. */
    double epsilon;
    /** A window is flat if the smaller eigenvalue of the mean outer product of its gradients, in
     * grey levels per pixel, is below 1024 times this: OpenCV's `minEigThreshold`. */
    double min_eigenvalue;
    /** If above 0, each point is tracked back too, and must return within this many pixels. */
    double max_round_trip;
    /** Each search starts at the x and y that its track holds, rather than at the point. */
    bool use_guesses;
    /** Compensates a change of gain and offset between the images, by matching the mean and the
     * variance of each pair of windows. Gains are from 1/8 to 8. A track's error is then taken
     * after the compensation, in the next image's grey levels. */
    bool normalize_brightness;
} fv_track_options;

/** OpenCV's defaults: a window of 21, 4 levels, 30 iterations or 0.01 pixel, and 10⁻⁴. */
FV_API fv_track_options fv_track_defaults(void);

/** Tracks `points` from `previous` into `next`, which has the same size. It builds both pyramids
 * in scratch memory, as fv_pyramid_down() does with #FV_BORDER_REFLECT. */
FV_API fv_status fv_track_points(fv_context *fv, const fv_image *previous, const fv_image *next,
                                 const fv_keypoints *points, fv_tracks *tracks,
                                 fv_track_options options);

/** The same between pyramids from fv_gaussian_pyramid(), so that each frame's is built once. They
 * have at least `options.levels` levels. Padding is not needed, and not read. */
FV_API fv_status fv_track_pyramids(fv_context *fv, const fv_pyramid *previous,
                                   const fv_pyramid *next, const fv_keypoints *points,
                                   fv_tracks *tracks, fv_track_options options);

#endif
