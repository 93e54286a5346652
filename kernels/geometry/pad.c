/* dst[16·y + i] = src[y][order[i]], as one table lookup per row. */
#include "reference/geometry/pad.h"
#include "kernels/neon.h"

/* Each row is loaded one iteration early, so an in-order core does not wait for it. */
static void shuffle_column(uint8_t *dst, const uint8_t *src, ptrdiff_t stride_bytes,
                           const uint8_t *order, size_t row_count)
{
    FVI_ASSERT(row_count > 0);
    uint8_t *last = dst + (row_count - 1) * FVI_SHUFFLE_BYTES;
    uint8x16_t indices = vld1q_u8(order), bytes = vld1q_u8(src);
    for (; dst < last; dst += FVI_SHUFFLE_BYTES) {
        uint8x16_t shuffled = vqtbl1q_u8(bytes, indices);
        bytes = vld1q_u8(src += stride_bytes);
        vst1q_u8(dst, shuffled);
    }
    vst1q_u8(dst, vqtbl1q_u8(bytes, indices));
}

FVI_DEFINE_VARIANT(fvi_shuffle_column, neon, .run = shuffle_column);
