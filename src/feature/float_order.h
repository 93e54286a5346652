/* Scores of either sign, as keys. */
#pragma once

#include "reference/kernel.h"

/* Maps floats to unsigned integers in the same order. −0 and +0 have the same key. */
FVI_INLINE uint32_t fvi_encode_float_key(float value)
{
    uint32_t bits = fvi_bitcast_to_u32(value + 0.0f);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

FVI_INLINE float fvi_decode_float_key(uint32_t bits)
{
    return fvi_bitcast_to_f32(bits >> 31 ? bits & INT32_MAX : ~bits);
}
