/* The entry point of RGB to grey, with BT.601 weights. */
#include <fovea/color.h>

#include "reference/color/gray.h"
#include "src/color/convert_frame.h"

fv_status fvi_submit_gray(fv_context *fv, const fv_image *src, fvi_port gray, fv_format format)
{
    fvi_gray_params params = {fvi_make_luma_weights(0.299, 0.114, 1, 0), src->channels,
                              fvi_get_format_layout(format)->components[0].first_byte};
    const fvi_stage_desc desc = {
        .in = {{"src", src}}, .out = {gray}, .kernel = fvi_gray, FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}

fv_status fv_rgb_to_gray(fv_context *fv, const fv_image *src, fv_image *gray, fv_format format)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_rgb(fv, src, format) ||
        !fvi_check_dst_like(fv, "gray", gray, src, FV_U8, 1))
        return fvi_get_status(fv);
    return fvi_submit_gray(fv, src, (fvi_port){"gray", gray}, format);
}
