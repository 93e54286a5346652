/* NEON YUV to RGB: dst = saturate((luma term + chroma term + 32) >> 6), in S16. Sixteen pixels
 * are two halves of eight: the even and the odd ones where they share chroma, and otherwise the
 * left and the right. */
#include "reference/color/yuv_to_rgb.h"
#include "kernels/channels.h"

typedef struct {
    uint8x16_t luma_order, chroma_order[2], luma_q7;
    uint16x8_t black_q7;
    int16x8_t chroma_gain_q13[2], green_q13[2];
} conversion_constants;

/* What chroma adds to each channel: within ±275, with six bits of fraction. */
typedef struct {
    int16x8_t val[3];
} chroma_terms;

/* From signed chroma in the high byte of each lane. */
FVI_INLINE chroma_terms compute_chroma_terms(const conversion_constants *constants,
                                             uint8x16_t first, uint8x16_t second)
{
    return (chroma_terms){{vqdmulhq_s16((int16x8_t)first, constants->chroma_gain_q13[0]),
                           vaddq_s16(vqdmulhq_s16((int16x8_t)first, constants->green_q13[0]),
                                     vqdmulhq_s16((int16x8_t)second, constants->green_q13[1])),
                           vqdmulhq_s16((int16x8_t)second, constants->chroma_gain_q13[1])}};
}

FVI_INLINE uint8x16_t center_chroma(uint8x16_t chroma)
{
    return veorq_u8(chroma, vdupq_n_u8(0x80));
}

FVI_INLINE uint8x16_t load_eight_chromas(const uint8_t *src)
{
    return (uint8x16_t)vshll_n_u8(veor_u8(vld1_u8(src), vdup_n_u8(0x80)), 8);
}

typedef struct {
    uint8x16_t lumas;
    chroma_terms halves[2];
} yuv_block;

/* From sixteen lumas and eight pairs of chromas. */
FVI_INLINE yuv_block unpack_semiplanar(const conversion_constants *constants, uint8x16_t lumas,
                                       uint8x16_t pairs)
{
    pairs = center_chroma(pairs);
    chroma_terms terms =
        compute_chroma_terms(constants, vqtbl1q_u8(pairs, constants->chroma_order[0]),
                             vqtbl1q_u8(pairs, constants->chroma_order[1]));
    return (yuv_block){vqtbl1q_u8(lumas, constants->luma_order), {terms, terms}};
}

/* `luma_byte` is the offset of the first luma in a packed row: 0 or 1. */
FVI_INLINE yuv_block load_block(const conversion_constants *constants, const uint8_t *const src[3],
                                size_t x, int luma_byte, fvi_yuv_kind kind)
{
    if (kind == FVI_PACKED_422) {
        uint8x16x2_t bytes = vld2q_u8(src[0] + 2 * x);
        return unpack_semiplanar(constants, bytes.val[luma_byte], bytes.val[1 - luma_byte]);
    }
    uint8x16_t lumas = vld1q_u8(src[0] + x);
    if (kind == FVI_PLANAR_444) {
        uint8x16x2_t first = vzipq_u8(vdupq_n_u8(0), center_chroma(vld1q_u8(src[1] + x)));
        uint8x16x2_t second = vzipq_u8(vdupq_n_u8(0), center_chroma(vld1q_u8(src[2] + x)));
        return (yuv_block){lumas,
                           {compute_chroma_terms(constants, first.val[0], second.val[0]),
                            compute_chroma_terms(constants, first.val[1], second.val[1])}};
    }
    if (kind != FVI_PLANAR_420 && kind != FVI_PLANAR_422)
        return unpack_semiplanar(constants, lumas, vld1q_u8(src[1] + x));
    chroma_terms terms = compute_chroma_terms(constants, load_eight_chromas(src[1] + x / 2),
                                              load_eight_chromas(src[2] + x / 2));
    return (yuv_block){vqtbl1q_u8(lumas, constants->luma_order), {terms, terms}};
}

/* The halving subtraction keeps the sign of luma below black. */
FVI_INLINE fvi_channels compute_pixels(const conversion_constants *constants, yuv_block block,
                                       bool is_alpha_first, fvi_yuv_kind kind)
{
    int16x8_t low = (int16x8_t)vhsubq_u16(
        vmull_u8(vget_low_u8(block.lumas), vget_low_u8(constants->luma_q7)), constants->black_q7);
    int16x8_t high =
        (int16x8_t)vhsubq_u16(vmull_high_u8(block.lumas, constants->luma_q7), constants->black_q7);
    fvi_channels pixels;
    pixels.val[is_alpha_first ? 0 : 3] = vdupq_n_u8(UINT8_MAX);
    FVI_UNROLL
    for (int c = 0; c < 3; c++) {
        uint8x8_t first = vqrshrun_n_s16(vqaddq_s16(low, block.halves[0].val[c]), 6);
        uint8x8_t second = vqrshrun_n_s16(vqaddq_s16(high, block.halves[1].val[c]), 6);
        pixels.val[c + is_alpha_first] =
            kind == FVI_PLANAR_444 ? vcombine_u8(first, second) : fvi_zip_halves(first, second);
    }
    return pixels;
}

/* On Armv7, GCC builds a tuple of three full vectors on the stack, and of three halves in
 * registers. */
FVI_INLINE void store_pixels(uint8_t *dst, fvi_channels pixels, int channels)
{
    if (FVI_HAS_32_VECTORS || channels != 3) {
        fvi_store_channels(dst, pixels, channels, 1);
        return;
    }
    const uint8x16_t *planes = pixels.val;
    vst3_u8(dst, ((uint8x8x3_t){
                     {vget_low_u8(planes[0]), vget_low_u8(planes[1]), vget_low_u8(planes[2])}}));
    vst3_u8(dst + 24, ((uint8x8x3_t){{vget_high_u8(planes[0]), vget_high_u8(planes[1]),
                                      vget_high_u8(planes[2])}}));
}

FVI_INLINE void convert_blocks(const fvi_kernel_args *args, const conversion_constants *constants,
                               int channels, bool is_alpha_first, int luma_byte, fvi_yuv_kind kind)
{
    const fvi_yuv_layout *layout = &((const fvi_yuv_to_rgb_params *)args->params)->layout;
    const uint8_t *src[2][3];
    FVI_UNROLL
    for (int y = 0; y < 2; y++) {
        src[y][0] = fvi_get_input_row(args, 0, y);
        src[y][1] = fvi_get_input_row(args, layout->chroma[0].plane, y);
        src[y][2] = fvi_get_input_row(args, layout->chroma[1].plane, y);
    }
    uint8_t *upper = fvi_get_output_row(args, 0, 0), *lower = fvi_get_output_row(args, 0, 1);
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        yuv_block above = load_block(constants, src[0], x, luma_byte, kind), below = above;
        if (fvi_get_chroma_rows(kind) == 1)
            below = load_block(constants, src[1], x, luma_byte, kind);
        else
            below.lumas = vqtbl1q_u8(vld1q_u8(src[1][0] + x), constants->luma_order);
        store_pixels(upper, compute_pixels(constants, above, is_alpha_first, kind), channels);
        store_pixels(lower, compute_pixels(constants, below, is_alpha_first, kind), channels);
        upper += 16 * (size_t)channels;
        lower += 16 * (size_t)channels;
    }
}

FVI_INLINE void convert_rows(const fvi_kernel_args *args, const conversion_constants *constants,
                             int channels, bool is_alpha_first, fvi_yuv_kind kind)
{
    const fvi_yuv_to_rgb_params *params = args->params;
    if (kind == FVI_PACKED_422 && params->layout.luma.first_byte)
        convert_blocks(args, constants, channels, is_alpha_first, 1, kind);
    else
        convert_blocks(args, constants, channels, is_alpha_first, 0, kind);
}

/* One chroma of eight pairs into the high bytes of 16-bit lanes: an index of 255 gives 0. */
FVI_INLINE uint8x16_t make_chroma_order(fvi_channel_layout chroma)
{
    const uint8x16_t first_of_pairs = {255, 0, 255, 2,  255, 4,  255, 6,
                                       255, 8, 255, 10, 255, 12, 255, 14};
    return vorrq_u8(first_of_pairs, vdupq_n_u8(2 * chroma.first_byte >= chroma.step_bytes));
}

FVI_ARMV7_OPTIONS("no-tree-pre")
FVI_NEON_KERNEL(fvi_yuv_to_rgb, .vector_width = 16, .row_count = 2)
{
    const fvi_yuv_to_rgb_params *params = args->params;
    const uint8x16_t evens_first = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
    const conversion_constants constants = {
        evens_first,
        {make_chroma_order(params->layout.chroma[0]), make_chroma_order(params->layout.chroma[1])},
        vdupq_n_u8(params->luma_q7),
        vdupq_n_u16(params->black_q7),
        {vdupq_n_s16(params->chroma_gain_q13[0]), vdupq_n_s16(params->chroma_gain_q13[1])},
        {vdupq_n_s16(params->green_q13[0]), vdupq_n_s16(params->green_q13[1])}};
    if (params->channels == 3)
        FVI_WITH_YUV_KIND(params->layout.kind, convert_rows, args, &constants, 3, false);
    else if (params->is_alpha_first)
        FVI_WITH_YUV_KIND(params->layout.kind, convert_rows, args, &constants, 4, true);
    else
        FVI_WITH_YUV_KIND(params->layout.kind, convert_rows, args, &constants, 4, false);
}
