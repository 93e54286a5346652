/* NEON alpha kernels. An overlay is dst = overlay + round(dst·(255 − alpha) / 255). A product of
 * bytes plus the rounding terms is at most 65407, so it fits 16 bits. */
#include "reference/color/alpha.h"
#include "kernels/color/quotient.h"

FVI_NEON_KERNEL(fvi_premultiply, .vector_width = 16)
{
    const uint8_t *src = fvi_get_input(args, 0), *end = src + 4 * args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += 64, dst += 64) {
        uint8x16x4_t pixels = vld4q_u8(src);
        FVI_EACH (c, 3)
            pixels.val[c] =
                fvi_divide_lanes_by_255(fvi_multiply_bytes_wide(pixels.val[c], pixels.val[3]));
        vst4q_u8(dst, pixels);
    }
}

FVI_NEON_KERNEL(fvi_unpremultiply, .vector_width = 16)
{
    const fvi_reciprocal_vectors table = fvi_load_reciprocal_table();
    const uint8_t *src = fvi_get_input(args, 0), *end = src + 4 * args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += 64, dst += 64) {
        uint8x16x4_t pixels = vld4q_u8(src);
        fvi_divisors divisors = fvi_invert_divisors(table, pixels.val[3]);
        FVI_EACH (c, 3)
            pixels.val[c] = fvi_compute_quotients(vminq_u8(pixels.val[c], pixels.val[3]), divisors);
        vst4q_u8(dst, pixels);
    }
}

FVI_INLINE void blend_pixels(const fvi_kernel_args *args, int channels, bool swaps_red_blue,
                             bool is_straight)
{
    const uint8_t *overlay = fvi_get_input(args, 0), *end = overlay + 4 * args->count,
                  *src = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (; overlay < end; overlay += 64, src += 16 * channels, dst += 16 * channels) {
        uint8x16x4_t overlay_pixels = vld4q_u8(overlay);
        fvi_channels pixels = fvi_load_channels(src, channels, 1);
        FVI_EACH (c, (size_t)channels) {
            uint8x16_t color = overlay_pixels.val[swaps_red_blue && c % 2 == 0 ? 2 - c : c];
            uint16x8x2_t background =
                fvi_multiply_bytes_wide(pixels.val[c], vmvnq_u8(overlay_pixels.val[3]));
            pixels.val[c] = is_straight && c < 3
                                ? fvi_divide_lanes_by_255(
                                      fvi_add_product(background, color, overlay_pixels.val[3]))
                                : vqaddq_u8(fvi_divide_lanes_by_255(background), color);
        }
        fvi_store_channels(dst, pixels, channels, 1);
    }
}

/* Premultiplied pixels of one order need no deinterleaving. With `uses_rounding_shifts`, the
 * division has fewer instructions, but one that takes an in-order core two cycles. */
FVI_INLINE void blend_interleaved(const fvi_kernel_args *args, bool uses_rounding_shifts)
{
    const uint8x16_t alpha_indices = {3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15};
    const uint8_t *overlay = fvi_get_input(args, 0), *end = overlay + 4 * args->count,
                  *src = fvi_get_input(args, 1);
    for (uint8_t *dst = fvi_get_output(args, 0); overlay < end;
         overlay += 64, src += 64, dst += 64) {
        uint8x16x4_t overlay_pixels, pixels;
        FVI_EACH (i, 4) {
            overlay_pixels.val[i] = vld1q_u8(overlay + 16 * i);
            pixels.val[i] = vld1q_u8(src + 16 * i);
        }
        FVI_EACH (i, 4) {
            uint16x8x2_t background = fvi_multiply_bytes_wide(
                pixels.val[i], vmvnq_u8(vqtbl1q_u8(overlay_pixels.val[i], alpha_indices)));
            uint16x8_t low = background.val[0], high = background.val[1];
            pixels.val[i] = vqaddq_u8(
                uses_rounding_shifts ? vrshrn_high_n_u16(vrshrn_n_u16(vrsraq_n_u16(low, low, 8), 8),
                                                         vrsraq_n_u16(high, high, 8), 8)
                                     : fvi_divide_lanes_by_255(background),
                overlay_pixels.val[i]);
        }
        fvi_store_vectors(dst, pixels.val, 4);
    }
}

FVI_INLINE void dispatch_blend(const fvi_kernel_args *args, int channels)
{
    const fvi_overlay_params *params = args->params;
    if (params->swaps_red_blue)
        params->is_straight ? blend_pixels(args, channels, true, true)
                            : blend_pixels(args, channels, true, false);
    else if (channels == 4 && !params->is_straight)
        blend_interleaved(args, false);
    else
        params->is_straight ? blend_pixels(args, channels, false, true)
                            : blend_pixels(args, channels, false, false);
}

FVI_NEON_KERNEL(fvi_overlay_rgb, .vector_width = 16)
{
    ((const fvi_overlay_params *)args->params)->channels == 3 ? dispatch_blend(args, 3)
                                                              : dispatch_blend(args, 4);
}

#ifdef FVI_BUILD_CORE_VARIANTS
FVI_TIER_KERNEL(fvi_overlay_rgb, neon_out_of_order, .vector_width = 16)
{
    const fvi_overlay_params *params = args->params;
    if (params->channels == 4 && !params->swaps_red_blue && !params->is_straight)
        blend_interleaved(args, true);
    else
        fvi_overlay_rgb_neon.run(args);
}
#endif

/* The terms are Q6, as in the scalar variant. Their sum is under 512·64, even for colours that
 * exceed their alpha, so it fits S16. */
FVI_NEON_KERNEL(fvi_overlay_luma, .vector_width = 16)
{
    const fvi_overlay_yuv_params params = *(const fvi_overlay_yuv_params *)args->params;
    const uint8_t *overlay = fvi_get_input(args, 0), *src = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i += 16) {
        uint8x16x4_t overlay_pixels = vld4q_u8(overlay + 4 * i);
        uint16x8x2_t background =
            fvi_multiply_bytes_wide(vld1q_u8(src + i), vmvnq_u8(overlay_pixels.val[3]));
        int16x8_t sums[2];
        FVI_EACH (half, 2) {
            sums[half] = vqrdmulhq_n_s16((int16x8_t)vshrq_n_u16(background.val[half], 1),
                                         FVI_LUMA_PRODUCT_SCALE);
            FVI_EACH (c, 4) {
                uint16x8_t color = half ? vshll_high_n_u8(overlay_pixels.val[c], 7)
                                        : vshll_n_u8(vget_low_u8(overlay_pixels.val[c]), 7);
                sums[half] = vaddq_s16(sums[half],
                                       vqrdmulhq_n_s16((int16x8_t)color, params.weights_q14[0][c]));
            }
        }
        vst1q_u8(dst + i, vqrshrun_high_n_s16(vqrshrun_n_s16(sums[0], 6), sums[1], 6));
    }
}

/* `means_q7` is at most 255 << 7, and the centred chroma in Q6 is within ±2¹³, so both fit S16. */
FVI_NEON_KERNEL(fvi_overlay_chroma, .vector_width = 8)
{
    const fvi_overlay_yuv_params params = *(const fvi_overlay_yuv_params *)args->params;
    const uint8_t *upper = fvi_get_input(args, 0), *lower = fvi_get_input(args, 1),
                  *src[2] = {fvi_get_input(args, 2), fvi_get_input(args, 3)};
    uint8_t *dst[2] = {fvi_get_output(args, 0), fvi_get_output(args, 1)};
    for (size_t i = 0, count = args->count; i < count; i += 8) {
        uint8x16x4_t above = vld4q_u8(upper + 8 * i), below = vld4q_u8(lower + 8 * i);
        int16x8_t means_q7[4];
        FVI_EACH (c, 4)
            means_q7[c] =
                (int16x8_t)vshlq_n_u16(vpadalq_u8(vpaddlq_u8(above.val[c]), below.val[c]), 5);
        int16x8_t transparency = vsubq_s16(vdupq_n_s16(255 << 7), means_q7[3]);
        uint8x8x2_t chroma = params.is_interleaved
                                 ? vld2_u8(src[0] + 2 * i)
                                 : (uint8x8x2_t){{vld1_u8(src[0] + i), vld1_u8(src[1] + i)}};
        FVI_EACH (component, 2) {
            int16x8_t sum = vqrdmulhq_s16(
                vshll_n_s8((int8x8_t)veor_u8(chroma.val[component], vdup_n_u8(0x80)), 6),
                vsraq_n_s16(transparency, transparency, 8));
            FVI_EACH (c, 3)
                sum = vaddq_s16(sum,
                                vqrdmulhq_n_s16(means_q7[c], params.weights_q14[1 + component][c]));
            chroma.val[component] = veor_u8((uint8x8_t)vqrshrn_n_s16(sum, 6), vdup_n_u8(0x80));
        }
        if (params.is_interleaved) {
            vst2_u8(dst[0] + 2 * i, chroma);
        } else {
            vst1_u8(dst[0] + i, chroma.val[0]);
            vst1_u8(dst[1] + i, chroma.val[1]);
        }
    }
}

FVI_INLINE uint8x16_t average_odd_pixels(uint8x16_t previous, uint8x16_t pixels)
{
    const uint8x16_t is_odd = (uint8x16_t)(uint32x4_t){0, UINT32_MAX, 0, UINT32_MAX};
    return vrhaddq_u8(pixels, vbslq_u8(is_odd, previous, pixels));
}

FVI_NEON_KERNEL(fvi_overlay_resite, .vector_width = 8)
{
    fvi_map_pairs(args, 8, 4, average_odd_pixels);
}
