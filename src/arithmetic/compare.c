/* The entry point of comparisons. */
#include "reference/arithmetic/compare.h"
#include "src/arithmetic/float_arithmetic.h"

fv_status fv_compare(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                     fv_comparison comparison)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_compare);
    if (!fvi_begin_arithmetic_call(fv, __func__, a, &b) ||
        !fvi_check_int(fv, "comparison", (int)comparison, FV_EQUAL, FV_LESS_EQUAL))
        return fvi_get_status(fv);
    if (fvi_needs_float_constant(fv, a, &b)) {
        /* For a < b, a = b and a > b. */
        static const uint8_t results[][3] = {
            [FV_EQUAL] = {0, 255, 0},   [FV_NOT_EQUAL] = {255, 0, 255},
            [FV_GREATER] = {0, 0, 255}, [FV_GREATER_EQUAL] = {0, 255, 255},
            [FV_LESS] = {255, 0, 0},    [FV_LESS_EQUAL] = {255, 255, 0}};
        const uint8_t *factors = results[comparison];
        return fvi_submit_exact_constant(
            fv, a, &b, dst, FV_U8,
            (fvi_float_params){FVI_ORDER, .factors = {factors[0], factors[1], factors[2]}});
    }
    return fvi_submit_binary(fv, a, &b, dst, FV_U8, kernels[a->type], &comparison,
                             sizeof comparison);
}
