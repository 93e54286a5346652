/** @file
 * Pyramids of U8 images of 1 to 4 channels. Borders are any but wrap.
 */
#ifndef FOVEA_PYRAMID_H
#define FOVEA_PYRAMID_H

#include "core.h"

/** Blurs with the 5×5 binomial kernel and keeps the even pixels of the even rows. Exact.
 * `dst` has half the width and height, rounded up. */
FV_API fv_status fv_pyramid_down(fv_context *fv, const fv_image *src, fv_image *dst,
                                 fv_border border);

/** Puts `src` at the even pixels of the even rows, with zeros between, and blurs with four times
 * the 5×5 binomial kernel. Exact. The border extends `src`.
 * Each side of `dst` is twice that of `src`, or one less if the caller has sized it so. */
FV_API fv_status fv_pyramid_up(fv_context *fv, const fv_image *src, fv_image *dst,
                               fv_border border);

/** As fv_pyramid_up(), with the border of OpenCV's `pyrUp`: #FV_BORDER_REFLECT at the top and left,
 * and #FV_BORDER_REPLICATE at the bottom and right. */
FV_API fv_status fv_pyramid_up_asymmetric(fv_context *fv, const fv_image *src, fv_image *dst);

#define FV_MAX_LEVELS 16 /**< The maximum level count of a pyramid. */

/** Successively smaller copies of an image in the caller's memory, each with a border around it. */
typedef struct fv_pyramid {
    int count;                      /**< Levels, the full-size one included. */
    int padding;                    /**< Pixels of border on each side of each level. */
    fv_image levels[FV_MAX_LEVELS]; /**< With their borders; see fv_pyramid_level(). */
} fv_pyramid;

/** A pyramid whose levels follow each other in one buffer. Operations check it.
 *
 * Level 0 has the size and channels of `like`. With a `ratio` of 2, each side is half of the one
 * before, rounded up. With any other above 1, level n has the first one's sides over ratioⁿ,
 * rounded, and at least 1. Pass null for `data` to learn the size from fv_pyramid_bytes(). */
FV_API fv_pyramid fv_wrap_pyramid(void *data, const fv_image *like, fv_type type, int count,
                                  double ratio, int padding);

/** The bytes that fv_wrap_pyramid() lays a pyramid out in, or 0 if it is invalid. */
FV_API size_t fv_pyramid_bytes(const fv_pyramid *pyramid);

/** A view of a level without its border. One that does not exist is rejected by every operation. */
FV_API fv_image fv_pyramid_level(const fv_pyramid *pyramid, int level);

/** Copies `src` to level 0, and makes each further level with fv_pyramid_down(), so the ratio is 2.
 * `border` extends the blur and fills the padding. Without padding, level 0 may be `src` itself. */
FV_API fv_status fv_gaussian_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                                     fv_border border);

/** The same at any ratio, such as ORB's 1.2: each level is a bilinear fv_resize() of the one
 * before. `border` fills the padding. */
FV_API fv_status fv_resized_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                                    fv_border border);

/** Makes S16 levels at a ratio of 2, without padding. Each is the Gaussian pyramid's level minus
 * fv_pyramid_up() of the next one, and the last is the Gaussian level itself. */
FV_API fv_status fv_laplacian_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                                      fv_border border);

/** Sums a Laplacian pyramid into a U8 image, saturating at each level. With the border that made
 * the pyramid, this gives its source back exactly. */
FV_API fv_status fv_collapse_pyramid(fv_context *fv, const fv_pyramid *pyramid, fv_image *dst,
                                     fv_border border);

#endif
