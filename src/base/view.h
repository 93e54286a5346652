/* Sizes and indices of image views. */
#pragma once

#include "src/base/scalar.h"

_Static_assert(FV_U8 == 1 && FV_U16 == 3 && FV_U32 == 6 && FV_U64 == 9,
               "fvi_get_element_bytes() indexes its table by fv_type");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "kernels assume little-endian lanes");

FVI_INLINE size_t fvi_get_element_bytes(fv_type type)
{
    /* Bits 2·type and 2·type + 1 of the constant are log2 of the size. */
    return (size_t)1 << (0xEA540 >> 2 * type & 3);
}

FVI_INLINE size_t fvi_get_pixel_bytes(const fv_image *image)
{
    return fvi_get_element_bytes(image->type) * (size_t)image->channels;
}

FVI_INLINE size_t fvi_get_row_bytes(const fv_image *image)
{
    return fvi_get_pixel_bytes(image) * (size_t)image->width;
}

FVI_INLINE size_t fvi_abs_stride(ptrdiff_t stride_bytes)
{
    return stride_bytes < 0 ? -(size_t)stride_bytes : (size_t)stride_bytes;
}

/* Maps any `index` to 0 to `size` - 1 in constant time, or to -1 for the border's constant. */
FVI_INLINE int fvi_get_border_index(fv_border_mode mode, int index, int size)
{
    if (index >= 0 && index < size)
        return index;
    if (mode == FV_BORDER_CONSTANT)
        return -1;
    if (mode == FV_BORDER_REPLICATE || size == 1)
        return fvi_clamp(index, 0, size - 1);
    int mirror = 2 * size - (mode == FV_BORDER_REFLECT ? 2 : 1);
    int period = mode == FV_BORDER_WRAP ? size : mirror + (mode == FV_BORDER_SYMMETRIC);
    int phase = index % period;
    phase += phase < 0 ? period : 0;
    return phase < size ? phase : mirror - phase;
}
