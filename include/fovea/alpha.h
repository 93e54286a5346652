/** @file
 * Alpha: premultiplication, and overlays. Images are U8 with alpha in the last of four channels.
 */
#ifndef FOVEA_ALPHA_H
#define FOVEA_ALPHA_H

#include "frame.h"

/** Each colour becomes colour · alpha / 255, exactly. May be in place. */
FV_API fv_status fv_premultiply_alpha(fv_context *fv, const fv_image *src, fv_image *dst);

/** Each colour becomes min(255 · colour / alpha, 255) within 1, or 0 where alpha is 0. Opaque
 * pixels do not change. May be in place. */
FV_API fv_status fv_unpremultiply_alpha(fv_context *fv, const fv_image *src, fv_image *dst);

/** Whether an image's colours are already multiplied by its alpha. */
typedef enum fv_alpha_mode {
    FV_STRAIGHT_ALPHA = 0,     /**< They are not, as in PNG files. */
    FV_PREMULTIPLIED_ALPHA = 1 /**< They are, as from Cairo and most compositors. */
} fv_alpha_mode;

/** Draws `overlay` over `dst`: dst = premultiplied overlay + dst · (1 − alpha / 255).
 *
 * RGB is exact. A fourth channel of `dst` blends in the same way, so a `dst` that is not opaque
 * must be premultiplied. YUV is within 1. Centred chroma is blended by the mean over its pixels,
 * and left-sited chroma by weights of 1, 2 and 1 around its column. Transparent pixels change
 * nothing.
 *
 * @param fv The context.
 * @param overlay #FV_RGBA or #FV_BGRA.
 * @param dst Updated: #FV_RGB, #FV_BGR, #FV_RGBA, #FV_BGRA, #FV_RGBX, #FV_BGRX, #FV_NV12, #FV_NV21,
 * #FV_I420 or #FV_YV12.
 * @param x The column of the overlay's left edge: any, since the overlay is clipped.
 * @param y The row of its top edge.
 * @param mode Of `overlay`.
 */
FV_API fv_status fv_composite_overlay(fv_context *fv, const fv_frame *overlay, fv_frame *dst, int x,
                                      int y, fv_alpha_mode mode);

#endif
