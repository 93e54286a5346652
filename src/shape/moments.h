/* What the moments of polygons and of images share. sums[4·p + q] is the sum of xᵖ·yᵠ. */
#pragma once

#include "reference/shape/moments.h"

/* Turns the sums of xᵖ, for p up to `order`, into those of (x + offset)ᵖ. */
FVI_INLINE void fvi_shift_powers(double *sums, size_t stride, size_t order, double offset)
{
    FVI_UNROLL
    for (size_t pass = 0; pass < order; pass++) {
        FVI_UNROLL
        for (size_t p = order; p > pass; p--)
            sums[p * stride] += offset * sums[(p - 1) * stride];
    }
}

/* Writes the sums of (x + offset.x)ᵖ·(y + offset.y)ᵠ to dst[p][q]. */
void fvi_shift_moments(const double sums[16], fvi_vector offset, double dst[4][4]);

/* Sets the raw and central moments from `sums`, which are about `origin`. */
void fvi_finish_moments(fv_moments *moments, const double sums[16], fvi_vector origin);
