/* What the kernels of dilation and erosion share. dst is the maximum of its window if `is_max`,
 * and otherwise the minimum, so every value keeps the pixels' own type. */
#pragma once

#include "kernels/typed.h"
#include "reference/filter/morphology.h"

FVI_INLINE uint8x16x2_t fvi_load_byte_pair(const void *src, size_t i)
{
    return (uint8x16x2_t){
        {vld1q_u8((const uint8_t *)src + i), vld1q_u8((const uint8_t *)src + (i + 16))}};
}

FVI_INLINE uint8x16_t fvi_select_extremum(uint8x16_t a, uint8x16_t b, fv_type type, bool is_max)
{
    return is_max ? fvi_max_lanes(a, b, type) : fvi_min_lanes(a, b, type);
}

FVI_INLINE uint8x16x2_t fvi_select_extrema(uint8x16x2_t a, uint8x16x2_t b, fv_type type,
                                           bool is_max)
{
    return (uint8x16x2_t){{fvi_select_extremum(a.val[0], b.val[0], type, is_max),
                           fvi_select_extremum(a.val[1], b.val[1], type, is_max)}};
}
