/** @file
 * Flips, transposition and rotations by multiples of 90°, for any type and count of channels. Not
 * in place.
 */
#ifndef FOVEA_ORIENT_H
#define FOVEA_ORIENT_H

#include "core.h"

/** What a flip reverses. */
typedef enum fv_flip_mode {
    FV_FLIP_HORIZONTAL = 1, /**< Left and right are swapped, as in a mirror. */
    FV_FLIP_VERTICAL = 2,   /**< Top and bottom are swapped. */
    FV_FLIP_BOTH = 3        /**< A rotation by 180°. */
} fv_flip_mode;

/** Flips an image. */
FV_API fv_status fv_flip(fv_context *fv, const fv_image *src, fv_image *dst, fv_flip_mode mode);

/** dst(x, y) = src(y, x). */
FV_API fv_status fv_transpose(fv_context *fv, const fv_image *src, fv_image *dst);

/** Rotates an image clockwise by `degrees`: a multiple of 90, which may be negative. */
FV_API fv_status fv_rotate(fv_context *fv, const fv_image *src, fv_image *dst, int degrees);

#endif
