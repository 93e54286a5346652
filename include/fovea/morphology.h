/** @file
 * Filters that select one pixel of a window: morphology, medians and local maxima. All are exact.
 *
 * Each takes 1 to 4 channels and any border but wrap, and works in place at any thread count.
 */
#ifndef FOVEA_MORPHOLOGY_H
#define FOVEA_MORPHOLOGY_H

#include "filter.h"

/** The maximum side of a median, or of a shape that is not a rectangle. */
#define FV_MAX_SHAPE_SIDE 255

/** Which pixels of a window count. */
typedef enum fv_shape_kind {
    FV_RECTANGLE = 0, /**< All of them. */
    FV_CROSS = 1,     /**< The centre's row and column. */
    FV_DISC = 2,      /**< The inscribed ellipse, as OpenCV's `MORPH_ELLIPSE` draws it. */
    FV_MASK = 3       /**< Those where the mask is not 0. */
} fv_shape_kind;

/** A window whose centre is at (width / 2, height / 2), rounded down. */
typedef struct fv_shape {
    fv_shape_kind kind;  /**< Which of its pixels count. */
    int width;           /**< At least 1. */
    int height;          /**< At least 1. */
    const uint8_t *mask; /**< For #FV_MASK: `width` × `height` bytes, row by row, not all 0. */
} fv_shape;

/** A square shape of any kind but #FV_MASK. */
static inline fv_shape fv_shape_of(fv_shape_kind kind, int size)
{
    fv_shape shape = {kind, size, size, NULL};
    return shape;
}

/** The maximum U8 or U16 pixel under the shape. With the replicate border, only pixels of the
 * image count under a rectangle, a cross or a disc. */
FV_API fv_status fv_dilate(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                           fv_border border);

/** The minimum pixel; otherwise as fv_dilate(). */
FV_API fv_status fv_erode(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                          fv_border border);

/** fv_erode(), and then fv_dilate() with the shape reflected through its centre, fused: removes
 * bright specks, and shifts nothing whatever the shape. */
FV_API fv_status fv_open(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                         fv_border border);

/** fv_dilate(), and then fv_erode() with the shape reflected, fused: fills dark holes. */
FV_API fv_status fv_close(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                          fv_border border);

#define FV_MAX_ITERATIONS 64 /**< The maximum iteration count of fv_apply_morphology(). */

/** What fv_apply_morphology() computes. Differences saturate at 0. */
typedef enum fv_morphology {
    FV_MORPH_ERODE = 0,    /**< As fv_erode(). */
    FV_MORPH_DILATE = 1,   /**< As fv_dilate(). */
    FV_MORPH_OPEN = 2,     /**< As fv_open(). */
    FV_MORPH_CLOSE = 3,    /**< As fv_close(). */
    FV_MORPH_GRADIENT = 4, /**< The dilation minus the erosion. */
    FV_MORPH_TOP_HAT = 5,  /**< The source minus the opening. */
    FV_MORPH_BLACK_HAT = 6 /**< The closing minus the source. */
} fv_morphology;

/** An operation in which each erosion and each dilation is applied `iterations` times, fused. */
FV_API fv_status fv_apply_morphology(fv_context *fv, const fv_image *src, fv_image *dst,
                                     fv_morphology operation, fv_shape shape, int iterations,
                                     fv_border border);

/** The median of a square of odd `size`: U8 at any size, at a cost that does not grow past size 9,
 * and U16 at sizes 3 and 5. */
FV_API fv_status fv_median(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                           fv_border border);

/** The median of the U8 pixels under a shape of at most 15 × 15. Of an even count, it is the upper
 * of the middle two. */
FV_API fv_status fv_median_under(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                                 fv_border border);

/** Keeps each U8, U16, S16 or F32 pixel that is a maximum of its 3×3 window, and makes the rest 0.
 * Ties go to the last pixel: a pixel must be at least the four before it, in raster order, and
 * above the four after it. */
FV_API fv_status fv_suppress_non_maxima(fv_context *fv, const fv_image *src, fv_image *dst,
                                        fv_border border);

#endif
