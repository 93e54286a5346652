/* NEON colour matrix in floats: dst = matrix·src + offsets. F32 holds every 16-bit sample
 * exactly. */
#include "reference/color/color_matrix.h"
#include "kernels/color/color_matrix_fixed.h"
#include "kernels/common/floats.h"

/* One vector of each channel at a time. */
FVI_INLINE void multiply_floats(const fvi_kernel_args *args, fv_type type)
{
    const fvi_color_matrix_table matrix = *(const fvi_color_matrix_table *)args->table;
    size_t element_bytes = fvi_get_element_bytes(type), step_bytes = 16 * (size_t)matrix.channels,
           vector_count = 4 / element_bytes;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0),
            *end = dst + args->count * (size_t)matrix.channels * element_bytes;
    for (; dst < end; src += step_bytes, dst += step_bytes) {
        fvi_channels pixels = matrix.channels == 3 ? fvi_load_channels(src, 3, element_bytes)
                                                   : fvi_load_channels(src, 4, element_bytes);
        float32x4_t samples[3][4];
        FVI_EACH (i, 3 * vector_count) {
            size_t c = i % 3, vector_index = i / 3;
            uint16x8_t shorts = type == FV_U8 ? fvi_widen_u8(pixels.val[c]).val[vector_index / 2]
                                              : (uint16x8_t)pixels.val[c];
            samples[c][vector_index] = type == FV_F32
                                           ? (float32x4_t)pixels.val[c]
                                           : fvi_convert_u16_to_f32(shorts).val[vector_index % 2];
        }
        FVI_EACH (c, 3) {
            float32x4x4_t sums = {0};
            FVI_EACH (vector_index, vector_count)
                sums.val[vector_index] =
                    vaddq_f32(vaddq_f32(vmulq_n_f32(samples[0][vector_index], matrix.rows[c][0]),
                                        vmulq_n_f32(samples[1][vector_index], matrix.rows[c][1])),
                              vaddq_f32(vmulq_n_f32(samples[2][vector_index], matrix.rows[c][2]),
                                        vdupq_n_f32(matrix.rows[c][3])));
            pixels.val[c] = fvi_pack_floats(sums, type).val[0];
        }
        matrix.channels == 3 ? fvi_store_channels(dst, pixels, 3, element_bytes)
                             : fvi_store_channels(dst, pixels, 4, element_bytes);
    }
}

FVI_NEON_KERNEL(fvi_color_matrix_u8, .vector_width = 16 * FVI_MATRIX_BLOCKS)
{
    const fvi_color_matrix_table *table = args->table;
    table->is_fixed ? fvi_multiply_fixed_colors(args) : multiply_floats(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_color_matrix_u16, .vector_width = 8)
{
    multiply_floats(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_color_matrix_f32, .vector_width = 4)
{
    multiply_floats(args, FV_F32);
}
