/* NEON bitwise operations, on vectors of bytes whatever the element type. */
#include "reference/arithmetic/bitwise.h"
#include "kernels/neon.h"

FVI_INLINE void combine_elements(const fvi_kernel_args *args, char operation)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, operation != '~');
    uint8_t *dst = fvi_get_output(args, 0),
            *end = dst + args->count * *(const size_t *)args->params;
    for (; dst < end; a += 64, b += 64, dst += 64) {
        uint8x16_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++) {
            uint8x16_t x = vld1q_u8(a + 16 * v), y = vld1q_u8(b + 16 * v);
            results[v] = operation == '&'   ? vandq_u8(x, y)
                         : operation == '|' ? vorrq_u8(x, y)
                         : operation == '^' ? veorq_u8(x, y)
                                            : vmvnq_u8(x);
        }
        fvi_store_vectors(dst, results, 4);
    }
}

FVI_NEON_KERNEL(fvi_and, .vector_width = 64)
{
    combine_elements(args, '&');
}

FVI_NEON_KERNEL(fvi_or, .vector_width = 64)
{
    combine_elements(args, '|');
}

FVI_NEON_KERNEL(fvi_xor, .vector_width = 64)
{
    combine_elements(args, '^');
}

FVI_NEON_KERNEL(fvi_not, .vector_width = 64)
{
    combine_elements(args, '~');
}
