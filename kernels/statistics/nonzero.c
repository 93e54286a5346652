/* Counts the elements that are not 0, by adding comparison masks, whose bytes are −1. */
#include "reference/statistics/nonzero.h"
#include "kernels/typed.h"

/* Tests bits, because Armv7 compares subnormals as 0. The sign bit of a float is ignored. */
FVI_INLINE uint8x16_t is_nonzero(uint8x16_t lanes, fv_type type)
{
    return type == FV_U8    ? vtstq_u8(lanes, lanes)
           : type == FV_U16 ? (uint8x16_t)vtstq_u16((uint16x8_t)lanes, (uint16x8_t)lanes)
                            : (uint8x16_t)vtstq_u32((uint32x4_t)lanes, vdupq_n_u32(INT32_MAX));
}

/* Counts the set bytes of the masks: at most 8 per byte lane in an iteration, and 2¹⁸ per 32-bit
 * lane in a call. */
FVI_INLINE uint32_t count_nonzero(const fvi_kernel_args *args, fv_type type)
{
    size_t element_bytes = fvi_get_element_bytes(type);
    int32x4_t negated_byte_counts = vdupq_n_s32(0);
    for (const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count * element_bytes;
         src < end; src += 128) {
        uint8x16_t sums[2] = {0};
        FVI_UNROLL
        for (size_t v = 0; v < 8; v++)
            sums[v % 2] = vaddq_u8(sums[v % 2], is_nonzero(vld1q_u8(src + 16 * v), type));
        negated_byte_counts =
            vpadalq_s16(negated_byte_counts, vpaddlq_s8((int8x16_t)vaddq_u8(sums[0], sums[1])));
    }
    return (uint32_t)-vaddvq_s32(negated_byte_counts) / (uint32_t)element_bytes;
}

FVI_NEON_KERNEL(fvi_count_nonzero, .vector_width = 128)
{
    fv_type type = *(const fv_type *)args->params;
    *(uint32_t *)args->state += type == FV_U8    ? count_nonzero(args, FV_U8)
                                : type == FV_F32 ? count_nonzero(args, FV_F32)
                                                 : count_nonzero(args, FV_U16);
}
