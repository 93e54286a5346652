/* NEON accumulation; reference/arithmetic/accumulate.h has the formulas. Each loop loads all of
 * a block before it stores any: the compiler cannot move a load past a store, and an in-order
 * core would stall on every result. */
#include "reference/arithmetic/accumulate.h"
#include "kernels/neon.h"

/* src² is at most 65025, so it fits 16 unsigned bits; SUQADD adds that to a signed accumulator and
 * saturates. */
FVI_INLINE void accumulate_s16(const fvi_kernel_args *args, bool is_squared)
{
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count;
    const int16_t *acc = fvi_get_input(args, 1);
    int16_t *dst = fvi_get_output(args, 0);
    int16x8_t minus_shift =
        vdupq_n_s16((int16_t)-((const fvi_accumulate_params *)args->params)->shift);
    for (; src < end; src += 32, acc += 32, dst += 32) {
        int16x8_t sums[4];
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++) {
            uint8x16_t pixels = vld1q_u8(src + i / 2 * 16);
            uint16x8_t square = i % 2 ? vmull_high_u8(pixels, pixels)
                                      : vmull_u8(vget_low_u8(pixels), vget_low_u8(pixels));
            int16x8_t old = vld1q_s16(acc + 8 * i);
            sums[i] = is_squared ? vuqaddq_s16(old, vshlq_u16(square, minus_shift))
                                 : vqaddq_s16(old, (int16x8_t)fvi_widen_u8(pixels).val[i % 2]);
        }
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++)
            vst1q_s16(dst + 8 * i, sums[i]);
    }
}

FVI_NEON_KERNEL(fvi_accumulate_s16, .vector_width = 32)
{
    accumulate_s16(args, false);
}

FVI_NEON_KERNEL(fvi_accumulate_squared_s16, .vector_width = 32)
{
    accumulate_s16(args, true);
}

FVI_NEON_KERNEL(fvi_accumulate_squared_f32, .vector_width = 16)
{
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count;
    const float *acc = fvi_get_input(args, 1);
    int16x8_t minus_shift =
        vdupq_n_s16((int16_t)-((const fvi_accumulate_params *)args->params)->shift);
    for (float *dst = fvi_get_output(args, 0); src < end; src += 16, acc += 16, dst += 16) {
        uint8x16_t pixels = vld1q_u8(src);
        const uint16x8_t squares[] = {vmull_u8(vget_low_u8(pixels), vget_low_u8(pixels)),
                                      vmull_high_u8(pixels, pixels)};
        float32x4_t sums[4];
        FVI_EACH (i, 4)
            sums[i] = vaddq_f32(
                vld1q_f32(acc + 4 * i),
                fvi_convert_u16_to_f32(vshlq_u16(squares[i / 2], minus_shift)).val[i % 2]);
        FVI_EACH (i, 4)
            vst1q_f32(dst + 4 * i, sums[i]);
    }
}

/* Four of sixteen bytes, as 32-bit lanes. */
FVI_INLINE uint32x4_t widen_quarter(uint8x16_t bytes, size_t quarter)
{
#ifdef __aarch64__
    const uint32x4_t indices = {0xFFFFFF00, 0xFFFFFF01, 0xFFFFFF02, 0xFFFFFF03};
    return (uint32x4_t)vqtbl1q_u8(bytes, (uint8x16_t)(indices + 4 * (uint32_t)quarter));
#else
    uint16x8_t half = fvi_widen_u8(bytes).val[quarter / 2];
    return quarter % 2 ? vmovl_high_u16(half) : vmovl_u16(vget_low_u16(half));
#endif
}

/* Adds the sixteen pixels in `wide`, and widens those at `next_src` between its stores. */
FVI_INLINE void accumulate_block(uint32x4_t wide[4], const uint8_t *next_src, const float *acc,
                                 float *dst, fvi_accumulate_params params, bool is_weighted)
{
    float32x4_t old[4], values[4];
    FVI_EACH (i, 4) {
        old[i] = vld1q_f32(acc + 4 * i);
        values[i] = vcvtq_f32_u32(wide[i]);
    }
    FVI_EACH (i, 4)
        old[i] = is_weighted ? vmulq_n_f32(old[i], params.one_minus_alpha) : old[i];
    FVI_EACH (i, 4)
        values[i] = is_weighted ? vmulq_n_f32(values[i], params.alpha) : values[i];
    uint8x16_t next = vld1q_u8(next_src);
    FVI_EACH (i, 4)
        old[i] = vaddq_f32(old[i], values[i]);
    FVI_EACH (i, 4) {
        wide[i] = widen_quarter(next, i);
        vst1q_f32(dst + 4 * i, old[i]);
    }
}

/* The last iteration reloads its own pixels in place of the next one's. */
FVI_INLINE void accumulate_f32(const fvi_kernel_args *args, bool is_weighted)
{
    const uint8_t *src = fvi_get_input(args, 0), *last_src = src + args->count - 32;
    const float *acc = fvi_get_input(args, 1);
    const fvi_accumulate_params params = *(const fvi_accumulate_params *)args->params;
    uint32x4_t wide[4];
    FVI_EACH (i, 4)
        wide[i] = widen_quarter(vld1q_u8(src), i);
    for (float *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         acc += 32, dst += 32) {
        accumulate_block(wide, src + 16, acc, dst, params, is_weighted);
        src += src < last_src ? 32 : 0;
        accumulate_block(wide, src, acc + 16, dst + 16, params, is_weighted);
    }
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_accumulate_f32, .vector_width = 32)
{
    accumulate_f32(args, false);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_accumulate_weighted_f32, .vector_width = 32)
{
    accumulate_f32(args, true);
}

/* acc + ((src − acc)·alpha_q8 + 128 >> 8). The difference is within ±255, and the sum wraps to a
 * byte. An alpha of 1 is one of 0 with `src` as the accumulator. */
FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_accumulate_weighted_u8, .vector_width = 64)
{
    unsigned alpha_q8 = ((const fvi_accumulate_params *)args->params)->alpha_q8;
    const uint8_t *src = fvi_get_input(args, 0), *acc = fvi_get_input(args, alpha_q8 < 256);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count;
    int16x8_t alpha_q15 = vdupq_n_s16((int16_t)(alpha_q8 % 256 * 128));
    uint8x16_t old[4], values[4], blends[4];
    FVI_EACH (i, 4)
        old[i] = vld1q_u8(acc + 16 * i);
    FVI_EACH (i, 4)
        values[i] = vld1q_u8(src + 16 * i);
    while (dst < end) {
        uint16x8x2_t steps[4];
        size_t advance_bytes = dst + 64 < end ? 64 : 0;
        const uint8_t *next_acc = acc += advance_bytes, *next_src = src += advance_bytes;
        FVI_EACH (i, 4) {
            steps[i] = fvi_subtract_wide(values[i], old[i]);
            values[i] = fvi_load_next(&next_src);
        }
        FVI_EACH (i, 8)
            steps[i / 2].val[i % 2] =
                (uint16x8_t)vqrdmulhq_s16((int16x8_t)steps[i / 2].val[i % 2], alpha_q15);
        FVI_EACH (i, 4)
            blends[i] = fvi_unzip_low_bytes(steps[i].val[0], steps[i].val[1]);
        FVI_EACH (i, 4) {
            blends[i] = vaddq_u8(blends[i], old[i]);
            old[i] = fvi_load_next(&next_acc);
        }
        fvi_store_vectors(dst, blends, 4);
        dst += 64;
    }
}

/* acc + alpha·(target − acc) in 16 bits. The difference wraps where it is negative, which adds
 * alpha·65536 to the product; the last subtraction cancels that. At an alpha of 65536, stored as
 * 0, `old` is replaced by `target`. */
FVI_NEON_KERNEL(fvi_accumulate_weighted_u16, .vector_width = 16)
{
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count;
    const uint16_t *acc = fvi_get_input(args, 1);
    uint16_t *dst = fvi_get_output(args, 0);
    unsigned alpha_q16 = ((const fvi_accumulate_params *)args->params)->alpha_q16;
    uint16x8_t alpha = vdupq_n_u16((uint16_t)alpha_q16);
    uint16x8_t is_replaced = vdupq_n_u16(alpha_q16 >> 16 ? 0xFFFF : 0);
    for (; src < end; src += 16, acc += 16, dst += 16) {
        uint8x16_t pixels = vld1q_u8(src);
        uint16x8_t blends[2] = {vshll_n_u8(vget_low_u8(pixels), 8), vshll_high_n_u8(pixels, 8)};
        FVI_UNROLL
        for (size_t i = 0; i < 2; i++) {
            uint16x8_t target = blends[i],
                       old = vbslq_u16(is_replaced, target, vld1q_u16(acc + 8 * i));
            uint16x8_t difference = vsubq_u16(target, old);
            uint16x4_t low =
                vrshrn_n_u32(vmull_u16(vget_low_u16(difference), vget_low_u16(alpha)), 16);
            uint16x8_t increment = vrshrn_high_n_u32(low, vmull_high_u16(difference, alpha), 16);
            blends[i] =
                vsubq_u16(vaddq_u16(old, increment), vandq_u16(vcltq_u16(target, old), alpha));
        }
        vst1q_u16(dst, blends[0]);
        vst1q_u16(dst + 8, blends[1]);
    }
}
