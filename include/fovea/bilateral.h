/** @file
 * The bilateral filter.
 */
#ifndef FOVEA_BILATERAL_H
#define FOVEA_BILATERAL_H

#include "core.h"

#define FV_MAX_BILATERAL_DIAMETER 63 /**< The maximum diameter of fv_bilateral(). */

/** The mean of the pixels within `diameter` / 2 (rounded down, and at least 1) of each pixel,
 * weighted by exp(−r² / 2`sigma_space`² − δ² / 2`sigma_color`²), within 1. Here r is their distance
 * and δ the sum of their channels' absolute differences, as in OpenCV.
 *
 * `src` is U8 with 1 or 3 channels, or U16 depth with 1. A depth of 0 is a hole: it has no weight,
 * and it stays 0. `dst` may be `src`.
 *
 * A `diameter` of 0 means a radius of 1.5·`sigma_space`, rounded. Sigmas are from 0.01 to 10⁶. */
FV_API fv_status fv_bilateral(fv_context *fv, const fv_image *src, fv_image *dst, int diameter,
                              double sigma_color, double sigma_space, fv_border border);

#endif
