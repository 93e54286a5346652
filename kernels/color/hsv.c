/* NEON RGB to HSV: value = max, saturation = 255·(max − min) / max, and hue = 30·(middle − min) /
 * (max − min), reflected into its sector. Each is a byte, and each quotient the product of two
 * bytes, in U16. */
#include "reference/color/hsv.h"
#include "kernels/color/quotient.h"

enum { VECTOR_COUNT = FVI_HAS_32_VECTORS ? 2 : 1, BLOCK_PIXELS = 16 * VECTOR_COUNT };

/* 30·middle_offset / chroma, from 0 to 30. */
FVI_INLINE uint8x16_t compute_sector_hues(uint8x16x2_t reciprocals, uint8x16_t middle_offset,
                                          uint8x16_t chroma)
{
    int8x16_t shift = (int8x16_t)vclzq_u8(chroma);
    uint8x16_t normalized = vshlq_u8(chroma, shift);
    uint8x16_t index = vshrq_n_u8(vaddq_u8(normalized, normalized), 3);
    uint16x8x2_t hues_q10 =
        fvi_multiply_bytes_wide(vshlq_u8(middle_offset, shift), vqtbl2q_u8(reciprocals, index));
    return vrshrq_n_u8(fvi_unzip_high_bytes(hues_q10.val[0], hues_q10.val[1]), 2);
}

/* pivot − hue where `mask` is set, for hue ≤ pivot. */
FVI_INLINE uint8x16_t reflect_hues(uint8x16_t hue, uint8x16_t mask, uint8_t pivot)
{
    return vabdq_u8(hue, vandq_u8(mask, vdupq_n_u8(pivot)));
}

FVI_INLINE fvi_channels convert_vector(fvi_reciprocal_vectors saturation_table,
                                       uint8x16x2_t hue_table, uint8x16_t r, uint8x16_t g,
                                       uint8x16_t b)
{
    uint8x16_t larger = vmaxq_u8(g, b), smaller = vminq_u8(g, b), max = vmaxq_u8(larger, r);
    uint8x16_t chroma = vsubq_u8(max, vminq_u8(smaller, r));
    uint8x16_t hue = compute_sector_hues(hue_table, vabdq_u8(vminq_u8(larger, r), smaller), chroma);
    hue = reflect_hues(hue, vcltq_u8(r, larger), 60);
    hue = reflect_hues(hue, vcltq_u8(r, smaller), 120);
    hue = reflect_hues(hue, vcltq_u8(g, b), 180);
    return (fvi_channels){
        {vminq_u8(hue, vsubq_u8(hue, vdupq_n_u8(180))),
         fvi_compute_quotients(chroma, fvi_invert_divisors(saturation_table, max)), max}};
}

FVI_INLINE void convert_pixels(const fvi_kernel_args *args, int channels, int red)
{
    const fvi_reciprocal_vectors saturation_table = fvi_load_reciprocal_table();
    const uint8x16x2_t hue_table = fvi_load_32(fvi_hue_reciprocals);
    const uint8_t *src = fvi_get_input(args, 0);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + 3 * args->count; dst < end;) {
        fvi_channels pixels[VECTOR_COUNT];
        FVI_EACH (v, VECTOR_COUNT) {
            fvi_channels rgb = fvi_load_channels(src, channels, 1);
            pixels[v] = convert_vector(saturation_table, hue_table, rgb.val[red], rgb.val[1],
                                       rgb.val[2 - red]);
            src += 16 * (size_t)channels;
        }
        FVI_EACH (v, VECTOR_COUNT) {
            fvi_store_channels(dst, pixels[v], 3, 1);
            dst += 48;
        }
    }
}

FVI_NEON_KERNEL(fvi_hsv, .vector_width = BLOCK_PIXELS)
{
    const fvi_hsv_params *params = args->params;
    if (params->channels == 3)
        params->red ? convert_pixels(args, 3, 2) : convert_pixels(args, 3, 0);
    else
        params->red ? convert_pixels(args, 4, 2) : convert_pixels(args, 4, 0);
}
