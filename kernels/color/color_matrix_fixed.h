/* dst = matrix·src + offsets on U8, in fixed point. It is chosen only where every sum is within
 * ±2000, so that Q4 fits 16 bits. */
#pragma once

#include "kernels/channels.h"
#include "kernels/rounded_product.h"
#include "reference/color/color_matrix.h"

/* Blocks of 16 pixels. The second one's load hides the first one's latency. */
enum { FVI_MATRIX_BLOCKS = 1 + FVI_HAS_32_VECTORS };

/* Sixteen pixels as R − G and B − G in Q7, which are within ±255·128, and G in Q7 or Q4. */
typedef struct {
    uint16x8x2_t red_excess, blue_excess, green;
    uint8x16_t alpha;
} fvi_color_differences;

FVI_INLINE fvi_color_differences fvi_subtract_green(fvi_channels pixels, bool keeps_gray)
{
    uint8x16_t green = pixels.val[1];
    fvi_color_differences result = {
        fvi_subtract_wide(pixels.val[0], green),
        fvi_subtract_wide(pixels.val[2], green),
        {{keeps_gray ? vshll_n_u8(vget_low_u8(green), 4) : vshll_n_u8(vget_low_u8(green), 7),
          keeps_gray ? vshll_high_n_u8(green, 4) : vshll_high_n_u8(green, 7)}},
        pixels.val[3]};
    FVI_EACH (half, 2) {
        result.red_excess.val[half] = vshlq_n_u16(result.red_excess.val[half], 7);
        result.blue_excess.val[half] = vshlq_n_u16(result.blue_excess.val[half], 7);
    }
    return result;
}

/* dst = (R − G)·factors[0] + (B − G)·factors[1] + G·factors[2] + offset. The product of Q7 and a
 * Q12 factor is Q4. */
FVI_INLINE fvi_channels fvi_multiply_color_block(fvi_color_differences src,
                                                 const int16x4_t factors[3],
                                                 const int16x8_t offsets[3], bool keeps_gray)
{
    int16x8_t sums[6];
    FVI_EACH (i, 6) {
        int16x8_t green = (int16x8_t)src.green.val[i % 2];
        sums[i] = keeps_gray
                      ? green
                      : FVI_ADD_ROUNDED_LANE_PRODUCT(q, offsets[i / 2], green, factors[i / 2], 2);
        sums[i] = FVI_ADD_ROUNDED_LANE_PRODUCT(q, sums[i], (int16x8_t)src.red_excess.val[i % 2],
                                               factors[i / 2], 0);
    }
    FVI_EACH (i, 6)
        sums[i] = FVI_ADD_ROUNDED_LANE_PRODUCT(q, sums[i], (int16x8_t)src.blue_excess.val[i % 2],
                                               factors[i / 2], 1);
    uint8x8_t low_halves[3];
    FVI_EACH (c, 3)
        low_halves[c] = vqrshrun_n_s16(sums[2 * c], 4);
    fvi_channels pixels = {.val[3] = src.alpha};
    FVI_EACH (c, 3)
        pixels.val[c] = vqrshrun_high_n_s16(low_halves[c], sums[2 * c + 1], 4);
    return pixels;
}

FVI_INLINE void fvi_multiply_color_row(const fvi_kernel_args *args, bool keeps_gray, int channels)
{
    const fvi_color_matrix_table *table = args->table;
    int16x4_t factors[3];
    int16x8_t offsets[3];
    FVI_EACH (c, 3) {
        factors[c] = vld1_s16(table->factors_q12[c]);
        offsets[c] = vdupq_n_s16(table->offsets_q4[c]);
    }
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * (size_t)channels;
    for (; dst < end;
         src += 16 * FVI_MATRIX_BLOCKS * channels, dst += 16 * FVI_MATRIX_BLOCKS * channels) {
        fvi_color_differences blocks[FVI_MATRIX_BLOCKS];
        FVI_EACH (i, FVI_MATRIX_BLOCKS)
            blocks[i] = fvi_subtract_green(
                fvi_load_channels(src + 16 * i * (size_t)channels, channels, 1), keeps_gray);
        FVI_EACH (i, FVI_MATRIX_BLOCKS)
            fvi_store_channels(dst + 16 * i * (size_t)channels,
                               fvi_multiply_color_block(blocks[i], factors, offsets, keeps_gray),
                               channels, 1);
    }
}

FVI_INLINE void fvi_multiply_fixed_colors(const fvi_kernel_args *args)
{
    const fvi_color_matrix_table *table = args->table;
    if (table->channels == 3)
        table->keeps_gray ? fvi_multiply_color_row(args, true, 3)
                          : fvi_multiply_color_row(args, false, 3);
    else
        table->keeps_gray ? fvi_multiply_color_row(args, true, 4)
                          : fvi_multiply_color_row(args, false, 4);
}
