#include "reference/stereo/depth.h"

#include <math.h>

FVI_INLINE void convert_to_depths(const fvi_kernel_args *args, fv_type type)
{
    const fvi_depth_params params = *(const fvi_depth_params *)args->params;
    const int16_t *src = fvi_get_input(args, 0);
    for (size_t i = 0; i < args->count; i++) {
        float depth = src[i] >= params.min_valid ? params.numerator / (float)src[i] : 0;
        fvi_store_float(fvi_get_output(args, 0), i, type,
                        type == FV_F32 || depth < 65535.5f ? depth : 0);
    }
}

FVI_SCALAR_KERNEL(fvi_depth_f32)
{
    convert_to_depths(args, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_depth_u16)
{
    convert_to_depths(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_reproject)
{
    const float (*q)[4] = (const float (*)[4])args->table;
    const int16_t *src = fvi_get_input(args, 0);
    int min_valid = ((const fvi_depth_params *)args->params)->min_valid;
    float invalid_divisor = ((const fvi_depth_params *)args->params)->invalid_divisor;
    float *dst = fvi_get_output(args, 0), y = (float)args->y;
    for (size_t i = 0; i < args->count; i++) {
        float x = (float)(args->x + (int)i), point[4];
        for (int c = 0; c < 4; c++)
            point[c] = q[c][1] * y + q[c][3] + q[c][0] * x + q[c][2] * (float)src[i];
        for (size_t c = 0; c < 3; c++)
            dst[3 * i + c] = src[i] >= min_valid && point[3] != invalid_divisor
                                 ? point[c] * (1 / point[3])
                                 : NAN;
    }
}
