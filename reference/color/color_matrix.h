/* Pointwise kernels that multiply three channels by a matrix and copy a fourth. The table is an
 * fvi_color_matrix_table. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int channels;
    float rows[3][4]; /* three factors and an offset */
    /* U8 in Q4, if no sum can overflow: rounded products of channel 0 minus 1, of 2 minus 1, and
     * of 1, each in Q7. A matrix that keeps grey needs no third product, nor an offset. */
    bool is_fixed, keeps_gray;
    int16_t factors_q12[3][4], offsets_q4[3];
} fvi_color_matrix_table;

FVI_DECLARE_KERNEL(fvi_color_matrix_u8, dot, neon, scalar);
FVI_DECLARE_KERNEL(fvi_color_matrix_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_color_matrix_f32, neon, scalar);
