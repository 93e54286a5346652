/* Dense 3×3 and 5×5 convolution of U8: dst = saturate((Σ weight·pixel + divisor/2) >> shift).
 * Each line (source row) is added to the sums of all output rows whose windows contain it. A
 * vector holds eight pixels for each of two taps, and another their two weights. square_sum.h
 * gives the range. */
#include "kernels/filter/square_sum.h"

#ifdef __aarch64__

enum { ROWS = FVI_SQUARE_ROWS, MAX_VECTORS = FVI_MAX_SQUARE_SIZE / 2 + 1 };

/* Tap 0 is the low half of vector 0, and taps 2v − 1 and 2v are the halves of vector v. */
FVI_INLINE int16x8_t add_tap(int16x8_t sum, const int8x16_t *pixels, const int8x16_t *weights,
                             int tap, bool is_first)
{
    int v = (tap + 1) / 2;
    if (is_first)
        return vmull_s8(vget_low_s8(pixels[v]), vget_low_s8(weights[v]));
    return tap > 0 && tap % 2 == 0 ? vmlal_high_s8(sum, pixels[v], weights[v])
                                   : vmlal_s8(sum, vget_low_s8(pixels[v]), vget_low_s8(weights[v]));
}

FVI_INLINE void extract_taps(int8x16_t *pixels, const uint8x16_t *indices, int size)
{
    FVI_UNROLL
    for (int v = 1; v <= size / 2; v++)
        pixels[v] = vqtbl1q_s8(pixels[0], indices[v]);
}

FVI_INLINE void convolve_square(const fvi_kernel_args *args, int size)
{
    const fvi_weighted_sum_params *params = args->params;
    const fvi_square_quotient quotient = fvi_make_square_quotient(&params->quotient);
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    ptrdiff_t channels = (ptrdiff_t)params->channels, count = (ptrdiff_t)args->count * channels;
    int radius = size / 2, line_count = ROWS + size - 1;
    int8x16_t weights[FVI_MAX_SQUARE_SIZE][MAX_VECTORS];
    uint8x16_t indices[MAX_VECTORS];
    FVI_UNROLL
    for (int v = 0; v <= radius; v++) {
        int low = fvi_max(2 * v - 1, 0), high = 2 * v;
        indices[v] = vaddq_u8(lanes, vcombine_u8(vdup_n_u8((uint8_t)(low * channels)),
                                                 vdup_n_u8((uint8_t)(high * channels))));
        FVI_UNROLL
        for (int k = 0; k < size; k++)
            weights[k][v] = fvi_repeat_weight_pair(params->kernel[k * size + low],
                                                   params->kernel[k * size + high]);
    }
    for (ptrdiff_t i = 0, left = -radius * channels; i < count; i += 8, left += 8) {
        const fvi_kernel_args row_tables = {.in = args->in - radius, .out = args->out};
        const uint8_t *src = fvi_get_input_row(&row_tables, 0, 0);
        int16x8_t sums[ROWS], result = {0};
        uint8x16_t loaded = vld1q_u8(src + left);
        int8x16_t pixels[MAX_VECTORS], centered = fvi_center_bytes(loaded);
        uint8x8_t narrowed = {0};
        uint8_t *dst = NULL;
        /* The next line is loaded, and row `completed_row` divided and stored, between the
         * products. */
        FVI_UNROLL
        for (int line = 0; line <= line_count; line++) {
            int completed_row = line - size;
            pixels[0] = centered;
            extract_taps(pixels, indices, size);
            if (fvi_is_square_row(completed_row))
                result = vrshlq_s16(sums[completed_row], quotient.minus_shift);
            src = fvi_get_input_row(&row_tables, 0, fvi_min(line + 1, line_count - 1));
            FVI_UNROLL
            for (int step = 0; step < size * size; step++) {
                int k = size - 1 - step % size, y = line - k, tap = step / size;
                bool is_first = k == 0 && tap == 0;
                if (fvi_is_square_row(y))
                    sums[y] =
                        add_tap(is_first ? result : sums[y], pixels, weights[k], tap, is_first);
                if (step == 0)
                    dst = fvi_get_output_row(&row_tables, 0, fvi_max(completed_row, 0));
                if (step == 1)
                    result = vqaddq_s16(result, quotient.offset);
                if (step == size - 1)
                    loaded = vld1q_u8(src + left);
                if (step == size)
                    narrowed = vqmovun_s16(result);
                if (step == size + 3 && fvi_is_square_row(completed_row))
                    vst1_u8(dst + i, narrowed);
                if (step == size + 4)
                    centered = fvi_center_bytes(loaded);
            }
        }
    }
}

FVI_IN_ORDER_NO_HOISTING
FVI_NEON_KERNEL(fvi_square_sum_3, .vector_width = 8, .row_count = ROWS, .overread = 6)
{
    convolve_square(args, 3);
}

FVI_NO_HOISTING
FVI_NEON_KERNEL(fvi_square_sum_5, .vector_width = 8, .row_count = ROWS, .overread = 4)
{
    convolve_square(args, 5);
}

#endif
