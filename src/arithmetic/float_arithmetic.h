/* Stages of fvi_float_arithmetic, for entry points that have checked `a` and `b`. */
#pragma once

#include "reference/arithmetic/float_arithmetic.h"
#include "src/arithmetic/operand.h"
#include "src/runtime/feed_ops.h"

/* Checks that `dst` has `type`. `params` needs only its formula and coefficients. */
fv_status fvi_submit_float_arithmetic(fv_context *fv, const fv_image *a, const fv_operand *b,
                                      fv_image *dst, fv_type type, fvi_float_params params);

/* The same with another kernel of those parameters. */
fv_status fvi_submit_float_kernel(fv_context *fv, fvi_kernel kernel, const fv_image *a,
                                  const fv_operand *b, fv_image *dst, fv_type type,
                                  fvi_float_params params);

/* The same for a difference or a comparison of integers with a constant, which stays exact. */
fv_status fvi_submit_exact_constant(fv_context *fv, const fv_image *a, const fv_operand *b,
                                    fv_image *dst, fv_type type, fvi_float_params params);

/* Whether `b` is a constant that the integer type of `a` cannot hold, or may become one. */
FVI_INLINE bool fvi_needs_float_constant(const fv_context *fv, const fv_image *a,
                                         const fv_operand *b)
{
    return b->is_constant && a->type != FV_F32 &&
           (fvi_has_variable_parameters(fv) || !fvi_is_constant_representable(b->value, a));
}
