/* The 3×3 box blur of U8: dst = (Σ window·FVI_NINTH_Q15 + 2¹⁴) >> 15. A sum is at most 9·255, so
 * it fits S16. */
#include "kernels/filter/half_vectors.h"
#include "kernels/filter/square_3.h"
#include "reference/filter/box.h"

/* Two output rows share the sum of the two source rows that both cover. A row is divided and stored
 * while the next line is summed. */
FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_box_3_u8, .vector_width = 16, .row_count = FVI_ROWS_3)
{
    fvi_rows_3 rows;
    fvi_init_rows_3(&rows, args, FV_U8);
    for (ptrdiff_t i = 0; i < rows.row_bytes; i += 16) {
        fvi_column_3 column;
        fvi_start_column_3(&column, &rows, i);
        uint16x8x2_t sums[FVI_LINES_3 + 1], shared = {0}, total = {0};
        FVI_UNROLL
        for (int y = 0; y <= FVI_LINES_3; y++) {
            const uint8x16_t *line = column.lines[fvi_min(y, FVI_LINES_3 - 1)];
            int16x8_t low = vqrdmulhq_n_s16((int16x8_t)total.val[0], FVI_NINTH_Q15);
            int16x8_t high = vqrdmulhq_n_s16((int16x8_t)total.val[1], FVI_NINTH_Q15);
            fvi_load_ahead(&column, &rows, y, 0);
            uint16x8x2_t sides = fvi_add_wide(line[0], line[1]);
            fvi_load_ahead(&column, &rows, y, 1);
            sums[y].val[0] = vaddw_u8(sides.val[0], vget_low_u8(line[2]));
            sums[y].val[1] = vaddw_high_u8(sides.val[1], line[2]);
            fvi_load_ahead(&column, &rows, y, 2);
            uint8x16_t means = fvi_unzip_low_bytes((uint16x8_t)low, (uint16x8_t)high);
            if (y >= 2 && y % 2 == 0)
                shared = fvi_add_pairs(sums[y - 1], sums[y]);
            total = fvi_add_pairs(shared, sums[y % 2 ? y : fvi_max(y - 2, 0)]);
            if (y >= 3)
                vst1q_u8(rows.dst[y - 3] + i, means);
        }
    }
}

#ifdef FVI_BUILD_CORE_VARIANTS

/* While line y is summed, output row y − 3 is divided and row y − 4 stored. */
FVI_INLINE void blur_block_columns(const fvi_kernel_args *args, int channels)
{
    enum { LINES = FVI_COLUMN_ROWS + 2 };
    for (ptrdiff_t i = 0, bytes = (ptrdiff_t)args->count * channels; i < bytes; i += 16) {
        fvi_block_column column;
        uint16x8x2_t sums[LINES + 2] = {0}, shared = {0}, total = {0};
        int16x8_t means[2] = {0};
        uint8x8_t pixels[2];
        fvi_start_block_column(&column, args, -1, LINES, i);
        FVI_UNROLL
        for (int y = 0; y < LINES + 2; y++) {
            int line = fvi_min(y, LINES - 1), previous = fvi_max(y - 1, 0);
            fvi_extract_sides(&column, y, channels);
            FVI_EACH (half, 2) {
                sums[y].val[half] = vaddl_u8(column.sides[0][half], column.sides[1][half]);
                fvi_load_block(&column, y + 1, half);
            }
            FVI_EACH (half, 2)
                pixels[half] = vmovn_u16((uint16x8_t)means[half]);
            if (previous >= 2 && previous % 2 == 0)
                shared = fvi_add_pairs(sums[previous - 1], sums[previous]);
            FVI_EACH (half, 2) {
                total.val[half] =
                    vaddq_u16(shared.val[half],
                              sums[previous % 2 ? previous : fvi_max(previous - 2, 0)].val[half]);
                fvi_load_block(&column, y + 1, 2 + half);
            }
            FVI_EACH (half, 2) {
                sums[y].val[half] =
                    vaddw_u8(sums[y].val[half], fvi_get_block(&column, line, half, 0));
                fvi_store_block(&column, y - 4, half, pixels[half]);
            }
            means[0] = vqrdmulhq_n_s16((int16x8_t)total.val[0], FVI_NINTH_Q15);
            fvi_fetch_source_row(&column, y + 2);
            means[1] = vqrdmulhq_n_s16((int16x8_t)total.val[1], FVI_NINTH_Q15);
            fvi_fetch_output_row(&column, y - 3);
        }
    }
}

FVI_IN_ORDER_INDEXED
FVI_TIER_KERNEL(fvi_box_3_u8, neon_in_order, .vector_width = 16, .row_count = FVI_COLUMN_ROWS,
                .overread = FVI_BLOCK_BYTES - 1)
{
    size_t channels = *(const size_t *)args->params;
    if (channels == 1)
        blur_block_columns(args, 1);
    else if (channels == 3)
        blur_block_columns(args, 3);
    else
        fvi_run_as_two_calls(&fvi_box_3_u8_neon, args);
}

#endif
