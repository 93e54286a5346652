/* What global and adaptive equalisation share. */
#pragma once

#include "src/common/operation.h"

/* The output value of a cumulative count, for a `scale` of 255 over the total. As in OpenCV, it is
 * found in single precision and ties go to even, which adding 2²³ does. */
FVI_INLINE uint8_t fvi_equalize_count(uint32_t count, float scale)
{
    return (uint8_t)fvi_bitcast_to_u32((float)count * scale + 0x1p23f);
}

FVI_INLINE bool fvi_check_equalize_images(fv_context *fv, const fv_image *src, fv_image *dst,
                                          unsigned types)
{
    return fvi_check_src(fv, "src", src, types, FVI_CHANNELS(1)) &&
           fvi_check_dst_like(fv, "dst", dst, src, src->type, 1) &&
           fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true);
}
