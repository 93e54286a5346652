/** @file
 * Resizing to the size of `dst`, at any ratio. An empty output needs only its width and height.
 *
 * With scale = src size / dst size on each axis:
 * - #FV_NEAREST takes pixel ⌊(x + ½) · scale⌋, exactly. Any type.
 * - #FV_NEAREST_FLOOR takes pixel ⌊x · scale⌋ as OpenCV does: in double, with scale = 1 / (dst size
 *   / src size), so an integer product can fall short. Any type.
 * - #FV_BILINEAR, #FV_BICUBIC and #FV_LANCZOS sample at (x + ½) · scale − ½, with replicated edges.
 * - #FV_AREA gives the mean from x · scale to (x + 1) · scale.
 *
 * All but the first two take U8, U16, S16, F16 and F32. U8 results are within 1, and the others are
 * computed in single precision. An equal size copies. A constant image stays constant, except for
 * the last bits of F32 that is bicubic, Lanczos or antialiased. An infinity or NaN reaches only the
 * outputs that cover it. Not in place.
 */
#ifndef FOVEA_RESIZE_H
#define FOVEA_RESIZE_H

#include "frame.h"

/** Resizes an image of 1 to 4 channels. */
FV_API fv_status fv_resize(fv_context *fv, const fv_image *src, fv_image *dst,
                           fv_interpolation interpolation);

/** Resizes with the centres of the corner pixels aligned, as some networks were trained to
 * expect: fv_resize_with_options() with #FV_ALIGN_CORNERS. */
FV_API fv_status fv_resize_aligned(fv_context *fv, const fv_image *src, fv_image *dst,
                                   fv_interpolation interpolation);

/** Where output pixel x is in the source. */
typedef enum fv_resize_alignment {
    FV_ALIGN_CENTERS = 0, /**< (x + ½) · scale − ½ */
    FV_ALIGN_CORNERS = 1, /**< x · (src size − 1) / (dst size − 1) */
    FV_ALIGN_TOP_LEFT = 2 /**< x · scale, as in Compute Library and TensorFlow 1 */
} fv_resize_alignment;

/** How to resize. */
typedef struct fv_resize_options {
    fv_interpolation interpolation; /**< The filter. */
    /** #FV_AREA and `antialias` require centres. #FV_NEAREST_FLOOR is always top left, and rejects
     * corners. #FV_NEAREST at the top left takes pixel ⌊x · scale⌋, exactly. */
    fv_resize_alignment alignment;
    /** Filters as Pillow does, without its rounding between the passes: the filter widens by the
     * reduction, bicubic has a = −0.5, Lanczos has three lobes, and taps beyond the edges are
     * dropped. It does not change #FV_AREA. Nearest sampling rejects it. */
    bool antialias;
} fv_resize_options;

/** Bilinear, with centres aligned and no antialiasing. */
FV_API fv_resize_options fv_resize_defaults(void);

/** As fv_resize(), with a choice of alignment and antialiasing. */
FV_API fv_status fv_resize_with_options(fv_context *fv, const fv_image *src, fv_image *dst,
                                        fv_resize_options options);

/** Resizes a frame to one of the same format, matrix and range, each component on its own grid.
 * P010 is resized as U16, so the low six bits of the result hold a fraction. */
FV_API fv_status fv_resize_frame(fv_context *fv, const fv_frame *src, fv_frame *dst,
                                 fv_interpolation interpolation);

#endif
