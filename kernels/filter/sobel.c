/* 3×3 gradients of U8: gx = Σ taps[dy]·(right − left) and gy = Σ taps[dx]·(below − above), for
 * taps 1 2 1 (Sobel), 3 10 3 (Scharr) or 0 1 0 (central difference).
 *
 * Each source row gives one horizontal difference and one horizontal weighted sum, which three
 * output rows share. Gradients are within ±16·255, so unsigned 16-bit lanes wrap to the correct
 * signed values. */
#include "reference/filter/sobel.h"
#include "kernels/filter/half_vectors.h"

enum { ROWS = 8 };

/* 3 10 3 = 3·(1 2 1) + 4·(0 1 0). */
FVI_INLINE uint16x8x2_t convert_to_scharr(uint16x8x2_t sobel, uint16x8x2_t middle)
{
    FVI_EACH (v, 2)
        middle.val[v] = vshlq_n_u16(middle.val[v], 2);
    FVI_EACH (v, 2)
        middle.val[v] = vmlaq_n_u16(middle.val[v], sobel.val[v], 3);
    return middle;
}

FVI_INLINE void compute_gradients(const fvi_kernel_args *args, bool is_scharr)
{
    const fvi_kernel_args local_args = *args;
    size_t channels = *(const size_t *)local_args.params;
    uint8x16_t center_tap = vdupq_n_u8(is_scharr ? 10 : 2), side_tap = vdupq_n_u8(3);
    const uint8_t *src[ROWS + 2];
    FVI_UNROLL
    for (int y = 0; y < ROWS + 2; y++)
        src[y] = (const uint8_t *)fvi_get_input_row(&local_args, 0, y - 1) - channels;
    for (size_t i = 0, count = local_args.count * channels; i < count; i += 16) {
        size_t center_offset = i + channels, right_offset = center_offset + channels;
        const size_t dst_offsets[2] = {2 * i, 2 * i + 16};
        uint8x16_t left = vld1q_u8(src[0] + i), right = vld1q_u8(src[0] + right_offset);
        uint8x16_t center = vld1q_u8(src[0] + center_offset);
        uint16x8x2_t sums[ROWS + 2], previous_difference = {0}, previous_pair_sum = {0},
                                     gradient_x = {0}, gradient_y = {0};
        uint8_t *gx = NULL, *gy = NULL;
        /* A store dual-issues after a vector operation, so each row's stores are interleaved
         * with the next row's arithmetic. */
        FVI_UNROLL
        for (int y = 0; y < ROWS + 2; y++) {
            const uint8_t *next_row = src[fvi_min(y + 1, ROWS + 1)];
            uint16x8x2_t difference = fvi_subtract_wide(right, left);
            if (FVI_HAS_32_VECTORS && y > 2)
                vst1q_u8(gx + dst_offsets[0], (uint8x16_t)gradient_x.val[0]);
            sums[y] = !is_scharr
                          ? fvi_add_wide(left, right)
                          : fvi_add_product(
                                (uint16x8x2_t){{vmull_u8(vget_low_u8(left), vget_low_u8(side_tap)),
                                                vmull_high_u8(left, side_tap)}},
                                right, side_tap);
            if (FVI_HAS_32_VECTORS && y > 2)
                vst1q_u8(gy + dst_offsets[0], (uint8x16_t)gradient_y.val[0]);
            left = vld1q_u8(next_row + i);
            right = vld1q_u8(next_row + right_offset);
            sums[y] = fvi_add_product(sums[y], center, center_tap);
            if (FVI_HAS_32_VECTORS && y > 2)
                vst1q_u8(gx + dst_offsets[1], (uint8x16_t)gradient_x.val[1]);
            uint16x8x2_t pair_sum = fvi_add_pairs(previous_difference, difference);
            if (FVI_HAS_32_VECTORS && y > 2)
                vst1q_u8(gy + dst_offsets[1], (uint8x16_t)gradient_y.val[1]);
            center = vld1q_u8(next_row + center_offset);
            gradient_y = fvi_subtract_pairs(sums[y], sums[fvi_max(y - 2, 0)]);
            gx = fvi_get_output_row(&local_args, 0, fvi_max(y - 2, 0));
            gradient_x = fvi_add_pairs(previous_pair_sum, pair_sum);
            gradient_x =
                is_scharr ? convert_to_scharr(gradient_x, previous_difference) : gradient_x;
            gy = fvi_get_output_row(&local_args, 1, fvi_max(y - 2, 0));
            if (!FVI_HAS_32_VECTORS && y >= 2) {
                fvi_store_pair(gx + dst_offsets[0], gradient_x);
                fvi_store_pair(gy + dst_offsets[0], gradient_y);
            }
            previous_difference = difference;
            previous_pair_sum = pair_sum;
        }
        if (!FVI_HAS_32_VECTORS)
            continue;
        FVI_EACH (half, 2)
            vst1q_u8(gx + dst_offsets[half], (uint8x16_t)gradient_x.val[half]);
        FVI_EACH (half, 2)
            vst1q_u8(gy + dst_offsets[half], (uint8x16_t)gradient_y.val[half]);
    }
}

FVI_IN_ORDER
FVI_ARMV7_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_sobel_3, .vector_width = 16, .row_count = ROWS)
{
    compute_gradients(args, false);
}

#ifdef FVI_BUILD_CORE_VARIANTS

FVI_INLINE void store_gradients(uint8_t *dst, int y, const ptrdiff_t *offsets, size_t half,
                                uint16x8x2_t gradients)
{
    if (fvi_is_column_row(y))
        vst1q_u8(dst + offsets[half], (uint8x16_t)gradients.val[half]);
}

/* One channel. Output row y − 2 is stored as soon as line y completes it. */
FVI_IN_ORDER_INDEXED
FVI_TIER_KERNEL(fvi_sobel_3, neon_in_order, .vector_width = 16, .row_count = FVI_COLUMN_ROWS,
                .overread = FVI_BLOCK_BYTES - 1)
{
    enum { LINES = FVI_COLUMN_ROWS + 2 };
    if (*(const size_t *)args->params > 1) {
        fvi_run_as_two_calls(&fvi_sobel_3_neon, args);
        return;
    }
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count; i < count; i += 16) {
        const ptrdiff_t dst_offsets[2] = {2 * i, 2 * i + 16};
        fvi_block_column column;
        uint16x8x2_t sums[LINES], difference, previous_difference = {0}, upper = {0}, lower;
        uint16x8x2_t gradient_x, gradient_y = {0};
        uint8_t *gy = NULL;
        fvi_start_block_column(&column, args, -1, LINES, i);
        FVI_UNROLL
        for (int y = 0; y < LINES; y++) {
            fvi_extract_sides(&column, y, 1);
            FVI_EACH (half, 2) {
                sums[y].val[half] = vaddl_u8(column.sides[0][half], column.sides[1][half]);
                store_gradients(gy, y - 3, dst_offsets, half, gradient_y);
            }
            difference.val[0] = vsubl_u8(column.sides[1][0], column.sides[0][0]);
            fvi_fetch_output_row(&column, y - 2);
            difference.val[1] = vsubl_u8(column.sides[1][1], column.sides[0][1]);
            gy = column.out[fvi_max(y - 2, 0)][1];
            FVI_EACH (half, 2) {
                sums[y].val[half] =
                    vmlal_u8(sums[y].val[half], fvi_get_block(&column, y, half, 0), vdup_n_u8(2));
                fvi_load_block(&column, y + 1, half);
            }
            FVI_EACH (half, 2) {
                lower.val[half] = vaddq_u16(previous_difference.val[half], difference.val[half]);
                fvi_load_block(&column, y + 1, 2 + half);
            }
            gradient_x = fvi_add_pairs(upper, lower);
            fvi_fetch_source_row(&column, y + 2);
            FVI_EACH (half, 2) {
                gradient_y.val[half] =
                    vsubq_u16(sums[y].val[half], sums[fvi_max(y - 2, 0)].val[half]);
                store_gradients(y < 2 ? NULL : column.dst[y - 2], y - 2, dst_offsets, half,
                                gradient_x);
            }
            previous_difference = difference;
            upper = lower;
        }
        FVI_EACH (half, 2)
            store_gradients(gy, 0, dst_offsets, half, gradient_y);
    }
}

#endif

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_scharr, .vector_width = 16, .row_count = ROWS)
{
    compute_gradients(args, true);
}

FVI_NEON_KERNEL(fvi_central_difference, .vector_width = 16, .row_count = 2)
{
    const fvi_kernel_args local_args = *args;
    size_t channels = *(const size_t *)local_args.params;
    const uint8_t *above = fvi_get_input_row(&local_args, 0, -1),
                  *upper = fvi_get_input(&local_args, 0);
    const uint8_t *lower = fvi_get_input_row(&local_args, 0, 1),
                  *below = fvi_get_input_row(&local_args, 0, 2);
    uint16_t *const dst[4] = {fvi_get_output(&local_args, 0), fvi_get_output(&local_args, 1),
                              fvi_get_output_row(&local_args, 0, 1),
                              fvi_get_output_row(&local_args, 1, 1)};
    for (size_t i = 0, count = local_args.count * channels; i < count; i += 16) {
        const uint16x8x2_t gradients[4] = {
            fvi_subtract_wide(vld1q_u8(upper + channels + i), vld1q_u8(upper - channels + i)),
            fvi_subtract_wide(vld1q_u8(lower + i), vld1q_u8(above + i)),
            fvi_subtract_wide(vld1q_u8(lower + channels + i), vld1q_u8(lower - channels + i)),
            fvi_subtract_wide(vld1q_u8(below + i), vld1q_u8(upper + i))};
        FVI_UNROLL
        for (int k = 0; k < 4; k++)
            fvi_store_pair(dst[k] + i, gradients[k]);
    }
}
