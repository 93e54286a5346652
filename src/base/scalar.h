/* Scalar arithmetic: clamping, rounding, and loading and storing elements of a run-time type. */
#pragma once

#include "src/base/compiler.h"

#include <fovea/core.h>

#include <string.h>

#define FVI_PI 3.14159265358979323846
#define FVI_RADIANS_PER_DEGREE (FVI_PI / 180)

FVI_INLINE int fvi_min(int a, int b)
{
    return a < b ? a : b;
}

FVI_INLINE int fvi_max(int a, int b)
{
    return a > b ? a : b;
}

FVI_INLINE size_t fvi_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

FVI_INLINE size_t fvi_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

FVI_INLINE int fvi_clamp(int value, int low, int high)
{
    return fvi_min(fvi_max(value, low), high);
}

/* The ceiling, within a range that is not negative. NaN gives `low`. */
FVI_INLINE int fvi_clamp_ceiling(double value, int low, int high)
{
    if (!(value > low && value < high))
        return value >= high ? high : low;
    return (int)value + ((int)value < value);
}

FVI_INLINE uint8_t fvi_saturate_u8(int value)
{
    return (uint8_t)fvi_clamp(value, 0, UINT8_MAX);
}

FVI_INLINE int16_t fvi_saturate_s16(int value)
{
    return (int16_t)fvi_clamp(value, INT16_MIN, INT16_MAX);
}

/* Rounds to nearest, ties up. The result must fit an int. */
FVI_INLINE int fvi_round(double value)
{
    int truncated = (int)value;
    return truncated + (value - truncated >= 0.5) - (value - truncated < -0.5);
}

FVI_INLINE size_t fvi_round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* A power of two avoids the division, which is a library call on Armv7. */
FVI_INLINE size_t fvi_round_down(size_t value, size_t multiple)
{
    return multiple & (multiple - 1) ? value - value % multiple : value & -multiple;
}

FVI_INLINE uint32_t fvi_bitcast_to_u32(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FVI_INLINE float fvi_bitcast_to_f32(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Element `index` of a row of U8, U16, S16 or F32. */
FVI_INLINE float fvi_load_float(const void *row, size_t index, fv_type type)
{
    return type == FV_U8    ? (float)((const uint8_t *)row)[index]
           : type == FV_U16 ? (float)((const uint16_t *)row)[index]
           : type == FV_S16 ? (float)((const int16_t *)row)[index]
                            : ((const float *)row)[index];
}

/* Element `index` of a row of U8, U16 or S16. */
FVI_INLINE int fvi_load_int(const void *row, size_t index, fv_type type)
{
    return type == FV_U8    ? ((const uint8_t *)row)[index]
           : type == FV_U16 ? ((const uint16_t *)row)[index]
                            : ((const int16_t *)row)[index];
}

/* The range of U8, U16 or S16. */
FVI_INLINE int fvi_get_type_min(fv_type type)
{
    return type == FV_S16 ? INT16_MIN : 0;
}

FVI_INLINE int fvi_get_type_max(fv_type type)
{
    return type == FV_U8 ? UINT8_MAX : type == FV_U16 ? UINT16_MAX : INT16_MAX;
}

/* Stores element `index` of a row of U8, U16 or S16, with saturation. */
FVI_INLINE void fvi_store_int(void *row, size_t index, fv_type type, int value)
{
    value = fvi_clamp(value, fvi_get_type_min(type), fvi_get_type_max(type));
    if (type == FV_U8)
        ((uint8_t *)row)[index] = (uint8_t)value;
    else
        ((uint16_t *)row)[index] = (uint16_t)value;
}

/* Stores element `index` of a row of U8, U16, S16 or F32. Integers round to nearest and saturate,
 * and NaN gives the type's minimum. S16 is rounded as U16 after a bias of 32768, so only eight
 * fraction bits of `value` take part. */
FVI_INLINE void fvi_store_float(void *row, size_t index, fv_type type, float value)
{
    float biased = value + (type == FV_S16 ? 32768.5f : 0.5f), max = type == FV_U8 ? 255 : 65535;
    int integer = (int)(biased > max ? max : biased > 0 ? biased : 0);
    if (type == FV_U8)
        ((uint8_t *)row)[index] = (uint8_t)integer;
    else if (type == FV_F32)
        ((float *)row)[index] = value;
    else
        ((uint16_t *)row)[index] = (uint16_t)(type == FV_S16 ? integer ^ 0x8000 : integer);
}
