/* Scalar HSV to RGB: chroma = saturation·value / 255, min = value − chroma, and middle = min +
 * chroma·fraction / 256. Each product is of two bytes. */
#include "reference/color/hsv_to_rgb.h"

#include "reference/color/quotient.h"

#include <stdlib.h>

const uint8_t fvi_hue_fractions[32] = {0,   9,   17,  26,  34,  43,  51,  60,  68,  77,
                                       85,  94,  102, 111, 119, 128, 137, 145, 154, 162,
                                       171, 179, 188, 196, 205, 213, 222, 230, 239, 247};

FVI_SCALAR_KERNEL(fvi_hsv_to_rgb)
{
    const fvi_hsv_params params = *(const fvi_hsv_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += 3, dst += params.channels) {
        int hue = src[0] % 180, max = src[2], chroma = fvi_divide_by_255(src[1] * max);
        int min = max - chroma, distances[3] = {90 - abs(hue - 90), abs(hue - 60), abs(hue - 120)};
        int middle =
            min + ((chroma * fvi_hue_fractions[abs(abs(distances[0] - 30) - 30)] + 128) >> 8);
        dst[params.channels - 1] = UINT8_MAX;
        for (int c = 0; c < 3; c++)
            dst[params.red ? 2 - c : c] = (uint8_t)(distances[c] <= 30  ? max
                                                    : distances[c] < 60 ? middle
                                                                        : min);
    }
}
