/* Scalar sums, differences and extremes; see add.h. Integers have 16 bits, so results fit an
 * int. */
#include "reference/arithmetic/add.h"

#include <math.h>
#include <stdlib.h>

FVI_INLINE int combine_integers(int a, int b, fvi_combination operation)
{
    switch (operation) {
    case FVI_SUM: return a + b;
    case FVI_DIFFERENCE: return a - b;
    case FVI_DISTANCE: return abs(a - b);
    case FVI_MINIMUM: return fvi_min(a, b);
    default: return fvi_max(a, b);
    }
}

FVI_INLINE float combine_floats(float a, float b, fvi_combination operation)
{
    switch (operation) {
    case FVI_SUM: return a + b;
    case FVI_DIFFERENCE: return a - b;
    case FVI_DISTANCE: return fabsf(a - b);
    case FVI_MINIMUM: return a < b || isnan(a) || (a == b && signbit(a)) ? a : b;
    default: return a > b || isnan(a) || (a == b && !signbit(a)) ? a : b;
    }
}

FVI_INLINE void combine_elements(const fvi_kernel_args *args, fvi_combination operation,
                                 fv_type src_type, fv_type dst_type)
{
    const void *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    void *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        if (src_type == FV_F32)
            fvi_store_float(dst, i, dst_type,
                            combine_floats(fvi_load_float(a, i, src_type),
                                           fvi_load_float(b, i, src_type), operation));
        else
            fvi_store_int(dst, i, dst_type,
                          combine_integers(fvi_load_int(a, i, src_type),
                                           fvi_load_int(b, i, src_type), operation));
    }
}

FVI_SCALAR_KERNEL(fvi_add_u8)
{
    combine_elements(args, FVI_SUM, FV_U8, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_add_u16)
{
    combine_elements(args, FVI_SUM, FV_U16, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_add_s16)
{
    combine_elements(args, FVI_SUM, FV_S16, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_add_f32)
{
    combine_elements(args, FVI_SUM, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_subtract_u8)
{
    combine_elements(args, FVI_DIFFERENCE, FV_U8, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_subtract_u16)
{
    combine_elements(args, FVI_DIFFERENCE, FV_U16, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_subtract_s16)
{
    combine_elements(args, FVI_DIFFERENCE, FV_S16, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_subtract_f32)
{
    combine_elements(args, FVI_DIFFERENCE, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_absdiff_u8)
{
    combine_elements(args, FVI_DISTANCE, FV_U8, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_absdiff_u16)
{
    combine_elements(args, FVI_DISTANCE, FV_U16, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_absdiff_s16)
{
    combine_elements(args, FVI_DISTANCE, FV_S16, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_absdiff_f32)
{
    combine_elements(args, FVI_DISTANCE, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_minimum_u8)
{
    combine_elements(args, FVI_MINIMUM, FV_U8, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_minimum_u16)
{
    combine_elements(args, FVI_MINIMUM, FV_U16, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_minimum_s16)
{
    combine_elements(args, FVI_MINIMUM, FV_S16, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_minimum_f32)
{
    combine_elements(args, FVI_MINIMUM, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_maximum_u8)
{
    combine_elements(args, FVI_MAXIMUM, FV_U8, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_maximum_u16)
{
    combine_elements(args, FVI_MAXIMUM, FV_U16, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_maximum_s16)
{
    combine_elements(args, FVI_MAXIMUM, FV_S16, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_maximum_f32)
{
    combine_elements(args, FVI_MAXIMUM, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_add_widening)
{
    combine_elements(args, FVI_SUM, FV_U8, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_subtract_widening)
{
    combine_elements(args, FVI_DIFFERENCE, FV_U8, FV_S16);
}
