/* Pointwise kernels on pixels whose fourth byte is alpha. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_premultiply, neon, scalar);
FVI_DECLARE_KERNEL(fvi_unpremultiply, neon, scalar);

/* Input 0 is the overlay, and input 1 is the output's previous contents. */
typedef struct {
    int channels; /* of the output */
    bool swaps_red_blue, is_straight;
} fvi_overlay_params;

FVI_DECLARE_KERNEL(fvi_overlay_rgb, neon_out_of_order, neon, scalar);

/* These two take a premultiplied overlay, and sum rounded products in Q6. */
typedef struct {
    /* Of the overlay's channels: in luma, then in each chroma in the order of the frame. Alpha's
     * weight in luma is the black level. */
    int16_t weights_q14[3][4];
    bool is_interleaved;
} fvi_overlay_yuv_params;

enum { FVI_LUMA_PRODUCT_SCALE = 16448 }; /* in Q15, from half of a product of bytes to Q6 */

FVI_DECLARE_KERNEL(fvi_overlay_luma, neon, scalar);
/* Counts chroma samples. The inputs are two rows of the overlay, then one or two chroma planes. */
FVI_DECLARE_KERNEL(fvi_overlay_chroma, neon, scalar);
/* Counts pairs of pixels. Input 0 is the pair before input 1. The odd pixel becomes the mean of
 * both odd ones, so that the mean of the pair is centred on its even pixel. */
FVI_DECLARE_KERNEL(fvi_overlay_resite, neon, scalar);
