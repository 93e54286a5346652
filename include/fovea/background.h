/** @file
 * Background subtraction with a mixture of Gaussians.
 */
#ifndef FOVEA_BACKGROUND_H
#define FOVEA_BACKGROUND_H

#include "core.h"

/** The parameters of fv_subtract_background(), which mean what they do to OpenCV's MOG2.
 * Variances are in squared levels, and thresholds in variances. */
typedef struct fv_background_options {
    double learning_rate;   /**< 1 / history, from 0 to 1, in steps of 2⁻¹⁵. 0 freezes the model. */
    double threshold;       /**< On the squared distance to a background mode: 0 to 127. */
    double match_threshold; /**< On the squared distance to the mode to update: 0 to 127. */
    double background_ratio; /**< The fraction of the weight that is background: 0 to 1. */
    double initial_variance; /**< Of a new mode: `min_variance` to `max_variance`. */
    double min_variance;     /**< From 1 to `max_variance`. */
    double max_variance;     /**< Up to 127. */
} fv_background_options;

/** MOG2's: a rate of 0.002, thresholds of 16 and 9, a ratio of 0.9, and variances of 15, 4 and 75.
 */
FV_API fv_background_options fv_background_defaults(void);

/** The shape of the model for frames of this size, without pixels: 18 bytes for each frame pixel.
 * Point `data` at fv_image_bytes() of zeros, which is a model that has seen nothing. Its contents
 * are private, and may change between releases. */
FV_API fv_image fv_get_background_model_shape(int width, int height);

/** Classifies a one-channel U8 frame and updates the model: Zivkovic's method with three modes for
 * each pixel, in 16-bit fixed point.
 *
 * `foreground` is U8: 0 where the pixel is within `threshold` of a background mode, and otherwise
 * 255, as in all of the first frame. OpenCV's automatic rate for frame n, counted from 1, is the
 * larger of 1 / 2n and 1 / history. */
FV_API fv_status fv_subtract_background(fv_context *fv, const fv_image *frame, fv_image *model,
                                        fv_image *foreground, fv_background_options options);

#endif
