/* Scalar YUV to RGB: dst = saturate((luma + chroma terms) >> 6); see yuv_to_rgb.h. */
#include "reference/color/yuv_to_rgb.h"

FVI_SCALAR_BLOCK_KERNEL(fvi_yuv_to_rgb, .vector_width = 2, .row_count = 2)
{
    const fvi_yuv_to_rgb_params params = *(const fvi_yuv_to_rgb_params *)args->params;
    int shift = fvi_get_chroma_columns(params.layout.kind) - 1;
    for (int y = 0; y < 2; y++) {
        const uint8_t *lumas = fvi_get_input_samples(args, params.layout.luma, y);
        const uint8_t *firsts = fvi_get_input_samples(args, params.layout.chroma[0], y);
        const uint8_t *seconds = fvi_get_input_samples(args, params.layout.chroma[1], y);
        uint8_t *dst = fvi_get_output_row(args, 0, y);
        for (size_t x = 0, count = args->count; x < count; x++, dst += params.channels) {
            size_t offset = (x >> shift) * params.layout.chroma[0].step_bytes;
            int first = (firsts[offset] - 128) * 256, second = (seconds[offset] - 128) * 256;
            int luma =
                ((lumas[x * params.layout.luma.step_bytes] * params.luma_q7 - params.black_q7) >>
                 1) +
                32;
            int green = fvi_multiply_q15(first, params.green_q13[0]) +
                        fvi_multiply_q15(second, params.green_q13[1]);
            uint8_t *colors = dst + params.is_alpha_first;
            dst[params.is_alpha_first ? 0 : params.channels - 1] = UINT8_MAX;
            colors[0] =
                fvi_saturate_u8((luma + fvi_multiply_q15(first, params.chroma_gain_q13[0])) >> 6);
            colors[1] = fvi_saturate_u8((luma + green) >> 6);
            colors[2] =
                fvi_saturate_u8((luma + fvi_multiply_q15(second, params.chroma_gain_q13[1])) >> 6);
        }
    }
}
