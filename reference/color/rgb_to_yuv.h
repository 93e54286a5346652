/* A stencil kernel of two rows, from pixels of 3 or 4 channels to the planes of a YUV frame. */
#pragma once

#include "reference/color/gray.h"
#include "reference/common/layout.h"

/* Chroma is a weighted sum of blue − green and red − green, each summed over four pixels. It has
 * three bits of fraction. Its larger term is rounded and its smaller one rounded down, which
 * cancels the bias of the last rounding. */
typedef struct {
    fvi_gray_params gray;
    fvi_yuv_layout layout;
    int16_t direct_q15, cross_q15[2]; /* blue in U and red in V; red in U, and blue in V */
} fvi_rgb_to_yuv_params;

FVI_DECLARE_KERNEL(fvi_rgb_to_yuv, neon, scalar);
