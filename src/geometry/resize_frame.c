/* Resizes the planes of a frame. */
#include <fovea/resize.h>

#include "src/color/convert_frame.h"
#include "src/geometry/resize.h"
#include "src/geometry/resize_filter.h"
#include "src/geometry/resize_taps.h"

/* Luma and chroma of packed 4:2:2 are in one plane, on different grids. */
static fv_status resize_packed(fv_context *fv, const fv_frame *src, const fv_frame *dst,
                               fv_interpolation interpolation)
{
    fvi_tap_plan plan = {fvi_make_axis(src->height, dst->height, interpolation), 3};
    for (int c = 0; c < 3; c++) {
        fvi_channel_layout component = fvi_get_format_layout(src->format)->components[c];
        plan.parts[c].axis =
            c ? fvi_make_axis(src->planes[0].width, dst->planes[0].width, interpolation)
              : fvi_make_axis(src->width, dst->width, interpolation);
        plan.parts[c].spacing = (fvi_sample_stride){component.first_byte, component.step_bytes};
        plan.parts[c].bytes = 1;
    }
    return fvi_submit_taps(fv, src->planes, dst->planes, &plan);
}

/* A left-sited sample is a quarter of its width before a centred one, in both frames. */
static void resize_left_sited(fv_context *fv, const fv_image *src, const fv_image *dst,
                              fv_interpolation interpolation)
{
    fvi_axis x_axis = fvi_make_resize_axis(src->width, dst->width, interpolation, FV_ALIGN_CENTERS),
             y_axis =
                 fvi_make_resize_axis(src->height, dst->height, interpolation, FV_ALIGN_CENTERS);
    x_axis.origin -= (x_axis.step - FVI_AXIS_ONE) / 4;
    if (interpolation == FV_AREA) /* only this path takes areas beyond the edges */
        fvi_submit_filter(fv, src, dst, x_axis, y_axis, false);
    else
        fvi_submit_axes(fv, src, dst, x_axis, y_axis);
}

static void resize_planes(fv_context *fv, const fv_frame *src, const fv_frame *dst,
                          fv_interpolation interpolation)
{
    for (int i = 0; i < fvi_get_format_layout(src->format)->plane_count; i++) {
        if (i > 0 && fvi_is_left_sited(src) && interpolation != FV_NEAREST_FLOOR)
            resize_left_sited(fv, &src->planes[i], &dst->planes[i], interpolation);
        else
            fvi_submit_resize(fv, &src->planes[i], &dst->planes[i], interpolation);
    }
}

fv_status fv_resize_frame(fv_context *fv, const fv_frame *src, fv_frame *dst,
                          fv_interpolation interpolation)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_int(fv, "interpolation", (int)interpolation, FV_NEAREST, FV_NEAREST_FLOOR) ||
        !fvi_check_src_frame(fv, "src", src, FVI_ANY_FORMAT) ||
        !fvi_check_same_format(fv, dst, src) ||
        !fvi_check_dst_frame(fv, dst, dst->width, dst->height, FVI_ANY_FORMAT) ||
        !fvi_check_no_frame_overlap(fv, src, dst, false))
        return fvi_get_status(fv);
    bool is_packed = fvi_is_in_set(FVI_PACKED_422_FORMATS, src->format);
    if (is_packed && interpolation <= FV_BILINEAR && !fvi_is_left_sited(src))
        return resize_packed(fv, src, dst, interpolation);
    fvi_begin_composite(fv);
    if (fvi_get_sampled_format(src->format) != src->format) {
        fv_frame unpacked_src = fvi_make_virtual_frame(src, fvi_get_sampled_format(src->format)),
                 unpacked_dst = fvi_make_virtual_frame(dst, unpacked_src.format);
        fvi_submit_frame_conversion(fv, src, &unpacked_src);
        resize_planes(fv, &unpacked_src, &unpacked_dst, interpolation);
        fvi_submit_frame_conversion(fv, &unpacked_dst, dst);
    } else {
        resize_planes(fv, src, dst, interpolation);
    }
    return fvi_end_composite(fv);
}
