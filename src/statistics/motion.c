/* fv_detect_motion(): one point stage, fused with a count of the mask if that is requested. */
#include <fovea/motion.h>
#include <fovea/statistics.h>

#include "reference/statistics/motion.h"
#include "src/common/operation.h"

static fvi_motion_params make_motion_params(int threshold, double alpha, bool has_ignore_mask)
{
    fvi_blend_mode blend_mode = alpha > 0.5                  ? FVI_BLEND_LARGE_ALPHA
                                : alpha > 0 && alpha < 0.004 ? FVI_BLEND_SMALL_ALPHA
                                                             : FVI_BLEND_MEDIUM_ALPHA;
    int weight = fvi_round((blend_mode == FVI_BLEND_LARGE_ALPHA ? 1 - alpha : alpha) * 65536);
    return (fvi_motion_params){
        blend_mode, (int16_t)fvi_clamp(weight, blend_mode == FVI_BLEND_SMALL_ALPHA, INT16_MAX),
        (uint8_t)threshold, has_ignore_mask};
}

fv_status fv_detect_motion(fv_context *fv, const fv_image *frame, const fv_image *ignore,
                           fv_image *background, fv_image *moving, uint32_t *count, int threshold,
                           double alpha)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "frame", frame, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        (ignore && !fvi_check_src_like(fv, "ignore", ignore, frame, FV_U8, 1)) ||
        !fvi_check_src_like(fv, "background", background, frame, FV_U16, 1) ||
        !fvi_check_int(fv, "threshold", threshold, 0, 255) ||
        !fvi_check_real(fv, "alpha", alpha, 0, 1) ||
        ((moving || !count) && !fvi_check_dst_like(fv, "moving", moving, frame, FV_U8, 1)))
        return fvi_get_status(fv);
    fv_image intermediate_mask = fv_wrap(NULL, frame->width, frame->height, 0, FV_U8, 1);
    fvi_motion_params params = make_motion_params(threshold, alpha, ignore != NULL);
    const fvi_stage_desc desc = {
        .in = {{"frame", frame}, {"background", background}, {"ignore", ignore}},
        .out = {{"background", background}, {"moving", moving ? moving : &intermediate_mask}},
        .kernel = fvi_motion,
        FVI_PARAMS(params)};
    if (!count)
        return fvi_submit_point(fv, &desc);
    fvi_begin_composite(fv);
    fvi_submit_point(fv, &desc);
    fv_count_nonzero(fv, moving ? moving : &intermediate_mask, count);
    return fvi_end_composite(fv);
}
