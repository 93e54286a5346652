/* NEON reordering of RGB channels: a structure load and a structure store. Where the channel
 * counts are 3 and 4, one is 7 minus the other. */
#include "reference/color/swizzle.h"
#include "kernels/channels.h"

FVI_INLINE void swizzle_pixels(const fvi_kernel_args *args, int src_channels, int dst_channels,
                               bool swaps_red_blue, bool copies_alpha)
{
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    int middle = src_channels > 1, first = swaps_red_blue ? 2 : 0;
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        fvi_channels src_pixels =
            fvi_load_channels(src + x * (size_t)src_channels, src_channels, 1);
        fvi_channels dst_pixels = {{src_pixels.val[first], src_pixels.val[middle],
                                    src_pixels.val[2 * middle - first],
                                    copies_alpha ? src_pixels.val[3] : vdupq_n_u8(UINT8_MAX)}};
        fvi_store_channels(dst + x * (size_t)dst_channels, dst_pixels, dst_channels, 1);
    }
}

/* One side has four channels with alpha first, and the other has fewer. */
FVI_INLINE void swizzle_alpha_first(const fvi_kernel_args *args, int src_channels, int dst_channels,
                                    bool swaps_red_blue)
{
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        fvi_channels src_pixels =
                         fvi_load_channels(src + x * (size_t)src_channels, src_channels, 1),
                     dst_pixels = {{vdupq_n_u8(UINT8_MAX)}};
        FVI_EACH (c, 3)
            dst_pixels.val[c + (dst_channels == 4)] =
                src_pixels
                    .val[src_channels == 1 ? 0
                                           : (swaps_red_blue ? 2 - c : c) + (src_channels == 4)];
        fvi_store_channels(dst + x * (size_t)dst_channels, dst_pixels, dst_channels, 1);
    }
}

FVI_INLINE void dispatch_swizzle(const fvi_kernel_args *args, int dst_channels)
{
    const fvi_swizzle_params *params = args->params;
    if (dst_channels == 4 && params->is_alpha_first && params->src_channels == 1)
        swizzle_alpha_first(args, 1, 4, false);
    else if (params->is_alpha_first)
        params->swaps_red_blue ? swizzle_alpha_first(args, 7 - dst_channels, dst_channels, true)
                               : swizzle_alpha_first(args, 7 - dst_channels, dst_channels, false);
    else if (params->src_channels == 1)
        swizzle_pixels(args, 1, dst_channels, false, false);
    else if (dst_channels == 4 && params->src_channels == 4 && params->is_opaque)
        params->swaps_red_blue ? swizzle_pixels(args, 4, 4, true, false)
                               : swizzle_pixels(args, 4, 4, false, false);
    else if (params->src_channels == dst_channels)
        swizzle_pixels(args, dst_channels, dst_channels, true, dst_channels == 4);
    else
        params->swaps_red_blue ? swizzle_pixels(args, 7 - dst_channels, dst_channels, true, false)
                               : swizzle_pixels(args, 7 - dst_channels, dst_channels, false, false);
}

FVI_NEON_KERNEL(fvi_swizzle, .vector_width = 16)
{
    ((const fvi_swizzle_params *)args->params)->dst_channels == 3 ? dispatch_swizzle(args, 3)
                                                                  : dispatch_swizzle(args, 4);
}
