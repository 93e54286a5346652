/* Scalar F32 angle: t·P(t²) for t = min(|gx|, |gy|) / max(|gx|, |gy|), then reflections; see
 * angle.h. */
#include "reference/arithmetic/angle.h"

#include <float.h>
#include <math.h>

FVI_SCALAR_KERNEL(fvi_angle)
{
    const fvi_angle_params params = *(const fvi_angle_params *)args->params;
    const float *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1),
                *coefficients = params.coefficients;
    float *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        float x = fabsf(gx[i]), y = fabsf(gy[i]), low = x < y ? x : y, high = x < y ? y : x;
        float t = low / (high < FLT_MIN ? FLT_MIN : high), square = t * t;
        float angle =
            (((coefficients[3] * square + coefficients[2]) * square + coefficients[1]) * square +
             coefficients[0]) *
            t;
        angle = x < y ? params.full_turn / 4 - angle : angle;
        angle = gx[i] < 0 ? params.full_turn / 2 - angle : angle;
        dst[i] = gy[i] < 0 ? params.full_turn - angle : angle;
    }
}
