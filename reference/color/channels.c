/* Scalar kernels that copy between interleaved pixels and planes. */
#include "reference/color/channels.h"

FVI_INLINE void copy_strided_elements(uint8_t *dst, size_t dst_step, const uint8_t *src,
                                      size_t src_step, size_t count, size_t element_bytes)
{
    for (size_t i = 0; i < count; i++)
        memcpy(dst + i * dst_step * element_bytes, src + i * src_step * element_bytes,
               element_bytes);
}

/* Between one channel of interleaved pixels and a plane. */
static void copy_channel(const fvi_kernel_args *args, int channel, int plane, bool to_plane)
{
    const fvi_channel_params *params = args->params;
    size_t element_bytes = params->element_bytes, channel_offset = (size_t)channel * element_bytes;
    const uint8_t *src = to_plane ? (const uint8_t *)fvi_get_input(args, 0) + channel_offset
                                  : fvi_get_input(args, plane);
    uint8_t *dst = to_plane ? fvi_get_output(args, plane)
                            : (uint8_t *)fvi_get_output(args, 0) + channel_offset;
    size_t src_step = to_plane ? (size_t)params->channels : 1;
    size_t dst_step = to_plane ? 1 : (size_t)params->channels;
    element_bytes == 1   ? copy_strided_elements(dst, dst_step, src, src_step, args->count, 1)
    : element_bytes == 2 ? copy_strided_elements(dst, dst_step, src, src_step, args->count, 2)
                         : copy_strided_elements(dst, dst_step, src, src_step, args->count, 4);
}

FVI_SCALAR_KERNEL(fvi_deinterleave)
{
    for (int c = 0; c < ((const fvi_channel_params *)args->params)->channels; c++)
        copy_channel(args, c, c, true);
}

FVI_SCALAR_KERNEL(fvi_interleave)
{
    for (int c = 0; c < ((const fvi_channel_params *)args->params)->channels; c++)
        copy_channel(args, c, c, false);
}

FVI_SCALAR_KERNEL(fvi_extract)
{
    copy_channel(args, ((const fvi_channel_params *)args->params)->channel_index, 0, true);
}
