/* Scalar bitwise operations, byte by byte. */
#include "reference/arithmetic/bitwise.h"

FVI_INLINE void combine_elements(const fvi_kernel_args *args, char operation)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, operation != '~');
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, bytes = args->count * *(const size_t *)args->params; i < bytes; i++)
        dst[i] = (uint8_t)(operation == '&'   ? a[i] & b[i]
                           : operation == '|' ? a[i] | b[i]
                           : operation == '^' ? a[i] ^ b[i]
                                              : ~a[i]);
}

FVI_SCALAR_KERNEL(fvi_and)
{
    combine_elements(args, '&');
}

FVI_SCALAR_KERNEL(fvi_or)
{
    combine_elements(args, '|');
}

FVI_SCALAR_KERNEL(fvi_xor)
{
    combine_elements(args, '^');
}

FVI_SCALAR_KERNEL(fvi_not)
{
    combine_elements(args, '~');
}
