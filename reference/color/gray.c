/* Scalar RGB to grey, by fvi_compute_luma(). */
#include "reference/color/gray.h"

FVI_SCALAR_KERNEL(fvi_gray)
{
    const fvi_gray_params params = *(const fvi_gray_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += params.channels)
        dst[i] = fvi_compute_luma(params.weights, src[params.red],
                                  src[fvi_get_green_channel(params.red)], src[params.red ^ 2]);
}
