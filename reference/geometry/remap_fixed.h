/* map_x = pixels.x + (fractions & 31) / 32 and map_y = pixels.y + (fractions >> 5 & 31) / 32, where
 * null `fractions` are 0. The 21 bits of each fit a float exactly. Takes any count. */
#pragma once

#include "reference/kernel.h"

FVI_DEFINE_KERNEL_TYPE(fvi_decode_fixed_map_variant, void, const int16_t *pixels,
                       const uint16_t *fractions, float *map_x, float *map_y, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_decode_fixed_map_variant, fvi_decode_fixed_map, neon, scalar);
