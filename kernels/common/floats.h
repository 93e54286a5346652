/* Sixteen elements of any type to and from floats, as fvi_load_converted() and
 * fvi_store_converted(). */
#pragma once

#include "kernels/channels.h"
#include "reference/common/convert.h"

#ifdef __aarch64__

FVI_INLINE float32x4x2_t fvi_convert_f16_to_f32(uint16x8_t halves)
{
    float16x8_t values = (float16x8_t)halves;
    return (float32x4x2_t){{vcvt_f32_f16(vget_low_f16(values)), vcvt_high_f32_f16(values)}};
}

FVI_INLINE uint16x8_t fvi_convert_f32_to_f16(float32x4_t first, float32x4_t second)
{
    return (uint16x8_t)vcvt_high_f16_f32(vcvt_f16_f32(first), second);
}

#else /* Half precision is optional on Armv7, so these follow the reference. */

FVI_INLINE float32x4_t fvi_convert_f16x4_to_f32(uint16x4_t halves)
{
    uint32x4_t magnitude = vmovl_u16(vand_u16(halves, vdup_n_u16(0x7FFF)));
    uint32x4_t rebias = vdupq_n_u32(112u << 23),
               bits = vaddq_u32(vshlq_n_u32(magnitude, 13), rebias);
    bits = vaddq_u32(bits, vandq_u32(vcgeq_u32(magnitude, vdupq_n_u32(0x7C00)), rebias));
    bits = vbslq_u32(vcltq_u32(magnitude, vdupq_n_u32(0x400)),
                     (uint32x4_t)vcvtq_n_f32_u32(magnitude, 24), bits);
    return (float32x4_t)vbslq_u32(vdupq_n_u32(1u << 31), vshll_n_u16(halves, 16), bits);
}

FVI_INLINE float32x4x2_t fvi_convert_f16_to_f32(uint16x8_t halves)
{
    return (float32x4x2_t){{fvi_convert_f16x4_to_f32(vget_low_u16(halves)),
                            fvi_convert_f16x4_to_f32(vget_high_u16(halves))}};
}

FVI_INLINE uint16x4_t fvi_convert_f32_to_f16x4(float32x4_t values)
{
    /* The minimum keeps a NaN, whose bits then saturate to a half that is one too. */
    float32x4_t magnitude = vminq_f32(vabsq_f32(values), vdupq_n_f32(65536));
    uint32x4_t bits = (uint32x4_t)magnitude, odd = vandq_u32(vshrq_n_u32(bits, 13), vdupq_n_u32(1));
    uint32x4_t normal = vaddq_u32(vaddq_u32(bits, vdupq_n_u32(0xFFF - (112u << 23))), odd);
    uint16x4_t subnormal = vmovn_u32((uint32x4_t)vaddq_f32(magnitude, vdupq_n_f32(0.5f)));
    uint16x4_t half = vbsl_u16(vmovn_u32(vcltq_f32(magnitude, vdupq_n_f32(0x1p-14f))), subnormal,
                               vqshrn_n_u32(normal, 13));
    return vbsl_u16(vdup_n_u16(0x8000), vshrn_n_u32((uint32x4_t)values, 16), half);
}

FVI_INLINE uint16x8_t fvi_convert_f32_to_f16(float32x4_t first, float32x4_t second)
{
    return vcombine_u16(fvi_convert_f32_to_f16x4(first), fvi_convert_f32_to_f16x4(second));
}

#endif

/* Sixteen elements of 8 or 16 bits as 16-bit lanes. */
FVI_INLINE uint16x8x2_t fvi_load_shorts(const uint8_t *src, fv_type type)
{
    uint8x16_t bytes = vld1q_u8(src);
    if (type == FV_U8)
        return fvi_widen_u8(bytes);
    if (type == FV_S8)
        return (uint16x8x2_t){{(uint16x8_t)vmovl_s8(vget_low_s8((int8x16_t)bytes)),
                               (uint16x8_t)vmovl_high_s8((int8x16_t)bytes)}};
    return (uint16x8x2_t){{(uint16x8_t)bytes, (uint16x8_t)vld1q_u8(src + 16)}};
}

FVI_INLINE float32x4x2_t fvi_convert_shorts_to_f32(uint16x8_t lanes, fv_type type)
{
    if (type == FV_F16)
        return fvi_convert_f16_to_f32(lanes);
    if (type == FV_U8 || type == FV_U16)
        return fvi_convert_u16_to_f32(lanes);
    return fvi_convert_s16_to_f32((int16x8_t)lanes);
}

FVI_INLINE float32x4x4_t fvi_load_as_floats(const uint8_t *src, fv_type type)
{
    float32x4x4_t floats;
    FVI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        if (type == FV_F32)
            floats.val[i] = (float32x4_t)vld1q_u8(src + 16 * i);
        else if (type == FV_S32)
            floats.val[i] = vcvtq_f32_s32((int32x4_t)vld1q_u8(src + 16 * i));
        else
            floats.val[i] =
                fvi_convert_shorts_to_f32(fvi_load_shorts(src, type).val[i / 2], type).val[i % 2];
    }
    return floats;
}

/* Twice the value, rounded down, then halved with rounding: ties go up exactly. */
FVI_INLINE uint16x8_t fvi_convert_doubled_f32_to_s16(float32x4_t first, float32x4_t second)
{
    return (uint16x8_t)vqrshrn_high_n_s32(vqrshrn_n_s32(vcvtmq_s32_f32(first), 1),
                                          vcvtmq_s32_f32(second), 1);
}

/* For unsigned types truncation replaces rounding down, as negative values all become 0. */
FVI_INLINE uint16x8_t fvi_convert_f32_to_shorts(float32x4_t first, float32x4_t second, fv_type type)
{
    if (type == FV_F16)
        return fvi_convert_f32_to_f16(first, second);
    if (type == FV_U8 || type == FV_U16)
        return vqrshrn_high_n_u32(vqrshrn_n_u32(vcvtq_n_u32_f32(first, 1), 1),
                                  vcvtq_n_u32_f32(second, 1), 1);
    return fvi_convert_doubled_f32_to_s16(vaddq_f32(first, first), vaddq_f32(second, second));
}

/* ⌊value + ½⌋. One addition of ½ would round up ½ − 2⁻²⁵ and the odd integers from 2²³. These two
 * additions give the exact result for every float. */
FVI_INLINE int32x4_t fvi_convert_f32_to_s32(float32x4_t values)
{
    values = vaddq_f32(values, vdupq_n_f32(0.5f - 0x1p-24f));
    return vcvtmq_s32_f32(vaddq_f32(values, vdupq_n_f32(0x1p-24f)));
}

/* Saturates 16-bit lanes, which are signed if the type is, to one or two vectors of the type. */
FVI_INLINE fvi_channels fvi_pack_shorts(uint16x8_t first, uint16x8_t second, fv_type type)
{
    if (type == FV_U8)
        return (fvi_channels){{vqmovn_high_u16(vqmovn_u16(first), second)}};
    if (type == FV_S8)
        return (fvi_channels){
            {(uint8x16_t)vqmovn_high_s16(vqmovn_s16((int16x8_t)first), (int16x8_t)second)}};
    return (fvi_channels){{(uint8x16_t)first, (uint8x16_t)second}};
}

/* Converts sixteen floats to `type`. The result has one vector for each byte of an element. */
FVI_INLINE fvi_channels fvi_pack_floats(float32x4x4_t values, fv_type type)
{
    if (fvi_get_element_bytes(type) < 4)
        return fvi_pack_shorts(fvi_convert_f32_to_shorts(values.val[0], values.val[1], type),
                               fvi_convert_f32_to_shorts(values.val[2], values.val[3], type), type);
    fvi_channels packed;
    FVI_UNROLL
    for (int i = 0; i < 4; i++)
        packed.val[i] = type == FV_F32 ? (uint8x16_t)values.val[i]
                                       : (uint8x16_t)fvi_convert_f32_to_s32(values.val[i]);
    return packed;
}

FVI_INLINE void fvi_store_packed(uint8_t *dst, fvi_channels packed, fv_type type)
{
    size_t vector_count = fvi_get_element_bytes(type);
    FVI_UNROLL
    for (size_t i = 0; i < vector_count; i++)
        vst1q_u8(dst + 16 * i, packed.val[i]);
}

/* These two take a type that is known only at run time: U8, U16, S16 or F32. Their branches are
 * predictable, and replace a loop for each pair of types. */
FVI_INLINE float32x4x4_t fvi_load_pixel_floats(const uint8_t *src, fv_type type)
{
    return type == FV_U8    ? fvi_load_as_floats(src, FV_U8)
           : type == FV_F32 ? fvi_load_as_floats(src, FV_F32)
           : type == FV_S16 ? fvi_load_as_floats(src, FV_S16)
                            : fvi_load_as_floats(src, FV_U16);
}

FVI_INLINE void fvi_store_as(uint8_t *dst, float32x4x4_t values, fv_type type)
{
    fvi_store_packed(dst, fvi_pack_floats(values, type), type);
}

FVI_INLINE void fvi_store_pixel_floats(uint8_t *dst, float32x4x4_t values, fv_type type)
{
    if (type == FV_F32)
        fvi_store_as(dst, values, FV_F32);
    else if (type == FV_U8)
        fvi_store_as(dst, values, FV_U8);
    else if (type == FV_S16)
        fvi_store_as(dst, values, FV_S16);
    else
        fvi_store_as(dst, values, FV_U16);
}
