/* The sums of Lucas–Kanade over one window.
 *
 * A patch is copied, minus 128, with its rows two bytes longer than the window's. It is then one
 * long row in which a pixel's neighbours lie at fixed distances, and whose gradients are 0 outside
 * the window. */
#pragma once

#include "reference/kernel.h"

#include <fovea/track.h>

enum { FVI_PATCH_BYTES = ((FV_MAX_TRACK_WINDOW + 2) * (FV_MAX_TRACK_WINDOW + 2) + 64) / 16 * 16 };

typedef struct {
    int8_t before[FVI_PATCH_BYTES]; /* the window and a one-pixel border */
    int8_t after[FVI_PATCH_BYTES];  /* the window, a column more and a row more */
    int8_t gx[FVI_PATCH_BYTES], gy[FVI_PATCH_BYTES];
    int8_t window_mask[FVI_PATCH_BYTES]; /* all ones in the window */

    /* Set by the caller. */
    const uint8_t *origin; /* the first pixel to copy */
    ptrdiff_t stride_bytes;
    int width, height;          /* of the window */
    int masked_size;            /* what `window_mask` was made for; 0 at first */
    int8_t minus_weights_q7[4]; /* of the four positions; they add up to -128 */

    /* By fvi_patch_gradients, which copies `before`. The gradients are `gain` times too large. */
    int gain;
    int32_t xx, xy, yy;
    int32_t reference_sums[2]; /* Σ gx·before and Σ gy·before */

    /* By fvi_patch_correlate, which copies `after`: Σ gx·after and Σ gy·after, with the window at
     * the top left, top right, bottom left and bottom right. All sums are below 31²·2¹⁴ < 2²⁴. */
    int32_t shifted_sums[2][4];

    /* By fvi_patch_residual: Σ |blend of the four positions − before|. */
    uint32_t residual_q7;
} fvi_patch;

FVI_INLINE int fvi_get_patch_pitch(const fvi_patch *patch)
{
    return patch->width + 2;
}

/* Gradients come from pixel·gain + offset, which lies within ±127 once −128 is raised to −127. So
 * do they, and two products with pixels then fit 16 bits. Sets the gain and returns the offset. */
FVI_INLINE int fvi_set_patch_gain(fvi_patch *patch, int min_value, int max_value)
{
    min_value = fvi_max(min_value, -INT8_MAX);
    patch->gain = 2 * INT8_MAX / fvi_max(max_value - min_value, 1);
    return -INT8_MAX - min_value * patch->gain;
}

/* The variance that rounding adds to a gradient. */
#define FVI_PATCH_ROUNDING 0.1f

FVI_DEFINE_KERNEL_TYPE(fvi_patch_variant, void, fvi_patch *patch);
FVI_DECLARE_TYPED_KERNEL(fvi_patch_variant, fvi_patch_gradients, dot, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_patch_variant, fvi_patch_correlate, dot, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_patch_variant, fvi_patch_residual, neon, scalar);

/* Σ v and Σ v² over the window, for values that are laid out as `gx` is. */
typedef struct {
    int32_t sum, square_sum;
} fvi_moments;
FVI_DEFINE_KERNEL_TYPE(fvi_moments_variant, fvi_moments, const fvi_patch *patch,
                       const int8_t *values);
FVI_DECLARE_TYPED_KERNEL(fvi_moments_variant, fvi_patch_moments, neon, scalar);

/* Replaces `before` with before·gain + offset, saturated. The product is first rounded to Q4. */
FVI_DEFINE_KERNEL_TYPE(fvi_relight_variant, void, fvi_patch *patch, int16_t gain_q12,
                       int16_t offset_q4);
FVI_DECLARE_TYPED_KERNEL(fvi_relight_variant, fvi_patch_relight, neon, scalar);
