/* The pivots of reference/geometry/pivot.h, in vectors. */
#pragma once

#include "kernels/neon.h"

#include <math.h>

/* fvi_get_pivot() in each lane, for a source of `type`. */
FVI_INLINE float32x4_t fvi_get_pivots(float32x4_t first, fv_type type)
{
    if (type != FV_F32)
        return first;
    return (float32x4_t)vandq_u32((uint32x4_t)first, vcaltq_f32(first, vdupq_n_f32(INFINITY)));
}
