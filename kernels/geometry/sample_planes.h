/* Gathers interleaved U8 pixels into a vector for each channel, and stores such vectors. */
#pragma once

#include "kernels/channels.h"
#include "kernels/geometry/bilinear.h"

/* Transposes the 8-byte loads of pixels a to h:
 *
 *     val[k] = | a[2k] b[2k] … h[2k] | a[2k + 1] b[2k + 1] … h[2k + 1] | */
FVI_INLINE uint8x16x4_t fvi_load_planes(const uint8_t *row, const ptrdiff_t *offsets)
{
    uint16x8_t pairs[4];
    FVI_EACH (k, 4)
        pairs[k] = (uint16x8_t)fvi_zip_halves(vld1_u8(row + offsets[2 * k]),
                                              vld1_u8(row + offsets[2 * k + 1]));
    uint16x8x2_t quads[2] = {vzipq_u16(pairs[0], pairs[1]), vzipq_u16(pairs[2], pairs[3])};
    uint32x4x2_t low = vzipq_u32((uint32x4_t)quads[0].val[0], (uint32x4_t)quads[1].val[0]);
    uint32x4x2_t high = vzipq_u32((uint32x4_t)quads[0].val[1], (uint32x4_t)quads[1].val[1]);
    return (uint8x16x4_t){{(uint8x16_t)low.val[0], (uint8x16_t)low.val[1], (uint8x16_t)high.val[0],
                           (uint8x16_t)high.val[1]}};
}

/* The count of blocks per iteration whose sums fit the registers. */
FVI_INLINE int fvi_get_unrolled_blocks(int channels)
{
    return channels <= 3 ? 2 : 1;
}

/* Interleaves and stores fvi_get_unrolled_blocks() blocks. */
FVI_INLINE void fvi_store_planes(const uint8x16_t *planes, int channels, uint8_t *dst)
{
    if (channels == 1)
        vst1q_u8(dst, planes[0]);
    else if (channels == 2)
        vst2q_u8(dst, ((uint8x16x2_t){{planes[0], planes[1]}}));
    else if (channels == 3)
        vst3q_u8(dst, ((uint8x16x3_t){{planes[0], planes[1], planes[2]}}));
    else
        vst4_u8(dst, ((uint8x8x4_t){{vget_low_u8(planes[0]), vget_low_u8(planes[1]),
                                     vget_low_u8(planes[2]), vget_low_u8(planes[3])}}));
}

/* Interleaves and stores one block. */
FVI_INLINE void fvi_store_block(const uint8x8_t *planes, int channels, uint8_t *dst)
{
    if (channels == 1)
        vst1_u8(dst, planes[0]);
    else if (channels == 2)
        vst2_u8(dst, ((uint8x8x2_t){{planes[0], planes[1]}}));
    else if (channels == 3)
        vst3_u8(dst, ((uint8x8x3_t){{planes[0], planes[1], planes[2]}}));
    else
        vst4_u8(dst, ((uint8x8x4_t){{planes[0], planes[1], planes[2], planes[3]}}));
}
