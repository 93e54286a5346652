/* NEON sensor gain and bilinear demosaic. Sensor gain is (sample − black)·2^shift·gain,
 * saturated to U16 and halved to fit S16, where it has six bits of fraction. Interpolation
 * follows it. */
#include "reference/color/demosaic.h"
#include "kernels/channels.h"

FVI_INLINE int16x8_t broadcast_pair(const int16_t pair[2])
{
    return vzip1q_s16(vdupq_n_s16(pair[0]), vdupq_n_s16(pair[1]));
}

/* Each lane takes a sample's high byte and its group's byte of low bits, whose pair is shifted to
 * the top. The second eight are loaded at an offset of four bytes, which ends with the last group.
 */
FVI_INLINE uint16x8x2_t load_raw10(const uint8_t *src)
{
    const uint8x16_t order = {4, 0, 4, 1, 4, 2, 4, 3, 9, 5, 9, 6, 9, 7, 9, 8};
    const int8x16_t left_shifts = {6, 0, 4, 0, 2, 0, 0, 0, 6, 0, 4, 0, 2, 0, 0, 0};
    uint8x16_t first = vqtbl1q_u8(vld1q_u8(src), order);
    uint8x16_t second = vqtbl1q_u8(vld1q_u8(src + 4), vaddq_u8(order, vdupq_n_u8(6)));
    return (uint16x8x2_t){{vshrq_n_u16((uint16x8_t)vshlq_u8(first, left_shifts), 6),
                           vshrq_n_u16((uint16x8_t)vshlq_u8(second, left_shifts), 6)}};
}

/* `block_bytes` is the size of sixteen samples. */
FVI_INLINE void apply_gain(const fvi_kernel_args *args, size_t count, size_t block_bytes)
{
    const fvi_sensor_gain_params *params = args->params;
    uint16x8_t black = vdupq_n_u16(params->black);
    int16x8_t shift = broadcast_pair(params->shift), gain = broadcast_pair(params->gain_q15);
    const uint8_t *src = fvi_get_input(args, 0);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + count; dst < end; dst += 32) {
        uint8x16_t results[2];
        FVI_UNROLL
        for (int i = 0; i < 2; i++, src += block_bytes) {
            uint16x8x2_t samples =
                block_bytes == 16 ? fvi_widen_u8(vld1q_u8(src))
                : block_bytes == 20
                    ? load_raw10(src)
                    : (uint16x8x2_t){{(uint16x8_t)vld1q_u8(src), (uint16x8_t)vld1q_u8(src + 16)}};
            int16x8_t scaled[2];
            FVI_UNROLL
            for (int half = 0; half < 2; half++) {
                uint16x8_t shifted = vqshlq_u16(vqsubq_u16(samples.val[half], black), shift);
                scaled[half] = vqdmulhq_s16((int16x8_t)vshrq_n_u16(shifted, 1), gain);
            }
            results[i] = vqrshrun_high_n_s16(vqrshrun_n_s16(scaled[0], 6), scaled[1], 6);
        }
        fvi_store_vectors(dst, results, 2);
    }
}

FVI_NEON_KERNEL(fvi_sensor_gain_u8, .vector_width = 32)
{
    apply_gain(args, args->count, 16);
}

FVI_NEON_KERNEL(fvi_sensor_gain_u16, .vector_width = 32)
{
    apply_gain(args, args->count, 32);
}

FVI_NEON_KERNEL(fvi_sensor_gain_raw10, .vector_width = 8)
{
    apply_gain(args, 4 * args->count, 20);
}

/* ---- Bilinear interpolation. Every value is a byte: a mean of two is (a + b + 1) >> 1, and a mean
 * of four is half the sum of two of those. ---- */

enum { ROW_COUNT = FVI_HAS_32_VECTORS ? 8 : 4 };

typedef struct {
    uint8x16_t left, center, right, horizontal;
} mosaic_line;

FVI_INLINE mosaic_line load_mosaic_line(const uint8_t *src, const ptrdiff_t offsets[3])
{
    mosaic_line line = {vld1q_u8(src + offsets[0]), vld1q_u8(src + offsets[1]),
                        vld1q_u8(src + offsets[2])};
    line.horizontal = vrhaddq_u8(line.left, line.right);
    return line;
}

/* The even lanes of `even` and the odd lanes of `odd`. */
FVI_INLINE uint8x16_t merge_lanes(uint8x16_t even, uint8x16_t odd)
{
    return vbslq_u8((uint8x16_t)vdupq_n_u16(0x00FF), even, odd);
}

/* `row_channel` is the channel whose colour the row has. On AArch64 a transposition with a shifted
 * line replaces a selection, which would overwrite an operand and so need a copy. */
FVI_INLINE fvi_channels interpolate_line(const mosaic_line *line, bool is_green_even,
                                         int row_channel)
{
    uint8x16_t vertical = vrhaddq_u8(line[-1].center, line[1].center);
    uint8x16_t cross = vhaddq_u8(line->horizontal, vertical);
    uint8x16_t corners = vhaddq_u8(line[-1].horizontal, line[1].horizontal);
    fvi_channels pixels = {.val[3] = vdupq_n_u8(UINT8_MAX)};
    uint8x16_t odd_centers = is_green_even ? line->horizontal : cross;
    uint8x16_t even_centers = is_green_even ? cross : line->horizontal;
    pixels.val[is_green_even ? row_channel : 1] = FVI_HAS_32_VECTORS
                                                      ? vtrn1q_u8(odd_centers, line->right)
                                                      : merge_lanes(odd_centers, line->center);
    pixels.val[is_green_even ? 1 : row_channel] = FVI_HAS_32_VECTORS
                                                      ? vtrn2q_u8(line->left, even_centers)
                                                      : merge_lanes(line->center, even_centers);
    pixels.val[2 - row_channel] =
        is_green_even ? merge_lanes(vertical, corners) : merge_lanes(corners, vertical);
    return pixels;
}

/* Row 0 of `dst` has green samples in odd columns, and samples of `row_channel` in even ones. */
FVI_INLINE void interpolate_rows(const uint8_t *const *src, uint8_t *const *dst, size_t count,
                                 int row_channel, int channels)
{
    for (ptrdiff_t x = 0; x < (ptrdiff_t)count; x += 16) {
        const ptrdiff_t offsets[3] = {x - 1, x, x + 1};
        mosaic_line lines[ROW_COUNT + 2];
        FVI_EACH (y, ROW_COUNT + 2) {
            lines[y] = load_mosaic_line(src[y], offsets);
            if (y >= 2)
                fvi_store_channels(
                    dst[y - 2] + x * channels,
                    interpolate_line(&lines[y - 1], y % 2, y % 2 ? 2 - row_channel : row_channel),
                    channels, 1);
        }
    }
}

FVI_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_demosaic, .vector_width = 16, .row_count = ROW_COUNT)
{
    const fvi_demosaic_params *params = args->params;
    /* If the top row starts with green, the bottom one does not, so the rows are processed
     * bottom-up. */
    bool has_last_channel = (args->y ^ params->y) & 1, is_reversed = params->x != has_last_channel;
    ptrdiff_t first = is_reversed ? ROW_COUNT - 1 : 0, step = is_reversed ? -1 : 1;
    const uint8_t *src[ROW_COUNT + 2];
    uint8_t *dst[ROW_COUNT];
    FVI_EACH (y, ROW_COUNT + 2)
        src[y] = args->in[first + step * ((ptrdiff_t)y - 1)][0];
    FVI_EACH (y, ROW_COUNT)
        dst[y] = args->out[first + step * (ptrdiff_t)y][0];
    size_t count = args->count;
    if (params->channels == 3)
        params->x ? interpolate_rows(src, dst, count, 2, 3)
                  : interpolate_rows(src, dst, count, 0, 3);
    else
        params->x ? interpolate_rows(src, dst, count, 2, 4)
                  : interpolate_rows(src, dst, count, 0, 4);
}
