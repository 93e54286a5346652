/* The bilinear blend of CLAHE on U16, in floats; see reference/statistics/clahe_u16.h. */
#include "reference/statistics/clahe_u16.h"

static float interpolate_linearly(float start, float end, float weight)
{
    return start + (end - start) * weight;
}

FVI_SCALAR_KERNEL(fvi_clahe_blend_u16)
{
    const uint16_t *quad = fvi_get_input(args, 0);
    const float *weights = fvi_get_input(args, 1), lower_weight = *(const float *)args->params;
    for (size_t i = 0; i < args->count; i++, quad += 4)
        fvi_store_float(fvi_get_output(args, 0), i, FV_U16,
                        interpolate_linearly(interpolate_linearly(quad[0], quad[1], weights[i]),
                                             interpolate_linearly(quad[2], quad[3], weights[i]),
                                             lower_weight));
}
