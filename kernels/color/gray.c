/* NEON RGB to grey, by fvi_compute_lumas(). */
#include "kernels/color/luma.h"

FVI_INLINE void convert_to_gray(const fvi_kernel_args *args, fvi_luma_vectors weights, int channels,
                                int red)
{
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count;
    for (; dst < end; dst += 64) {
        uint8x16_t lumas[4];
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++, src += 16 * (size_t)channels) {
            fvi_channels pixels = fvi_load_channels(src, channels, 1);
            lumas[i] =
                fvi_compute_lumas(weights, pixels.val[red], pixels.val[fvi_get_green_channel(red)],
                                  pixels.val[red ^ 2]);
        }
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++)
            vst1q_u8(dst + 16 * i, lumas[i]);
    }
}

FVI_NEON_KERNEL(fvi_gray, .vector_width = 64)
{
    const fvi_gray_params *params = args->params;
    fvi_luma_vectors weights = fvi_broadcast_luma_weights(params->weights);
    FVI_WITH_RGB_LAYOUT(params->channels, params->red, convert_to_gray, args, weights);
}
