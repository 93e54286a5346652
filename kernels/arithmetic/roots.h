/* The software-pipelined L2 magnitude of S16 gradients, shared by the magnitude and polar
 * kernels. */
#pragma once

#include "kernels/neon.h"

/* The L2 magnitude of S16. The sum of squares is at most 2³¹, which fits unsigned, and its root is
 * under 2¹⁶. A sum of 0 makes the default NaN, whose low half is 0.
 *
 * Squaring, converting and estimating all run on one pipe of an A76. The Newton step of the sixteen
 * pixels before goes between them, and keeps the other pipe busy. */
typedef struct {
    float32x4_t squares[4], estimates[4];
} fvi_pending_roots;

FVI_INLINE int32x4_t fvi_add_square(int32x4_t sum, const int16x8_t *lanes, size_t quarter)
{
    int16x8_t x = lanes[quarter / 2];
    return quarter % 2 ? vmlal_high_s16(sum, x, x)
                       : vmlal_s16(sum, vget_low_s16(x), vget_low_s16(x));
}

FVI_INLINE int32x4_t fvi_square_lanes(const int16x8_t *lanes, size_t quarter)
{
    int16x8_t x = lanes[quarter / 2];
    return quarter % 2 ? vmull_high_s16(x, x) : vmull_s16(vget_low_s16(x), vget_low_s16(x));
}

/* (3 − root·estimate) / 2, rounded once. Armv7's own instruction would round the product too. An
 * estimate has nine bits, so its products with two parts of the root are exact. */
FVI_INLINE float32x4_t fvi_compute_newton_step(float32x4_t root, float32x4_t estimate)
{
#ifdef __aarch64__
    return vrsqrtsq_f32(root, estimate);
#else
    float32x4_t high = (float32x4_t)vbicq_u32((uint32x4_t)root, vdupq_n_u32(0x7FF));
    float32x4_t low = vmulq_n_f32(vsubq_f32(root, high), 0.5f);
    return vmlsq_f32(vrsqrtsq_f32(high, estimate), low, estimate);
#endif
}

/* Finishes the roots that were started, and starts those of sixteen more gradients, which it
 * loads into `x` and `y`. */
FVI_INLINE uint16x8x2_t fvi_advance_roots(fvi_pending_roots *pending, int16x8_t x[2],
                                          int16x8_t y[2], const int16_t *gx, const int16_t *gy)
{
    int32x4_t sums[4];
    float32x4_t roots[4], steps[4];
    FVI_UNROLL
    for (size_t v = 0; v < 4; v++) {
        if (v % 2 == 0)
            x[v / 2] = vld1q_s16(gx + 4 * v);
        roots[v] = vmulq_f32(pending->squares[v], pending->estimates[v]);
    }
    FVI_UNROLL
    for (size_t v = 0; v < 4; v++) {
        sums[v] = fvi_square_lanes(x, v);
        if (v % 2 == 0)
            y[v / 2] = vld1q_s16(gy + 4 * v);
    }
    FVI_UNROLL
    for (size_t v = 0; v < 4; v++) {
        steps[v] = fvi_compute_newton_step(roots[v], pending->estimates[v]);
        sums[v] = fvi_add_square(sums[v], y, v);
    }
    FVI_UNROLL
    for (size_t v = 0; v < 4; v++) {
        pending->squares[v] = vcvtq_f32_u32((uint32x4_t)sums[v]);
        roots[v] = vmulq_f32(roots[v], steps[v]);
    }
    FVI_UNROLL
    for (size_t v = 0; v < 4; v++) {
        roots[v] = vaddq_f32(roots[v], vdupq_n_f32(0x1p23f));
        pending->estimates[v] = vrsqrteq_f32(pending->squares[v]);
    }
    uint16x8_t low = fvi_unzip_low_halves((uint32x4_t)roots[0], (uint32x4_t)roots[1]);
    uint16x8_t high = fvi_unzip_low_halves((uint32x4_t)roots[2], (uint32x4_t)roots[3]);
    uint16x8_t max_value = vdupq_n_u16(INT16_MAX);
    return (uint16x8x2_t){{vminq_u16(low, max_value), vminq_u16(high, max_value)}};
}

/* Finishes the pending roots. The compiler removes the unused half of fvi_advance_roots(). */
FVI_INLINE uint16x8x2_t fvi_finish_roots(fvi_pending_roots *pending)
{
    static const int16_t zeros[16];
    int16x8_t x[2], y[2];
    return fvi_advance_roots(pending, x, y, zeros, zeros);
}
