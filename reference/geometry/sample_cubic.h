/* The bicubic sampler: Keys's filter with a = −0.75, over the coordinates of sample.h.
 *
 * With fraction t, c = t − ½ and g = t·(1 − t), the four weights are
 *
 *     −left,   ½ − ramp + left,   ½ + ramp + right,   −right
 *
 * where left = ¾·g·(½ − c), right = ¾·g·(½ + c) and ramp = c + g·c/2. They sum to 1, and their
 * magnitudes to at most 1.375.
 *
 * U16 and F32 are summed in floats, vertically first. U8 is summed horizontally first, with `left`,
 * `right` and `ramp` rounded to Q10. Each is then within 0.53/1024 and multiplies a difference of
 * at most 255, so a row is within 0.41 of its exact sum. The vertical weights are Q15, and products
 * are rounded to Q6. With a position rounded to 2⁻¹⁶, the result is within 0.65 before its last
 * rounding. */
#pragma once

#include "reference/geometry/sample.h"

FVI_INLINE void fvi_compute_cubic_weights(int fraction_q16, float weights[4])
{
    float t = (float)fraction_q16 * 0x1p-16f, u = 1 - t, product = t * u;
    weights[0] = -0.75f * product * u;
    weights[1] = u + product * (1.25f * u - 0.25f);
    weights[2] = t + product * (1.25f * t - 0.25f);
    weights[3] = -0.75f * product * t;
}

/* The horizontal pass of U16 and F32, over four pixels of vertical sums. In both passes a fraction
 * of 0 selects its tap, so that the other taps need not be finite. */
FVI_INLINE void fvi_finish_cubic_pixel(const float *sums, int fraction_q16, int channels,
                                       fv_type type, void *dst)
{
    float weights[4];
    fvi_compute_cubic_weights(fraction_q16, weights);
    for (int c = 0; c < channels; c++, sums++)
        fvi_store_float(
            dst, (size_t)c, type,
            fraction_q16 ? (sums[0] * weights[0] + sums[channels] * weights[1]) +
                               (sums[2 * channels] * weights[2] + sums[3 * channels] * weights[3])
                         : sums[channels]);
}

FVI_DECLARE_TYPED_KERNEL(fvi_sample_variant, fvi_sample_cubic, neon, scalar);
