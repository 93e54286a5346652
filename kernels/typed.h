/* Operations on a vector of U8, U16, S16 or F32, chosen by a constant, for kernels that handle
 * all four. Vectors are passed as bytes. A mask has all bits of a lane set, or none. */
#pragma once

#include "kernels/neon.h"

/* `intrinsic` is the name up to its type, and takes two vectors. */
#define FVI_BY_TYPE(type, integer_intrinsic, float_intrinsic, a, b)                                \
    ((type) == FV_U8    ? (uint8x16_t)integer_intrinsic##_u8(a, b)                                 \
     : (type) == FV_U16 ? (uint8x16_t)integer_intrinsic##_u16((uint16x8_t)(a), (uint16x8_t)(b))    \
     : (type) == FV_S16 ? (uint8x16_t)integer_intrinsic##_s16((int16x8_t)(a), (int16x8_t)(b))      \
                        : (uint8x16_t)float_intrinsic##_f32((float32x4_t)(a), (float32x4_t)(b)))

/* NaN if either is. */
FVI_INLINE uint8x16_t fvi_max_lanes(uint8x16_t a, uint8x16_t b, fv_type type)
{
    return FVI_BY_TYPE(type, vmaxq, vmaxq, a, b);
}

FVI_INLINE uint8x16_t fvi_min_lanes(uint8x16_t a, uint8x16_t b, fv_type type)
{
    return FVI_BY_TYPE(type, vminq, vminq, a, b);
}

FVI_INLINE uint8x16_t fvi_is_greater(uint8x16_t a, uint8x16_t b, fv_type type)
{
    return FVI_BY_TYPE(type, vcgtq, vcgtq, a, b);
}

FVI_INLINE uint8x16_t fvi_is_at_least(uint8x16_t a, uint8x16_t b, fv_type type)
{
    return FVI_BY_TYPE(type, vcgeq, vcgeq, a, b);
}

FVI_INLINE uint8x16_t fvi_is_equal(uint8x16_t a, uint8x16_t b, fv_type type)
{
    return FVI_BY_TYPE(type, vceqq, vceqq, a, b);
}

/* The masks of sixteen elements, which fill as many vectors as an element has bytes, as one. */
FVI_INLINE uint8x16_t fvi_narrow_masks(const uint8x16_t *masks, fv_type type)
{
    if (type == FV_F32)
        return vuzp1q_u8(vuzp1q_u8(masks[0], masks[1]), vuzp1q_u8(masks[2], masks[3]));
    return type == FV_U8 ? masks[0] : vuzp1q_u8(masks[0], masks[1]);
}

/* One element in every lane. */
FVI_INLINE uint8x16_t fvi_repeat_element(const void *element, fv_type type)
{
    return type == FV_U8    ? vld1q_dup_u8(element)
           : type == FV_F32 ? (uint8x16_t)vld1q_dup_f32(element)
                            : (uint8x16_t)vld1q_dup_u16(element);
}
