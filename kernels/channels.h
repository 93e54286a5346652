/* Interleaved pixels as a vector for each channel. Both counts must be constants. */
#pragma once

#include "kernels/neon.h"

typedef struct {
    uint8x16_t val[FV_MAX_CHANNELS];
} fvi_channels;

#define FVI_LOAD_CHANNELS(count, type, vectors, load)                                              \
    if (channels == (count) && element_bytes == sizeof(type)) {                                    \
        vectors loaded = load((const type *)src);                                                  \
        FVI_UNROLL                                                                                 \
        for (int c = 0; c < (count); c++)                                                          \
            pixels.val[c] = (uint8x16_t)loaded.val[c];                                             \
    }

/* With several channels, `src` must be aligned to `element_bytes`, which is 1, 2 or 4. */
FVI_INLINE fvi_channels fvi_load_channels(const void *src, int channels, size_t element_bytes)
{
    fvi_channels pixels = {{vdupq_n_u8(0), vdupq_n_u8(0), vdupq_n_u8(0), vdupq_n_u8(0)}};
    if (channels == 1)
        pixels.val[0] = vld1q_u8(src);
    FVI_LOAD_CHANNELS(2, uint8_t, uint8x16x2_t, vld2q_u8)
    FVI_LOAD_CHANNELS(3, uint8_t, uint8x16x3_t, vld3q_u8)
    FVI_LOAD_CHANNELS(4, uint8_t, uint8x16x4_t, vld4q_u8)
    FVI_LOAD_CHANNELS(2, uint16_t, uint16x8x2_t, vld2q_u16)
    FVI_LOAD_CHANNELS(3, uint16_t, uint16x8x3_t, vld3q_u16)
    FVI_LOAD_CHANNELS(4, uint16_t, uint16x8x4_t, vld4q_u16)
    FVI_LOAD_CHANNELS(2, uint32_t, uint32x4x2_t, vld2q_u32)
    FVI_LOAD_CHANNELS(3, uint32_t, uint32x4x3_t, vld3q_u32)
    FVI_LOAD_CHANNELS(4, uint32_t, uint32x4x4_t, vld4q_u32)
    return pixels;
}

#define FVI_STORE_CHANNELS(count, type, vectors, store)                                            \
    if (channels == (count) && element_bytes == sizeof(type)) {                                    \
        vectors stored;                                                                            \
        FVI_UNROLL                                                                                 \
        for (int c = 0; c < (count); c++)                                                          \
            stored.val[c] = (__typeof__(stored.val[0]))pixels.val[c];                              \
        store(dst, stored);                                                                        \
    }

FVI_INLINE void fvi_store_channels(void *dst, fvi_channels pixels, int channels,
                                   size_t element_bytes)
{
    if (channels == 1)
        vst1q_u8(dst, pixels.val[0]);
    FVI_STORE_CHANNELS(2, uint8_t, uint8x16x2_t, vst2q_u8)
    FVI_STORE_CHANNELS(3, uint8_t, uint8x16x3_t, vst3q_u8)
    FVI_STORE_CHANNELS(4, uint8_t, uint8x16x4_t, vst4q_u8)
    FVI_STORE_CHANNELS(2, uint16_t, uint16x8x2_t, vst2q_u16)
    FVI_STORE_CHANNELS(3, uint16_t, uint16x8x3_t, vst3q_u16)
    FVI_STORE_CHANNELS(4, uint16_t, uint16x8x4_t, vst4q_u16)
    FVI_STORE_CHANNELS(2, uint32_t, uint32x4x2_t, vst2q_u32)
    FVI_STORE_CHANNELS(3, uint32_t, uint32x4x3_t, vst3q_u32)
    FVI_STORE_CHANNELS(4, uint32_t, uint32x4x4_t, vst4q_u32)
}

/* Calls `function(..., count)` with the count of channels as a constant. */
#define FVI_WITH_CHANNELS(count, function, ...)                                                    \
    ((count) == 1   ? function(__VA_ARGS__, 1)                                                     \
     : (count) == 2 ? function(__VA_ARGS__, 2)                                                     \
     : (count) == 3 ? function(__VA_ARGS__, 3)                                                     \
                    : function(__VA_ARGS__, 4))

/* Eight bytes as the low half of a vector, which costs nothing on AArch64. */
FVI_INLINE uint8x16_t fvi_get_low_half(uint8x8_t bytes)
{
    return vcombine_u8(bytes, vdup_n_u8(0));
}

/* Interleaves the bytes of two half vectors. */
FVI_INLINE uint8x16_t fvi_zip_halves(uint8x8_t even, uint8x8_t odd)
{
#ifdef __aarch64__
    return vzip1q_u8(fvi_get_low_half(even), fvi_get_low_half(odd));
#else
    uint8x8x2_t zipped = vzip_u8(even, odd);
    return vcombine_u8(zipped.val[0], zipped.val[1]);
#endif
}
