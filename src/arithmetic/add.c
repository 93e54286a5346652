/* Entry points of sums, differences and extremes. */
#include "reference/arithmetic/add.h"
#include "src/arithmetic/float_arithmetic.h"

#include <math.h>

static const fvi_kernel add_kernels[] = FVI_KERNELS_BY_TYPE(fvi_add);
static const fvi_kernel subtract_kernels[] = FVI_KERNELS_BY_TYPE(fvi_subtract);

static fv_status submit_sum(fv_context *fv, const fv_image *a, const fv_operand *b, fv_image *dst,
                            bool subtracts)
{
    fv_type type = fvi_get_result_type(a, dst);
    fvi_kernel kernel = type == a->type ? (subtracts ? subtract_kernels : add_kernels)[type]
                        : subtracts     ? fvi_subtract_widening
                                        : fvi_add_widening;
    return fvi_submit_binary(fv, a, b, dst, type, kernel, NULL, 0);
}

/* For an integer a, round(a + c) = a + round(c). The type may hold round(c), or else its negation.
 */
static FVI_NOINLINE fv_status submit_rounded_sum(fv_context *fv, const fv_image *a,
                                                 const fv_operand *b, fv_image *dst, double sign)
{
    fv_operand addend = {true}, subtrahend = {true};
    for (int c = 0; c < a->channels; c++) {
        addend.value[c] = fvi_round(fmin(fmax(sign * b->value[c], -0x1p18), 0x1p18));
        subtrahend.value[c] = -addend.value[c];
    }
    if (!fvi_needs_float_constant(fv, a, &addend))
        return submit_sum(fv, a, &addend, dst, false);
    if (!fvi_needs_float_constant(fv, a, &subtrahend))
        return submit_sum(fv, a, &subtrahend, dst, true);
    return fvi_submit_exact_constant(fv, a, &subtrahend, dst, fvi_get_result_type(a, dst),
                                     (fvi_float_params){FVI_SCALED_DIFFERENCE, .factors = {1}});
}

static fv_status run_sum(fv_context *fv, const char *function, const fv_image *a,
                         const fv_operand *b, fv_image *dst, bool subtracts)
{
    if (!fvi_begin_arithmetic_call(fv, function, a, b))
        return fvi_get_status(fv);
    if (fvi_needs_float_constant(fv, a, b))
        return submit_rounded_sum(fv, a, b, dst, subtracts ? -1 : 1);
    return submit_sum(fv, a, b, dst, subtracts);
}

fv_status fv_add(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    return run_sum(fv, __func__, a, &b, dst, false);
}

fv_status fv_subtract(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    return run_sum(fv, __func__, a, &b, dst, true);
}

fv_status fv_absdiff(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_absdiff);
    if (!fvi_begin_arithmetic_call(fv, __func__, a, &b))
        return fvi_get_status(fv);
    if (fvi_needs_float_constant(fv, a, &b))
        return fvi_submit_exact_constant(fv, a, &b, dst, a->type,
                                         (fvi_float_params){FVI_ABS_DIFFERENCE, .factors = {1}});
    return fvi_submit_binary(fv, a, &b, dst, a->type, kernels[a->type], NULL, 0);
}

/* Rounding and saturation are monotonic, so applying them to a constant gives the exact result. */
static fv_status run_selection(fv_context *fv, const char *function, const fv_image *a,
                               const fv_operand *b, fv_image *dst, const fvi_kernel *kernels)
{
    if (!fvi_begin_arithmetic_call(fv, function, a, b))
        return fvi_get_status(fv);
    return fvi_submit_binary(fv, a, b, dst, a->type, kernels[a->type], NULL, 0);
}

fv_status fv_minimum(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_minimum);
    return run_selection(fv, __func__, a, &b, dst, kernels);
}

fv_status fv_maximum(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_maximum);
    return run_selection(fv, __func__, a, &b, dst, kernels);
}
