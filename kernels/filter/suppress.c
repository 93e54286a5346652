/* 3×3 non-maximum suppression: dst = center if it is at least the four pixels before it in
 * raster order and greater than the four after it, and otherwise 0. All values keep the pixels'
 * own type. */
#include "reference/filter/suppress.h"
#include "kernels/typed.h"

enum { ROWS = 4 };

/* A line's maximum is used for the row above it and the row below. */
FVI_INLINE void suppress_non_maxima(const fvi_kernel_args *args, fv_type type)
{
    const fvi_kernel_args local_args = *args;
    size_t pixel_bytes = *(const size_t *)local_args.params * fvi_get_element_bytes(type);
    for (size_t i = 0, bytes = local_args.count * pixel_bytes; i < bytes; i += 16) {
        uint8x16_t left[ROWS + 2], center[ROWS + 2], right[ROWS + 2], line_max[ROWS + 2];
        FVI_UNROLL
        for (int y = 0; y < ROWS + 2; y++) {
            const uint8_t *src = (const uint8_t *)fvi_get_input_row(&local_args, 0, y - 1) + i;
            left[y] = vld1q_u8(src - pixel_bytes);
            center[y] = vld1q_u8(src);
            right[y] = vld1q_u8(src + pixel_bytes);
            line_max[y] = fvi_max_lanes(fvi_max_lanes(left[y], right[y], type), center[y], type);
        }
        FVI_UNROLL
        for (int y = 1; y <= ROWS; y++) {
            uint8x16_t is_kept = vandq_u8(
                fvi_is_at_least(center[y], fvi_max_lanes(line_max[y - 1], left[y], type), type),
                fvi_is_greater(center[y], fvi_max_lanes(line_max[y + 1], right[y], type), type));
            vst1q_u8((uint8_t *)fvi_get_output_row(&local_args, 0, y - 1) + i,
                     vandq_u8(is_kept, center[y]));
        }
    }
}

FVI_NEON_KERNEL(fvi_suppress_u8, .vector_width = 16, .row_count = ROWS)
{
    suppress_non_maxima(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_suppress_u16, .vector_width = 8, .row_count = ROWS)
{
    suppress_non_maxima(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_suppress_s16, .vector_width = 8, .row_count = ROWS)
{
    suppress_non_maxima(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_suppress_f32, .vector_width = 4, .row_count = ROWS)
{
    suppress_non_maxima(args, FV_F32);
}
