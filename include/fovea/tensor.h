/** @file
 * Tensors of any strides: types, quantisation, permutation, copy and fill.
 *
 * Conversions follow convert.h. An empty output needs only its type.
 */
#ifndef FOVEA_TENSOR_H
#define FOVEA_TENSOR_H

#include "core.h"

/** dst = src · scale + offset. */
FV_API fv_status fv_convert_tensor(fv_context *fv, const fv_tensor *src, fv_tensor *dst,
                                   double scale, double offset);

/** dst = src / scale + zero_point, from F32 or F16 to an integer type. `scale` is positive, and
 * the division is a product with its reciprocal in single precision. */
FV_API fv_status fv_quantize(fv_context *fv, const fv_tensor *src, fv_tensor *dst, double scale,
                             int zero_point);

/** Where a value halfway between two integers goes. */
typedef enum fv_rounding {
    FV_TIES_TO_EVEN = 0,       /**< As in ONNX's `QuantizeLinear`. */
    FV_TIES_AWAY_FROM_ZERO = 1 /**< As in TensorFlow Lite's `QUANTIZE`. */
} fv_rounding;

/** dst = round(src / scale) + zero_point. Unlike fv_quantize() it divides, in single precision, and
 * rounds before it adds, as those frameworks define it. */
FV_API fv_status fv_quantize_rounded(fv_context *fv, const fv_tensor *src, fv_tensor *dst,
                                     double scale, int zero_point, fv_rounding rounding);

/** dst = (src − zero_point) · scale, from an integer type to F32, the default, or F16. */
FV_API fv_status fv_dequantize(fv_context *fv, const fv_tensor *src, fv_tensor *dst, double scale,
                               int zero_point);

/** Dimension d of `dst` is dimension `order[d]` of `src`, as in NumPy's `transpose`: {0, 3, 1, 2}
 * takes NHWC to NCHW, and {0, 2, 3, 1} back. Any type. Not in place. */
FV_API fv_status fv_permute(fv_context *fv, const fv_tensor *src, fv_tensor *dst, const int *order);

/** Copies between tensors of one shape and any type. Not in place. */
FV_API fv_status fv_copy_tensor(fv_context *fv, const fv_tensor *src, fv_tensor *dst);

/** Sets every element to `value`, which is rounded and must be within the type's range. */
FV_API fv_status fv_fill_tensor(fv_context *fv, fv_tensor *dst, double value);

#endif
