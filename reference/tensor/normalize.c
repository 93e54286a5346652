/* Scalar colour conversion and normalisation of resized samples; see normalize.h. */
#include "reference/tensor/normalize.h"
#include "reference/common/convert.h"

FVI_INLINE float normalize_to_float(const fvi_normalize_params *params, size_t c, uint16_t sample)
{
    return (fvi_bitcast_to_f32(0x47000000u | sample) - params->biased_mean[c]) * params->scale[c];
}

FVI_INLINE void convert_pixel(const fvi_yuv_q8_params *params, const uint16_t *const src[3],
                              size_t x, uint16_t samples[3])
{
    int first = src[1][x << params->has_paired_chroma] - 32768;
    int second = (params->has_paired_chroma ? src[1][2 * x + 1] : src[2][x]) - 32768;
    int luma = fvi_multiply_q15_rounded((src[0][x] - params->black_q8) >> 1, params->luma_q14);
    int chroma_terms[] = {fvi_multiply_q15_rounded(first, params->chroma_gain_q13[0]),
                          fvi_multiply_q15_rounded(first, params->green_q13[0]) +
                              fvi_multiply_q15_rounded(second, params->green_q13[1]),
                          fvi_multiply_q15_rounded(second, params->chroma_gain_q13[1])};
    for (int c = 0; c < 3; c++)
        samples[c] = (uint16_t)fvi_clamp(4 * (luma + chroma_terms[c]), 0, UINT16_MAX);
}

FVI_SCALAR_KERNEL(fvi_yuv_to_rgb_q8)
{
    const fvi_yuv_q8_params params = *(const fvi_yuv_q8_params *)args->params;
    const uint16_t *const src[3] = {fvi_get_input(args, 0), fvi_get_input(args, 1),
                                    fvi_get_input(args, 2)};
    for (size_t x = 0, count = args->count; x < count; x++) {
        uint16_t samples[3];
        convert_pixel(&params, src, x, samples);
        for (int c = 0; c < 3; c++) {
            if (params.is_interleaved)
                ((uint16_t *)fvi_get_output(args, 0))[3 * x + c] = samples[c];
            else
                ((uint16_t *)fvi_get_output(args, c))[x] = samples[c];
        }
    }
}

static void convert_yuv_to_floats(float *const dst[3], const uint16_t *const src[3],
                                  const fvi_yuv_q8_params *params,
                                  const fvi_normalize_params planes[3], size_t count)
{
    FVI_ASSERT(!params->is_interleaved);
    for (size_t x = 0; x < count; x++) {
        uint16_t samples[3];
        convert_pixel(params, src, x, samples);
        for (int c = 0; c < 3; c++)
            dst[c][x] = normalize_to_float(&planes[c], 0, samples[c]);
    }
}

FVI_DEFINE_VARIANT(fvi_yuv_to_floats, scalar, .run = convert_yuv_to_floats);

FVI_SCALAR_KERNEL(fvi_rgb_to_gray_q8)
{
    const uint16_t *src = fvi_get_input(args, 0);
    uint16_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0, count = args->count; x < count; x++, src += 3)
        dst[x] = (uint16_t)((src[0] * (uint32_t)FVI_RED_Q15 + src[1] * (uint32_t)FVI_GREEN_Q15 +
                             src[2] * (uint32_t)FVI_BLUE_Q15) >>
                            15);
}

static void normalize_row(void *dst, const uint16_t *src, const fvi_normalize_params *params,
                          size_t count)
{
    FVI_ASSERT(params->type > FV_S8 || params->bits >= 0);

    for (size_t i = 0, c = 0; i < count; i++, c = c == 2 ? 0 : c + 1) {
        if (params->type <= FV_S8) {
            int value =
                fvi_multiply_q15_rounded(src[i] - 32768, params->gain[c]) + params->offset[c];
            value =
                fvi_saturate_u8(((2 * value + (1 << params->bits)) >> (params->bits + 1)) + 128);
            ((uint8_t *)dst)[i] = (uint8_t)(params->type == FV_S8 ? value ^ 0x80 : value);
        } else {
            fvi_store_converted(dst, i, normalize_to_float(params, c, src[i]),
                                params->type == FV_F16 ? FV_F16 : FV_F32);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_normalize, scalar, .run = normalize_row);
