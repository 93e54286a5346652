/* depth = numerator / disparity, and point = q·(x, y, disparity, 1) over its fourth component.
 * Disparities are S16, which floats hold exactly. */
#include "reference/stereo/depth.h"
#include "kernels/neon.h"

#include <math.h>

FVI_INLINE void convert_to_depths(const fvi_kernel_args *args, fv_type type)
{
    const fvi_depth_params *params = args->params;
    const void *src = fvi_get_input(args, 0);
    void *dst = fvi_get_output(args, 0);
    float32x4_t numerator = vdupq_n_f32(params->numerator),
                min_valid = vdupq_n_f32(params->min_valid);
    for (size_t i = 0, count = args->count; i < count; i += 8) {
        float32x4x2_t values = fvi_load_floats(src, i, FV_S16);
        FVI_EACH (v, 2) {
            float32x4_t depth = vdivq_f32(numerator, vmaxq_f32(values.val[v], min_valid));
            uint32x4_t is_valid = vcgeq_f32(values.val[v], min_valid);
            if (type == FV_U16)
                is_valid = vandq_u32(is_valid, vcltq_f32(depth, vdupq_n_f32(65535.5f)));
            values.val[v] = (float32x4_t)vandq_u32((uint32x4_t)depth, is_valid);
        }
        fvi_store_floats(dst, i, type, values);
    }
}

FVI_NEON_KERNEL(fvi_depth_f32, .vector_width = 8)
{
    convert_to_depths(args, FV_F32);
}

FVI_NEON_KERNEL(fvi_depth_u16, .vector_width = 8)
{
    convert_to_depths(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_reproject, .vector_width = 4)
{
    float q[4][4];
    memcpy(q, args->table, sizeof q);
    const int16_t *src = fvi_get_input(args, 0);
    int32x4_t min_valid = vdupq_n_s32(((const fvi_depth_params *)args->params)->min_valid);
    float32x4_t invalid_divisor =
        vdupq_n_f32(((const fvi_depth_params *)args->params)->invalid_divisor);
    float *dst = fvi_get_output(args, 0), y = (float)args->y;
    float32x4_t x = vaddq_f32(vdupq_n_f32((float)args->x), (float32x4_t){0, 1, 2, 3});
    for (size_t i = 0, count = args->count; i < count; i += 4, x = vaddq_f32(x, vdupq_n_f32(4))) {
        int32x4_t disparity = vmovl_s16(vld1_s16(src + i));
        float32x4_t point[4];
        FVI_EACH (c, 4)
            point[c] =
                vaddq_f32(vaddq_f32(vdupq_n_f32(q[c][1] * y + q[c][3]), vmulq_n_f32(x, q[c][0])),
                          vmulq_n_f32(vcvtq_f32_s32(disparity), q[c][2]));
        uint32x4_t is_valid =
            vbicq_u32(vcgeq_s32(disparity, min_valid), vceqq_f32(point[3], invalid_divisor));
        float32x4_t scale = vdivq_f32(vdupq_n_f32(1), point[3]);
        float32x4x3_t result;
        FVI_EACH (c, 3)
            result.val[c] = vbslq_f32(is_valid, vmulq_f32(point[c], scale), vdupq_n_f32(NAN));
        vst3q_f32(dst + 3 * i, result);
    }
}
