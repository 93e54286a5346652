/** @file
 * Histograms, and what is made from them. Images have one channel, unless a function says
 * otherwise.
 */
#ifndef FOVEA_HISTOGRAM_H
#define FOVEA_HISTOGRAM_H

#include "core.h"

#define FV_MAX_BINS 65536 /**< The maximum bin count of a histogram. */

/** Equal bins that cover the values from `low` up to, but not including, `high`.
 * A value v falls in bin ⌊(v − low)·count / (high − low)⌋. */
typedef struct fv_bins {
    int count;   /**< From 1 to #FV_MAX_BINS. */
    double low;  /**< Within ±10³⁰. */
    double high; /**< Within ±10³⁰, and at least 10⁻³⁰ above `low`. */
} fv_bins;

/** Counts the pixels of a U8, U16, S16 or F32 image in each bin, exactly.
 *
 * Values outside the bins are left out, and so are pixels where `mask` is 0. `mask` is U8, or null.
 * `counts` has `bins.count` elements, which are overwritten.
 */
FV_API fv_status fv_histogram(fv_context *fv, const fv_image *src, const fv_image *mask,
                              uint32_t *counts, fv_bins bins);

/** Equal bins of one channel of U8, as in fv_bins. */
typedef struct fv_channel_bins {
    int channel; /**< Of the image, from 0. */
    int count;   /**< From 1 to `high` − `low`. */
    int low;     /**< The first value, from 0. */
    int high;    /**< One past the last value, up to 256. */
} fv_channel_bins;

/** The bins of a two-dimensional histogram, which is stored row by row. For one dimension, give
 * `columns` one bin from 0 to 256. */
typedef struct fv_joint_bins {
    fv_channel_bins rows;    /**< Selects a pixel's row, as hue usually does. */
    fv_channel_bins columns; /**< Selects its column, as saturation usually does. */
} fv_joint_bins;

/** As fv_histogram(), over two channels of a U8 image with 1 to 4. `counts` has
 * `bins.rows.count` × `bins.columns.count` elements. */
FV_API fv_status fv_compute_joint_histogram(fv_context *fv, const fv_image *src,
                                            const fv_image *mask, uint32_t *counts,
                                            fv_joint_bins bins);

/** One channel of U8: the count of each pixel's bin times `scale`, rounded and saturated, or 0
 * outside the bins. `src` and `counts` are as for fv_compute_joint_histogram(). */
FV_API fv_status fv_back_project(fv_context *fv, const fv_image *src, fv_image *dst,
                                 const uint32_t *counts, fv_joint_bins bins, double scale);

/** The first of `bin_count` bins at which the cumulative count reaches `percent` of the total, and
 * is not 0. So 0 and 100 give the first and last bins in use, and 50 the median. A histogram with
 * no counts gives 0. */
FV_API fv_status fv_percentile(fv_context *fv, const uint32_t *counts, int bin_count, int *bin,
                               double percent);

/** Otsu's threshold: the last bin of the darker class, in the split with the maximum variance
 * between two classes. Ties go to the lowest bin. With fewer than two bins in use it is 0. */
FV_API fv_status fv_otsu(fv_context *fv, const uint32_t *counts, int bin_count, int *bin);

/** Equalises the histogram of U8, with the bytes of OpenCV's `equalizeHist`. Works in place. */
FV_API fv_status fv_equalize(fv_context *fv, const fv_image *src, fv_image *dst);

#define FV_MAX_TILES 256 /**< The maximum tile count on a side of fv_clahe()'s grid. */

/** The maximum tile count of that grid for U16, where each tile takes 128 KiB of scratch. */
#define FV_MAX_U16_TILES 1024

/** Contrast-limited adaptive equalisation of U8 or U16, within 1 of OpenCV's `CLAHE`. Works in
 * place.
 *
 * Each tile of a `tiles_x` × `tiles_y` grid is equalised with its histogram clipped at `clip` times
 * the mean bin, and pixels blend the four nearest tiles. A `clip` of 0 means no limit.
 */
FV_API fv_status fv_clahe(fv_context *fv, const fv_image *src, fv_image *dst, double clip,
                          int tiles_x, int tiles_y);

#endif
