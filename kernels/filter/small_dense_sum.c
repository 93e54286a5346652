/* Dense convolution of U8 with small weights: dst = quotient(start + Σ weight·(pixel − 128)).
 * The absolute weights total at most 255, so the sum fits S16. Each load is used for every
 * output row whose window contains it. */
#include "kernels/filter/weighted_sum.h"

enum { ROWS = FVI_HAS_32_VECTORS ? 8 : 4, MAX_KERNEL_ROWS = 5 };

/* Adds `height` rows of the kernel, from `first_row`, to sixteen elements from `i`. */
FVI_INLINE void add_kernel_rows(int16x8x2_t *sums, const fvi_kernel_args *args, size_t i,
                                int first_row, size_t height)
{
    const fvi_weighted_sum_params *params = args->params;
    size_t width = (size_t)params->width, line_count = ROWS + height - 1;
    ptrdiff_t channels = (ptrdiff_t)params->channels,
              offset = (ptrdiff_t)i - params->left * channels;
    const int16_t *column = params->kernel + (size_t)first_row * width, *end = column + width;
    const uint8_t *src[ROWS + MAX_KERNEL_ROWS - 1] = {
        fvi_get_input_row(args, 0, first_row - params->top)};
    FVI_EACH (y, line_count)
        src[y] = fvi_get_input_row(args, 0, first_row - params->top + (int)y);
    do {
        int8x16_t weights[MAX_KERNEL_ROWS];
        uint8x16_t lines[ROWS + MAX_KERNEL_ROWS];
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): line_count > 0 */
        lines[0] = vld1q_u8(src[0] + offset);
        int8_t taps[MAX_KERNEL_ROWS];
        FVI_EACH (k, height)
            taps[k] = (int8_t)column[k * width];
        FVI_EACH (k, height)
            weights[k] = vdupq_n_s8(taps[k]);
        FVI_EACH (y, line_count) {
            int8x16_t centered = (int8x16_t)veorq_u8(lines[y], vdupq_n_u8(128));
            if (y + 1 < line_count)
                lines[y + 1] = vld1q_u8(src[y + 1] + offset);
            FVI_EACH (k, height) {
                if (y - k >= ROWS)
                    continue;
                int16x8_t *sum = sums[y - k].val;
                sum[0] = vmlal_s8(sum[0], vget_low_s8(centered), vget_low_s8(weights[k]));
                sum[1] = vmlal_high_s8(sum[1], centered, weights[k]);
            }
        }
        offset += channels;
    } while (++column < end);
}

FVI_INLINE void store_small_sums(void *dst, size_t i, int16x8_t low, int16x8_t high,
                                 const fvi_quotient *quotient)
{
    int32x4_t start = vdupq_n_s32(quotient->start);
    const int32x4_t sums[4] = {vaddw_s16(start, vget_low_s16(low)), vaddw_high_s16(start, low),
                               vaddw_s16(start, vget_low_s16(high)), vaddw_high_s16(start, high)};
    fvi_store_quotients(dst, i, sums, quotient);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_small_dense_sum_u8, .vector_width = 16, .row_count = ROWS)
{
    const fvi_kernel_args local_args = *args;
    const fvi_weighted_sum_params *params = local_args.params;
    const fvi_quotient *quotient = &params->quotient;
    /* A shift of up to 7 is done in 16 bits: the bits of `start` that it drops still fit the sums,
     * and the others are added after it. */
    bool is_narrow = !quotient->multiplier && quotient->shift <= 7 && quotient->type != FV_S32;
    int16_t low_bits = (int16_t)(is_narrow ? quotient->start & ((1 << quotient->shift) - 1) : 0);
    int height = params->height;
    for (size_t i = 0, count = local_args.count * params->channels; i < count; i += 16) {
        int16x8x2_t sums[ROWS];
        FVI_EACH (y, ROWS)
            sums[y].val[0] = sums[y].val[1] = vdupq_n_s16(low_bits);
        int row = 0;
        for (; height - row >= MAX_KERNEL_ROWS; row += MAX_KERNEL_ROWS)
            add_kernel_rows(sums, &local_args, i, row, MAX_KERNEL_ROWS);
        for (; height - row >= 3; row += 3)
            add_kernel_rows(sums, &local_args, i, row, 3);
        for (; row < height; row++)
            add_kernel_rows(sums, &local_args, i, row, 1);
        if (!is_narrow) {
            int16x8_t spilled[ROWS][2];
            FVI_EACH (v, 2 * (size_t)ROWS)
                spilled[v / 2][v % 2] = sums[v / 2].val[v % 2];
            for (int y = 0; y < ROWS; y++)
                store_small_sums(fvi_get_output_row(&local_args, 0, y), i, spilled[y][0],
                                 spilled[y][1], quotient);
            continue;
        }
        int16x8_t minus_shift = vdupq_n_s16((int16_t)-quotient->shift);
        int16x8_t high_bits = vdupq_n_s16((int16_t)(quotient->start >> quotient->shift));
        FVI_EACH (v, 2 * (size_t)ROWS)
            sums[v / 2].val[v % 2] = vshlq_s16(sums[v / 2].val[v % 2], minus_shift);
        FVI_EACH (v, 2 * (size_t)ROWS)
            sums[v / 2].val[v % 2] = vqaddq_s16(sums[v / 2].val[v % 2], high_bits);
        if (quotient->type == FV_S16) {
            FVI_EACH (y, ROWS)
                fvi_store_halves(
                    (int16_t *)fvi_get_output_row(&local_args, 0, (int)y) + i,
                    (uint16x8x2_t){{(uint16x8_t)sums[y].val[0], (uint16x8_t)sums[y].val[1]}});
            continue;
        }
        uint8x8_t low_halves[ROWS];
        uint8x16_t pixels[ROWS];
        uint8_t *dst[ROWS];
        FVI_EACH (y, ROWS) {
            low_halves[y] = vqmovun_s16(sums[y].val[0]);
            dst[y] = fvi_get_output_row(&local_args, 0, (int)y);
        }
        FVI_EACH (y, ROWS)
            pixels[y] = vqmovun_high_s16(low_halves[y], sums[y].val[1]);
        FVI_EACH (y, ROWS)
            vst1q_u8(dst[y] + i, pixels[y]);
    }
}
