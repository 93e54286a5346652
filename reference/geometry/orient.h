/* Kernels that move pixels of any size, for any count. None works in place. */
#pragma once

#include "reference/kernel.h"

/* dst[x] = src[count − 1 − x], in pixels. */
FVI_DEFINE_KERNEL_TYPE(fvi_mirror_variant, void, uint8_t *dst, const uint8_t *src, size_t count,
                       size_t pixel_bytes);
FVI_DECLARE_TYPED_KERNEL(fvi_mirror_variant, fvi_mirror, neon, scalar);

/* fvi_transpose writes `count` pixels of each of `row_count` output rows: dst[y][x] = src[x][y]. */
typedef struct {
    const uint8_t *src;
    ptrdiff_t src_stride;
    uint8_t *dst;
    ptrdiff_t dst_stride;
    size_t pixel_bytes, row_count;
} fvi_transposition;

/* Output rows for one call: enough to use full cache lines of the source, and few enough for the
 * output lines to stay in L1 until they are full. */
FVI_INLINE int fvi_get_transpose_row_count(size_t pixel_bytes)
{
    return pixel_bytes == 1 ? 256 : 64;
}

FVI_DEFINE_KERNEL_TYPE(fvi_transpose_variant, void, const fvi_transposition *job, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_transpose_variant, fvi_transpose, neon, scalar);

/* Calls `function(..., bytes)` with a constant, for the sizes that pixels have up to 16 bytes. */
#define FVI_WITH_PIXEL_BYTES(bytes, function, otherwise, ...)                                      \
    switch (bytes) {                                                                               \
    case 1: function(__VA_ARGS__, 1); break;                                                       \
    case 2: function(__VA_ARGS__, 2); break;                                                       \
    case 3: function(__VA_ARGS__, 3); break;                                                       \
    case 4: function(__VA_ARGS__, 4); break;                                                       \
    case 6: function(__VA_ARGS__, 6); break;                                                       \
    case 8: function(__VA_ARGS__, 8); break;                                                       \
    case 12: function(__VA_ARGS__, 12); break;                                                     \
    case 16: function(__VA_ARGS__, 16); break;                                                     \
    default: otherwise;                                                                            \
    }
