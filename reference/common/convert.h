/* Elementwise kernels, one for each source type: dst = (src + shift) · scale + offset in floats. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    fv_type dst_type;
    float shift; /* only from 8 bits to F32: a multiple of 1/256 within ±16384, or else -0 */
    float scale;
    float offset; /* -0 for none, since adding that changes no float */
} fvi_convert_params;

FVI_DECLARE_KERNEL(fvi_convert_same, scalar); /* keeps every bit; the C library copies */
FVI_DECLARE_KERNEL(fvi_convert_from_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_convert_from_s8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_convert_from_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_convert_from_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_convert_from_f16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_convert_from_s32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_convert_from_f32, neon, scalar);

/* Converts a chunk at a time: to F32 by `to_floats`, which applies the parameters, and then by
 * `from_floats`, which only rounds. */
void fvi_convert_through_floats(const fvi_kernel_args *args, fv_type src_type,
                                fv_kernel_function *to_floats, fv_kernel_function *from_floats);

/* Calls `function(..., type)` with the type as a constant. */
#define FVI_WITH_TYPE(type, function, ...)                                                         \
    ((type) == FV_U8    ? function(__VA_ARGS__, FV_U8)                                             \
     : (type) == FV_F32 ? function(__VA_ARGS__, FV_F32)                                            \
     : (type) == FV_S8  ? function(__VA_ARGS__, FV_S8)                                             \
     : (type) == FV_U16 ? function(__VA_ARGS__, FV_U16)                                            \
     : (type) == FV_S16 ? function(__VA_ARGS__, FV_S16)                                            \
     : (type) == FV_F16 ? function(__VA_ARGS__, FV_F16)                                            \
                        : function(__VA_ARGS__, FV_S32))

/* 112 is the difference of the exponent biases, 127 − 15. A subnormal half is magnitude·2⁻²⁴. */
FVI_INLINE float fvi_convert_half_to_float(uint16_t half)
{
    uint32_t magnitude = half & 0x7FFFu;
    uint32_t bits = magnitude < 0x400    ? fvi_bitcast_to_u32((float)magnitude * 0x1p-24f)
                    : magnitude < 0x7C00 ? (magnitude << 13) + (112u << 23)
                                         : (magnitude << 13) | 0x7F800000u;
    return fvi_bitcast_to_f32(bits | (half & 0x8000u) << 16);
}

/* A subnormal half is the low bits of 0.5 plus the value, whose ULP is 2⁻²⁴. */
FVI_INLINE uint16_t fvi_convert_float_to_half(float value)
{
    uint32_t bits = fvi_bitcast_to_u32(value), magnitude = bits & 0x7FFFFFFFu;
    uint32_t half = magnitude > 0x7F800000u    ? 0x7E00
                    : magnitude >= 0x47800000u ? 0x7C00
                    : magnitude < 0x38800000u
                        ? fvi_bitcast_to_u32(fvi_bitcast_to_f32(magnitude) + 0.5f)
                        : (magnitude - (112u << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    return (uint16_t)(half | (bits >> 16 & 0x8000));
}

FVI_INLINE float fvi_load_converted(const void *row, size_t i, fv_type type)
{
    switch (type) {
    case FV_U8: return ((const uint8_t *)row)[i];
    case FV_S8: return ((const int8_t *)row)[i];
    case FV_U16: return ((const uint16_t *)row)[i];
    case FV_S16: return ((const int16_t *)row)[i];
    case FV_F16: return fvi_convert_half_to_float(((const uint16_t *)row)[i]);
    case FV_S32: return (float)((const int32_t *)row)[i];
    default: return ((const float *)row)[i];
    }
}

/* Rounds to nearest, ties up, and clamps to `low` … `high`. NaN gives 0. */
FVI_INLINE int fvi_round_within(float value, int low, int high)
{
    return value >= (double)high  ? high
           : value > (double)low  ? fvi_round(value)
           : value <= (double)low ? low
                                  : 0;
}

FVI_INLINE void fvi_store_converted(void *row, size_t i, float value, fv_type type)
{
    switch (type) {
    case FV_U8: ((uint8_t *)row)[i] = (uint8_t)fvi_round_within(value, 0, UINT8_MAX); break;
    case FV_S8: ((int8_t *)row)[i] = (int8_t)fvi_round_within(value, INT8_MIN, INT8_MAX); break;
    case FV_U16: ((uint16_t *)row)[i] = (uint16_t)fvi_round_within(value, 0, UINT16_MAX); break;
    case FV_S16:
        ((int16_t *)row)[i] = (int16_t)fvi_round_within(value, INT16_MIN, INT16_MAX);
        break;
    case FV_F16: ((uint16_t *)row)[i] = fvi_convert_float_to_half(value); break;
    case FV_S32: ((int32_t *)row)[i] = fvi_round_within(value, INT32_MIN, INT32_MAX); break;
    default: ((float *)row)[i] = value;
    }
}
