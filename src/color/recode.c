/* Conversions between a format and its base format, and the resiting of chroma. */
#include "src/color/recode.h"

#include "reference/color/channels.h"
#include "reference/color/recode.h"
#include "src/common/convert.h"
#include "src/common/fill.h"

#define U16_GRAY_FORMATS                                                                           \
    (FVI_FORMATS(Y10) | FVI_FORMATS(Y12) | FVI_FORMATS(Y14) | FVI_FORMATS(Y16) | FVI_FORMATS(Z16))

static fv_status submit_plane(fv_context *fv, const fv_image *src, const fv_image *dst,
                              fvi_kernel kernel, const void *params, size_t params_bytes)
{
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .params = params,
                                 .params_bytes = params_bytes,
                                 .elementwise = src->type == FV_U16 || dst->type == FV_U16,
                                 .kernel = kernel};
    return fvi_submit_point(fv, &desc);
}

/* The significant bits of a U16 sample. P010's are the high ones. */
static int get_sample_bits(fv_format format)
{
    return format == FV_P010 || format == FV_Z16 ? 16 : 10 + 2 * (int)(format - FV_Y10);
}

static void submit_depth_change(fv_context *fv, const fv_frame *src, const fv_frame *dst, int plane)
{
    bool narrows = src->planes[0].type == FV_U16;
    const fv_frame *wide_frame = narrows ? src : dst;
    int bits = get_sample_bits(wide_frame->format);
    bool is_p010 = wide_frame->format == FV_P010,
         is_limited = is_p010 && wide_frame->range == FV_LIMITED_RANGE;
    /* The U16 value of an 8-bit 255, as a fraction of 2^bits. */
    double white = is_limited ? 255.0 / 256 : 1 - 1.0 / (1 << (is_p010 ? 10 : bits));
    double gain = 255.0 / 256 / white;
    bool has_offset = is_p010 && !is_limited;
    const fvi_narrow_params narrow = {
        bits == 16, has_offset,
        (int16_t)fvi_round(gain * (has_offset ? 16384 : 256 << fvi_max(15 - bits, 0))),
        (int16_t)(plane ? fvi_round(8192 * (1 - gain)) : 0)};
    const fvi_widen_params widen = {is_limited ? 256 : 257, plane && !is_limited ? 96 : 0,
                                    (uint16_t)(16 - bits), is_p010 ? 0xFFC0 : 0xFFFF};
    if (narrows)
        submit_plane(fv, &src->planes[plane], &dst->planes[plane], fvi_narrow_samples, &narrow,
                     sizeof narrow);
    else
        submit_plane(fv, &src->planes[plane], &dst->planes[plane], fvi_widen_samples, &widen,
                     sizeof widen);
}

static void submit_gray_rescaling(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_convert_params params;
    if (fvi_plan_conversion(fv, &params, FV_U16, FV_U16,
                            ((1 << get_sample_bits(dst->format)) - 1.0) /
                                ((1 << get_sample_bits(src->format)) - 1),
                            0))
        submit_plane(fv, src->planes, dst->planes, fvi_convert_from_u16, &params, sizeof params);
}

static int get_channel(const fv_frame *frame, int component)
{
    return fvi_get_format_layout(frame->format)->components[component].first_byte;
}

static void submit_p010_to_rgb(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_color_model model = fvi_get_color_model(src);
    double scale = src->range == FV_LIMITED_RANGE ? 1 : 1020.0 / 1023;
    fvi_p010_params params = {dst->planes[0].channels, get_channel(dst, 0),
                              (int16_t)fvi_round(16384 * scale / model.luma_scale),
                              (int16_t)fvi_round(-64 * model.black / model.luma_scale)};
    for (int c = 0; c < 2; c++) {
        params.chroma_gain_q13[c] = (int16_t)fvi_round(8192 * scale * model.chroma_gain[c]);
        params.green_q13[c] = (int16_t)fvi_round(8192 * scale * model.green[c]);
    }
    fvi_stage_desc desc = {.kernel = fvi_p010_to_rgb, FVI_PARAMS(params)};
    fvi_get_frame_ports(desc.in, "src", src);
    fvi_get_frame_ports(desc.out, "dst", dst);
    fvi_submit_stencil(fv, &desc);
}

static void submit_reordering(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    const unsigned padded = FVI_PADDED_RGB_FORMATS | FVI_FORMATS(XRGB) | FVI_FORMATS(XBGR);
    bool is_opaque = fvi_is_in_set(padded, src->format) || fvi_is_in_set(padded, dst->format);
    fvi_reorder_params params;
    for (int i = 0; i < 16; i++) {
        int c = i % 4, pixel = i - c;
        /* Green is channel 1 if alpha is last, and 2 if it is first. */
        int src_channel = c < 3 ? get_channel(src, c) : get_channel(src, 1) ^ 2,
            dst_channel = c < 3 ? get_channel(dst, c) : get_channel(dst, 1) ^ 2;
        params.order[pixel + dst_channel] =
            c == 3 && is_opaque ? UINT8_MAX : (uint8_t)(pixel + src_channel);
    }
    submit_plane(fv, src->planes, dst->planes, fvi_reorder_bytes, &params, sizeof params);
}

static void submit_444_repack(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    const fvi_channel_params params = {2, 1};
    fvi_stage_desc desc = {.in = {{"src", &src->planes[1]}},
                           .out = {{"dst", &dst->planes[1]}},
                           .kernel = src->format == FV_NV24 ? fvi_deinterleave : fvi_interleave,
                           FVI_PARAMS(params)};
    if (src->format == FV_NV24)
        desc.out[1] = (fvi_port){"dst", &dst->planes[2]};
    else
        desc.in[1] = (fvi_port){"src", &src->planes[2]};
    fvi_submit_copy(fv, src->planes, dst->planes);
    fvi_submit_point(fv, &desc);
}

static bool has_four_channels(const fv_frame *frame)
{
    return !fvi_get_format_layout(frame->format)->is_yuv && frame->planes[0].channels == 4;
}

bool fvi_try_recoding(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    const fvi_format_layout *src_layout = fvi_get_format_layout(src->format),
                            *dst_layout = fvi_get_format_layout(dst->format);
    bool is_src_rgb = fvi_is_in_set(FVI_RGB_FORMATS, src->format),
         is_dst_rgb = fvi_is_in_set(FVI_RGB_FORMATS, dst->format);
    if (src_layout->is_yuv && dst_layout->is_yuv &&
        (src->matrix != dst->matrix || src->range != dst->range))
        return false;
    if (has_four_channels(src) && has_four_channels(dst)) {
        submit_reordering(fv, src, dst);
    } else if (fvi_is_in_set(U16_GRAY_FORMATS, src->format) &&
               fvi_is_in_set(U16_GRAY_FORMATS, dst->format)) {
        submit_gray_rescaling(fv, src, dst);
    } else if (src->format == FV_P010 && is_dst_rgb) {
        submit_p010_to_rgb(fv, src, dst);
    } else if ((src->format == FV_RGB565 && is_dst_rgb) ||
               (dst->format == FV_RGB565 && is_src_rgb)) {
        const fv_frame *rgb = is_dst_rgb ? dst : src;
        const fvi_rgb565_params params = {rgb->planes[0].channels, get_channel(rgb, 0)};
        submit_plane(fv, src->planes, dst->planes,
                     is_dst_rgb ? fvi_decode_rgb565 : fvi_encode_rgb565, &params, sizeof params);
    } else if (src_layout->base_format != dst->format && dst_layout->base_format != src->format) {
        return false;
    } else if (src->format == FV_NV24 || dst->format == FV_NV24) {
        submit_444_repack(fv, src, dst);
    } else {
        for (int plane = 0; plane < src_layout->plane_count; plane++)
            submit_depth_change(fv, src, dst, plane);
    }
    return true;
}

void fvi_submit_chroma_shift(fv_context *fv, const fv_image *src, const fv_image *dst, int offset)
{
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 FVI_PARAMS(offset),
                                 .kernel = fvi_shift_chroma,
                                 .radius_x = 1};
    fvi_submit_stencil(fv, &desc);
}
