/* Entry points of accumulation. */
#include <fovea/accumulate.h>

#include "reference/arithmetic/accumulate.h"
#include "src/common/operation.h"

FVI_INLINE bool check_images(fv_context *fv, const fv_image *src, const fv_image *acc,
                             unsigned types)
{
    return fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) &&
           fvi_check_pointer(fv, "acc", acc) &&
           (fvi_is_in_set(types, acc->type) ||
            fvi_diagnose_src(fv, "acc", acc, types, FVI_ANY_CHANNELS)) &&
           fvi_check_src_like(fv, "acc", acc, src, acc->type, src->channels);
}

FVI_INLINE fv_status submit_accumulation(fv_context *fv, const fv_image *src, fv_image *acc,
                                         fvi_kernel kernel, fvi_accumulate_params params)
{
    const fvi_stage_desc desc = {.in = {{"src", src}, {"acc", acc}},
                                 .out = {{"acc", acc}},
                                 .kernel = kernel,
                                 .elementwise = true,
                                 FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}

fv_status fv_accumulate(fv_context *fv, const fv_image *src, fv_image *acc)
{
    if (!fvi_begin_call(fv, __func__) ||
        !check_images(fv, src, acc, FVI_TYPES(S16) | FVI_TYPES(F32)))
        return fvi_get_status(fv);
    return submit_accumulation(fv, src, acc,
                               acc->type == FV_S16 ? fvi_accumulate_s16 : fvi_accumulate_f32,
                               (fvi_accumulate_params){0});
}

fv_status fv_accumulate_squared(fv_context *fv, const fv_image *src, fv_image *acc, int shift)
{
    if (!fvi_begin_call(fv, __func__) ||
        !check_images(fv, src, acc, FVI_TYPES(S16) | FVI_TYPES(F32)) ||
        !fvi_check_int(fv, "shift", shift, 0, 15))
        return fvi_get_status(fv);
    return submit_accumulation(
        fv, src, acc, acc->type == FV_S16 ? fvi_accumulate_squared_s16 : fvi_accumulate_squared_f32,
        (fvi_accumulate_params){.shift = shift});
}

fv_status fv_accumulate_weighted(fv_context *fv, const fv_image *src, fv_image *acc, double alpha)
{
    static const fvi_kernel kernels[] = {[FV_U8] = fvi_accumulate_weighted_u8,
                                         [FV_U16] = fvi_accumulate_weighted_u16,
                                         [FV_F32] = fvi_accumulate_weighted_f32};
    if (!fvi_begin_call(fv, __func__) ||
        !check_images(fv, src, acc, FVI_TYPES(U8) | FVI_TYPES(U16) | FVI_TYPES(F32)) ||
        !fvi_check_real(fv, "alpha", alpha, 0, 1))
        return fvi_get_status(fv);
    fvi_accumulate_params params = {.alpha_q8 = (unsigned)fvi_round(alpha * 256),
                                    .alpha_q16 = (unsigned)fvi_round(alpha * 65536),
                                    .alpha = (float)alpha,
                                    .one_minus_alpha = (float)(1 - alpha)};
    return submit_accumulation(fv, src, acc, kernels[acc->type], params);
}
