/* The scalar shuffle of border columns. */
#include "reference/geometry/pad.h"

static void shuffle_column(uint8_t *dst, const uint8_t *src, ptrdiff_t stride_bytes,
                           const uint8_t *order, size_t row_count)
{
    FVI_ASSERT(row_count > 0);

    for (ptrdiff_t y = 0; y < (ptrdiff_t)row_count; y++)
        for (int i = 0; i < FVI_SHUFFLE_BYTES; i++)
            *dst++ = src[y * stride_bytes + order[i]];
}

FVI_DEFINE_VARIANT(fvi_shuffle_column, scalar, .run = shuffle_column);
