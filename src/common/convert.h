/* What the conversions of images and of tensors share. */
#pragma once

#include "reference/common/convert.h"
#include "src/common/operation.h"

#define FVI_CONVERTIBLE_TYPES (FVI_ANY_TYPE & ~(FVI_TYPES(U32) | FVI_TYPES(U64)))

/* Checks `scale` and `offset`, and computes the parameters of a conversion between convertible
 * types. */
bool fvi_plan_conversion(fv_context *fv, fvi_convert_params *params, fv_type src_type,
                         fv_type dst_type, double scale, double offset);

fvi_kernel fvi_get_conversion_kernel(fv_type src_type, const fvi_convert_params *params);
