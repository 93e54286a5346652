/* Bilinear reduction of U16 and F32 in floats, four pixels at a time: vertically, then
 * horizontally, first + (second − first)·weight for U16, and first·(1 − weight) + second·weight for
 * F32, whose difference could overflow. With three channels, loads and stores access a fourth
 * element, so the scalar variant computes the last pixels of a row. */
#include "reference/geometry/resize_blend.h"
#include "kernels/channels.h"

FVI_INLINE float32x4_t interpolate_linear(float32x4_t first, float32x4_t second, float32x4_t weight,
                                          fv_type type)
{
    if (type != FV_F32)
        return vaddq_f32(first, vmulq_f32(vsubq_f32(second, first), weight));
    float32x4_t sum =
        vaddq_f32(vmulq_f32(first, vsubq_f32(vdupq_n_f32(1), weight)), vmulq_f32(second, weight));
    return vbslq_f32(vceqq_f32(first, second), first, sum);
}

/* Eight elements: two from each of four offsets, four from two, or the first four of two pixels. */
FVI_INLINE float32x4x2_t gather_taps(const uint8_t *src, const uint32_t *offsets, fv_type type,
                                     size_t channels)
{
    const uint8_t *first = src + offsets[0];
    const uint8_t *second =
        channels > 2 ? first + channels * fvi_get_element_bytes(type) : src + offsets[1];
    if (type == FV_F32 && channels == 1)
        return (float32x4x2_t){
            {(float32x4_t)vcombine_u8(vld1_u8(first), vld1_u8(second)),
             (float32x4_t)vcombine_u8(vld1_u8(src + offsets[2]), vld1_u8(src + offsets[3]))}};
    if (type == FV_F32)
        return (float32x4x2_t){{(float32x4_t)vld1q_u8(first), (float32x4_t)vld1q_u8(second)}};
    if (channels == 4)
        return fvi_convert_u16_to_f32((uint16x8_t)vld1q_u8(first));
    if (channels > 1)
        return fvi_convert_u16_to_f32((uint16x8_t)vcombine_u8(vld1_u8(first), vld1_u8(second)));
    uint32_t pairs[4];
    FVI_UNROLL
    for (int i = 0; i < 4; i++)
        memcpy(&pairs[i], src + offsets[i], sizeof *pairs);
    return fvi_convert_u16_to_f32((uint16x8_t)(uint32x4_t){pairs[0], pairs[1], pairs[2], pairs[3]});
}

/* One vector of the output: four pixels, two, or one. */
FVI_INLINE float32x4_t blend_vector(const uint8_t *upper, const uint8_t *lower,
                                    float32x4_t lower_weight, const uint32_t *offsets,
                                    float32x4_t weights, fv_type type, size_t channels)
{
    float32x4x2_t upper_taps = gather_taps(upper, offsets, type, channels),
                  lower_taps = gather_taps(lower, offsets, type, channels);
    float32x4_t first =
        interpolate_linear(upper_taps.val[0], lower_taps.val[0], lower_weight, type);
    float32x4_t second =
        interpolate_linear(upper_taps.val[1], lower_taps.val[1], lower_weight, type);
    float32x4x2_t sides = {{first, second}};
    if (channels == 1)
        sides = vuzpq_f32(first, second);
    if (channels == 2)
        sides = (float32x4x2_t){{(float32x4_t)vzip1q_u64((uint64x2_t)first, (uint64x2_t)second),
                                 (float32x4_t)vzip2q_u64((uint64x2_t)first, (uint64x2_t)second)}};
    float32x4_t result = interpolate_linear(sides.val[0], sides.val[1], weights, type);
    if (type == FV_F32)
        result = vbslq_f32(vceqq_u32((uint32x4_t)weights, vdupq_n_u32(0)), sides.val[0], result);
    return result;
}

FVI_INLINE void blend_pixels(uint8_t *dst, const uint8_t *upper, const uint8_t *lower,
                             const fvi_pair_params *params, size_t count, fv_type type,
                             size_t channels)
{
    float32x4_t lower_weight = vdupq_n_f32(params->lower_weight);
    size_t vector_count = channels > 2 ? 4 : channels, vector_pixels = 4 / vector_count;
    size_t vector_bytes = vector_pixels * channels * fvi_get_element_bytes(type);

    for (const fvi_pair_taps *taps = params->taps, *end = taps + count / 4; taps < end; taps++) {
        float32x4_t right_weights = vld1q_f32(taps->right_weights), results[4];
        FVI_UNROLL
        for (size_t i = 0; i < vector_count; i++) {
            float32x4_t weights = channels == 1   ? right_weights
                                  : channels == 2 ? vzipq_f32(right_weights, right_weights).val[i]
                                                  : vdupq_n_f32(right_weights[i]);
            results[i] = blend_vector(upper, lower, lower_weight, taps->offsets + i * vector_pixels,
                                      weights, type, channels);
        }
        FVI_UNROLL
        for (size_t i = 0; i < vector_count; i++, dst += vector_bytes) {
            if (type == FV_F32)
                vst1q_u8(dst, (uint8x16_t)results[i]);
            else
                vst1_u8(dst, (uint8x8_t)vqmovn_u32(
                                 vcvtq_u32_f32(vaddq_f32(results[i], vdupq_n_f32(0.5f)))));
        }
    }
}

static void blend_row(void *dst, const void *upper, const void *lower,
                      const fvi_pair_params *params, size_t count)
{
    FVI_ASSERT(params->lower_weight > 0 && params->interior_count <= count);
    size_t body_count =
        (params->channels == 3 && params->interior_count == count ? params->interior_count - 1
                                                                  : params->interior_count) &
        ~(size_t)3;
    if (params->type == FV_U16)
        FVI_WITH_CHANNELS(params->channels, blend_pixels, dst, upper, lower, params, body_count,
                          FV_U16);
    else
        FVI_WITH_CHANNELS(params->channels, blend_pixels, dst, upper, lower, params, body_count,
                          FV_F32);
    if (body_count < count)
        fvi_resize_blend_from(dst, upper, lower, params, count, body_count);
}

FVI_DEFINE_VARIANT(fvi_resize_blend, neon, .run = blend_row);
