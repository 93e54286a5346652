/* NEON kernels that copy between interleaved pixels and planes, with structure loads and stores. */
#include "reference/color/channels.h"
#include "kernels/channels.h"

/* Calls `function(args, element_bytes, channels)` with constants. */
#define WITH_CHANNEL_COUNT(function, bytes)                                                        \
    (params->channels == 2   ? function(args, bytes, 2)                                            \
     : params->channels == 3 ? function(args, bytes, 3)                                            \
                             : function(args, bytes, 4))
#define WITH_PIXEL_LAYOUT(function)                                                                \
    (params->element_bytes == 1   ? WITH_CHANNEL_COUNT(function, 1)                                \
     : params->element_bytes == 2 ? WITH_CHANNEL_COUNT(function, 2)                                \
                                  : WITH_CHANNEL_COUNT(function, 4))

FVI_INLINE void deinterleave_channels(const fvi_kernel_args *args, size_t element_bytes,
                                      int channels)
{
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst[FVI_MAX_PORTS];
    memcpy(dst, args->out[0], sizeof dst);
    for (size_t i = 0, bytes = args->count * element_bytes; i < bytes; i += 16) {
        fvi_channels pixels =
            fvi_load_channels(src + i * (size_t)channels, channels, element_bytes);
        FVI_UNROLL
        for (int c = 0; c < channels; c++)
            vst1q_u8(dst[c] + i, pixels.val[c]);
    }
}

FVI_NEON_KERNEL(fvi_deinterleave, .vector_width = 16)
{
    const fvi_channel_params *params = args->params;
    WITH_PIXEL_LAYOUT(deinterleave_channels);
}

FVI_INLINE void interleave_channels(const fvi_kernel_args *args, size_t element_bytes, int channels)
{
    const uint8_t *src[FVI_MAX_PORTS];
    memcpy(src, args->in[0], sizeof src);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, bytes = args->count * element_bytes; i < bytes; i += 16) {
        fvi_channels pixels = {0};
        FVI_UNROLL
        for (int c = 0; c < channels; c++)
            pixels.val[c] = vld1q_u8(src[c] + i);
        fvi_store_channels(dst + i * (size_t)channels, pixels, channels, element_bytes);
    }
}

FVI_NEON_KERNEL(fvi_interleave, .vector_width = 16)
{
    const fvi_channel_params *params = args->params;
    WITH_PIXEL_LAYOUT(interleave_channels);
}

/* Loading only the chosen elements costs less than deinterleaving pixels of 12 or 16 bytes. */
FVI_INLINE void gather_words(const fvi_kernel_args *args, size_t channels, int channel_index)
{
    const uint8_t *src =
        (const uint8_t *)fvi_get_input(args, 0) + sizeof(uint32_t) * (size_t)channel_index;
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * sizeof(uint32_t);
         dst < end; dst += 64) {
        uint8x16_t results[4];
        FVI_EACH (vector_index, 4) {
            uint32_t words[4];
            FVI_EACH (i, 4) {
                memcpy(&words[i], src, sizeof *words);
                src += channels * sizeof *words;
            }
            results[vector_index] =
                (uint8x16_t)(uint32x4_t){words[0], words[1], words[2], words[3]};
        }
        fvi_store_vectors(dst, results, 4);
    }
}

FVI_INLINE void extract_channel(const fvi_kernel_args *args, size_t element_bytes, int channels)
{
    int channel_index = ((const fvi_channel_params *)args->params)->channel_index;
    if (element_bytes == sizeof(uint32_t) && channels > 2) {
        gather_words(args, (size_t)channels, channel_index);
        return;
    }
    uint8x16_t is_odd = vdupq_n_u8(channel_index & 1 ? 0xFF : 0),
               is_upper = vdupq_n_u8(channel_index & 2 ? 0xFF : 0);
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, bytes = args->count * element_bytes; i < bytes; i += 16) {
        fvi_channels pixels =
            fvi_load_channels(src + i * (size_t)channels, channels, element_bytes);
        uint8x16_t lower = vbslq_u8(is_odd, pixels.val[1], pixels.val[0]);
        uint8x16_t upper =
            channels == 4 ? vbslq_u8(is_odd, pixels.val[3], pixels.val[2]) : pixels.val[2];
        vst1q_u8(dst + i, channels == 2 ? lower : vbslq_u8(is_upper, upper, lower));
    }
}

FVI_NEON_KERNEL(fvi_extract, .vector_width = 16)
{
    const fvi_channel_params *params = args->params;
    WITH_PIXEL_LAYOUT(extract_channel);
}
