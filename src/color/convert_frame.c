/* The entry point of frame conversion, which selects the kernels for each pair of formats. */
#include <fovea/color.h>

#include "reference/color/repack.h"
#include "reference/color/rgb_to_yuv.h"
#include "reference/color/swizzle.h"
#include "reference/color/yuv_to_rgb.h"
#include "src/color/convert_frame.h"
#include "src/color/recode.h"
#include "src/common/fill.h"

static int16_t round_to_fixed(double value, int bits)
{
    return fvi_saturate_s16(fvi_round(value * (1 << bits)));
}

static fvi_yuv_layout get_yuv_layout(const fv_frame *frame)
{
    const fvi_format_layout *layout = fvi_get_format_layout(frame->format);
    fvi_yuv_kind kind = !layout->is_yuv            ? FVI_NO_CHROMA
                        : layout->plane_count == 1 ? FVI_PACKED_422
                        : layout->plane_count == 2
                            ? (layout->shift_y ? FVI_SEMI_PLANAR_420 : FVI_SEMI_PLANAR_422)
                        : layout->shift_y ? FVI_PLANAR_420
                        : layout->shift_x ? FVI_PLANAR_422
                                          : FVI_PLANAR_444;
    return (fvi_yuv_layout){
        kind, layout->components[0], {layout->components[1], layout->components[2]}};
}

static int get_red_channel(const fv_frame *frame)
{
    return fvi_get_format_layout(frame->format)->components[0].first_byte;
}

static bool is_alpha_first(const fv_frame *frame)
{
    return frame->format >= FV_ARGB && frame->format <= FV_XBGR;
}

static bool is_blue_first(const fv_frame *frame)
{
    return get_red_channel(frame) >= 2;
}

static bool is_rgb(const fv_frame *frame)
{
    return fvi_is_in_set(FVI_RGB_FORMATS, frame->format) || is_alpha_first(frame);
}

static fv_status submit_conversion(fv_context *fv, const fv_frame *src, const fv_frame *dst,
                                   fvi_kernel kernel, const void *params, size_t params_bytes)
{
    fvi_stage_desc desc = {.kernel = kernel,
                           .params = params,
                           .params_bytes = params_bytes,
                           .width = src->width,
                           .height = src->height};
    fvi_get_frame_ports(desc.in, "src", src);
    fvi_get_frame_ports(desc.out, "dst", dst);
    return FVI_GET_ROW_COUNT(kernel[0]) == 1 ? fvi_submit_point(fv, &desc)
                                             : fvi_submit_stencil(fv, &desc);
}

static fv_status submit_yuv_to_rgb(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_color_model model = fvi_get_color_model(src);
    fvi_yuv_layout layout = get_yuv_layout(src);
    int luma_q7 = fvi_round(128 / model.luma_scale);
    /* The gain's rounding error is cancelled at mid-grey. */
    int black_q7 = fvi_round(128 * luma_q7 - 128 * (128 - model.black) / model.luma_scale);
    fvi_yuv_to_rgb_params params = {layout, dst->planes[0].channels, is_alpha_first(dst),
                                    (uint8_t)luma_q7, (uint16_t)black_q7};
    for (int c = 0; c < 2; c++) {
        int index = is_blue_first(dst) ? c : !c;
        params.layout.chroma[index] = layout.chroma[c];
        params.chroma_gain_q13[index] = round_to_fixed(model.chroma_gain[c], 13);
        params.green_q13[index] = round_to_fixed(model.green[c], 13);
    }
    return submit_conversion(fv, src, dst, fvi_yuv_to_rgb, &params, sizeof params);
}

static fv_status submit_rgb_to_yuv(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_color_model model = fvi_get_color_model(dst);
    fvi_rgb_to_yuv_params params = {
        {fvi_make_luma_weights(model.red, model.blue, model.luma_scale, model.black),
         src->planes[0].channels, get_red_channel(src)},
        get_yuv_layout(dst),
        round_to_fixed(2 * (1 - model.blue) / model.chroma_gain[0], 15),
        {round_to_fixed(-2 * model.red / model.chroma_gain[0], 15),
         round_to_fixed(-2 * model.blue / model.chroma_gain[1], 15)}};
    return submit_conversion(fv, src, dst, fvi_rgb_to_yuv, &params, sizeof params);
}

static fv_status submit_repack(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_color_model src_model = fvi_get_color_model(src), dst_model = fvi_get_color_model(dst);
    fvi_repack_params params = {get_yuv_layout(src), get_yuv_layout(dst)};
    if (src_model.black != dst_model.black) {
        double gain = dst_model.luma_scale / src_model.luma_scale;
        params.luma_q7 = (uint8_t)round_to_fixed(gain, 7);
        params.offset_q6 =
            round_to_fixed(dst_model.black + (128 - src_model.black) * gain - params.luma_q7, 6);
    }
    return submit_conversion(fv, src, dst, fvi_repack, &params, sizeof params);
}

/* Each column of the matrix is the image of one component's unit vector, through unclamped RGB. */
static fvi_recolor_params make_recolor_params(fvi_color_model src_model, fvi_color_model dst_model)
{
    const double basis[3][3] = {
        {1 / src_model.luma_scale, 1 / src_model.luma_scale, 1 / src_model.luma_scale},
        {0, src_model.green[0], src_model.chroma_gain[0]},
        {src_model.chroma_gain[1], src_model.green[1], 0}};
    double gray =
        dst_model.black + (128 - src_model.black) * dst_model.luma_scale / src_model.luma_scale;
    fvi_recolor_params params = {.offsets_q6 = {round_to_fixed(gray, 6), 128 * 64, 128 * 64}};
    for (int column = 0; column < 3; column++) {
        double yuv[3];
        fvi_compute_yuv_offsets(&dst_model, basis[column], yuv);
        for (int c = 0; c < 3; c++)
            params.matrix_q13[c][column] = round_to_fixed(yuv[c], 13);
    }
    return params;
}

static fv_status submit_recolor(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_recolor_params params =
        make_recolor_params(fvi_get_color_model(src), fvi_get_color_model(dst));
    fv_frame src_444 = fvi_make_virtual_frame(src, FV_I444),
             dst_444 = fvi_make_virtual_frame(dst, FV_I444);
    fvi_begin_composite(fv);
    if (src->format != FV_I444)
        submit_repack(fv, src, &src_444);
    submit_conversion(fv, src->format == FV_I444 ? src : &src_444,
                      dst->format == FV_I444 ? dst : &dst_444, fvi_recolor, &params, sizeof params);
    if (dst->format != FV_I444)
        submit_repack(fv, &dst_444, dst);
    return fvi_end_composite(fv);
}

static fv_status submit_swizzle(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_swizzle_params params = {
        src->planes[0].channels, dst->planes[0].channels, is_blue_first(src) != is_blue_first(dst),
        (FVI_PADDED_RGB_FORMATS & (1u << src->format | 1u << dst->format)) != 0,
        is_alpha_first(src) || is_alpha_first(dst)};
    return submit_conversion(fv, src, dst, fvi_swizzle, &params, sizeof params);
}

static fv_status submit_plane_copies(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fvi_begin_composite(fv);
    for (int i = 0; i < fvi_get_format_layout(src->format)->plane_count; i++)
        fvi_submit_copy(fv, &src->planes[i], &dst->planes[i]);
    return fvi_end_composite(fv);
}

/* Between formats that need no recoding. Chroma is treated as centred. */
static fv_status submit_basic_conversion(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    bool is_src_yuv = fvi_get_format_layout(src->format)->is_yuv,
         is_dst_yuv = fvi_get_format_layout(dst->format)->is_yuv;
    if (is_src_yuv && is_dst_yuv && (src->matrix != dst->matrix || src->range != dst->range))
        return submit_recolor(fv, src, dst);
    if (src->format == dst->format && (src->format == FV_I444 || !is_src_yuv))
        return submit_plane_copies(fv, src, dst);
    if (is_rgb(dst))
        return is_src_yuv ? submit_yuv_to_rgb(fv, src, dst) : submit_swizzle(fv, src, dst);
    if (!is_rgb(src))
        return submit_repack(fv, src, dst);
    return is_dst_yuv
               ? submit_rgb_to_yuv(fv, src, dst)
               : fvi_submit_gray(fv, src->planes, (fvi_port){"dst", dst->planes}, src->format);
}

/* Moves chroma by half a pixel at full resolution. After repetition, a move to the left gives
 * linear interpolation. Before averaging, a move to the right gives the filter ¼, ½, ¼. */
static void submit_resiting(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    bool is_src_left_sited = fvi_is_left_sited(src);
    fv_frame src_444 = fvi_make_virtual_frame(is_src_left_sited ? src : dst, FV_I444),
             dst_444 = src_444;
    submit_basic_conversion(fv, src, &src_444);
    dst_444.planes[0] = src_444.planes[0];
    for (int plane = 1; plane < 3; plane++)
        fvi_submit_chroma_shift(fv, &src_444.planes[plane], &dst_444.planes[plane],
                                is_src_left_sited ? 1 : -1);
    submit_basic_conversion(fv, &dst_444, dst);
}

static fv_format get_base_format(const fv_frame *frame)
{
    return (fv_format)fvi_get_format_layout(frame->format)->base_format;
}

static bool needs_resiting(const fv_frame *src, const fv_frame *dst)
{
    return fvi_is_left_sited(src) != fvi_is_left_sited(dst) && src->format != FV_GRAY &&
           dst->format != FV_GRAY;
}

static bool try_recoding(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    if (needs_resiting(src, dst))
        return false;
    if (src->format != dst->format)
        return fvi_try_recoding(fv, src, dst);
    bool is_copy = !fvi_get_format_layout(src->format)->is_yuv ||
                   (src->matrix == dst->matrix && src->range == dst->range);
    if (is_copy)
        submit_plane_copies(fv, src, dst);
    return is_copy;
}

/* Decodes `src` to its base format, converts that to the base format of `dst`, and encodes it. */
static void submit_conversion_steps(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    fv_frame decoded, unencoded;
    if (get_base_format(src)) {
        if (try_recoding(fv, src, dst))
            return;
        bool keeps_precision = src->format == FV_P010 && !fvi_is_left_sited(src) &&
                               get_base_format(dst) && dst->planes[0].channels > 1;
        decoded = fvi_make_virtual_frame(src, keeps_precision ? FV_RGBA : get_base_format(src));
        fvi_try_recoding(fv, src, &decoded);
        src = &decoded;
    }
    const fv_frame *target = dst;
    if (get_base_format(dst)) {
        if (try_recoding(fv, src, dst))
            return;
        unencoded = fvi_make_virtual_frame(dst, get_base_format(dst));
        target = &unencoded;
    }
    if (needs_resiting(src, target))
        submit_resiting(fv, src, target);
    else
        submit_basic_conversion(fv, src, target);
    if (target != dst)
        fvi_try_recoding(fv, target, dst);
}

/* The basic kernels also take alpha first, unless `other` has four channels too. */
static bool needs_recoding(const fv_frame *frame, const fv_frame *other)
{
    return get_base_format(frame) &&
           !(is_alpha_first(frame) && !(is_rgb(other) && other->planes[0].channels == 4));
}

fv_status fvi_submit_frame_conversion(fv_context *fv, const fv_frame *src, const fv_frame *dst)
{
    if (!needs_recoding(src, dst) && !needs_recoding(dst, src) && !needs_resiting(src, dst))
        return submit_basic_conversion(fv, src, dst);
    fvi_begin_composite(fv);
    submit_conversion_steps(fv, src, dst);
    return fvi_end_composite(fv);
}

fv_status fv_convert_frame(fv_context *fv, const fv_frame *src, fv_frame *dst)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_frame(fv, "src", src, FVI_ANY_FORMAT) ||
        !fvi_check_dst_frame(fv, dst, src->width, src->height, FVI_ANY_FORMAT) ||
        !fvi_check_no_frame_overlap(fv, src, dst, !fvi_get_format_layout(src->format)->is_yuv))
        return fvi_get_status(fv);
    return fvi_submit_frame_conversion(fv, src, dst);
}
