/** @file
 * Linear filters.
 *
 * Each takes 1 to 4 channels and any border but wrap. Where the output has the input's type it may
 * be the input, at any thread count. A kernel of even size extends one pixel further left,
 * or up. */
#ifndef FOVEA_FILTER_H
#define FOVEA_FILTER_H

#include "core.h"

#define FV_MAX_KERNEL_SIDE 1023 /**< The maximum side of a rectangular kernel. */
#define FV_MAX_TAPS 1024        /**< The maximum tap count of fv_convolve(). */

/** Blurs U8, U16 or F32 with a square Gaussian kernel.
 *
 * `size` is odd, or 0 for 2⌈3·sigma⌉ + 1. A `sigma` of 0 gives the binomial kernel, which is exact
 * for U8 up to size 11 and for U16 up to size 5. Other integer results are within 1 on any input.
 * A constant image stays constant.
 */
FV_API fv_status fv_gaussian(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                             double sigma, fv_border border);

/** As a sigma of fv_gaussian_xy() or fv_get_gaussian_taps(): the kernel that OpenCV uses for a
 * sigma of 0. That is a fixed table up to size 9, and beyond it a sigma of 0.15·size + 0.35. */
#define FV_OPENCV_SIGMA (-1.0)

/** As fv_gaussian(), with a size and a sigma for each axis. Where the axes differ, integer results
 * are within 1. */
FV_API fv_status fv_gaussian_xy(fv_context *fv, const fv_image *src, fv_image *dst, int width,
                                int height, double sigma_x, double sigma_y, fv_border border);

/** Writes the `size` taps of one axis of fv_gaussian_xy(), which add up to 1. `size` is odd. It
 * runs at once on any context. */
FV_API fv_status fv_get_gaussian_taps(fv_context *fv, float *taps, int size, double sigma);

/** The mean of a `width` × `height` window of U8, U16 or F32, at a cost that does not grow with the
 * window. Integers are within 1. */
FV_API fv_status fv_box(fv_context *fv, const fv_image *src, fv_image *dst, int width, int height,
                        fv_border border);

/** The exact Sobel gradients of U8, for a `size` of 3, 5 or 7. Either output may be null.
 *
 * They are S16 or S32. Size 7 could overflow S16, so it needs S32. gx is positive where the image
 * brightens to the right, and gy where it brightens downwards.
 */
FV_API fv_status fv_sobel(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy, int size,
                          fv_border border);

/** As fv_sobel(), with the 3×3 Scharr kernel: −1 0 1, smoothed along the other axis by 3 10 3. */
FV_API fv_status fv_scharr(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                           fv_border border);

/** As fv_sobel(), with the unsmoothed kernel −1 0 1. */
FV_API fv_status fv_central_difference(fv_context *fv, const fv_image *src, fv_image *gx,
                                       fv_image *gy, fv_border border);

/** The exact Laplacian of U8, in S16 or S32: for `size` 1, the four neighbours minus four times the
 * centre; for 3, 5 or 7, the sum of Sobel's second derivatives. Size 7 needs S32. */
FV_API fv_status fv_laplacian(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                              fv_border border);

/** The sum of U8 pixels times `width` × `height` taps, row by row and not flipped, over `divisor`.
 *
 * `dst` is U8, S16 or S32; an empty one becomes U8. The result is exact: rounded to nearest and
 * saturated. `divisor` is a power of two, or at most 2²¹ for U8 and 2¹⁴ for S16. Taps whose sum
 * could overflow 32 bits are rejected.
 */
FV_API fv_status fv_convolve(fv_context *fv, const fv_image *src, fv_image *dst,
                             const int16_t *taps, int width, int height, int divisor,
                             fv_border border);

/** As fv_convolve(), with the kernel `taps_x[x]`·`taps_y[y]`, in two passes. */
FV_API fv_status fv_convolve_separable(fv_context *fv, const fv_image *src, fv_image *dst,
                                       const int16_t *taps_x, int width, const int16_t *taps_y,
                                       int height, int divisor, fv_border border);

/** Where a kernel of float taps is placed, and what is added to its sum. */
typedef struct fv_convolve_options {
    int anchor_x;  /**< The kernel's column over the output pixel, or −1 for width / 2. */
    int anchor_y;  /**< The kernel's row over the output pixel, or −1 for height / 2. */
    double offset; /**< Added before rounding. */
} fv_convolve_options;

/** A centred kernel and no offset. */
FV_API fv_convolve_options fv_convolve_defaults(void);

/** The sum of pixels times `width` × `height` finite taps, row by row and not flipped, in single
 * precision. Pixels under a tap of 0 are not read.
 *
 * `src` and `dst` are each U8, U16, S16 or F32; an empty `dst` gets the type of `src`. A pipeline
 * copies the taps, and can rebind them. */
FV_API fv_status fv_convolve_float(fv_context *fv, const fv_image *src, fv_image *dst,
                                   const float *taps, int width, int height,
                                   fv_convolve_options options, fv_border border);

/** As fv_convolve_float(), with the kernel `taps_x[x]`·`taps_y[y]`, in two passes. */
FV_API fv_status fv_convolve_separable_float(fv_context *fv, const fv_image *src, fv_image *dst,
                                             const float *taps_x, int width, const float *taps_y,
                                             int height, fv_convolve_options options,
                                             fv_border border);

#define FV_SCHARR_SIZE (-1) /**< As fv_derivative_options::size: the 3×3 Scharr kernel. */

/** Which derivative fv_differentiate() takes. */
typedef struct fv_derivative_options {
    int order_x; /**< From 0 to 2. */
    int order_y; /**< From 0 to 2; not 0 if `order_x` is. */
    /** Of Sobel's kernel: 3, 5 or 7, or 1 for three taps without smoothing. Or #FV_SCHARR_SIZE, for
     * which the orders add up to 1. */
    int size;
    double scale;  /**< Multiplies the derivative; within ±10³⁰. */
    double offset; /**< Added after that. */
} fv_derivative_options;

/** The first derivative in x by the 3×3 Sobel kernel, with a scale of 1 and no offset. */
FV_API fv_derivative_options fv_derivative_defaults(void);

/** A scaled derivative, in single precision. `src` and `dst` are each U8, U16, S16 or F32; an empty
 * `dst` becomes F32. */
FV_API fv_status fv_differentiate(fv_context *fv, const fv_image *src, fv_image *dst,
                                  fv_derivative_options options, fv_border border);

/** The kernel of fv_laplacian() times `scale`, plus `offset`, with the types of
 * fv_differentiate(). */
FV_API fv_status fv_compute_scaled_laplacian(fv_context *fv, const fv_image *src, fv_image *dst,
                                             int size, double scale, double offset,
                                             fv_border border);

#endif
