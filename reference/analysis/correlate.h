/* Direct correlation with a template. */
#pragma once

#include "reference/kernel.h"

enum { FVI_CORRELATION_ROWS = 4, FVI_CORRELATION_CHUNK = 8 };

typedef struct {
    /* Rows of `width` bytes, zero-padded to a multiple of FVI_CORRELATION_CHUNK, with
     * FVI_CORRELATION_ROWS − 1 rows of zeros before and after them. */
    const uint8_t *taps;
    size_t width, height;
} fvi_padded_template;

/* Writes FVI_CORRELATION_ROWS rows of `count` sums of products, a multiple of 16. */
FVI_DEFINE_KERNEL_TYPE(fvi_correlate_variant, void, const uint8_t *src, size_t src_stride,
                       const fvi_padded_template *pattern, uint32_t *dst, size_t dst_stride,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_correlate_variant, fvi_correlate, dot, neon, scalar);
