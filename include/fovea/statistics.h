/** @file
 * Sums, counts and extremes of U8, U16, S16 and F32 images.
 *
 * Where a function takes a `mask`, it is one channel of U8 or null, and pixels where it is 0 are
 * left out. Results do not depend on the thread count.
 */
#ifndef FOVEA_STATISTICS_H
#define FOVEA_STATISTICS_H

#include "core.h"

/** The sum of each channel, into as many elements of `sums`. Integers are exact at any image size,
 * and F32 is added in double precision. */
FV_API fv_status fv_sum(fv_context *fv, const fv_image *src, const fv_image *mask, double *sums);

/** Each channel's mean and population standard deviation, in double precision. A large mean
 * does not reduce the deviation's accuracy. Both are 0 if the mask leaves no pixel. */
FV_API fv_status fv_mean_stddev(fv_context *fv, const fv_image *src, const fv_image *mask,
                                double *means, double *stddevs);

/** Counts the pixels of a one-channel image that are not 0. NaN is not 0. */
FV_API fv_status fv_count_nonzero(fv_context *fv, const fv_image *src, uint32_t *count);

/** A minimum or maximum pixel. Where there is none, the value is 0 and the position is (−1, −1). */
typedef struct fv_extreme {
    double value; /**< The pixel's. */
    int x;        /**< The column of the first such pixel in raster order. */
    int y;        /**< Its row. */
} fv_extreme;

/** The minimum and the maximum of a one-channel image. NaN is left out. */
FV_API fv_status fv_min_max(fv_context *fv, const fv_image *src, const fv_image *mask,
                            fv_extreme *minimum, fv_extreme *maximum);

/** The integral images of one channel of U8: sums of the pixels, and of their squares, above and to
 * the left. Either output may be null.
 *
 * An output is one pixel larger than `src` each way, with a first row and column of zeros, as in
 * OpenCV. It may instead have the size of `src`, and then leaves those zeros out. It is U32 or U64;
 * an empty `sums` becomes U32 and an empty `squares` U64. U32 is rejected where it could overflow:
 * past 16,843,009 pixels for `sums` and 66,051 for `squares`. It runs on one thread.
 */
FV_API fv_status fv_integral(fv_context *fv, const fv_image *src, fv_image *sums,
                             fv_image *squares);

#endif
