/* Scalar lookups with a table for each channel; see lookup_channels.h. */
#include "reference/arithmetic/lookup_channels.h"

FVI_SCALAR_KERNEL(fvi_map_colors)
{
    const fvi_channel_lookup_params params = *(const fvi_channel_lookup_params *)args->params;
    const uint8_t *table = args->table;
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0; x < args->count; x++) {
        int index =
            fvi_min(fvi_load_int(fvi_get_input(args, 0), x, params.src_type), params.last_index);
        for (int c = 0; c < params.channels; c++)
            *dst++ = table[FV_MAX_CHANNELS * index + c];
    }
}

FVI_SCALAR_KERNEL(fvi_lookup_channels)
{
    int channels = ((const fvi_channel_lookup_params *)args->params)->channels;
    const uint8_t *table = args->table, *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0; x < args->count; x++)
        for (int c = 0; c < channels; c++)
            *dst++ = table[256 * c + *src++];
}
