/* The scalar decoder of fixed-point maps. */
#include "reference/geometry/remap_fixed.h"

static void decode_map(const int16_t *pixels, const uint16_t *fractions, float *map_x, float *map_y,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int bits = fractions ? fractions[i] : 0;
        map_x[i] = (float)(pixels[2 * i] * 32 + (bits & 31)) / 32;
        map_y[i] = (float)(pixels[2 * i + 1] * 32 + (bits >> 5 & 31)) / 32;
    }
}

FVI_DEFINE_VARIANT(fvi_decode_fixed_map, scalar, .run = decode_map);
