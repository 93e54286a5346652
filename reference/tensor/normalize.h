/* The kernels that follow resizing in frame to tensor. Samples are uint16_t with eight bits of
 * fraction. All inputs, and the outputs of the point kernels, are scratch that is padded to a
 * vector. */
#pragma once

#include "reference/common/layout.h"

/* From Y, U and V to three channels: 4·((Y − black_q8) / 2 · luma_q14 + Σ (chroma − 2¹⁵) ·
 * gain_q13), each product divided by 2¹⁵. The output has 257 units per 8-bit LSB, so saturating to
 * 16 bits clamps to 0–255. Chroma 0 contributes to channel 0. */
typedef struct {
    bool has_paired_chroma; /* input 1 has both, interleaved */
    bool is_interleaved;    /* output 0 has all three */
    uint16_t black_q8;
    int16_t luma_q14, chroma_gain_q13[2], green_q13[2];
} fvi_yuv_q8_params;

FVI_DECLARE_KERNEL(fvi_yuv_to_rgb_q8, neon, scalar);

/* From interleaved red, green and blue to BT.601 luma. */
enum { FVI_RED_Q15 = 9798, FVI_GREEN_Q15 = 19235, FVI_BLUE_Q15 = 3735 };
FVI_DECLARE_KERNEL(fvi_rgb_to_gray_q8, neon, scalar);

/* From samples to a tensor's elements, for any count. Constants repeat every three elements, and a
 * count that is not a multiple of three has equal ones. */
enum { FVI_NORMALIZED_BLOCK = 24 };
typedef struct {
    fv_type type;
    /* Floats are (2¹⁵ + sample / 256 − biased_mean) · scale. */
    float biased_mean[FVI_NORMALIZED_BLOCK / 2], scale[FVI_NORMALIZED_BLOCK / 2];
    /* S8 is (sample − 2¹⁵) · gain / 2¹⁵ + offset, with `bits` of fraction. U8 is 128 more. */
    int16_t gain[FVI_NORMALIZED_BLOCK], offset[FVI_NORMALIZED_BLOCK];
    int bits;
} fvi_normalize_params;

FVI_DEFINE_KERNEL_TYPE(fvi_normalize_variant, void, void *dst, const uint16_t *src,
                       const fvi_normalize_params *params, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_normalize_variant, fvi_normalize, neon, scalar);

/* fvi_yuv_to_rgb_q8 and then fvi_normalize in one, to three planes of F32, for any count.  */
FVI_DEFINE_KERNEL_TYPE(fvi_yuv_to_floats_variant, void, float *const dst[3],
                       const uint16_t *const src[3], const fvi_yuv_q8_params *params,
                       const fvi_normalize_params planes[3], size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_yuv_to_floats_variant, fvi_yuv_to_floats, neon, scalar);
