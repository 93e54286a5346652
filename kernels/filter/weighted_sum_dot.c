/* Dense convolution of U8 by dot products: dst = quotient(start + Σ weight·(pixel − 128)), in
 * S32.
 *
 * A quad is four source rows, interleaved so that each 32-bit lane holds one column of them:
 *     a0 b0 c0 d0 | a1 b1 c1 d1 | a2 b2 c2 d2 | a3 b3 c3 d3
 * A tap's column is then only an address, for any channel count, and each load is used for four
 * output rows. */
#include "kernels/filter/weighted_sum.h"

/* Rows past the kernel's last have no weight, and may not exist. */
FVI_INLINE void interleave_rows(const fvi_kernel_args *args, const fvi_weighted_sum_params *params,
                                int quad, ptrdiff_t offset, size_t count, int8_t *columns)
{
    const uint8_t *src[FVI_QUAD_ROWS];
    FVI_UNROLL
    for (int y = 0; y < FVI_QUAD_ROWS; y++)
        src[y] = (const uint8_t *)fvi_get_input_row(
                     args, 0, fvi_min(FVI_QUAD_ROWS * quad + y, params->height + 2) - params->top) +
                 offset;
    for (size_t i = 0; i < count; i += 16) {
        int8x16x4_t bytes;
        FVI_UNROLL
        for (int y = 0; y < FVI_QUAD_ROWS; y++)
            bytes.val[y] = (int8x16_t)veorq_u8(vld1q_u8(src[y] + i), vdupq_n_u8(128));
        vst4q_s8(columns + FVI_QUAD_ROWS * i, bytes);
    }
}

/* Adds one column of taps to four output rows, and refills `pixels` from `next_column`. */
FVI_INLINE void add_column(int32x4_t sums[FVI_QUAD_ROWS][4], int8x16_t pixels[4], int8x16_t weights,
                           const uint8_t *next_column)
{
    FVI_EACH (v, 4) {
        sums[0][v] = vdotq_laneq_s32(sums[0][v], pixels[v], weights, 0);
        sums[1][v] = vdotq_laneq_s32(sums[1][v], pixels[v], weights, 1);
        sums[2][v] = vdotq_laneq_s32(sums[2][v], pixels[v], weights, 2);
        sums[3][v] = vdotq_laneq_s32(sums[3][v], pixels[v], weights, 3);
        pixels[v] = (int8x16_t)fvi_load_next(&next_column);
    }
}

/* The sums of sixteen elements of four rows. */
FVI_INLINE void sum_block(int32x4_t sums[FVI_QUAD_ROWS][4], const uint8_t *columns,
                          const int8_t *weights, int quad_count, size_t column_step_bytes,
                          size_t width_bytes, size_t quad_stride_bytes)
{
    int8x16_t pixels[4], current_weights = vld1q_s8(weights);
    const uint8_t *first = columns, *last = columns + width_bytes;
    FVI_EACH (v, 4)
        pixels[v] = (int8x16_t)fvi_load_next(&first);
    do {
        for (const uint8_t *column = columns; column < last;) {
            add_column(sums, pixels, current_weights, column += column_step_bytes);
            current_weights = vld1q_s8(weights += 16);
        }
        last += quad_stride_bytes;
        columns += quad_count > 1 ? quad_stride_bytes : 0;
        add_column(sums, pixels, current_weights, columns);
        current_weights = vld1q_s8(weights += quad_count > 1 ? 16 : 0);
    } while (--quad_count);
}

FVI_DOT_KERNEL(fvi_dense_sum_u8, .vector_width = 16, .row_count = FVI_QUAD_ROWS, .overread = 15)
{
    const fvi_kernel_args local_args = *args;
    const fvi_weighted_sum_params *params = local_args.params;
    const fvi_quotient quotient = params->quotient;
    int quad_count = fvi_count_dense_quads(params->height);
    size_t channels = params->channels, margin = (size_t)(params->width - 1) * channels;
    size_t quad_stride_bytes = fvi_get_quad_stride_bytes(params->width, channels),
           column_step_bytes = FVI_QUAD_ROWS * channels;
    for (size_t first = 0, count = local_args.count * channels; first < count;
         first += FVI_DENSE_CHUNK) {
        size_t chunk = count - first < FVI_DENSE_CHUNK ? count - first : FVI_DENSE_CHUNK;
        for (int quad = 0; quad < quad_count; quad++)
            interleave_rows(&local_args, params, quad,
                            (ptrdiff_t)(first - (size_t)params->left * channels), chunk + margin,
                            (int8_t *)local_args.state + (size_t)quad * quad_stride_bytes);
        for (size_t i = 0; i < chunk; i += 16) {
            int32x4_t sums[FVI_QUAD_ROWS][4];
            FVI_UNROLL
            for (size_t v = 0; v < 16; v++)
                sums[v / 4][v % 4] = vdupq_n_s32(quotient.start);
            sum_block(sums, (const uint8_t *)local_args.state + FVI_QUAD_ROWS * i, local_args.table,
                      quad_count, column_step_bytes, FVI_QUAD_ROWS * margin, quad_stride_bytes);
            FVI_UNROLL
            for (int y = 0; y < FVI_QUAD_ROWS; y++)
                fvi_store_quotients(fvi_get_output_row(&local_args, 0, y), first + i, sums[y],
                                    &quotient);
        }
    }
}
