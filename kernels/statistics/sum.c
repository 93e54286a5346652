/* Σ src and Σ src² of each integer channel. A call has at most 2¹⁸ pixels, so a 32-bit lane
 * receives at most 2¹⁶ squares of bytes or 16-bit values, and cannot overflow. Squares of 16-bit
 * values use 64-bit lanes. */
#include "kernels/statistics/sum.h"

FVI_INLINE uint32x4_t add_byte_squares(uint32x4_t sums, uint8x16_t bytes)
{
    return vpadalq_u16(vpadalq_u16(sums, vmull_u8(vget_low_u8(bytes), vget_low_u8(bytes))),
                       vmull_high_u8(bytes, bytes));
}

FVI_INLINE void sum_u8(const fvi_kernel_args *args, bool has_mask, bool is_squared, int channels)
{
    const uint8_t *mask = has_mask ? fvi_get_input(args, 1) : NULL;
    fvi_integer_sums *total = args->state;
    uint32x4_t sums[FV_MAX_CHANNELS] = {0}, squares[FV_MAX_CHANNELS] = {0};
    int16x8_t negated_counts = vdupq_n_s16(0);
    for (const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count * (size_t)channels;
         src < end; src += 16 * (size_t)channels) {
        fvi_channels pixels = fvi_load_channels(src, channels, 1);
        uint8x16_t is_included = vdupq_n_u8(255);
        if (has_mask) {
            is_included = vtstq_u8(vld1q_u8(mask), vld1q_u8(mask));
            negated_counts = vpadalq_s8(negated_counts, (int8x16_t)is_included);
            mask += 16;
        }
        FVI_UNROLL
        for (int c = 0; c < channels; c++) {
            uint8x16_t values = vandq_u8(pixels.val[c], is_included);
            sums[c] = vpadalq_u16(sums[c], vpaddlq_u8(values));
            if (is_squared)
                squares[c] = add_byte_squares(squares[c], values);
        }
    }
    total->pixel_count +=
        !has_mask ? args->count : (uint32_t)-vaddvq_s32(vpaddlq_s16(negated_counts));
    FVI_UNROLL
    for (int c = 0; c < channels; c++) {
        total->sums[c] += vaddvq_u32(sums[c]);
        total->squares[c] += vaddlvq_u32(squares[c]);
    }
}

FVI_INLINE void sum_u16(const fvi_kernel_args *args, bool has_mask, bool is_squared, int channels)
{
    const uint8_t *mask = has_mask ? fvi_get_input(args, 1) : NULL;
    fvi_integer_sums *total = args->state;
    uint16x8_t sign_bias =
        vdupq_n_u16(((const fvi_sum_params *)args->params)->type == FV_S16 ? 0x8000 : 0);
    uint32x4_t sums[FV_MAX_CHANNELS] = {0};
    uint64x2_t squares[FV_MAX_CHANNELS] = {0};
    uint16x8_t counts = vdupq_n_u16(0);
    const uint16_t *src = fvi_get_input(args, 0), *end = src + args->count * (size_t)channels;
    /* Without squares, the latency of the accumulation would bound the loop, so it takes two
     * vectors. */
    bool is_unrolled = channels <= 2 && !is_squared;
    for (; is_unrolled && src < end; src += 16 * (size_t)channels) {
        fvi_channels first = fvi_load_channels(src, channels, 2);
        fvi_channels second = fvi_load_channels(src + 8 * (size_t)channels, channels, 2);
        FVI_EACH (c, (size_t)channels)
            sums[c] = vaddq_u32(
                sums[c], vpadalq_u16(vpaddlq_u16(veorq_u16((uint16x8_t)first.val[c], sign_bias)),
                                     veorq_u16((uint16x8_t)second.val[c], sign_bias)));
    }
    for (; !is_unrolled && src < end; src += 8 * (size_t)channels) {
        fvi_channels pixels = fvi_load_channels(src, channels, 2);
        uint16x8_t is_included = vdupq_n_u16(0xffff);
        if (has_mask) {
            is_included = vtstq_u16(vmovl_u8(vld1_u8(mask)), is_included);
            counts = vsubq_u16(counts, is_included);
            mask += 8;
        }
        FVI_UNROLL
        for (int c = 0; c < channels; c++) {
            uint16x8_t values =
                vandq_u16(veorq_u16((uint16x8_t)pixels.val[c], sign_bias), is_included);
            sums[c] = vpadalq_u16(sums[c], values);
            if (is_squared)
                squares[c] = vpadalq_u32(
                    vpadalq_u32(squares[c], vmull_u16(vget_low_u16(values), vget_low_u16(values))),
                    vmull_high_u16(values, values));
        }
    }
    total->pixel_count += has_mask ? vaddlvq_u16(counts) : args->count;
    FVI_UNROLL
    for (int c = 0; c < channels; c++) {
        total->sums[c] += vaddlvq_u32(sums[c]);
        total->squares[c] += vaddvq_u64(squares[c]);
    }
}

FVI_NEON_KERNEL(fvi_sum_integers, .vector_width = 16)
{
    const fvi_sum_params params = *(const fvi_sum_params *)args->params;
    if (params.type == FV_U8)
        FVI_SPECIALIZE_SUM(sum_u8, params);
    else
        FVI_SPECIALIZE_SUM(sum_u16, params);
}

/* x·(255 − x) is at most 16256, so four of those products fit a 16-bit lane, and x² = 255·x −
 * x·(255 − x). */
FVI_INLINE void sum_gray(const fvi_kernel_args *args, bool is_squared)
{
    enum { RUN_BYTES = 4096 }; /* whose pair sums fit two vectors of 16-bit lanes */
    fvi_integer_sums *total = args->state;
    uint32x4_t sums = vdupq_n_u32(0), product_sums[2] = {0};
    for (const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count; src < end;) {
        uint16x8_t pair_sums[2] = {0};
        for (const uint8_t *run_end = src + fvi_min_size((size_t)(end - src), RUN_BYTES);
             src < run_end;) {
            uint8x16_t bytes[4];
            uint8x16_t complements[4];
            uint16x8_t products[2];
            FVI_EACH (v, 4)
                bytes[v] = vld1q_u8(src + 16 * v);
            src += 64;
            FVI_EACH (v, 4)
                complements[v] = vmvnq_u8(bytes[v]);
            FVI_EACH (v, 4) {
                products[v / 2] =
                    v % 2 ? vmlal_u8(products[v / 2], vget_low_u8(bytes[v]),
                                     vget_low_u8(complements[v]))
                          : vmull_u8(vget_low_u8(bytes[v]), vget_low_u8(complements[v]));
                products[v / 2] = vmlal_high_u8(products[v / 2], bytes[v], complements[v]);
            }
            FVI_EACH (v, 4)
                pair_sums[v % 2] = vpadalq_u8(pair_sums[v % 2], bytes[v]);
            FVI_EACH (v, 2)
                if (is_squared)
                    product_sums[v] = vpadalq_u16(product_sums[v], products[v]);
        }
        sums = vpadalq_u16(vpadalq_u16(sums, pair_sums[0]), pair_sums[1]);
    }
    uint64_t sum = vaddvq_u32(sums);
    total->pixel_count += args->count;
    total->sums[0] += sum;
    if (is_squared)
        total->squares[0] += 255 * sum - vaddlvq_u32(vaddq_u32(product_sums[0], product_sums[1]));
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_sum_gray, .vector_width = 64)
{
    if (((const fvi_sum_params *)args->params)->is_squared)
        sum_gray(args, true);
    else
        sum_gray(args, false);
}
