/* Scalar reordering of RGB channels, which may add or drop alpha. */
#include "reference/color/swizzle.h"

FVI_SCALAR_KERNEL(fvi_swizzle)
{
    const fvi_swizzle_params params = *(const fvi_swizzle_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    int middle = params.src_channels > 1, first = params.swaps_red_blue ? 2 * middle : 0;
    for (size_t i = 0, count = args->count; i < count;
         i++, src += params.src_channels, dst += params.dst_channels) {
        const uint8_t *colors = src + (params.is_alpha_first && params.src_channels == 4);
        uint8_t pixel[] = {colors[first], colors[middle], colors[2 * middle - first]};
        bool writes_alpha_first = params.is_alpha_first && params.dst_channels == 4;
        dst[writes_alpha_first ? 0 : params.dst_channels - 1] =
            params.src_channels == 4 && !params.is_opaque ? src[3] : UINT8_MAX;
        memcpy(dst + writes_alpha_first, pixel, 3);
    }
}
