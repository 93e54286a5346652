/* The fixed-point colour matrix with SQRDMLAH, which every core with dot product has. */
#include "kernels/color/color_matrix_fixed.h"

FVI_SCHEDULE_LATE
FVI_DOT_KERNEL(fvi_color_matrix_u8, .vector_width = 16 * FVI_MATRIX_BLOCKS)
{
    const fvi_color_matrix_table *table = args->table;
    table->is_fixed ? fvi_multiply_fixed_colors(args) : fvi_color_matrix_u8_neon.run(args);
}
