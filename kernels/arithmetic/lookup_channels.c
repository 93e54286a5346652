/* NEON lookups with a table for each channel: dst[c] = table[c][index]. */
#include "reference/arithmetic/lookup_channels.h"
#include "kernels/channels.h"
#include "reference/arithmetic/lookup.h"

enum { CHUNK_SIZE = 256 };

FVI_INLINE void store_colors(uint8_t *dst, const uint32_t *colors, size_t count, int channels)
{
    for (size_t x = 0; x < count; x += 16)
        fvi_store_channels(dst + x * (size_t)channels, fvi_load_channels(colors + x, 4, 1),
                           channels, 1);
}

/* NEON cannot gather. One integer load fetches all channels of a pixel, which costs less than four
 * TBL instructions per channel; vectors clamp the indices and pack the pixels. */
FVI_NEON_KERNEL(fvi_map_colors, .vector_width = 16)
{
    const fvi_channel_lookup_params params = *(const fvi_channel_lookup_params *)args->params;
    const uint32_t *table = args->table;
    for (size_t first = 0; first < args->count; first += CHUNK_SIZE) {
        size_t count = fvi_min_size(args->count - first, CHUNK_SIZE);
        uint16_t indices[CHUNK_SIZE];
        uint32_t colors[CHUNK_SIZE];
        if (params.src_type == FV_U8) {
            const uint8_t *src = (const uint8_t *)fvi_get_input(args, 0) + first;
            for (size_t x = 0; x < count; x += 16)
                FVI_EACH (i, 16)
                    colors[x + i] = table[src[x + i]];
        } else {
            const uint16_t *src = (const uint16_t *)fvi_get_input(args, 0) + first;
            for (size_t x = 0; x < count; x += 8)
                vst1q_u16(indices + x,
                          vminq_u16(vld1q_u16(src + x), vdupq_n_u16((uint16_t)params.last_index)));
            for (size_t x = 0; x < count; x += 8)
                FVI_EACH (i, 8)
                    colors[x + i] = table[indices[x + i]];
        }
        uint8_t *dst = (uint8_t *)fvi_get_output(args, 0) + first * (size_t)params.channels;
        FVI_WITH_CHANNELS(params.channels, store_colors, dst, colors, count);
    }
}

/* Each plane of a chunk passes through the kernel of fv_lookup(). */
FVI_INLINE void look_up_planes(const fvi_kernel_args *args, int channels)
{
    size_t pixel_bytes = (size_t)channels;
    for (size_t first = 0; first < args->count; first += CHUNK_SIZE) {
        size_t count = fvi_min_size(args->count - first, CHUNK_SIZE);
        const uint8_t *src = (const uint8_t *)fvi_get_input(args, 0) + first * pixel_bytes;
        uint8_t *dst = (uint8_t *)fvi_get_output(args, 0) + first * pixel_bytes;
        _Alignas(16) uint8_t planes[FV_MAX_CHANNELS][CHUNK_SIZE];
        for (size_t x = 0; x < count; x += 16) {
            fvi_channels pixels = fvi_load_channels(src + x * pixel_bytes, channels, 1);
            FVI_EACH (c, pixel_bytes)
                vst1q_u8(planes[c] + x, pixels.val[c]);
        }
        for (size_t c = 0; c < pixel_bytes; c++) {
            const void *in[1][FVI_MAX_PORTS] = {{planes[c]}};
            void *out[1][FVI_MAX_PORTS] = {{planes[c]}};
            const fvi_lookup_params params = {(const uint8_t *)args->table + 256 * c};
            fvi_lookup_u8_neon.run(&(fvi_kernel_args){in, out, &params, .count = count});
        }
        for (size_t x = 0; x < count; x += 16) {
            fvi_channels pixels = {0};
            FVI_EACH (c, pixel_bytes)
                pixels.val[c] = vld1q_u8(planes[c] + x);
            fvi_store_channels(dst + x * pixel_bytes, pixels, channels, 1);
        }
    }
}

FVI_NEON_KERNEL(fvi_lookup_channels, .vector_width = 64)
{
    int channels = ((const fvi_channel_lookup_params *)args->params)->channels;
    FVI_WITH_CHANNELS(channels, look_up_planes, args);
}
