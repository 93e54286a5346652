/* NEON multiplication: saturate(round(a·b·multiplier / 2^shift)). Products of 16-bit operands
 * fit 32-bit lanes. */
#include "reference/arithmetic/multiply.h"
#include "kernels/neon.h"

/* SQDMULH drops 31 bits without rounding, and the shift after it rounds: once, as the reference
 * does. So that shift is at least 1, and a product is shifted left first if necessary. If that
 * saturates, the result would have too. U16 products fill 32 unsigned bits, so they keep the high
 * halves of 64-bit products instead, which drops 32. */
FVI_INLINE int32x4_t scale_products(int32x4_t products, fvi_multiply_params params,
                                    fv_type src_type)
{
    if (src_type == FV_U16) {
        int left_shift = fvi_max(33 - params.shift, 0);
        uint32x4_t wide = vqshlq_u32((uint32x4_t)products, vdupq_n_s32(left_shift));
        uint32x4_t multiplier = vdupq_n_u32((uint32_t)params.multiplier);
        uint32x4_t high_halves =
            vuzp2q_u32((uint32x4_t)vmull_u32(vget_low_u32(wide), vget_low_u32(multiplier)),
                       (uint32x4_t)vmull_high_u32(wide, multiplier));
        return (int32x4_t)vrshlq_u32(high_halves, vdupq_n_s32(32 - params.shift - left_shift));
    }
    int left_shift = fvi_max(32 - params.shift, 0);
    products = vqdmulhq_n_s32(vqshlq_s32(products, vdupq_n_s32(left_shift)), params.multiplier);
    return vrshlq_s32(products, vdupq_n_s32(31 - params.shift - left_shift));
}

/* The products of eight lanes of U16 or S16. */
FVI_INLINE int32x4x2_t multiply_wide(uint8x16_t a, uint8x16_t b, fv_type src_type)
{
    if (src_type == FV_U16) {
        uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
        return (int32x4x2_t){{(int32x4_t)vmull_u16(vget_low_u16(x), vget_low_u16(y)),
                              (int32x4_t)vmull_high_u16(x, y)}};
    }
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (int32x4x2_t){{vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)}};
}

/* Eight results in 16 bits: unsigned for U16, otherwise signed. */
FVI_INLINE int16x8_t saturate_products(int32x4x2_t wide, fv_type src_type)
{
    if (src_type == FV_U16)
        return (int16x8_t)vqmovn_high_u32(vqmovn_u32((uint32x4_t)wide.val[0]),
                                          (uint32x4_t)wide.val[1]);
    return vqmovn_high_s32(vqmovn_s32(wide.val[0]), wide.val[1]);
}

FVI_INLINE int16x8_t multiply_8(const uint8_t *a, const uint8_t *b, fvi_multiply_params params,
                                fv_type src_type)
{
    int32x4x2_t wide;
    if (src_type == FV_U8) {
        uint16x8_t products = vmull_u8(vld1_u8(a), vld1_u8(b));
        wide.val[0] = (int32x4_t)vzip1q_u16(products, vdupq_n_u16(0));
        wide.val[1] = (int32x4_t)vzip2q_u16(products, vdupq_n_u16(0));
    } else {
        wide = multiply_wide(vld1q_u8(a), vld1q_u8(b), src_type);
    }
    wide.val[0] = scale_products(wide.val[0], params, src_type);
    wide.val[1] = scale_products(wide.val[1], params, src_type);
    return saturate_products(wide, src_type);
}

FVI_INLINE void multiply_scaled(const fvi_kernel_args *args, fv_type src_type, fv_type dst_type)
{
    const fvi_multiply_params params = *(const fvi_multiply_params *)args->params;
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    size_t half_block_bytes = 8 * fvi_get_element_bytes(src_type),
           element_bytes = fvi_get_element_bytes(dst_type);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * element_bytes;
         dst < end;
         a += 2 * half_block_bytes, b += 2 * half_block_bytes, dst += 16 * element_bytes) {
        int16x8_t low = multiply_8(a, b, params, src_type);
        int16x8_t high = multiply_8(a + half_block_bytes, b + half_block_bytes, params, src_type);
        if (dst_type == FV_U8)
            vst1q_u8(dst, vqmovun_high_s16(vqmovun_s16(low), high));
        else
            fvi_store_pair(dst, (uint16x8x2_t){{(uint16x8_t)low, (uint16x8_t)high}});
    }
}

FVI_INLINE uint8x16_t multiply_bytes(uint8x16_t a, uint8x16_t b)
{
    return vqmovn_high_u16(vqmovn_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b))),
                           vmull_high_u8(a, b));
}

FVI_INLINE uint8x16_t multiply_unsigned(uint8x16_t a, uint8x16_t b)
{
    return (uint8x16_t)saturate_products(multiply_wide(a, b, FV_U16), FV_U16);
}

FVI_INLINE uint8x16_t multiply_signed(uint8x16_t a, uint8x16_t b)
{
    return (uint8x16_t)saturate_products(multiply_wide(a, b, FV_S16), FV_S16);
}

FVI_INLINE void multiply_elements(const fvi_kernel_args *args, fv_type src_type, fv_type dst_type)
{
    if (src_type != dst_type || ((const fvi_multiply_params *)args->params)->is_scaled)
        multiply_scaled(args, src_type, dst_type);
    else if (dst_type == FV_U8)
        fvi_map_pairs(args, 1, 2, multiply_bytes);
    else if (dst_type == FV_U16)
        fvi_map_pairs(args, 2, 4, multiply_unsigned);
    else
        fvi_map_pairs(args, 2, 4, multiply_signed);
}

FVI_NEON_KERNEL(fvi_multiply_u8, .vector_width = 32)
{
    multiply_elements(args, FV_U8, FV_U8);
}

FVI_NEON_KERNEL(fvi_multiply_u16, .vector_width = 32)
{
    multiply_elements(args, FV_U16, FV_U16);
}

FVI_NEON_KERNEL(fvi_multiply_s16, .vector_width = 32)
{
    multiply_elements(args, FV_S16, FV_S16);
}

FVI_NEON_KERNEL(fvi_multiply_widening, .vector_width = 16)
{
    multiply_elements(args, FV_U8, FV_S16);
}

FVI_NEON_KERNEL(fvi_multiply_f32, .vector_width = 16)
{
    float scale = ((const fvi_multiply_params *)args->params)->scale;
    const float *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1), *end = a + args->count;
    for (float *dst = fvi_get_output(args, 0); a < end; a += 16, b += 16, dst += 16) {
        uint8x16_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            results[v] = (uint8x16_t)vmulq_n_f32(
                vmulq_f32(vld1q_f32(a + 4 * v), vld1q_f32(b + 4 * v)), scale);
        fvi_store_vectors(dst, results, 4);
    }
}
