#include "src/base/copy.h"

#include "src/base/scalar.h"

/* A run of `chunk` to 2 * `chunk` bytes is its first and its last `chunk`. */
FVI_INLINE void copy_by_ends(uint8_t *dst, ptrdiff_t dst_stride, const uint8_t *src,
                             ptrdiff_t src_stride, size_t bytes, int row_count, size_t chunk)
{
    size_t outer_bytes = chunk < 16 ? chunk : 16,
           inner_bytes = chunk - outer_bytes; /* each fits a register */
    for (ptrdiff_t y = 0; y < row_count; y++) {
        const uint8_t *src_row = src + y * src_stride;
        uint8_t *dst_row = dst + y * dst_stride;
        uint8_t a[16], b[16], c[16], d[16];
        memcpy(a, src_row, outer_bytes);
        memcpy(b, src_row + outer_bytes, inner_bytes);
        memcpy(c, src_row + bytes - chunk, inner_bytes);
        memcpy(d, src_row + bytes - outer_bytes, outer_bytes);
        memcpy(dst_row, a, outer_bytes);
        memcpy(dst_row + outer_bytes, b, inner_bytes);
        memcpy(dst_row + bytes - chunk, c, inner_bytes);
        memcpy(dst_row + bytes - outer_bytes, d, outer_bytes);
    }
}

#ifdef __aarch64__
/* AArch64 always has vector registers, and this loop is faster than the memcpy that some C
 * libraries choose. Each load comes half an iteration before its store, so an in-order core does
 * not wait. */
FVI_INLINE void copy_long_run(void *dst, const void *src, size_t bytes)
{
    typedef uint8_t vector __attribute__((vector_size(16), aligned(1), may_alias));
    vector *dst_vectors = dst, *dst_last = (void *)((uint8_t *)dst + bytes - 64);
    const vector *src_vectors = src, *src_last = (const void *)((const uint8_t *)src + bytes - 64);
    vector a = src_vectors[0], b = src_vectors[1], c = src_vectors[2], d = src_vectors[3];
    for (; dst_vectors + 4 < dst_last; dst_vectors += 4, src_vectors += 4) {
        dst_vectors[0] = a, dst_vectors[1] = b, a = src_vectors[4], b = src_vectors[5];
        dst_vectors[2] = c, dst_vectors[3] = d, c = src_vectors[6], d = src_vectors[7];
    }
    dst_vectors[0] = a, dst_vectors[1] = b, a = src_last[0], b = src_last[1];
    dst_vectors[2] = c, dst_vectors[3] = d, c = src_last[2], d = src_last[3];
    dst_last[0] = a, dst_last[1] = b, dst_last[2] = c, dst_last[3] = d;
}
#else
#define copy_long_run memcpy
#endif

void fvi_copy_rows(void *dst, ptrdiff_t dst_stride, const void *src, ptrdiff_t src_stride,
                   size_t bytes, int row_count)
{
    if (bytes == 1)
        copy_by_ends(dst, dst_stride, src, src_stride, 1, row_count, 1);
    else if (bytes == 2)
        copy_by_ends(dst, dst_stride, src, src_stride, 2, row_count, 2);
    else if (bytes > 64)
        for (ptrdiff_t y = 0; y < row_count; y++)
            copy_long_run((uint8_t *)dst + y * dst_stride, (const uint8_t *)src + y * src_stride,
                          bytes);
    else if (bytes > 32)
        copy_by_ends(dst, dst_stride, src, src_stride, bytes, row_count, 32);
    else if (bytes > 16)
        copy_by_ends(dst, dst_stride, src, src_stride, bytes, row_count, 16);
    else if (bytes > 8)
        copy_by_ends(dst, dst_stride, src, src_stride, bytes, row_count, 8);
    else if (bytes > 4)
        copy_by_ends(dst, dst_stride, src, src_stride, bytes, row_count, 4);
    else if (bytes > 0)
        copy_by_ends(dst, dst_stride, src, src_stride, bytes, row_count, 2);
}
