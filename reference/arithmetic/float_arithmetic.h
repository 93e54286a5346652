/* A point kernel that computes in single precision, between any two pixel types. `a` is input 0,
 * and `b` is input 1 or a constant, as it always is from FVI_SCALED_DIFFERENCE to FVI_ORDER.
 * Results are stored as by fvi_store_converted(). */
#pragma once

#include "reference/common/convert.h"

typedef enum {
    FVI_WEIGHTED_SUM,      /* a·factors[0] + b·factors[1] + factors[2] */
    FVI_QUOTIENT,          /* a·factors[0] / b; for integer operands, 0 where b is 0 */
    FVI_SCALED_DIFFERENCE, /* (a − b)·factors[0] + factors[2] */
    FVI_ABS_DIFFERENCE,    /* the absolute value of that */
    FVI_PRODUCT,           /* a·b·factors[0] */
    FVI_ORDER, /* factors[0] where a < b, factors[1] where a = b, and otherwise factors[2] */
    /* Weighted sums from two U8 images to U8, in 16-bit lanes: */
    FVI_WEIGHTED_SUM_Q6, /* a·fixed_factors[0] + b·fixed_factors[1] + fixed_factors[2], all in Q6 */
    FVI_WEIGHTED_SUM_Q13 /* the weights are Q13; each product is rounded to Q5, as fixed_factors[2]
                            is */
} fvi_formula;

enum { FVI_CONSTANT_PERIOD = 12 };

typedef struct {
    fvi_formula formula;
    fv_type src_type, dst_type;
    size_t channels; /* elements per unit of the call's count */
    bool is_constant;
    /* A hint, for the two differences of an integer type: all channels of the constant are one
     * value of that type. */
    bool is_shared_integer;
    float constant[FVI_CONSTANT_PERIOD]; /* its channels, repeated */
    float factors[3];
    int16_t fixed_factors[3];
} fvi_float_params;

FVI_DECLARE_KERNEL(fvi_float_arithmetic, neon, scalar);
/* FVI_PRODUCT and FVI_QUOTIENT have their own, so that a program links only those that it calls. */
FVI_DECLARE_KERNEL(fvi_float_product, neon, scalar);
FVI_DECLARE_KERNEL(fvi_float_quotient, neon, scalar);
