#pragma once

#include <stddef.h>

/* Copies `row_count` rows of `bytes` bytes. Fast for the short rows of tails and edges.
 * A source stride of 0 repeats one row. */
void fvi_copy_rows(void *dst, ptrdiff_t dst_stride, const void *src, ptrdiff_t src_stride,
                   size_t bytes, int row_count);
