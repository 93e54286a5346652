/* NEON HSV to RGB: chroma = saturation·max / 255, min = max − chroma, and middle = min +
 * chroma·fraction / 256. Products of two bytes fit U16, and min ≤ middle ≤ max. */
#include "reference/color/hsv_to_rgb.h"
#include "kernels/color/quotient.h"

FVI_INLINE fvi_channels convert_block(fvi_channels hsv, uint8x16x2_t fractions, int red)
{
    const uint8x16_t thirty = vdupq_n_u8(30), sixty = vdupq_n_u8(60);
    uint8x16_t hue = vminq_u8(hsv.val[0], vsubq_u8(hsv.val[0], vdupq_n_u8(180))), max = hsv.val[2];
    uint8x16_t chroma = fvi_divide_lanes_by_255(fvi_multiply_bytes_wide(hsv.val[1], max));
    uint8x16_t min = vsubq_u8(max, chroma), cyan_distance = vabdq_u8(hue, vdupq_n_u8(90));
    uint8x16_t index = vabdq_u8(vabdq_u8(cyan_distance, sixty), thirty);
    uint16x8x2_t middle_offset = fvi_multiply_bytes_wide(chroma, vqtbl2q_u8(fractions, index));
    uint8x16_t middle = vaddq_u8(
        min, vrshrn_high_n_u16(vrshrn_n_u16(middle_offset.val[0], 8), middle_offset.val[1], 8));
    middle = vbslq_u8(vceqq_u8(index, thirty), max, middle); /* a fraction of 256 is not a byte */
    /* Hues above 90 mirror those below, with green and blue exchanged:
     *     cyan_distance   red      larger   smaller
     *     61 to 90        max      middle   min
     *     31 to 60        middle   max      min
     *      0 to 30        min      max      middle */
    uint8x16_t is_beyond_30 = vcgtq_u8(cyan_distance, thirty),
               is_beyond_60 = vcgtq_u8(cyan_distance, sixty);
    uint8x16_t larger = vbslq_u8(is_beyond_60, middle, max),
               smaller = vbslq_u8(is_beyond_30, min, middle);
    uint8x16_t is_mirrored = vcgtq_u8(hue, vdupq_n_u8(90));
    fvi_channels pixels = {.val[3] = vdupq_n_u8(UINT8_MAX)};
    pixels.val[red] = vbslq_u8(is_beyond_60, max, vbslq_u8(is_beyond_30, middle, min));
    pixels.val[1] = vbslq_u8(is_mirrored, smaller, larger);
    pixels.val[2 - red] = vbslq_u8(is_mirrored, larger, smaller);
    return pixels;
}

FVI_INLINE void convert_pixels(const fvi_kernel_args *args, int channels, int red)
{
    const uint8x16x2_t fractions = fvi_load_32(fvi_hue_fractions);
    const uint8_t *src = fvi_get_input(args, 0), *end = src + 3 * args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += 96, dst += 32 * channels) {
        fvi_channels first = fvi_load_channels(src, 3, 1),
                     second = fvi_load_channels(src + 48, 3, 1);
        fvi_store_channels(dst, convert_block(first, fractions, red), channels, 1);
        fvi_store_channels(dst + 16 * channels, convert_block(second, fractions, red), channels, 1);
    }
}

FVI_NEON_KERNEL(fvi_hsv_to_rgb, .vector_width = 32)
{
    const fvi_hsv_params *params = args->params;
    if (params->channels == 3)
        params->red ? convert_pixels(args, 3, 2) : convert_pixels(args, 3, 0);
    else
        params->red ? convert_pixels(args, 4, 2) : convert_pixels(args, 4, 0);
}
