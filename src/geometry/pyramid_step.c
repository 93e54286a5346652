/* The entry points of one pyramid step down or up. */
#include <fovea/pyramid.h>

#include "reference/geometry/pyramid_step.h"
#include "src/common/operation.h"

static bool check_source(fv_context *fv, const fv_image *src, const fv_border *border)
{
    return fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) &&
           fvi_check_border(fv, border, FV_U8, src->channels, false);
}

static fv_status submit_pyramid_step(fv_context *fv, const fv_image *src, fv_image *dst,
                                     fvi_kernel kernel, const fv_border *border, bool is_up,
                                     bool replicates_ends)
{
    const fvi_stage_desc desc = {.in = {{"src", src, .shift_x = is_up, .shift_y = is_up}},
                                 .out = {{"dst", dst, .shift_x = !is_up, .shift_y = !is_up}},
                                 .kernel = kernel,
                                 .width = (is_up ? dst : src)->width,
                                 .height = (is_up ? dst : src)->height,
                                 .radius_x = 2,
                                 .radius_y = 2,
                                 .border = border,
                                 .replicates_ends = replicates_ends,
                                 FVI_PARAMS(src->channels)};
    return fvi_submit_stencil(fv, &desc);
}

fv_status fv_pyramid_down(fv_context *fv, const fv_image *src, fv_image *dst, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !check_source(fv, src, &border) ||
        !fvi_check_dst(fv, "dst", dst, (src->width + 1) / 2, (src->height + 1) / 2, FV_U8,
                       src->channels))
        return fvi_get_status(fv);
    return submit_pyramid_step(fv, src, dst, fvi_pyramid_down, &border, false, false);
}

static fv_status enlarge_image(fv_context *fv, const char *function, const fv_image *src,
                               fv_image *dst, fv_border border, bool replicates_ends)
{
    if (!fvi_begin_call(fv, function) || !check_source(fv, src, &border) ||
        !fvi_check_pointer(fv, "dst", dst))
        return fvi_get_status(fv);
    int width = 2 * src->width, height = 2 * src->height;
    if (!fvi_check_dst(fv, "dst", dst, width - (dst->width == width - 1),
                       height - (dst->height == height - 1), FV_U8, src->channels))
        return fvi_get_status(fv);
    return submit_pyramid_step(fv, src, dst, fvi_pyramid_up, &border, true, replicates_ends);
}

fv_status fv_pyramid_up(fv_context *fv, const fv_image *src, fv_image *dst, fv_border border)
{
    return enlarge_image(fv, __func__, src, dst, border, false);
}

fv_status fv_pyramid_up_asymmetric(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return enlarge_image(fv, __func__, src, dst, fv_border_of(FV_BORDER_REFLECT), true);
}
