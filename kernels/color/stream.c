/* NEON streaming copy: words up to a 16-byte boundary, vectors up to a cache line, then whole
 * lines. */
#include "reference/color/stream.h"
#include "kernels/neon.h"

/* Copies one vector, after every earlier load. */
FVI_INLINE void copy_vector(uint8_t *dst, const uint8_t *src)
{
    vst1q_u8(dst, *(const volatile uint8x16_t *)(const void *)src);
}

static void stream_bytes(uint8_t *dst, const uint8_t *src, size_t bytes)
{
    size_t i = fvi_min_size(-(uintptr_t)src % 16, bytes);
    fvi_stream_words(dst, src, i);
    for (; i + 16 <= bytes && (uintptr_t)(src + i) % 64; i += 16)
        copy_vector(dst + i, src + i);
    for (; i + 64 <= bytes; i += 64) {
#ifdef __aarch64__
        vst1q_u8_x4(dst + i, vld1q_u8_x4(src + i));
#else
        FVI_EACH (k, 4)
            copy_vector(dst + i + 16 * k, src + i + 16 * k);
#endif
    }
    for (; i + 16 <= bytes; i += 16)
        copy_vector(dst + i, src + i);
    fvi_stream_words(dst + i, src + i, bytes - i);
}

FVI_DEFINE_VARIANT(fvi_stream, neon, .run = stream_bytes);
