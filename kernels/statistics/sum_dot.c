/* Σ src and Σ src² of U8. Added over the four vectors, a lane of `squares` is at most
 * 255²·count / 4, which fits 32 bits for a `count` of up to 2¹⁸. */
#include "kernels/neon.h"
#include "reference/statistics/sum.h"

FVI_INLINE void add_bytes(uint32x4_t *sums, uint32x4_t *squares, uint8x16_t bytes)
{
    *sums = vdotq_u32(*sums, bytes, vdupq_n_u8(1));
    *squares = vdotq_u32(*squares, bytes, bytes);
}

/* Each vector is loaded an iteration before its use. */
FVI_IN_ORDER
FVI_DOT_KERNEL(fvi_sum_gray, .vector_width = 64)
{
    fvi_integer_sums *total = args->state;
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count;
    uint32x4_t sums[4] = {0}, squares[4] = {0};
    uint8x16_t bytes[4];
    FVI_EACH (v, 4)
        bytes[v] = vld1q_u8(src + 16 * v);
    for (src += 64; src < end; src += 64) {
        FVI_EACH (v, 4) {
            add_bytes(&sums[v], &squares[v], bytes[v]);
            bytes[v] = vld1q_u8(src + 16 * v);
        }
    }
    FVI_EACH (v, 4)
        add_bytes(&sums[v], &squares[v], bytes[v]);
    total->pixel_count += args->count;
    total->sums[0] += vaddvq_u32(sums[0] + sums[1] + sums[2] + sums[3]);
    total->squares[0] += vaddlvq_u32(squares[0] + squares[1] + squares[2] + squares[3]);
}
