/* NEON sums, differences and extremes: one saturating instruction for each vector. */
#include "reference/arithmetic/add.h"
#include "kernels/typed.h"

FVI_INLINE uint8x16_t combine_vectors(uint8x16_t a, uint8x16_t b, fvi_combination operation,
                                      fv_type type)
{
    switch (operation) {
    case FVI_SUM: return FVI_BY_TYPE(type, vqaddq, vaddq, a, b);
    case FVI_DIFFERENCE: return FVI_BY_TYPE(type, vqsubq, vsubq, a, b);
    case FVI_MINIMUM: return fvi_min_lanes(a, b, type);
    case FVI_MAXIMUM: return fvi_max_lanes(a, b, type);
    default: break;
    }
    uint8x16_t distance =
        FVI_BY_TYPE(type, vabdq, vabdq, a, b); /* unsigned, whatever the operands */
    return type == FV_S16 ? fvi_min_lanes(distance, (uint8x16_t)vdupq_n_u16(INT16_MAX), FV_U16)
                          : distance;
}

FVI_INLINE void combine_elements(const fvi_kernel_args *args, fvi_combination operation,
                                 fv_type type)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * fvi_get_element_bytes(type);
    for (; dst < end; a += 64, b += 64, dst += 64) {
        uint8x16_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            results[v] =
                combine_vectors(vld1q_u8(a + 16 * v), vld1q_u8(b + 16 * v), operation, type);
        fvi_store_vectors(dst, results, 4);
    }
}

/* U8 to S16. The results are from −255 to 510, so the unsigned lanes wrap to their signed
 * values. */
FVI_INLINE void combine_widening(const fvi_kernel_args *args, bool subtracts)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1), *end = a + args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); a < end; a += 32, b += 32, dst += 64) {
        uint8x16_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v += 2) {
            uint8x16_t x = vld1q_u8(a + 8 * v), y = vld1q_u8(b + 8 * v);
            results[v] = (uint8x16_t)(subtracts ? vsubl_u8(vget_low_u8(x), vget_low_u8(y))
                                                : vaddl_u8(vget_low_u8(x), vget_low_u8(y)));
            results[v + 1] = (uint8x16_t)(subtracts ? vsubl_high_u8(x, y) : vaddl_high_u8(x, y));
        }
        fvi_store_vectors(dst, results, 4);
    }
}

FVI_NEON_KERNEL(fvi_add_u8, .vector_width = 64)
{
    combine_elements(args, FVI_SUM, FV_U8);
}

FVI_NEON_KERNEL(fvi_add_u16, .vector_width = 32)
{
    combine_elements(args, FVI_SUM, FV_U16);
}

FVI_NEON_KERNEL(fvi_add_s16, .vector_width = 32)
{
    combine_elements(args, FVI_SUM, FV_S16);
}

FVI_NEON_KERNEL(fvi_add_f32, .vector_width = 16)
{
    combine_elements(args, FVI_SUM, FV_F32);
}

FVI_NEON_KERNEL(fvi_subtract_u8, .vector_width = 64)
{
    combine_elements(args, FVI_DIFFERENCE, FV_U8);
}

FVI_NEON_KERNEL(fvi_subtract_u16, .vector_width = 32)
{
    combine_elements(args, FVI_DIFFERENCE, FV_U16);
}

FVI_NEON_KERNEL(fvi_subtract_s16, .vector_width = 32)
{
    combine_elements(args, FVI_DIFFERENCE, FV_S16);
}

FVI_NEON_KERNEL(fvi_subtract_f32, .vector_width = 16)
{
    combine_elements(args, FVI_DIFFERENCE, FV_F32);
}

FVI_NEON_KERNEL(fvi_absdiff_u8, .vector_width = 64)
{
    combine_elements(args, FVI_DISTANCE, FV_U8);
}

FVI_NEON_KERNEL(fvi_absdiff_u16, .vector_width = 32)
{
    combine_elements(args, FVI_DISTANCE, FV_U16);
}

FVI_NEON_KERNEL(fvi_absdiff_s16, .vector_width = 32)
{
    combine_elements(args, FVI_DISTANCE, FV_S16);
}

FVI_NEON_KERNEL(fvi_absdiff_f32, .vector_width = 16)
{
    combine_elements(args, FVI_DISTANCE, FV_F32);
}

FVI_NEON_KERNEL(fvi_minimum_u8, .vector_width = 64)
{
    combine_elements(args, FVI_MINIMUM, FV_U8);
}

FVI_NEON_KERNEL(fvi_minimum_u16, .vector_width = 32)
{
    combine_elements(args, FVI_MINIMUM, FV_U16);
}

FVI_NEON_KERNEL(fvi_minimum_s16, .vector_width = 32)
{
    combine_elements(args, FVI_MINIMUM, FV_S16);
}

FVI_NEON_KERNEL(fvi_minimum_f32, .vector_width = 16)
{
    combine_elements(args, FVI_MINIMUM, FV_F32);
}

FVI_NEON_KERNEL(fvi_maximum_u8, .vector_width = 64)
{
    combine_elements(args, FVI_MAXIMUM, FV_U8);
}

FVI_NEON_KERNEL(fvi_maximum_u16, .vector_width = 32)
{
    combine_elements(args, FVI_MAXIMUM, FV_U16);
}

FVI_NEON_KERNEL(fvi_maximum_s16, .vector_width = 32)
{
    combine_elements(args, FVI_MAXIMUM, FV_S16);
}

FVI_NEON_KERNEL(fvi_maximum_f32, .vector_width = 16)
{
    combine_elements(args, FVI_MAXIMUM, FV_F32);
}

FVI_NEON_KERNEL(fvi_add_widening, .vector_width = 32)
{
    combine_widening(args, false);
}

FVI_NEON_KERNEL(fvi_subtract_widening, .vector_width = 32)
{
    combine_widening(args, true);
}
