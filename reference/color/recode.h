/* Kernels between the formats that have a base format (src/common/frame.h) and other ones. */
#pragma once

#include "reference/kernel.h"

/* Elementwise, from U16 to U8: the rounded product of the gain and a sample, which is halved first
 * if it has 16 bits. With an offset, the product and the offset are Q6. */
typedef struct {
    bool is_halved, has_offset;
    int16_t gain_q15, offset_q6;
} fvi_narrow_params;

FVI_DECLARE_KERNEL(fvi_narrow_samples, neon, scalar);

/* Elementwise, from U8 to U16: (max(v · factor − offset, 0) >> shift) & mask. */
typedef struct {
    uint16_t factor, offset, shift, mask;
} fvi_widen_params;

FVI_DECLARE_KERNEL(fvi_widen_samples, neon, scalar);

/* Pointwise. Decoding replicates the high bits, and encoding rounds. */
typedef struct {
    int channels; /* of the 8-bit side */
    int red;      /* its channel: 0 or 2 */
} fvi_rgb565_params;

FVI_DECLARE_KERNEL(fvi_decode_rgb565, neon, scalar);
FVI_DECLARE_KERNEL(fvi_encode_rgb565, neon, scalar);

/* Pointwise, on four bytes: the source of each, for four pixels. 255 writes 255. */
typedef struct {
    uint8_t order[16];
} fvi_reorder_params;

FVI_DECLARE_KERNEL(fvi_reorder_bytes, neon, scalar);

/* A stencil of two rows. Channel c in Q6 is the sum of rounded products: of luma / 2, and of each
 * chroma minus 2¹⁵. */
typedef struct {
    int channels, red;
    int16_t luma_q14, offset_q6, chroma_gain_q13[2], green_q13[2]; /* of U, and of V */
} fvi_p010_params;

FVI_DECLARE_KERNEL(fvi_p010_to_rgb, neon, scalar);

/* A stencil of radius 1 that moves a plane by half a pixel: the rounded mean of each sample and the
 * one at the offset that `params` points to, an int of 1 or −1. */
FVI_DECLARE_KERNEL(fvi_shift_chroma, neon, scalar);
