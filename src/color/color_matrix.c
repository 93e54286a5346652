/* The entry point of the colour matrix. */
#include <fovea/color.h>

#include "reference/color/color_matrix.h"
#include "src/common/operation.h"

#include <math.h>

enum { MATRIX, OFFSETS }; /* the stage's arguments */

static bool check_factors(fv_context *fv, const fvi_stage *stage, const void *matrix)
{
    (void)stage;
    for (int i = 0; i < 9; i++)
        if (!fvi_check_real(fv, "matrix", ((const double *)matrix)[i], -16, 16))
            return false;
    return true;
}

static bool check_offsets(fv_context *fv, const fvi_stage *stage, const void *offsets)
{
    (void)stage;
    for (int i = 0; i < 3; i++)
        if (!fvi_check_real(fv, "offsets", ((const double *)offsets)[i], -0x1p20, 0x1p20))
            return false;
    return true;
}

static void prepare_color_matrix(const fvi_stage *stage, void *memory)
{
    const double *row = fvi_get_argument(stage, MATRIX);
    const double *offsets =
        stage->argument_count > OFFSETS ? fvi_get_argument(stage, OFFSETS) : NULL;
    fvi_color_matrix_table *table = memory;
    *table = (fvi_color_matrix_table){stage->in[0].image->channels, .is_fixed = true,
                                      .keeps_gray = true};
    for (int c = 0; c < 3; c++, row += 3) {
        double offset = offsets ? offsets[c] : 0;
        const double factors[3] = {row[0], row[2], row[0] + row[1] + row[2]};
        for (int column = 0; column < 3; column++) {
            table->rows[c][column] = (float)row[column];
            table->factors_q12[c][column] = fvi_saturate_s16(fvi_round(4096 * factors[column]));
        }
        table->rows[c][3] = (float)offset;
        table->offsets_q4[c] = fvi_saturate_s16(fvi_round(16 * offset));
        table->is_fixed &=
            255 * (fabs(factors[0]) + fabs(factors[1]) + fabs(factors[2])) + fabs(offset) < 2000;
        table->keeps_gray &= table->factors_q12[c][2] == 4096 && table->offsets_q4[c] == 0;
    }
}

fv_status fv_apply_color_matrix(fv_context *fv, const fv_image *src, fv_image *dst,
                                const double matrix[9], const double offsets[3])
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8) | FVI_TYPES(U16) | FVI_TYPES(F32),
                       FVI_CHANNELS(3) | FVI_CHANNELS(4)) ||
        !fvi_check_pointer(fv, "matrix", matrix) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    const fvi_argument arguments[] = {
        [MATRIX] = {"matrix", FVI_COPIED, matrix, 9 * sizeof(double), check_factors},
        [OFFSETS] = {"offsets", FVI_COPIED, offsets, 3 * sizeof(double), check_offsets}};
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .arguments = arguments,
                                 .argument_count = offsets ? 2 : 1,
                                 .kernel = src->type == FV_U8    ? fvi_color_matrix_u8
                                           : src->type == FV_U16 ? fvi_color_matrix_u16
                                                                 : fvi_color_matrix_f32,
                                 .table_bytes = sizeof(fvi_color_matrix_table),
                                 .prepare = prepare_color_matrix};
    return fvi_submit_point(fv, &desc);
}
