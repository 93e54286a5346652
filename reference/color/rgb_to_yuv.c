/* Scalar RGB to YUV; see rgb_to_yuv.h. An `excess` is within ±1020. */
#include "reference/color/rgb_to_yuv.h"

FVI_SCALAR_BLOCK_KERNEL(fvi_rgb_to_yuv, .vector_width = 2, .row_count = 2)
{
    const fvi_rgb_to_yuv_params params = *(const fvi_rgb_to_yuv_params *)args->params;
    int columns = fvi_get_chroma_columns(params.layout.kind),
        rows = fvi_get_chroma_rows(params.layout.kind);
    int red = params.gray.red, green = fvi_get_green_channel(red), blue = red ^ 2,
        weight = 4 / (columns * rows);
    for (int top = 0; top < 2; top += rows) {
        for (size_t left = 0, offset = 0, count = args->count; left < count;
             left += (size_t)columns) {
            int excess[2] = {0, 0};
            for (int y = top; y < top + rows; y++) {
                for (size_t x = left; x < left + (size_t)columns; x++) {
                    const uint8_t *src = (const uint8_t *)fvi_get_input_row(args, 0, y) +
                                         x * (size_t)params.gray.channels;
                    excess[0] += weight * (src[blue] - src[green]);
                    excess[1] += weight * (src[red] - src[green]);
                    fvi_get_output_samples(args, params.layout.luma,
                                           y)[x * params.layout.luma.step_bytes] =
                        fvi_compute_luma(params.gray.weights, src[red], src[green], src[blue]);
                }
            }
            for (int c = 0; c < 2; c++) {
                int chroma_q3 = fvi_multiply_q15_rounded(excess[c], params.direct_q15) +
                                fvi_multiply_q15(excess[!c], params.cross_q15[c]);
                fvi_get_output_samples(args, params.layout.chroma[c], top)[offset] =
                    fvi_saturate_u8(128 + ((chroma_q3 + 4) >> 3));
            }
            offset += params.layout.chroma[0].step_bytes;
        }
    }
}
