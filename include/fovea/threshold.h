/** @file
 * Thresholds. All are exact, and work in place.
 */
#ifndef FOVEA_THRESHOLD_H
#define FOVEA_THRESHOLD_H

#include "core.h"

/** What an element becomes. NaN is not above any threshold. */
typedef enum fv_threshold_mode {
    FV_BINARY = 0,         /**< `value` above the threshold, otherwise 0. */
    FV_BINARY_INVERSE = 1, /**< 0 above the threshold, otherwise `value`. */
    FV_TRUNCATE = 2,       /**< The threshold, rounded down, above it; otherwise itself. */
    FV_TO_ZERO = 3,        /**< Itself above the threshold, otherwise 0. */
    FV_TO_ZERO_INVERSE = 4 /**< 0 above the threshold, otherwise itself. */
} fv_threshold_mode;

/** Thresholds each element of U8, U16, S16 or F32, with 1 to 4 channels. `threshold` may be
 * outside the type's range. `value` applies to the binary modes, and is rounded and saturated. */
FV_API fv_status fv_threshold(fv_context *fv, const fv_image *src, fv_image *dst, double threshold,
                              double value, fv_threshold_mode mode);

/** fv_threshold() of one U8 channel, at the threshold that fv_otsu() finds in its histogram.
 * `threshold` receives that, and may be null. */
FV_API fv_status fv_threshold_otsu(fv_context *fv, const fv_image *src, fv_image *dst,
                                   int *threshold, double value, fv_threshold_mode mode);

/** One channel of U8: 255 where every channel c of a pixel is from `low[c]` to `high[c]`, both
 * included, and 0 elsewhere. `src` is U8, U16, S16 or F32. */
FV_API fv_status fv_threshold_range(fv_context *fv, const fv_image *src, fv_image *dst,
                                    const double *low, const double *high);

/** How an adaptive threshold weights a pixel's window. */
typedef enum fv_window_weights {
    FV_BOX_WEIGHTS = 0,     /**< Equally, as fv_box() does. */
    FV_GAUSSIAN_WEIGHTS = 1 /**< As fv_gaussian() does, with OpenCV's sigma: 0.15·size + 0.35. */
} fv_window_weights;

/** The options of an adaptive threshold. */
typedef struct fv_adaptive_options {
    int size;                  /**< The window's side: odd, and at least 3. */
    double offset;             /**< Subtracted from the window's mean. */
    fv_window_weights weights; /**< The weights of that mean. */
    bool inverse;              /**< Swaps 255 and 0. */
} fv_adaptive_options;

/** A box window of 11 pixels and an offset of 2. */
FV_API fv_adaptive_options fv_adaptive_defaults(void);

/** 255 where a U8 element is above the rounded mean of its window minus `options.offset`, and
 * 0 elsewhere. */
FV_API fv_status fv_adaptive_threshold(fv_context *fv, const fv_image *src, fv_image *dst,
                                       fv_adaptive_options options, fv_border border);

#endif
