/* Scalar RGB to HSV, and its tables; see hsv.h. Each product is of two bytes. */
#include "reference/color/hsv.h"
#include "reference/color/quotient.h"

const fvi_reciprocal_segments fvi_reciprocal_table = {
    .bases = {227, 200, 176, 155, 135, 117, 101, 86, 72, 59, 48, 37, 27, 17, 8, 0},
    .slopes_q3 = {30, 27, 23, 21, 19, 18, 15, 15, 13, 13, 11, 11, 9, 9, 9, 7},
    .offsets_q3 = {6, 5, 7, 2, 3, 2, 7, 1, 5, 4, 3, 0, 4, 5, 5, 7}};

const uint8_t fvi_hue_reciprocals[32] = {237, 230, 223, 217, 211, 205, 200, 195, 190, 186, 181,
                                         177, 173, 169, 166, 162, 159, 156, 152, 149, 147, 144,
                                         141, 139, 136, 134, 132, 129, 127, 125, 123, 121};

FVI_SCALAR_KERNEL(fvi_hsv)
{
    const fvi_hsv_params params = *(const fvi_hsv_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += params.channels, dst += 3) {
        int red = src[params.red], green = src[1], blue = src[2 - params.red];
        int max = fvi_max(fvi_max(red, green), blue), min = fvi_min(fvi_min(red, green), blue);
        int chroma = max - min, middle_offset = red + green + blue - max - 2 * min;
        dst[0] = dst[1] = 0;
        dst[2] = (uint8_t)max;
        if (!chroma)
            continue;
        dst[1] = fvi_compute_quotient(chroma, max);
        int shift = __builtin_clz((unsigned)chroma) - 24;
        int reciprocal = fvi_hue_reciprocals[(chroma << shift) / 4 - 32];
        int hue = ((middle_offset << shift) * reciprocal + 512) >> 10;
        hue = red < fvi_max(green, blue) ? 60 - hue : hue;
        hue = red < fvi_min(green, blue) ? 120 - hue : hue;
        dst[0] = (uint8_t)(green < blue ? (180 - hue) % 180 : hue);
    }
}
