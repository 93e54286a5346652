/* The entry point of lookups with a table for each channel, and the layout of those tables. */
#include <fovea/arithmetic.h>

#include "reference/arithmetic/lookup_channels.h"
#include "src/common/operation.h"

static void prepare_colors(const fvi_stage *stage, void *table)
{
    const fvi_channel_lookup_params params = *(const fvi_channel_lookup_params *)stage->params;
    const uint8_t *entries = fvi_get_argument(stage, 0);
    uint8_t *colors = table;
    /* While four bytes remain, one copy moves an entry and some unused bytes of the next. */
    int i = 0;
    for (; i + FV_MAX_CHANNELS <= params.last_index; i++)
        memcpy(colors + FV_MAX_CHANNELS * i, entries + i * params.channels, FV_MAX_CHANNELS);
    for (; i <= fvi_max(params.last_index, UINT8_MAX); i++)
        for (int c = 0; c < FV_MAX_CHANNELS; c++)
            colors[FV_MAX_CHANNELS * i + c] =
                c < params.channels ? entries[fvi_min(i, params.last_index) * params.channels + c]
                                    : 0;
}

static void prepare_planes(const fvi_stage *stage, void *table)
{
    const fvi_channel_lookup_params params = *(const fvi_channel_lookup_params *)stage->params;
    const uint8_t *entries = fvi_get_argument(stage, 0);
    for (int i = 0; i < 256 * params.channels; i++)
        ((uint8_t *)table)[i] =
            entries[fvi_min(i % 256, params.last_index) * params.channels + i / 256];
}

fv_status fv_lookup_channels(fv_context *fv, const fv_image *src, fv_image *dst,
                             const uint8_t *table, int count, int channels)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_int(fv, "channels", channels, 1, FV_MAX_CHANNELS) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8) | FVI_TYPES(U16),
                       FVI_CHANNELS(1) |
                           (src && src->type == FV_U8 ? FVI_CHANNELS(channels) : 0)) ||
        !fvi_check_int(fv, "count", count, 1, fvi_get_type_max(src->type) + 1) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_U8, channels))
        return fvi_get_status(fv);
    fvi_channel_lookup_params params = {src->type, channels, count - 1};
    bool is_planar = src->type == FV_U8 && src->channels == channels;
    const fvi_stage_desc desc = {
        .in = {{"src", src}},
        .out = {{"dst", dst}},
        .arguments = &(fvi_argument){"table", FVI_COPIED, table, (size_t)count * (size_t)channels},
        .argument_count = 1,
        .kernel = is_planar ? fvi_lookup_channels : fvi_map_colors,
        .table_bytes = FV_MAX_CHANNELS * (size_t)fvi_max(count, 256),
        .prepare = is_planar ? prepare_planes : prepare_colors,
        FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}
