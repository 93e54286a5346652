#include <fovea/convert.h>

#include "src/common/convert.h"

#include <float.h>
#include <math.h>

bool fvi_plan_conversion(fv_context *fv, fvi_convert_params *params, fv_type src_type,
                         fv_type dst_type, double scale, double offset)
{
    if (!fvi_check_real(fv, "scale", scale, -FLT_MAX, FLT_MAX) ||
        !fvi_check_real(fv, "offset", offset, -FLT_MAX, FLT_MAX))
        return false;
    *params =
        (fvi_convert_params){dst_type, -0.0f, (float)scale, offset == 0 ? -0.0f : (float)offset};
    /* If offset / scale is a multiple of 1/256, (src + shift)·scale rounds only once. */
    if (src_type <= FV_S8 && dst_type == FV_F32 && offset != 0 &&
        fabs(offset) <= 16384 * fabs(scale)) {
        double shift = fvi_round(256 * offset / scale) / 256.0;
        if (fabs(shift * scale - offset) <= 1e-9 * fabs(offset))
            *params = (fvi_convert_params){dst_type, (float)shift, (float)scale, -0.0f};
    }
    return true;
}

fvi_kernel fvi_get_conversion_kernel(fv_type src_type, const fvi_convert_params *params)
{
    if (src_type == params->dst_type && params->scale == 1 && params->offset == 0)
        return fvi_convert_same;
    static const fvi_kernel kernels[] = {
        [FV_U8] = fvi_convert_from_u8,   [FV_S8] = fvi_convert_from_s8,
        [FV_U16] = fvi_convert_from_u16, [FV_S16] = fvi_convert_from_s16,
        [FV_F16] = fvi_convert_from_f16, [FV_S32] = fvi_convert_from_s32,
        [FV_F32] = fvi_convert_from_f32};
    return kernels[src_type];
}

fv_status fv_convert(fv_context *fv, const fv_image *src, fv_image *dst, double scale,
                     double offset)
{
    fvi_convert_params params;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_CONVERTIBLE_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_pointer(fv, "dst", dst) ||
        !fvi_check_type(fv, "dst", dst->type, FVI_CONVERTIBLE_TYPES) ||
        !fvi_check_dst_like(fv, "dst", dst, src, dst->type, src->channels) ||
        !fvi_plan_conversion(fv, &params, src->type, dst->type, scale, offset))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = fvi_get_conversion_kernel(src->type, &params),
                                 .elementwise = true,
                                 FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}
