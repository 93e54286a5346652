/* The final division that the NEON variants of integer convolution share; see fvi_quotient. */
#pragma once

#include "kernels/neon.h"
#include "reference/filter/weighted_sum.h"

/* Converts sixteen sums to elements `i` onwards of a row. */
FVI_INLINE void fvi_store_quotients(void *dst, size_t i, const int32x4_t sums[4],
                                    const fvi_quotient *quotient)
{
    int32x4_t quotients[4];
    int32x4_t minus_shift = vdupq_n_s32(-quotient->shift);
    FVI_UNROLL
    for (size_t v = 0; v < 4; v++)
        quotients[v] = vshlq_s32(sums[v], minus_shift);
    if (quotient->multiplier) {
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            quotients[v] =
                vsubq_s32(vshlq_s32(vqdmulhq_n_s32(sums[v], quotient->multiplier), minus_shift),
                          vdupq_n_s32(quotient->offset));
    }
    int16x8_t low = vqmovn_high_s32(vqmovn_s32(quotients[0]), quotients[1]);
    int16x8_t high = vqmovn_high_s32(vqmovn_s32(quotients[2]), quotients[3]);
    if (quotient->type == FV_U8) {
        vst1q_u8((uint8_t *)dst + i, vqmovun_high_s16(vqmovun_s16(low), high));
    } else if (quotient->type == FV_S16) {
        vst1q_s16((int16_t *)dst + i, low);
        vst1q_s16((int16_t *)dst + i + 8, high);
    } else {
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            vst1q_s32((int32_t *)dst + i + 4 * v, quotients[v]);
    }
}
