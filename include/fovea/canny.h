/** @file
 * Canny's edge detector.
 */
#ifndef FOVEA_CANNY_H
#define FOVEA_CANNY_H

#include "core.h"

/** Marks the edges of a U8 image with one channel: 255 on an edge, and 0 elsewhere.
 *
 * The gradient is Sobel's of `size` 3, 5 or 7 with a replicated border, and `norm` measures it. A
 * pixel is a candidate if its gradient is above `low` and a maximum across the edge. Edges are the
 * candidates above `high`, and all that are 8-connected to one through other candidates.
 *
 * The thresholds are from 0 to 10⁹, in the gradient's own units, and are swapped if `low` is the
 * greater. At size 7, gradients are first rounded to multiples of 16. All this is as in OpenCV.
 *
 * Works in place. Scratch is about a third of a byte per pixel, whatever the image shows.
 */
FV_API fv_status fv_canny(fv_context *fv, const fv_image *src, fv_image *edges, double low,
                          double high, int size, fv_norm norm);

#endif
