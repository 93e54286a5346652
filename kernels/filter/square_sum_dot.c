/* Dense 5×5 convolution of U8: dst = saturate((Σ weight·pixel + divisor/2) >> shift). The first
 * four taps of each kernel row are a dot product, and the fifth is a widening product. The sums
 * fit S16 (see square_sum.h), so the low half of each 32-bit lane is enough. */
#include "kernels/filter/square_sum.h"

enum { ROWS = FVI_SQUARE_ROWS, SIZE = 5, LINES = ROWS + SIZE - 1 };

typedef struct {
    int8x16_t quads[2]; /* the first four taps of outputs 0 to 3, and of 4 to 7 */
    int8x16_t last;     /* the fifth tap, in both halves */
} line_taps;

FVI_INLINE line_taps extract_taps(int8x16_t pixels, const uint8x16_t indices[3])
{
    return (line_taps){{vqtbl1q_s8(pixels, indices[0]), vqtbl1q_s8(pixels, indices[1])},
                       vqtbl1q_s8(pixels, indices[2])};
}

/* Kernel rows 0 to 3 have a lane of `weights[0]` each, and the last row has all of `weights[1]`. */
FVI_INLINE int32x4_t add_quad(int32x4_t sums, int8x16_t pixels, const int8x16_t weights[2],
                              size_t row)
{
    switch (row) {
    case 0: return vdotq_laneq_s32(sums, pixels, weights[0], 0);
    case 1: return vdotq_laneq_s32(sums, pixels, weights[0], 1);
    case 2: return vdotq_laneq_s32(sums, pixels, weights[0], 2);
    case 3: return vdotq_laneq_s32(sums, pixels, weights[0], 3);
    default: return vdotq_s32(sums, pixels, weights[1]);
    }
}

FVI_IN_ORDER_NO_HOISTING
FVI_DOT_KERNEL(fvi_square_sum_5, .vector_width = 8, .row_count = ROWS, .overread = 4)
{
    const fvi_weighted_sum_params *params = args->params;
    const fvi_square_quotient quotient = fvi_make_square_quotient(&params->quotient);
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    ptrdiff_t channels = (ptrdiff_t)params->channels, count = (ptrdiff_t)args->count * channels;
    uint8x16_t first_indices = vmlaq_u8(vshrq_n_u8(lanes, 2), vandq_u8(lanes, vdupq_n_u8(3)),
                                        vdupq_n_u8((uint8_t)channels));
    const uint8x16_t indices[3] = {
        first_indices, vaddq_u8(first_indices, vdupq_n_u8(4)),
        vaddq_u8(vandq_u8(lanes, vdupq_n_u8(7)), vdupq_n_u8((uint8_t)(4 * channels)))};
    int16x4_t rows[SIZE];
    int8x16_t last_weights[SIZE / 2 + 1]; /* two kernel rows in each */
    FVI_EACH (k, SIZE)
        rows[k] = vld1_s16(params->kernel + SIZE * k);
    FVI_EACH (k, SIZE / 2 + 1)
        last_weights[k] =
            fvi_repeat_weight_pair(params->kernel[SIZE * (2 * k + 1) - 1],
                                   params->kernel[SIZE * fvi_min_size(2 * k + 2, SIZE) - 1]);
    int16x8_t last_row = vcombine_s16(rows[4], rows[4]);
    const int8x16_t quad_weights[2] = {
        vmovn_high_s16(vmovn_s16(vcombine_s16(rows[0], rows[1])), vcombine_s16(rows[2], rows[3])),
        vmovn_high_s16(vmovn_s16(last_row), last_row)};
    for (ptrdiff_t i = 0, left = -(SIZE / 2) * channels; i < count; i += 8, left += 8) {
        const fvi_kernel_args row_tables = {.in = args->in - SIZE / 2, .out = args->out};
        line_taps lines[LINES];
        uint8x16_t loaded[LINES];
        /* The sums run down the column, since a difference costs less than clearing them. */
        int32x4_t sums[2] = {0};
        uint16x8_t previous_total = {0};
        FVI_UNROLL
        for (int y = 0; y < SIZE; y++)
            loaded[y] = vld1q_u8((const uint8_t *)fvi_get_input_row(&row_tables, 0, y) + left);
        FVI_EACH (y, SIZE - 1)
            lines[y] = extract_taps(fvi_center_bytes(loaded[y]), indices);
        /* Row y − 1 is completed and stored between the dot products of row y. */
        FVI_EACH (y, ROWS + 1) {
            uint16x8_t total = fvi_unzip_low_halves((uint32x4_t)sums[0], (uint32x4_t)sums[1]);
            int16x8_t result = (int16x8_t)vsubq_u16(total, previous_total);
            previous_total = total;
            const uint8_t *src =
                fvi_get_input_row(&row_tables, 0, fvi_min((int)y + SIZE, LINES - 1));
            uint8_t *dst = fvi_get_output_row(&row_tables, 0, fvi_max((int)y - 1, 0));
            uint8x8_t narrowed = {0};
            FVI_EACH (k, SIZE)
                if (y > 0)
                    result = k % 2
                                 ? vmlal_high_s8(result, lines[y - 1 + k].last, last_weights[k / 2])
                                 : vmlal_s8(result, vget_low_s8(lines[y - 1 + k].last),
                                            vget_low_s8(last_weights[k / 2]));
            int8x16_t newest = fvi_center_bytes(loaded[fvi_min_size(y, ROWS - 1) + SIZE - 1]);
            FVI_EACH (k, SIZE) {
                if (k == 1)
                    result = vrshlq_s16(result, quotient.minus_shift);
                if (k == 2)
                    result = vqaddq_s16(result, quotient.offset);
                if (k == 3 && y < ROWS)
                    lines[y + SIZE - 1] = extract_taps(newest, indices);
                if (k == 3)
                    narrowed = vqmovun_s16(result);
                FVI_EACH (half, 2)
                    if (y < ROWS)
                        sums[half] =
                            add_quad(sums[half], lines[y + k].quads[half], quad_weights, k);
            }
            if (y > 0)
                vst1_u8(dst + i, narrowed);
            if (y + 1 < ROWS)
                loaded[y + SIZE] = vld1q_u8(src + left);
        }
    }
}
