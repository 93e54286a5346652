/* The entry point of RGB to HSV. */
#include <fovea/color.h>

#include "reference/color/hsv.h"
#include "src/common/frame.h"

fv_status fv_rgb_to_hsv(fv_context *fv, const fv_image *src, fv_image *hsv, fv_format format)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_rgb(fv, src, format) ||
        !fvi_check_dst_like(fv, "hsv", hsv, src, FV_U8, 3))
        return fvi_get_status(fv);
    fvi_hsv_params params = {src->channels,
                             fvi_get_format_layout(format)->components[0].first_byte};
    const fvi_stage_desc desc = {
        .in = {{"src", src}}, .out = {{"hsv", hsv}}, .kernel = fvi_hsv, FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}
