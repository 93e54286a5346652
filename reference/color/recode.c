/* Scalar kernels for U16 samples, RGB565, byte orders and chroma siting; see recode.h. */
#include "reference/color/recode.h"

#include "reference/common/layout.h"

FVI_SCALAR_KERNEL(fvi_narrow_samples)
{
    const fvi_narrow_params params = *(const fvi_narrow_params *)args->params;
    const uint16_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        int product =
            fvi_multiply_q15_rounded((int16_t)(src[i] >> params.is_halved), params.gain_q15);
        dst[i] =
            fvi_saturate_u8(params.has_offset ? (product + params.offset_q6 + 32) >> 6 : product);
    }
}

FVI_SCALAR_KERNEL(fvi_widen_samples)
{
    const fvi_widen_params params = *(const fvi_widen_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint16_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = (uint16_t)(fvi_max(src[i] * params.factor - params.offset, 0) >> params.shift &
                            params.mask);
}

FVI_SCALAR_KERNEL(fvi_decode_rgb565)
{
    const fvi_rgb565_params params = *(const fvi_rgb565_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += 2, dst += params.channels) {
        int word = src[0] | src[1] << 8;
        dst[params.channels - 1] = UINT8_MAX;
        dst[params.red] = (uint8_t)((word >> 11) * 33 >> 2);
        dst[1] = (uint8_t)((word >> 5 & 63) * 65 >> 4);
        dst[2 - params.red] = (uint8_t)((word & 31) * 33 >> 2);
    }
}

/* round(value·(2^bits − 1) / 255), within 1. */
FVI_INLINE int reduce_bits(int value, int bits)
{
    return (value + ((127 - value + (1 << (bits - 1))) >> bits)) >> (8 - bits);
}

FVI_SCALAR_KERNEL(fvi_encode_rgb565)
{
    const fvi_rgb565_params params = *(const fvi_rgb565_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += params.channels, dst += 2) {
        uint16_t word =
            (uint16_t)(reduce_bits(src[params.red], 5) << 11 | reduce_bits(src[1], 6) << 5 |
                       reduce_bits(src[2 - params.red], 5));
        memcpy(dst, &word, sizeof word);
    }
}

FVI_SCALAR_KERNEL(fvi_reorder_bytes)
{
    const fvi_reorder_params params = *(const fvi_reorder_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += 4, dst += 4) {
        uint8_t pixel[4];
        for (int c = 0; c < 4; c++)
            pixel[c] = params.order[c] < 4 ? src[params.order[c]] : UINT8_MAX;
        memcpy(dst, pixel, sizeof pixel);
    }
}

FVI_SCALAR_BLOCK_KERNEL(fvi_p010_to_rgb, .vector_width = 2, .row_count = 2)
{
    const fvi_p010_params params = *(const fvi_p010_params *)args->params;
    const uint16_t *chromas = fvi_get_input(args, 1);
    for (int y = 0; y < 2; y++) {
        const uint16_t *lumas = fvi_get_input_row(args, 0, y);
        uint8_t *dst = fvi_get_output_row(args, 0, y);
        for (size_t x = 0, count = args->count; x < count; x++, dst += params.channels) {
            int u = chromas[x & ~(size_t)1] - 32768, v = chromas[x | 1] - 32768;
            int luma =
                fvi_multiply_q15_rounded(lumas[x] >> 1, params.luma_q14) + params.offset_q6 + 32;
            dst[params.channels - 1] = UINT8_MAX;
            dst[params.red] = fvi_saturate_u8(
                (luma + fvi_multiply_q15_rounded(v, params.chroma_gain_q13[1])) >> 6);
            dst[1] = fvi_saturate_u8((luma + fvi_multiply_q15_rounded(u, params.green_q13[0]) +
                                      fvi_multiply_q15_rounded(v, params.green_q13[1])) >>
                                     6);
            dst[2 - params.red] = fvi_saturate_u8(
                (luma + fvi_multiply_q15_rounded(u, params.chroma_gain_q13[0])) >> 6);
        }
    }
}

FVI_SCALAR_KERNEL(fvi_shift_chroma)
{
    const uint8_t *src = fvi_get_input(args, 0), *neighbors = src + *(const int *)args->params;
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = (uint8_t)((src[i] + neighbors[i] + 1) >> 1);
}
