/* Scalar 3×3 non-maximum suppression: dst = center if it is at least the pixels before it in
 * raster order and greater than those after it, and otherwise 0. A float represents each type
 * exactly. */
#include "reference/filter/suppress.h"

FVI_INLINE void suppress_non_maxima(const fvi_kernel_args *args, fv_type type)
{
    size_t channels = *(const size_t *)args->params;
    ptrdiff_t pixel_bytes = (ptrdiff_t)(channels * fvi_get_element_bytes(type));
    for (size_t i = 0, count = args->count * channels; i < count; i++) {
        float center = fvi_load_float(fvi_get_input(args, 0), i, type);
        bool is_kept = true;
        FVI_UNROLL
        for (int k = 0; k < 9; k++) {
            float neighbor = fvi_load_float((const uint8_t *)fvi_get_input_row(args, 0, k / 3 - 1) +
                                                (k % 3 - 1) * pixel_bytes,
                                            i, type);
            is_kept &= k <= 4 ? center >= neighbor : center > neighbor;
        }
        fvi_store_float(fvi_get_output(args, 0), i, type, is_kept ? center : 0);
    }
}

FVI_SCALAR_KERNEL(fvi_suppress_u8)
{
    suppress_non_maxima(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_suppress_u16)
{
    suppress_non_maxima(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_suppress_s16)
{
    suppress_non_maxima(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_suppress_f32)
{
    suppress_non_maxima(args, FV_F32);
}
