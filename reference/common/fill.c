/* Scalar fill: dst[i] = pattern[i % sizeof pattern]. */
#include "reference/common/fill.h"

static void fill_bytes(void *output, const fvi_pattern *pattern, size_t byte_count)
{
    FVI_ASSERT(output && pattern);
    uint8_t *dst = output;
    for (; byte_count > sizeof(fvi_pattern);
         byte_count -= sizeof(fvi_pattern), dst += sizeof(fvi_pattern))
        memcpy(dst, pattern, sizeof(fvi_pattern));
    memcpy(dst, pattern, byte_count);
}

FVI_DEFINE_VARIANT(fvi_fill, scalar, .run = fill_bytes);
