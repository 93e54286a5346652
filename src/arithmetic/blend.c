/* Entry points of blends and the masked copy. */
#include "reference/arithmetic/blend.h"
#include "reference/arithmetic/accumulate.h"
#include "src/arithmetic/operand.h"

fv_status fv_blend(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst, double alpha)
{
    static const fvi_kernel kernels[] = {[FV_U8] = fvi_accumulate_weighted_u8,
                                         [FV_U16] = fvi_blend_u16,
                                         [FV_S16] = fvi_blend_s16,
                                         [FV_F32] = fvi_blend_f32};
    if (!fvi_begin_binary_call(fv, __func__, a, &b, FVI_PIXEL_TYPES) ||
        !fvi_check_real(fv, "alpha", alpha, 0, 1))
        return fvi_get_status(fv);
    /* Accumulation's alpha is the weight of its input 0. */
    fvi_accumulate_params u8_params = {.alpha_q8 = 256 - (unsigned)fvi_round(alpha * 256)};
    float float_alpha = (float)alpha;
    bool is_u8 = a->type == FV_U8;
    return fvi_submit_binary(fv, a, &b, dst, a->type, kernels[a->type],
                             is_u8 ? (void *)&u8_params : &float_alpha,
                             is_u8 ? sizeof u8_params : sizeof float_alpha);
}

fv_status fv_blend_masked(fv_context *fv, const fv_image *a, fv_operand b, const fv_image *weights,
                          fv_image *dst)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_blend_masked);
    if (!fvi_begin_binary_call(fv, __func__, a, &b, FVI_PIXEL_TYPES) ||
        !fvi_check_src_like(fv, "weights", weights, a, FV_U8, 1) ||
        !fvi_check_dst_like(fv, "dst", dst, a, a->type, a->channels))
        return fvi_get_status(fv);
    size_t channels = (size_t)a->channels;
    fvi_stage_desc desc = {.in = {{"a", a}, {"b"}, {"weights", weights}},
                           .out = {{"dst", dst}},
                           .kernel = kernels[a->type],
                           FVI_PARAMS(channels)};
    return fvi_submit_with_operand(fv, &desc, &b);
}

fv_status fv_copy_masked(fv_context *fv, fv_operand src, const fv_image *mask, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "dst", dst, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_operand(fv, "src", &src, dst) ||
        !fvi_check_src_like(fv, "mask", mask, dst, FV_U8, 1))
        return fvi_get_status(fv);
    size_t pixel_bytes = fvi_get_pixel_bytes(dst);
    fvi_stage_desc desc = {.in = {{"dst", dst}, {"src"}, {"mask", mask}},
                           .out = {{"dst", dst}},
                           .kernel = fvi_select_masked,
                           FVI_PARAMS(pixel_bytes)};
    return fvi_submit_with_operand(fv, &desc, &src);
}
