/* Scalar narrowing of gradients: dst = src / 2^shift, with ties to even. */
#include "reference/feature/gradients.h"

FVI_SCALAR_KERNEL(fvi_narrow_gradients)
{
    int shift = *(const int *)args->params, under_half = (1 << (shift - 1)) - 1;
    for (int port = 0; port < 2; port++) {
        const int32_t *src = fvi_get_input(args, port);
        int16_t *dst = fvi_get_output(args, port);
        for (size_t i = 0, count = args->count; i < count; i++)
            dst[i] = (int16_t)((src[i] + under_half + (src[i] >> shift & 1)) >> shift);
    }
}
