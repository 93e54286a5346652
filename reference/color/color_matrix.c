/* Scalar colour matrix: dst[c] = Σ rows[c][i]·src[i] + rows[c][3]. U8 uses the fixed-point form
 * of color_matrix.h where `is_fixed` is set. */
#include "reference/color/color_matrix.h"

#include "reference/common/convert.h"
#include "reference/common/layout.h"

FVI_INLINE void multiply_pixels(const fvi_kernel_args *args, fv_type type)
{
    const fvi_color_matrix_table matrix = *(const fvi_color_matrix_table *)args->table;
    const void *src = fvi_get_input(args, 0);
    void *dst = fvi_get_output(args, 0);
    for (size_t i = 0, end = args->count * (size_t)matrix.channels; i < end;
         i += (size_t)matrix.channels) {
        float samples[3];
        for (size_t c = 0; c < 3; c++)
            samples[c] = fvi_load_float(src, i + c, type);
        for (size_t c = 0; c < 3; c++) {
            const float *row = matrix.rows[c];
            const int16_t *factors = matrix.factors_q12[c];
            if (type == FV_U8 && matrix.is_fixed)
                fvi_store_int(
                    dst, i + c, type,
                    (fvi_multiply_q15_rounded((int)(samples[0] - samples[1]) * 128, factors[0]) +
                     fvi_multiply_q15_rounded((int)(samples[2] - samples[1]) * 128, factors[1]) +
                     fvi_multiply_q15_rounded((int)samples[1] * 128, factors[2]) +
                     matrix.offsets_q4[c] + 8) >>
                        4);
            else
                fvi_store_converted(dst, i + c,
                                    (samples[0] * row[0] + samples[1] * row[1]) +
                                        (samples[2] * row[2] + row[3]),
                                    type);
        }
        if (matrix.channels == 4)
            fvi_store_float(dst, i + 3, type, fvi_load_float(src, i + 3, type));
    }
}

FVI_SCALAR_KERNEL(fvi_color_matrix_u8)
{
    multiply_pixels(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_color_matrix_u16)
{
    multiply_pixels(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_color_matrix_f32)
{
    multiply_pixels(args, FV_F32);
}
