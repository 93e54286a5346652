/* Point stages whose input 1 may be a constant. Their kernels see a constant as an image. */
#pragma once

#include "reference/arithmetic/operand.h"
#include "src/common/operation.h"

#include <fovea/arithmetic.h>

bool fvi_check_constant(fv_context *fv, const char *name, const double *values,
                        const fv_image *image);

bool fvi_check_float_constant(fv_context *fv, const double *values, int channels);

/* Whether the type of `image` holds each value of a checked constant exactly. */
bool fvi_is_constant_representable(const double *values, const fv_image *image);

/* Checks `b` against an image that is already checked. */
FVI_INLINE bool fvi_check_operand(fv_context *fv, const char *name, const fv_operand *b,
                                  const fv_image *image)
{
    return b->is_constant
               ? fvi_check_constant(fv, name, b->value, image)
               : fvi_check_src_like(fv, name, b->image, image, image->type, image->channels);
}

/* Starts a call with images `a` and `b` of these types. */
FVI_INLINE bool fvi_begin_binary_call(fv_context *fv, const char *function, const fv_image *a,
                                      const fv_operand *b, unsigned types)
{
    return fvi_begin_call(fv, function) && fvi_check_src(fv, "a", a, types, FVI_ANY_CHANNELS) &&
           fvi_check_operand(fv, "b", b, a);
}

/* The same for an operation that takes any constant within the range of `float`. */
FVI_INLINE bool fvi_begin_arithmetic_call(fv_context *fv, const char *function, const fv_image *a,
                                          const fv_operand *b)
{
    return fvi_begin_call(fv, function) &&
           fvi_check_src(fv, "a", a, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) &&
           (b->is_constant ? fvi_check_float_constant(fv, b->value, a->channels)
                           : fvi_check_src_like(fv, "b", b->image, a, a->type, a->channels));
}

/* Submits a stage whose in[1] has a name but no image, and whose parameters are at most
 * FVI_OPERAND_PARAMS_BYTES. */
fv_status fvi_submit_with_constant(fv_context *fv, fvi_stage_desc *stage, const fv_operand *b);

FVI_INLINE fv_status fvi_submit_with_operand(fv_context *fv, fvi_stage_desc *desc,
                                             const fv_operand *b)
{
    if (b->is_constant)
        return fvi_submit_with_constant(fv, desc, b);
    desc->in[1].image = b->image;
    return fvi_submit_point(fv, desc);
}

/* Checks that `dst` has `type`, and submits an elementwise stage from `a` and `b` to it. */
FVI_INLINE fv_status fvi_submit_binary(fv_context *fv, const fv_image *a, const fv_operand *b,
                                       fv_image *dst, fv_type type, fvi_kernel kernel,
                                       const void *params, size_t params_bytes)
{
    if (!fvi_check_dst_like(fv, "dst", dst, a, type, a->channels))
        return fvi_get_status(fv);
    fvi_stage_desc desc = {.in = {{"a", a}, {"b"}},
                           .out = {{"dst", dst}},
                           .kernel = kernel,
                           .params = params,
                           .params_bytes = params_bytes,
                           .elementwise = true};
    return fvi_submit_with_operand(fv, &desc, b);
}

/* The type of an output that may be S16 for U8 operands. */
FVI_INLINE fv_type fvi_get_result_type(const fv_image *a, const fv_image *dst)
{
    return a->type == FV_U8 && fvi_get_type_or_default(dst, FV_U8) == FV_S16 ? FV_S16 : a->type;
}
