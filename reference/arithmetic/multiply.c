/* Scalar multiplication; see multiply.h. */
#include "reference/arithmetic/multiply.h"

FVI_INLINE void multiply_elements(const fvi_kernel_args *args, fv_type src_type, fv_type dst_type)
{
    const fvi_multiply_params params = *(const fvi_multiply_params *)args->params;
    const void *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    void *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        if (src_type == FV_F32) {
            fvi_store_float(dst, i, dst_type,
                            fvi_load_float(a, i, src_type) * fvi_load_float(b, i, src_type) *
                                params.scale);
            continue;
        }
        int64_t product = (int64_t)fvi_load_int(a, i, src_type) * fvi_load_int(b, i, src_type) *
                          params.multiplier;
        int64_t rounded = ((product >> (params.shift - 1)) + 1) >> 1;
        fvi_store_int(dst, i, dst_type,
                      rounded > INT32_MAX   ? INT32_MAX
                      : rounded < INT32_MIN ? INT32_MIN
                                            : (int)rounded);
    }
}

FVI_SCALAR_KERNEL(fvi_multiply_u8)
{
    multiply_elements(args, FV_U8, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_multiply_u16)
{
    multiply_elements(args, FV_U16, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_multiply_s16)
{
    multiply_elements(args, FV_S16, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_multiply_f32)
{
    multiply_elements(args, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_multiply_widening)
{
    multiply_elements(args, FV_U8, FV_S16);
}
