/* Entry points of gradient magnitude and phase. */
#include "reference/arithmetic/polar.h"
#include "src/common/operation.h"

static const fvi_kernel magnitude_kernels[][2] = {
    [FV_S16] = {fvi_magnitude_l1_s16, fvi_magnitude_l2_s16},
    [FV_S32] = {fvi_magnitude_l1_s32, fvi_magnitude_l2_s32},
    [FV_F32] = {fvi_magnitude_l1_f32, fvi_magnitude_l2_f32}};

static const fvi_kernel phase_kernels[] = {
    [FV_S16] = fvi_phase_s16, [FV_S32] = fvi_phase_s32, [FV_F32] = fvi_phase_f32};

static bool check_gradients(fv_context *fv, const fv_image *gx, const fv_image *gy)
{
    return fvi_check_src(fv, "gx", gx, FVI_TYPES(S16) | FVI_TYPES(S32) | FVI_TYPES(F32),
                         FVI_ANY_CHANNELS) &&
           fvi_check_src_like(fv, "gy", gy, gx, gx->type, gx->channels);
}

static bool check_magnitude(fv_context *fv, const fv_image *gx, fv_image *magnitude, fv_norm norm)
{
    return fvi_check_int(fv, "norm", (int)norm, FV_L1, FV_L2) &&
           fvi_check_dst_like(fv, "magnitude", magnitude, gx, gx->type, gx->channels);
}

static bool check_phase(fv_context *fv, const fv_image *gx, fv_image *phase, fv_phase_range range)
{
    return fvi_check_int(fv, "range", (int)range, FV_PHASE_SIGNED, FV_PHASE_UNSIGNED) &&
           fvi_check_dst_like(fv, "phase", phase, gx, FV_U8, gx->channels);
}

fv_status fv_magnitude(fv_context *fv, const fv_image *gx, const fv_image *gy, fv_image *magnitude,
                       fv_norm norm)
{
    if (!fvi_begin_call(fv, __func__) || !check_gradients(fv, gx, gy) ||
        !check_magnitude(fv, gx, magnitude, norm))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {.in = {{"gx", gx}, {"gy", gy}},
                                 .out = {{"magnitude", magnitude}},
                                 .kernel = magnitude_kernels[gx->type][norm == FV_L2],
                                 .elementwise = true};
    return fvi_submit_point(fv, &desc);
}

fv_status fv_phase(fv_context *fv, const fv_image *gx, const fv_image *gy, fv_image *phase,
                   fv_phase_range range)
{
    if (!fvi_begin_call(fv, __func__) || !check_gradients(fv, gx, gy) ||
        !check_phase(fv, gx, phase, range))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {.in = {{"gx", gx}, {"gy", gy}},
                                 .out = {{"phase", phase}},
                                 .kernel = phase_kernels[gx->type],
                                 .elementwise = true,
                                 FVI_PARAMS(range)};
    return fvi_submit_point(fv, &desc);
}

fv_status fv_magnitude_phase(fv_context *fv, const fv_image *gx, const fv_image *gy,
                             fv_image *magnitude, fv_image *phase, fv_norm norm,
                             fv_phase_range range)
{
    if (!fvi_begin_call(fv, __func__) || !check_gradients(fv, gx, gy) ||
        !check_magnitude(fv, gx, magnitude, norm) || !check_phase(fv, gx, phase, range))
        return fvi_get_status(fv);
    fvi_polar_params params = {FVI_SELECT(fv, magnitude_kernels[gx->type][norm == FV_L2]),
                               FVI_SELECT(fv, phase_kernels[gx->type]),
                               fvi_get_element_bytes(gx->type), range};
    fvi_stage_desc desc = {.in = {{"gx", gx}, {"gy", gy}},
                           .out = {{"magnitude", magnitude}, {"phase", phase}},
                           .kernel = fvi_magnitude_phase,
                           .elementwise = true,
                           FVI_PARAMS(params)};
#ifdef __aarch64__
    if (gx->type == FV_S16 && norm == FV_L2 && FVI_SELECT(fv, fvi_polar_l2_s16)) {
        desc.kernel = fvi_polar_l2_s16;
        desc.params = &range;
        desc.params_bytes = sizeof range;
    }
#endif
    return fvi_submit_point(fv, &desc);
}
