/* Scalar arithmetic in single precision; float_arithmetic.h lists the formulas. */
#include "reference/arithmetic/float_arithmetic.h"

#include <math.h>

static int multiply_q13(float value, int weight)
{
    return ((int)value * weight + 128) >> 8;
}

static float apply_formula(const fvi_float_params *params, float a, float b)
{
    const float *factors = params->factors;
    switch (params->formula) {
    case FVI_WEIGHTED_SUM: return a * factors[0] + b * factors[1] + factors[2];
    case FVI_SCALED_DIFFERENCE: return (a - b) * factors[0] + factors[2];
    case FVI_ABS_DIFFERENCE: return fabsf((a - b) * factors[0] + factors[2]);
    case FVI_PRODUCT: return a * b * factors[0];
    case FVI_QUOTIENT: return b == 0 && params->src_type != FV_F32 ? 0 : a * factors[0] / b;
    case FVI_ORDER: return factors[a < b ? 0 : a == b ? 1 : 2];
    case FVI_WEIGHTED_SUM_Q6:
        return (float)((int)a * params->fixed_factors[0] + (int)b * params->fixed_factors[1] +
                       params->fixed_factors[2]) /
               64;
    default:
        return (float)(multiply_q13(a, params->fixed_factors[0]) +
                       multiply_q13(b, params->fixed_factors[1]) + params->fixed_factors[2]) /
               32;
    }
}

FVI_SCALAR_KERNEL(fvi_float_arithmetic)
{
    const fvi_float_params params = *(const fvi_float_params *)args->params;
    for (size_t x = 0, i = 0; x < args->count; x++) {
        for (size_t c = 0; c < params.channels; c++, i++) {
            float a = fvi_load_float(fvi_get_input(args, 0), i, params.src_type);
            float b = params.is_constant
                          ? params.constant[c]
                          : fvi_load_float(fvi_get_input(args, 1), i, params.src_type);
            fvi_store_converted(fvi_get_output(args, 0), i, apply_formula(&params, a, b),
                                params.dst_type);
        }
    }
}

FVI_SCALAR_KERNEL(fvi_float_product)
{
    fvi_float_arithmetic_scalar.run(args);
}

FVI_SCALAR_KERNEL(fvi_float_quotient)
{
    fvi_float_arithmetic_scalar.run(args);
}
