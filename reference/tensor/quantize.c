/* Scalar quantisation: dst = saturate(round(src / scale) + zero_point); see quantize.h. */
#include "reference/tensor/quantize.h"

#include <math.h>

FVI_SCALAR_KERNEL(fvi_quantize)
{
    const fvi_quantize_params params = *(const fvi_quantize_params *)args->params;
    for (size_t i = 0; i < args->count; i++) {
        float quotient =
            fvi_load_converted(fvi_get_input(args, 0), i, params.src_type) / params.scale;
        float magnitude = fabsf(quotient);
        float rounded = magnitude < 0x1p23f ? (magnitude + 0x1p23f) - 0x1p23f : magnitude;
        if (params.ties_away && magnitude - rounded == 0.5f)
            rounded += 1;
        fvi_store_converted(fvi_get_output(args, 0), i,
                            copysignf(rounded, quotient) + params.zero_point, params.dst_type);
    }
}
