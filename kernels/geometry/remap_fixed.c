/* A 16-bit pixel above its 5-bit fraction is a 32-bit coordinate in Q16, whose 21 significant bits
 * convert to a float exactly. */
#include "reference/geometry/remap_fixed.h"
#include "kernels/neon.h"

enum { BLOCK = 16 };

FVI_INLINE void decode_block(const int16_t *pixels, const uint16_t *fractions, float *map_x,
                             float *map_y)
{
    int16x8x2_t coordinates[4];
    FVI_EACH (i, 2) {
        int16x8x2_t integers = vld2q_s16(pixels + 16 * i);
        uint16x8_t bits = vld1q_u16(fractions + 8 * i);
        coordinates[i] = vzipq_s16((int16x8_t)vshlq_n_u16(bits, 11), integers.val[0]);
        coordinates[2 + i] = vzipq_s16(
            (int16x8_t)vandq_u16(vshlq_n_u16(bits, 6), vdupq_n_u16(0xF800)), integers.val[1]);
    }
    FVI_EACH (i, 8)
        vst1q_f32((i < 4 ? map_x : map_y) + 4 * (i % 4),
                  vcvtq_n_f32_s32((int32x4_t)coordinates[i / 2].val[i % 2], 16));
}

static void decode_map(const int16_t *pixels, const uint16_t *fractions, float *map_x, float *map_y,
                       size_t count)
{
    static const uint16_t zeros[BLOCK];
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK)
        decode_block(pixels + 2 * i, fractions ? fractions + i : zeros, map_x + i, map_y + i);
    fvi_decode_fixed_map_scalar.run(pixels + 2 * i, fractions ? fractions + i : NULL, map_x + i,
                                    map_y + i, count - i);
}

FVI_DEFINE_VARIANT(fvi_decode_fixed_map, neon, .run = decode_map);
