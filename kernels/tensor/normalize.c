/* NEON colour conversion and normalisation of resized samples. The formulas are in
 * reference/tensor/normalize.h. Samples are U16 with eight bits of fraction, and are centred or
 * halved to fit S16 before each product. */
#include "reference/tensor/normalize.h"
#include "kernels/common/floats.h"

/* Luma is within −19 to 279 and chroma's terms within ±275, with six bits of fraction. */
FVI_INLINE fvi_channels convert_vector(const fvi_yuv_q8_params *params, uint16x8_t lumas,
                                       fvi_channels chroma)
{
    int16x8_t first = (int16x8_t)veorq_u16((uint16x8_t)chroma.val[0], vdupq_n_u16(0x8000));
    int16x8_t second = (int16x8_t)veorq_u16((uint16x8_t)chroma.val[1], vdupq_n_u16(0x8000));
    int16x8_t luma = vqrdmulhq_n_s16((int16x8_t)vhsubq_u16(lumas, vdupq_n_u16(params->black_q8)),
                                     params->luma_q14);
    int16x8_t chroma_terms[] = {vqrdmulhq_n_s16(first, params->chroma_gain_q13[0]),
                                vaddq_s16(vqrdmulhq_n_s16(first, params->green_q13[0]),
                                          vqrdmulhq_n_s16(second, params->green_q13[1])),
                                vqrdmulhq_n_s16(second, params->chroma_gain_q13[1])};
    fvi_channels pixels = {0};
    FVI_UNROLL
    for (int c = 0; c < 3; c++)
        pixels.val[c] = (uint8x16_t)vqshluq_n_s16(vqaddq_s16(luma, chroma_terms[c]), 2);
    return pixels;
}

FVI_INLINE fvi_channels load_and_convert(const fvi_yuv_q8_params *params,
                                         const uint16_t *const src[3], size_t x,
                                         bool has_paired_chroma)
{
    return convert_vector(params, vld1q_u16(src[0] + x),
                          has_paired_chroma ? fvi_load_channels(src[1] + 2 * x, 2, 2)
                                            : (fvi_channels){{(uint8x16_t)vld1q_u16(src[1] + x),
                                                              (uint8x16_t)vld1q_u16(src[2] + x)}});
}

FVI_INLINE void convert_row(const fvi_kernel_args *args, bool has_paired_chroma,
                            bool is_interleaved)
{
    const fvi_yuv_q8_params params = *(const fvi_yuv_q8_params *)args->params;
    const uint16_t *const src[3] = {fvi_get_input(args, 0), fvi_get_input(args, 1),
                                    fvi_get_input(args, 2)};
    uint16_t *dst[3] = {fvi_get_output(args, 0), fvi_get_output(args, 1), fvi_get_output(args, 2)};
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        fvi_channels pixels[2] = {load_and_convert(&params, src, x, has_paired_chroma),
                                  load_and_convert(&params, src, x + 8, has_paired_chroma)};
        FVI_UNROLL
        for (size_t i = 0; i < 2; i++)
            if (is_interleaved)
                fvi_store_channels(dst[0] + 3 * (x + 8 * i), pixels[i], 3, 2);
        FVI_UNROLL
        for (int c = 0; c < 3; c++)
            if (!is_interleaved)
                fvi_store_pair(dst[c] + x, (uint16x8x2_t){{(uint16x8_t)pixels[0].val[c],
                                                           (uint16x8_t)pixels[1].val[c]}});
    }
}

FVI_NEON_KERNEL(fvi_yuv_to_rgb_q8, .vector_width = 16)
{
    const fvi_yuv_q8_params *params = args->params;
    if (params->has_paired_chroma)
        params->is_interleaved ? convert_row(args, true, true) : convert_row(args, true, false);
    else
        params->is_interleaved ? convert_row(args, false, true) : convert_row(args, false, false);
}

FVI_NEON_KERNEL(fvi_rgb_to_gray_q8, .vector_width = 8)
{
    const uint16_t *src = fvi_get_input(args, 0);
    for (uint16_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         dst += 8, src += 24) {
        uint16x8x3_t pixels = vld3q_u16(src);
        uint32x4_t low = vmull_n_u16(vget_low_u16(pixels.val[0]), FVI_RED_Q15);
        uint32x4_t high = vmull_high_n_u16(pixels.val[0], FVI_RED_Q15);
        low = vmlal_n_u16(low, vget_low_u16(pixels.val[1]), FVI_GREEN_Q15);
        high = vmlal_high_n_u16(high, pixels.val[1], FVI_GREEN_Q15);
        low = vmlal_n_u16(low, vget_low_u16(pixels.val[2]), FVI_BLUE_Q15);
        high = vmlal_high_n_u16(high, pixels.val[2], FVI_BLUE_Q15);
        vst1q_u16(dst, vshrn_high_n_u32(vshrn_n_u32(low, 15), high, 15));
    }
}

/* A row's last block overlaps the one before it: the input is scratch. */
FVI_INLINE size_t get_block_start(size_t next, size_t block_size, size_t count)
{
    return next + block_size <= count ? next : count - block_size;
}

/* Under the exponent 0x4700, a sample is the float 2¹⁵ + sample / 256. */
FVI_INLINE float32x4_t normalize_half(uint16x8_t samples, size_t half, float32x4_t biased_mean,
                                      float32x4_t scale)
{
    return vmulq_f32(
        vsubq_f32((float32x4_t)vzipq_u16(samples, vdupq_n_u16(0x4700)).val[half], biased_mean),
        scale);
}

FVI_INLINE void convert_row_to_floats(float *const dst_rows[3], const uint16_t *const src_rows[3],
                                      const fvi_yuv_q8_params *params,
                                      const fvi_normalize_params planes[3], size_t count,
                                      bool has_paired_chroma)
{
    const fvi_yuv_q8_params local_params = *params;
    const uint16_t *const src[3] = {src_rows[0], src_rows[1], src_rows[2]};
    float *dst[3] = {dst_rows[0], dst_rows[1], dst_rows[2]};
    float32x4_t means[3], scales[3];
    FVI_UNROLL
    for (int c = 0; c < 3; c++) {
        means[c] = vld1q_f32(planes[c].biased_mean);
        scales[c] = vld1q_f32(planes[c].scale);
    }
    for (size_t next = 0; next < count; next += 16) {
        size_t x = get_block_start(next, 16, count);
        fvi_channels pixels[2] = {load_and_convert(&local_params, src, x, has_paired_chroma),
                                  load_and_convert(&local_params, src, x + 8, has_paired_chroma)};
        FVI_UNROLL
        for (int c = 0; c < 3; c++) {
            float *cursor = dst[c] + x;
            FVI_UNROLL
            for (size_t i = 0; i < 4; i++)
                vst1q_f32(cursor + 4 * i, normalize_half((uint16x8_t)pixels[i / 2].val[c], i % 2,
                                                         means[c], scales[c]));
        }
    }
}

FVI_ARMV7_SCHEDULE_LATE
static void convert_yuv_to_floats(float *const dst[3], const uint16_t *const src[3],
                                  const fvi_yuv_q8_params *params,
                                  const fvi_normalize_params planes[3], size_t count)
{
    FVI_ASSERT(!params->is_interleaved);
    if (count < 16)
        fvi_yuv_to_floats_scalar.run(dst, src, params, planes, count);
    else
        params->has_paired_chroma ? convert_row_to_floats(dst, src, params, planes, count, true)
                                  : convert_row_to_floats(dst, src, params, planes, count, false);
}

FVI_DEFINE_VARIANT(fvi_yuv_to_floats, neon, .run = convert_yuv_to_floats);

FVI_INLINE void normalize_to_floats(uint8_t *dst_row, const uint16_t *src_row,
                                    const fvi_normalize_params *params, size_t count, fv_type type)
{

    float32x4_t means[3], scales[3];
    FVI_UNROLL
    for (size_t i = 0; i < 3; i++) {
        means[i] = vld1q_f32(params->biased_mean + 4 * i);
        scales[i] = vld1q_f32(params->scale + 4 * i);
    }

    for (size_t next = 0; next < count; next += FVI_NORMALIZED_BLOCK) {
        size_t x = get_block_start(next, FVI_NORMALIZED_BLOCK, count);
        const uint16_t *src = src_row + x;
        uint8_t *dst = dst_row + x * fvi_get_element_bytes(type);
        float32x4_t values[6];
        FVI_UNROLL
        for (size_t i = 0; i < 6; i++)
            values[i] =
                normalize_half(vld1q_u16(src + i / 2 * 8), i % 2, means[i % 3], scales[i % 3]);
        FVI_UNROLL
        for (size_t i = 0; i < 6; i++)
            if (type == FV_F32)
                vst1q_u8(dst + 16 * i, (uint8x16_t)values[i]);
            else if (i % 2)
                vst1q_u8(dst + i / 2 * 16,
                         (uint8x16_t)fvi_convert_f32_to_f16(values[i - 1], values[i]));
    }
}

static void normalize_to_bytes(uint8_t *dst, const uint16_t *src,
                               const fvi_normalize_params *params, size_t count)
{

    int16x8_t gains[3], offsets[3], shift = vdupq_n_s16((int16_t)-params->bits);
    FVI_UNROLL
    for (size_t i = 0; i < 3; i++) {
        gains[i] = vld1q_s16(params->gain + 8 * i);
        offsets[i] = vld1q_s16(params->offset + 8 * i);
    }
    uint8x16_t sign = vdupq_n_u8(params->type == FV_U8 ? 0x80 : 0);

    for (size_t next = 0; next < count; next += FVI_NORMALIZED_BLOCK) {
        size_t x = get_block_start(next, FVI_NORMALIZED_BLOCK, count);
        int16x8_t values[3];
        FVI_UNROLL
        for (size_t i = 0; i < 3; i++) {
            int16x8_t centered =
                (int16x8_t)veorq_u16(vld1q_u16(src + x + 8 * i), vdupq_n_u16(0x8000));
            values[i] =
                vrshlq_s16(vqaddq_s16(vqrdmulhq_s16(centered, gains[i]), offsets[i]), shift);
        }
        vst1q_u8(dst + x,
                 veorq_u8((uint8x16_t)vqmovn_high_s16(vqmovn_s16(values[0]), values[1]), sign));
        vst1_u8(dst + x + 16, veor_u8((uint8x8_t)vqmovn_s16(values[2]), vget_low_u8(sign)));
    }
}

static void normalize_row(void *dst, const uint16_t *src, const fvi_normalize_params *params,
                          size_t count)
{
    FVI_ASSERT(params->type > FV_S8 || params->bits >= 0);
    fv_type type = params->type;
    if (count < FVI_NORMALIZED_BLOCK)
        fvi_normalize_scalar.run(dst, src, params, count);
    else if (type <= FV_S8)
        normalize_to_bytes(dst, src, params, count);
    else
        type == FV_F32 ? normalize_to_floats(dst, src, params, count, FV_F32)
                       : normalize_to_floats(dst, src, params, count, FV_F16);
}

FVI_DEFINE_VARIANT(fvi_normalize, neon, .run = normalize_row);
