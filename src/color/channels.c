/* Entry points that split, merge and extract channels. */
#include <fovea/color.h>

#include "reference/color/channels.h"
#include "src/common/fill.h"

#define SUPPORTED_TYPES (FVI_ANY_TYPE & ~FVI_TYPES(U64))

static const char plane_names[FV_MAX_CHANNELS][10] = {"planes[0]", "planes[1]", "planes[2]",
                                                      "planes[3]"};

static fv_status submit_channel_copy(fv_context *fv, fvi_stage_desc *desc,
                                     const fv_image *interleaved, int channel_index)
{
    if (interleaved->channels == 1)
        return fvi_submit_copy(fv, desc->in[0].image, desc->out[0].image);
    fvi_channel_params params = {interleaved->channels, fvi_get_element_bytes(interleaved->type),
                                 channel_index};
    fvi_stage_desc with_params = *desc;
    with_params.params = &params;
    with_params.params_bytes = sizeof params;
    return fvi_submit_point(fv, &with_params);
}

fv_status fv_split_channels(fv_context *fv, const fv_image *src, fv_image *planes)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, SUPPORTED_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_pointer(fv, "planes", planes))
        return fvi_get_status(fv);
    fvi_stage_desc desc = {.in = {{"src", src}}, .kernel = fvi_deinterleave};
    for (int c = 0; c < src->channels; c++) {
        if (!fvi_check_dst_like(fv, plane_names[c], &planes[c], src, src->type, 1))
            return fvi_get_status(fv);
        desc.out[c] = (fvi_port){plane_names[c], &planes[c]};
    }
    return submit_channel_copy(fv, &desc, src, 0);
}

fv_status fv_merge_channels(fv_context *fv, const fv_image *planes, int count, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_int(fv, "count", count, 1, FV_MAX_CHANNELS) ||
        !fvi_check_src(fv, plane_names[0], planes, SUPPORTED_TYPES, FVI_CHANNELS(1)) ||
        !fvi_check_dst_like(fv, "dst", dst, planes, planes->type, count))
        return fvi_get_status(fv);
    fvi_stage_desc desc = {.out = {{"dst", dst}}, .kernel = fvi_interleave};
    for (int c = 0; c < count; c++) {
        if (!fvi_check_src_like(fv, plane_names[c], &planes[c], planes, planes->type, 1))
            return fvi_get_status(fv);
        desc.in[c] = (fvi_port){plane_names[c], &planes[c]};
    }
    return submit_channel_copy(fv, &desc, dst, 0);
}

fv_status fv_extract_channel(fv_context *fv, const fv_image *src, fv_image *dst, int channel)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, SUPPORTED_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_int(fv, "channel", channel, 0, src->channels - 1) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, 1))
        return fvi_get_status(fv);
    fvi_stage_desc desc = {.in = {{"src", src}}, .out = {{"dst", dst}}, .kernel = fvi_extract};
    return submit_channel_copy(fv, &desc, src, channel);
}
