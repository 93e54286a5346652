/* Scalar blend by two F32 weights; see blend_normalized.h. */
#include "reference/arithmetic/blend_normalized.h"

FVI_SCALAR_KERNEL(fvi_blend_normalized)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    const float *u = fvi_get_input(args, 2), *v = fvi_get_input(args, 3);
    size_t channels = (size_t)*(const int *)args->params;
    for (size_t x = 0; x < args->count; x++) {
        float reciprocal = 4 / (u[x] + v[x] + FVI_WEIGHT_EPSILON);
        float weight_a = u[x] * reciprocal, weight_b = v[x] * reciprocal;
        for (size_t i = x * channels; i < (x + 1) * channels; i++)
            fvi_store_float(fvi_get_output(args, 0), i, FV_U8,
                            ((float)a[i] * weight_a + (float)b[i] * weight_b) / 4);
    }
}
