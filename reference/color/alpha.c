/* Scalar alpha kernels. Premultiplication is round(color·alpha / 255), and its inverse is
 * 255·min(color, alpha) / alpha. An overlay gives premultiplied color + round(dst·(255 − alpha)
 * / 255). Products are at most 255². */
#include "reference/color/alpha.h"

#include "reference/color/quotient.h"
#include "reference/common/layout.h"

FVI_INLINE void scale_by_alpha(const fvi_kernel_args *args, bool divides)
{
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, src += 4, dst += 4) {
        uint8_t alpha = dst[3] = src[3];
        for (int c = 0; c < 3; c++)
            dst[c] = !divides ? (uint8_t)fvi_divide_by_255(src[c] * alpha)
                     : alpha  ? fvi_compute_quotient(fvi_min(src[c], alpha), alpha)
                              : 0;
    }
}

FVI_SCALAR_KERNEL(fvi_premultiply)
{
    scale_by_alpha(args, false);
}

FVI_SCALAR_KERNEL(fvi_unpremultiply)
{
    scale_by_alpha(args, true);
}

FVI_SCALAR_KERNEL(fvi_overlay_rgb)
{
    const fvi_overlay_params params = *(const fvi_overlay_params *)args->params;
    const uint8_t *overlay = fvi_get_input(args, 0), *src = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, overlay += 4) {
        for (int c = 0; c < params.channels; c++) {
            int color = overlay[params.swaps_red_blue && c % 2 == 0 ? 2 - c : c],
                background = *src++ * (255 - overlay[3]);
            *dst++ = fvi_saturate_u8(params.is_straight && c < 3
                                         ? fvi_divide_by_255(background + color * overlay[3])
                                         : fvi_divide_by_255(background) + color);
        }
    }
}

/* dst = dst·(255 − alpha) / 255 + Σ weights_q14[0][c]·overlay[c], with each term rounded to Q6. */
FVI_SCALAR_KERNEL(fvi_overlay_luma)
{
    const fvi_overlay_yuv_params params = *(const fvi_overlay_yuv_params *)args->params;
    const uint8_t *overlay = fvi_get_input(args, 0), *src = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, overlay += 4) {
        int sum =
            fvi_multiply_q15_rounded(src[i] * (255 - overlay[3]) >> 1, FVI_LUMA_PRODUCT_SCALE);
        for (int c = 0; c < 4; c++)
            sum += fvi_multiply_q15_rounded(overlay[c] << 7, params.weights_q14[0][c]);
        dst[i] = fvi_saturate_u8((sum + 32) >> 6);
    }
}

/* dst − 128 = (dst − 128)·(255 − mean alpha) / 255 + Σ weight·mean color, in Q6. A mean is over
 * 2×2 pixels. transparency + (transparency >> 8) scales 255 << 7 to 2¹⁵ − 1. */
FVI_SCALAR_KERNEL(fvi_overlay_chroma)
{
    const fvi_overlay_yuv_params params = *(const fvi_overlay_yuv_params *)args->params;
    const uint8_t *upper = fvi_get_input(args, 0), *lower = fvi_get_input(args, 1);
    for (size_t i = 0, count = args->count; i < count; i++, upper += 8, lower += 8) {
        int means_q7[4];
        for (int c = 0; c < 4; c++)
            means_q7[c] = (upper[c] + upper[c + 4] + lower[c] + lower[c + 4]) << 5;
        int transparency = (255 << 7) - means_q7[3];
        for (int component = 0; component < 2; component++) {
            int port = params.is_interleaved ? 0 : component;
            size_t index = params.is_interleaved ? 2 * i + (size_t)component : i;
            int sum = fvi_multiply_q15_rounded(
                (((const uint8_t *)fvi_get_input(args, 2 + port))[index] - 128) * 64,
                transparency + (transparency >> 8));
            for (int c = 0; c < 3; c++)
                sum += fvi_multiply_q15_rounded(means_q7[c], params.weights_q14[1 + component][c]);
            ((uint8_t *)fvi_get_output(args, port))[index] =
                fvi_saturate_u8(128 + ((sum + 32) >> 6));
        }
    }
}

FVI_SCALAR_KERNEL(fvi_overlay_resite)
{
    const uint8_t *previous = fvi_get_input(args, 0), *src = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = 8 * args->count; i < count; i++)
        dst[i] = i % 8 < 4 ? src[i] : (uint8_t)((previous[i] + src[i] + 1) / 2);
}
