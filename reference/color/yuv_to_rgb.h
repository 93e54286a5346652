/* A stencil kernel of two rows, from the planes of a YUV frame to pixels of 3 or 4 channels. */
#pragma once

#include "reference/common/layout.h"

/* Chroma 0 is the one that drives channel 0, so the kernel is the same for RGB and BGR. Each term
 * has six bits of fraction: luma's is (Y · luma_q7 − black_q7) / 2. */
typedef struct {
    fvi_yuv_layout layout;
    int channels;
    bool is_alpha_first; /* the colors are then channels 1 to 3 */
    uint8_t luma_q7;
    uint16_t black_q7;
    int16_t chroma_gain_q13[2], green_q13[2];
} fvi_yuv_to_rgb_params;

FVI_DECLARE_KERNEL(fvi_yuv_to_rgb, neon, scalar);
