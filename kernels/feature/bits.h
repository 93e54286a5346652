/* Between masks of bytes and rows of bits, which have pixel x in bit x % 8 of byte x / 8. */
#pragma once

#include "kernels/neon.h"

/* Each lane's bit within its byte. */
FVI_INLINE uint8x16_t fvi_get_lane_bits(void)
{
    return (uint8x16_t)vdupq_n_u64(0x8040201008040201);
}

/* The bits of four vectors whose lanes are 0 or their own fvi_get_lane_bits(). */
FVI_INLINE uint64_t fvi_gather_bits(uint8x16_t a, uint8x16_t b, uint8x16_t c, uint8x16_t d)
{
    uint8x16_t nibbles = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
    return ((uint64x2_t)vpaddq_u8(nibbles, nibbles))[0];
}

/* Appends `first` plus the index of each lane that is set, and returns the new end. */
FVI_INLINE uint16_t *fvi_list_lanes(uint16_t *end, uint8x8_t mask, size_t first)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t lanes = vget_lane_u64((uint64x1_t)mask, 0) & ones;
    uint16_t *next = end + (lanes * ones >> 56);
    do { /* counts of 0 and 1, the most frequent, take the same branch */
        *end++ = (uint16_t)(first + (size_t)__builtin_ctzll(lanes | 1ull << 63) / 8);
        lanes &= lanes - 1;
    } while (end < next);
    return next;
}
