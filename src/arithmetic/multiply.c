/* The entry point of multiplication. */
#include "reference/arithmetic/multiply.h"
#include "src/arithmetic/float_arithmetic.h"

#include <float.h>
#include <math.h>

/* Moves a constant into `scale` if all channels share it and the product is a valid scale. */
static bool fold_constant(fv_operand *b, int channels, double *scale)
{
    double product = b->value[0] * *scale;
    for (int c = 1; c < channels; c++)
        if (b->value[c] != b->value[0])
            return false;
    if (product < 0 || product > 65536)
        return false;
    *b = fv_operand_constant(1);
    *scale = product;
    return true;
}

fv_status fv_multiply(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst, double scale)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_multiply);
    if (!fvi_begin_arithmetic_call(fv, __func__, a, &b))
        return fvi_get_status(fv);
    bool is_float = a->type == FV_F32;
    if (!fvi_check_real(fv, "scale", scale, is_float ? -FLT_MAX : 0, is_float ? FLT_MAX : 65536))
        return fvi_get_status(fv);
    fv_type type = fvi_get_result_type(a, dst);
    if (b.is_constant && !fvi_is_constant_representable(b.value, a) &&
        !fold_constant(&b, a->channels, &scale))
        return fvi_submit_float_kernel(fv, fvi_float_product, a, &b, dst, type,
                                       (fvi_float_params){FVI_PRODUCT, .factors = {(float)scale}});
    fvi_multiply_params params = {.scale = fabs(scale) < FLT_MIN ? 0 : (float)scale,
                                  .is_scaled = scale != 1};
    if (!is_float) {
        params.shift = scale < 0x1p-32 ? 62 : 30 - ilogb(scale);
        params.multiplier = (int32_t)fmin(ceil(ldexp(scale, params.shift)), INT32_MAX);
    }
    return fvi_submit_binary(fv, a, &b, dst, type,
                             type == a->type ? kernels[type] : fvi_multiply_widening, &params,
                             sizeof params);
}
