/* The entry point of HSV to RGB. */
#include <fovea/color.h>

#include "reference/color/hsv_to_rgb.h"
#include "src/common/frame.h"

fv_status fv_hsv_to_rgb(fv_context *fv, const fv_image *hsv, fv_image *dst, fv_format format)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "hsv", hsv, FVI_TYPES(U8), FVI_CHANNELS(3)) ||
        !fvi_check_format(fv, "format", format, FVI_RGB_FORMATS))
        return fvi_get_status(fv);
    const fvi_format_layout *layout = fvi_get_format_layout(format);
    fvi_hsv_params params = {layout->planes[0].channels, layout->components[0].first_byte};
    if (!fvi_check_dst_like(fv, "dst", dst, hsv, FV_U8, params.channels))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {
        .in = {{"hsv", hsv}}, .out = {{"dst", dst}}, .kernel = fvi_hsv_to_rgb, FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}
