/* Scalar kernels between YUV frames; see repack.h. Output chroma is the rounded mean of four
 * samples, which repeat where the input has fewer. */
#include "reference/color/repack.h"

static void copy_chroma(const fvi_kernel_args *args, const fvi_repack_params *params, int c)
{
    size_t last = (size_t)fvi_get_chroma_columns(params->dst.kind) - 1,
           step = params->src.chroma[c].step_bytes;
    int rows = fvi_get_chroma_rows(params->dst.kind),
        shift = fvi_get_chroma_columns(params->src.kind) - 1;
    for (int y = 0; y < 2; y += rows) {
        const uint8_t *upper = fvi_get_input_samples(args, params->src.chroma[c], y);
        const uint8_t *lower = fvi_get_input_samples(args, params->src.chroma[c], y + rows - 1);
        uint8_t *dst = fvi_get_output_samples(args, params->dst.chroma[c], y);
        for (size_t x = 0; x < args->count;
             x += last + 1, dst += params->dst.chroma[c].step_bytes) {
            size_t left = (x >> shift) * step, right = ((x + last) >> shift) * step;
            *dst =
                params->src.kind == FVI_NO_CHROMA
                    ? 128
                    : (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) >> 2);
        }
    }
}

FVI_SCALAR_BLOCK_KERNEL(fvi_repack, .vector_width = 2, .row_count = 2)
{
    const fvi_repack_params params = *(const fvi_repack_params *)args->params;
    for (int y = 0; y < 2; y++) {
        const uint8_t *src = fvi_get_input_samples(args, params.src.luma, y);
        uint8_t *dst = fvi_get_output_samples(args, params.dst.luma, y);
        for (size_t x = 0, count = args->count; x < count; x++) {
            uint8_t luma = src[x * params.src.luma.step_bytes];
            dst[x * params.dst.luma.step_bytes] =
                params.luma_q7
                    ? fvi_saturate_u8(((luma * params.luma_q7 >> 1) + params.offset_q6 + 32) >> 6)
                    : luma;
        }
    }
    for (int c = 0; params.dst.kind != FVI_NO_CHROMA && c < 2; c++)
        copy_chroma(args, &params, c);
}

FVI_SCALAR_KERNEL(fvi_recolor)
{
    const fvi_recolor_params params = *(const fvi_recolor_params *)args->params;
    for (size_t x = 0, count = args->count; x < count; x++) {
        int samples[3];
        for (int c = 0; c < 3; c++)
            samples[c] = (((const uint8_t *)fvi_get_input(args, c))[x] - 128) * 256;
        for (int c = 0; c < 3; c++) {
            int sum = params.offsets_q6[c] + 32;
            for (int column = 0; column < 3; column++)
                sum += fvi_multiply_q15_rounded(samples[column], params.matrix_q13[c][column]);
            ((uint8_t *)fvi_get_output(args, c))[x] = fvi_saturate_u8(sum >> 6);
        }
    }
}
