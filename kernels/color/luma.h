/* Luma of sixteen RGB pixels, for the grey and YUV kernels. */
#pragma once

#include "kernels/channels.h"
#include "reference/color/gray.h"

typedef struct {
    uint8x16_t mean, green, blue;
    uint16x8_t offset;
} fvi_luma_vectors;

FVI_INLINE fvi_luma_vectors fvi_broadcast_luma_weights(fvi_luma_weights weights)
{
    return (fvi_luma_vectors){vdupq_n_u8(weights.mean), vdupq_n_u8(weights.green),
                              vdupq_n_u8(weights.blue), vdupq_n_u16(weights.offset)};
}

/* fvi_compute_luma() of sixteen pixels. The sum, with its offset, is under 256·256. */
FVI_INLINE uint8x16_t fvi_compute_lumas(fvi_luma_vectors weights, uint8x16_t red, uint8x16_t green,
                                        uint8x16_t blue)
{
    uint8x16_t mean = vhaddq_u8(red, green);
    /* In this order GCC 12 copies the fewest vectors. */
    uint16x8_t low = vmull_u8(vget_low_u8(mean), vget_low_u8(weights.mean));
    low = vmlal_u8(low, vget_low_u8(green), vget_low_u8(weights.green));
    low = vmlal_u8(low, vget_low_u8(blue), vget_low_u8(weights.blue));
    uint16x8_t high = vmull_high_u8(mean, weights.mean);
    high = vmlal_high_u8(vmlal_high_u8(high, green, weights.green), blue, weights.blue);
    return vaddhn_high_u16(vaddhn_u16(low, weights.offset), high, weights.offset);
}
