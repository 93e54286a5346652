/* NEON quantisation: dst = saturate(round(src / scale) + zero_point), in F32. Armv7 has no
 * rounding instruction, and adds and subtracts 2²³ as the scalar variant does. */
#include "reference/tensor/quantize.h"
#include "kernels/common/floats.h"

FVI_INLINE float32x4_t round_floats(float32x4_t values, bool ties_away)
{
#ifdef __aarch64__
    return ties_away ? vrndaq_f32(values) : vrndnq_f32(values);
#else
    float32x4_t magnitude = vabsq_f32(values), limit = vdupq_n_f32(0x1p23f);
    float32x4_t rounded = vbslq_f32(vcltq_f32(magnitude, limit),
                                    vsubq_f32(vaddq_f32(magnitude, limit), limit), magnitude);
    if (ties_away)
        rounded = vbslq_f32(vceqq_f32(vsubq_f32(magnitude, rounded), vdupq_n_f32(0.5f)),
                            vaddq_f32(rounded, vdupq_n_f32(1)), rounded);
    return vbslq_f32(vdupq_n_u32(1u << 31), values, rounded);
#endif
}

FVI_INLINE void quantize_elements(const fvi_kernel_args *args, bool ties_away)
{
    const fvi_quantize_params params = *(const fvi_quantize_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    float32x4_t scale = vdupq_n_f32(params.scale), zero_point = vdupq_n_f32(params.zero_point);
    size_t dst_bytes = fvi_get_element_bytes(params.dst_type);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i += 16, dst += 16 * dst_bytes) {
        float32x4x4_t values = params.src_type == FV_F32 ? fvi_load_as_floats(src + 4 * i, FV_F32)
                                                         : fvi_load_as_floats(src + 2 * i, FV_F16);
        FVI_EACH (v, 4)
            values.val[v] =
                vaddq_f32(round_floats(vdivq_f32(values.val[v], scale), ties_away), zero_point);
        if (params.dst_type == FV_S8)
            fvi_store_as(dst, values, FV_S8);
        else if (params.dst_type == FV_S32)
            fvi_store_as(dst, values, FV_S32);
        else
            fvi_store_pixel_floats(dst, values, params.dst_type);
    }
}

FVI_NEON_KERNEL(fvi_quantize, .vector_width = 16)
{
    if (((const fvi_quantize_params *)args->params)->ties_away)
        quantize_elements(args, true);
    else
        quantize_elements(args, false);
}
