/* NEON comparisons. Each relation is =, > or ≥, with swapped operands or an inverted mask. Masks
 * of wider types are narrowed to bytes. */
#include "reference/arithmetic/compare.h"
#include "kernels/typed.h"

FVI_INLINE void apply_predicate(const fvi_kernel_args *args, fv_type type, bool is_swapped,
                                bool is_negated,
                                uint8x16_t (*predicate)(uint8x16_t a, uint8x16_t b, fv_type type))
{
    const uint8_t *a = fvi_get_input(args, is_swapped), *b = fvi_get_input(args, !is_swapped);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count;
    size_t element_bytes = fvi_get_element_bytes(type), result_count = 4 / element_bytes;
    uint8x16_t inversion_mask = vdupq_n_u8(is_negated ? 255 : 0);
    for (; dst < end; a += 64, b += 64, dst += 16 * result_count) {
        uint8x16_t masks[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            masks[v] = predicate(vld1q_u8(a + 16 * v), vld1q_u8(b + 16 * v), type);
        FVI_UNROLL
        for (size_t v = 0; v < result_count; v++)
            masks[v] = veorq_u8(fvi_narrow_masks(masks + v * element_bytes, type), inversion_mask);
        fvi_store_vectors(dst, masks, result_count);
    }
}

FVI_INLINE void compare_elements(const fvi_kernel_args *args, fv_type type)
{
    fv_comparison operation = *(const fv_comparison *)args->params;
    if (operation == FV_EQUAL || operation == FV_NOT_EQUAL)
        apply_predicate(args, type, false, operation == FV_NOT_EQUAL, fvi_is_equal);
    else if (operation == FV_GREATER || operation == FV_LESS)
        apply_predicate(args, type, operation == FV_LESS, false, fvi_is_greater);
    else
        apply_predicate(args, type, operation == FV_LESS_EQUAL, false, fvi_is_at_least);
}

FVI_NEON_KERNEL(fvi_compare_u8, .vector_width = 64)
{
    compare_elements(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_compare_u16, .vector_width = 32)
{
    compare_elements(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_compare_s16, .vector_width = 32)
{
    compare_elements(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_compare_f32, .vector_width = 16)
{
    compare_elements(args, FV_F32);
}
