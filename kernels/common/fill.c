/* NEON fill: dst[i] = pattern[i % sizeof pattern], with the pattern held in registers. */
#include "reference/common/fill.h"
#include "kernels/neon.h"

static void fill_bytes(void *output, const fvi_pattern *pattern, size_t byte_count)
{
    FVI_ASSERT(output && pattern);
    enum { VECTOR_COUNT = sizeof(fvi_pattern) / 16 };
    uint8x16_t vectors[VECTOR_COUNT];
    FVI_UNROLL
    for (size_t i = 0; i < VECTOR_COUNT; i++)
        vectors[i] = vld1q_u8(pattern->bytes + 16 * i);
    uint8_t *dst = output;
    for (; byte_count > sizeof(fvi_pattern);
         byte_count -= sizeof(fvi_pattern), dst += sizeof(fvi_pattern))
        fvi_store_vectors(dst, vectors, VECTOR_COUNT);
    memcpy(dst, pattern, byte_count);
}

FVI_DEFINE_VARIANT(fvi_fill, neon, .run = fill_bytes);
