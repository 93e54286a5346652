/* Entry points of the bitwise operations. */
#include "reference/arithmetic/bitwise.h"
#include "src/arithmetic/operand.h"

#define INTEGER_TYPES (FVI_ANY_TYPE & ~(FVI_TYPES(F16) | FVI_TYPES(F32)))

static fv_status run_binary_operation(fv_context *fv, const char *function, const fv_image *a,
                                      const fv_operand *b, fv_image *dst, fvi_kernel kernel)
{
    if (!fvi_begin_binary_call(fv, function, a, b, INTEGER_TYPES))
        return fvi_get_status(fv);
    size_t element_bytes = fvi_get_element_bytes(a->type);
    return fvi_submit_binary(fv, a, b, dst, a->type, kernel, &element_bytes, sizeof element_bytes);
}

fv_status fv_and(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    return run_binary_operation(fv, __func__, a, &b, dst, fvi_and);
}

fv_status fv_or(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    return run_binary_operation(fv, __func__, a, &b, dst, fvi_or);
}

fv_status fv_xor(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst)
{
    return run_binary_operation(fv, __func__, a, &b, dst, fvi_xor);
}

fv_status fv_not(fv_context *fv, const fv_image *src, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, INTEGER_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    size_t element_bytes = fvi_get_element_bytes(src->type);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = fvi_not,
                                 .elementwise = true,
                                 FVI_PARAMS(element_bytes)};
    return fvi_submit_point(fv, &desc);
}
