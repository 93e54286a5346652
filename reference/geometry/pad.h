/* Permutes 16 bytes of each row into a packed output: dst[16·y + i] = src[y][order[i]]. */
#pragma once

#include "reference/kernel.h"

enum { FVI_SHUFFLE_BYTES = 16 };

FVI_DEFINE_KERNEL_TYPE(fvi_shuffle_column_variant, void, uint8_t *dst, const uint8_t *src,
                       ptrdiff_t stride_bytes, const uint8_t *order, size_t row_count);
FVI_DECLARE_TYPED_KERNEL(fvi_shuffle_column_variant, fvi_shuffle_column, neon, scalar);
