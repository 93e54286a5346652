/** @file
 * Padding images and tensors of any type, with any border, however wide. Elements are copied
 * exactly.
 *
 * Both work in place where `src` is the view of `dst` that the padding surrounds.
 */
#ifndef FOVEA_PAD_H
#define FOVEA_PAD_H

#include "core.h"

/** Pixels to add on each side, none negative. */
typedef struct fv_padding {
    int top;    /**< Rows above. */
    int bottom; /**< Rows below. */
    int left;   /**< Columns before. */
    int right;  /**< Columns after. */
} fv_padding;

/** Copies `src` into the middle of `dst`, which is larger by `padding`, and fills the rest. */
FV_API fv_status fv_pad(fv_context *fv, const fv_image *src, fv_image *dst, fv_padding padding,
                        fv_border border);

/** Adds `before[d]` and `after[d]` elements to each dimension d of a tensor, outermost first.
 * A constant border uses its first value. */
FV_API fv_status fv_pad_tensor(fv_context *fv, const fv_tensor *src, fv_tensor *dst,
                               const int *before, const int *after, fv_border border);

#endif
