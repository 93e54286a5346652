/* The entry point of the blend by two F32 weights. */
#include <fovea/arithmetic.h>

#include "reference/arithmetic/blend_normalized.h"
#include "src/common/operation.h"

fv_status fv_blend_normalized(fv_context *fv, const fv_image *a, const fv_image *b,
                              const fv_image *weights_a, const fv_image *weights_b, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "a", a, FVI_TYPES(U8), FVI_ANY_CHANNELS) ||
        !fvi_check_src_like(fv, "b", b, a, FV_U8, a->channels) ||
        !fvi_check_src_like(fv, "weights_a", weights_a, a, FV_F32, 1) ||
        !fvi_check_src_like(fv, "weights_b", weights_b, a, FV_F32, 1) ||
        !fvi_check_dst_like(fv, "dst", dst, a, FV_U8, a->channels))
        return fvi_get_status(fv);
    return fvi_submit_point(
        fv, &(fvi_stage_desc){
                .in = {{"a", a}, {"b", b}, {"weights_a", weights_a}, {"weights_b", weights_b}},
                .out = {{"dst", dst}},
                .kernel = fvi_blend_normalized,
                FVI_PARAMS(a->channels)});
}
