/* Resizing computes first + Σ weight·(value − pivot), with `first` as the pivot, so that a constant
 * stays constant. An infinite pivot would make NaN of every difference, so 0 replaces it. */
#pragma once

#include "reference/kernel.h"

#include <math.h>

FVI_INLINE float fvi_get_pivot(float first)
{
    return isfinite(first) ? first : 0;
}

/* F32 pixels are halved while they are summed, so that no difference of two overflows. */
FVI_INLINE float fvi_get_sum_scale(fv_type type)
{
    return type == FV_F32 ? 0.5f : 1;
}
