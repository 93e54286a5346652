/** @file
 * Motion detection against a running-average background.
 */
#ifndef FOVEA_MOTION_H
#define FOVEA_MOTION_H

#include "core.h"

/** Compares a frame with a background and then updates the background, in one pass.
 *
 * @param fv The context.
 * @param frame One channel of U8.
 * @param ignore U8 or null. Nothing moves where it is not 0, but the background is still updated.
 * @param background U16 in 8.8 fixed point, as fv_accumulate_weighted() keeps it. It becomes
 *     (1 − alpha)·background + alpha·frame, within 2/256 LSB. However small a positive
 *     `alpha` is, a still frame's value is reached. To start, copy a frame with an `alpha` of 1.
 * @param moving U8: 255 where the frame differs from the old background, rounded to an integer, by
 *     more than `threshold`, and 0 elsewhere. It may be `frame`, or null if `count` is not.
 * @param count Receives the number of moving pixels, or is null.
 * @param threshold From 0 to 255.
 * @param alpha From 0 to 1.
 */
FV_API fv_status fv_detect_motion(fv_context *fv, const fv_image *frame, const fv_image *ignore,
                                  fv_image *background, fv_image *moving, uint32_t *count,
                                  int threshold, double alpha);

#endif
