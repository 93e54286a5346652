/* With taps 1 4 6 4 1 on each axis, down is (Σ + 128) >> 8 and up is (Σ + 32) >> 6. Every sum is at
 * most 255·256, and fits U16. */
#include "reference/geometry/pyramid_step.h"
#include "kernels/geometry/sample_planes.h"

enum { DOWN_ROWS = 16 };

typedef struct {
    uint16x8_t val[FV_MAX_CHANNELS];
} channel_sums;

/* 1 4 6 4 1 is the sums of four overlapping pairs, weighted 1 3 3 1, and adding pairs also drops
 * the odd pixels. Returns eight pixels of each channel. */
FVI_INLINE channel_sums filter_h(const uint8_t *src, int channels)
{
    channel_sums result = {0};
    ptrdiff_t step_bytes = channels;
    fvi_channels first = fvi_load_channels(src - 2 * step_bytes, channels, 1);
    fvi_channels second = fvi_load_channels(src - step_bytes, channels, 1);
    fvi_channels third = fvi_load_channels(src, channels, 1);
    fvi_channels fourth = fvi_load_channels(src + step_bytes, channels, 1);
    FVI_UNROLL
    for (int c = 0; c < channels; c++)
        result.val[c] = vmlaq_n_u16(vpadalq_u8(vpaddlq_u8(first.val[c]), fourth.val[c]),
                                    vpadalq_u8(vpaddlq_u8(second.val[c]), third.val[c]), 3);
    return result;
}

/* Vertically, sum = outer + 4·(above + below) + 6·middle + next, at most 255·256. Three of the
 * five horizontal sums are reused for the next output row. */
FVI_INLINE void downsample_column(const fvi_kernel_args *args, size_t i, int channels)
{
    channel_sums outer = filter_h((const uint8_t *)fvi_get_input_row(args, 0, -2) + i, channels);
    channel_sums above = filter_h((const uint8_t *)fvi_get_input_row(args, 0, -1) + i, channels);
    channel_sums middle = filter_h((const uint8_t *)fvi_get_input_row(args, 0, 0) + i, channels);
    for (int y = 0; y < DOWN_ROWS; y += 2) {
        channel_sums below =
            filter_h((const uint8_t *)fvi_get_input_row(args, 0, y + 1) + i, channels);
        channel_sums next =
            filter_h((const uint8_t *)fvi_get_input_row(args, 0, y + 2) + i, channels);
        uint8x8_t pixels[FV_MAX_CHANNELS];
        FVI_UNROLL
        for (int c = 0; c < channels; c++) {
            uint16x8_t sum = vmlaq_n_u16(outer.val[c], middle.val[c], 6);
            sum = vaddq_u16(sum, vshlq_n_u16(vaddq_u16(above.val[c], below.val[c]), 2));
            pixels[c] = vraddhn_u16(sum, next.val[c]);
        }
        fvi_store_block(pixels, channels, (uint8_t *)fvi_get_output_row(args, 0, y) + i / 2);
        outer = middle;
        above = below;
        middle = next;
    }
}

/* ---- One channel: vertically first, which halves the rows before any shuffle ----
 *
 * With e[i] and o[i] the vertical sums of columns 2i and 2i + 1, and u[i] = e[i] + 4·o[i] +
 * e[i + 1], output i is (u[i − 1] + 4·e[i] + u[i] + 128) >> 8. The sum is at most 255·256. */

#ifdef __aarch64__
enum { GRAY_ROWS = 4 };
#else
enum { GRAY_ROWS = 2 };
#endif
enum { GRAY_SOURCE_ROWS = 2 * GRAY_ROWS + 3 };

/* Of the previous eight outputs of a row. Only the last lanes are used. */
typedef struct {
    uint16x8_t next_even, triple; /* e[i + 1] and u[i] */
} gray_history;

/* Eight outputs of each row, from the sixteen columns of `src` at `x`, the first of which is odd.
 */
FVI_INLINE void downsample_gray_block(gray_history *history, const uint8_t *const *src, size_t x,
                                      uint8x8_t *pixels)
{
    uint8x16_t rows[GRAY_SOURCE_ROWS];
    uint16x8x2_t sums[GRAY_ROWS];
    uint16x8_t odd[GRAY_ROWS], even[GRAY_ROWS], next_even[GRAY_ROWS], triples[GRAY_ROWS];
    FVI_EACH (y, GRAY_SOURCE_ROWS)
        rows[y] = vld1q_u8(src[y] + x);
    FVI_EACH (y, GRAY_ROWS)
        sums[y] = fvi_add_wide(rows[2 * y], rows[2 * y + 4]);
    FVI_EACH (y, GRAY_ROWS)
        FVI_EACH (k, 3)
            sums[y] = fvi_add_product(sums[y], rows[2 * y + 1 + k], vdupq_n_u8(k == 1 ? 6 : 4));
    FVI_EACH (y, GRAY_ROWS) {
        odd[y] = vuzp1q_u16(sums[y].val[0], sums[y].val[1]);
        next_even[y] = vuzp2q_u16(sums[y].val[0], sums[y].val[1]);
    }
    FVI_EACH (y, GRAY_ROWS)
        even[y] = vextq_u16(history[y].next_even, next_even[y], 7);
    FVI_EACH (y, GRAY_ROWS)
        odd[y] = vshlq_n_u16(odd[y], 2);
    FVI_EACH (y, GRAY_ROWS)
        odd[y] = vaddq_u16(odd[y], even[y]);
    FVI_EACH (y, GRAY_ROWS)
        triples[y] = vaddq_u16(odd[y], next_even[y]);
    FVI_EACH (y, GRAY_ROWS)
        odd[y] = vextq_u16(history[y].triple, triples[y], 7);
    FVI_EACH (y, GRAY_ROWS)
        odd[y] = vmlaq_u16(odd[y], even[y], vdupq_n_u16(4));
    FVI_EACH (y, GRAY_ROWS) {
        pixels[y] = vraddhn_u16(odd[y], triples[y]);
        history[y] = (gray_history){next_even[y], triples[y]};
    }
}

/* From columns −2, −1 and 0, which are the last three of the eight bytes that are loaded. */
FVI_INLINE void start_gray_history(gray_history *history, const uint8_t *const *src)
{
    uint8x8_t rows[GRAY_SOURCE_ROWS];
    FVI_EACH (y, GRAY_SOURCE_ROWS)
        rows[y] = vld1_u8(src[y] - 7);
    FVI_EACH (y, GRAY_ROWS) {
        uint16x8_t sums = vaddl_u8(rows[2 * y], rows[2 * y + 4]);
        FVI_EACH (k, 3)
            sums = vmlal_u8(sums, rows[2 * y + 1 + k], vdup_n_u8(k == 1 ? 6 : 4));
        history[y].next_even = sums;
    }
    FVI_EACH (y, GRAY_ROWS) {
        uint16x8_t sums = history[y].next_even;
        history[y].triple = vmlaq_u16(vaddq_u16(sums, vextq_u16(sums, sums, 6)),
                                      vextq_u16(sums, sums, 7), vdupq_n_u16(4));
    }
}

FVI_IN_ORDER_INDEXED
static FVI_NOINLINE void downsample_gray(const fvi_kernel_args *args, int top)
{
    const uint8_t *src[GRAY_SOURCE_ROWS];
    uint8_t *dst[GRAY_ROWS];
    gray_history history[GRAY_ROWS];
    FVI_EACH (y, GRAY_SOURCE_ROWS)
        src[y] = fvi_get_input_row(args, 0, top + (int)y - 2);
    FVI_EACH (y, GRAY_ROWS)
        dst[y] = fvi_get_output_row(args, 0, top + 2 * (int)y);
    start_gray_history(history, src);
    /* With two blocks in an iteration, the history needs no register copies. */
    for (size_t i = 0, x = 1, count = args->count / 2; i < count; i += 16, x += 32) {
        FVI_EACH (half, 2) {
            uint8x8_t pixels[GRAY_ROWS];
            downsample_gray_block(history, src, x + 16 * half, pixels);
            FVI_EACH (y, GRAY_ROWS)
                vst1_u8(dst[y] + (i + 8 * half), pixels[y]);
        }
    }
}

FVI_INLINE void downsample_rows(const fvi_kernel_args *args, int channels)
{
    const fvi_kernel_args local_args = *args;
    size_t block = 16 * (size_t)channels, count = local_args.count * (size_t)channels;
    for (int y = 0; channels == 1 && y < DOWN_ROWS; y += 2 * GRAY_ROWS)
        downsample_gray(&local_args, y);
    for (size_t i = 0; channels > 1 && i < count; i += block)
        downsample_column(&local_args, i, channels);
}

FVI_NEON_KERNEL(fvi_pyramid_down, .vector_width = 32, .row_count = DOWN_ROWS, .overread = 5)
{
    FVI_WITH_CHANNELS(*(const int *)args->params, downsample_rows, args);
}

/* The output row between source rows 1 and 2, whose vertical taps are 4 and 4. */
FVI_INLINE uint8x16_t compute_odd_row(const uint16x8_t even_sums[3], const uint16x8_t odd_sums[3])
{
    return vzip1q_u8(fvi_get_low_half(vrshrn_n_u16(vaddq_u16(even_sums[1], even_sums[2]), 4)),
                     fvi_get_low_half(vrshrn_n_u16(vaddq_u16(odd_sums[1], odd_sums[2]), 2)));
}

/* The output row at source row 1, whose vertical taps are 1, 6 and 1. */
FVI_INLINE uint8x16_t compute_even_row(const uint16x8_t even_sums[3], const uint16x8_t odd_sums[3])
{
    uint16x8_t even = vmlaq_n_u16(vaddq_u16(even_sums[0], even_sums[2]), even_sums[1], 6);
    uint16x8_t odd = vmlaq_n_u16(vaddq_u16(odd_sums[0], odd_sums[2]), odd_sums[1], 6);
    return vzip1q_u8(fvi_get_low_half(vrshrn_n_u16(even, 6)),
                     fvi_get_low_half(vrshrn_n_u16(odd, 4)));
}

FVI_INLINE fvi_channels load_eight_pixels(const uint8_t *src, int channels)
{
    uint8x8x4_t planes = {0};
    if (channels == 1) {
        planes.val[0] = vld1_u8(src);
    } else if (channels == 2) {
        uint8x8x2_t two = vld2_u8(src);
        planes = (uint8x8x4_t){{two.val[0], two.val[1]}};
    } else if (channels == 3) {
        uint8x8x3_t three = vld3_u8(src);
        planes = (uint8x8x4_t){{three.val[0], three.val[1], three.val[2]}};
    } else {
        planes = vld4_u8(src);
    }
    return (fvi_channels){{fvi_get_low_half(planes.val[0]), fvi_get_low_half(planes.val[1]),
                           fvi_get_low_half(planes.val[2]), fvi_get_low_half(planes.val[3])}};
}

/* For each of three rows, `even_sums` is left + 6·middle + right, and `odd_sums` is middle +
 * right. */
FVI_INLINE void upsample_rows(const fvi_kernel_args *args, int channels)
{
    const fvi_kernel_args local_args = *args;
    for (size_t i = 0, count = local_args.count * (size_t)channels; i < count;
         i += 16 * (size_t)channels) {
        uint16x8_t even_sums[FV_MAX_CHANNELS][3], odd_sums[FV_MAX_CHANNELS][3];
        FVI_UNROLL
        for (int k = 0; k < 3; k++) {
            const uint8_t *src =
                (const uint8_t *)fvi_get_input_row(&local_args, 0, 2 * k - 2) + i / 2;
            fvi_channels left = load_eight_pixels(src - channels, channels);
            fvi_channels middle = load_eight_pixels(src, channels);
            fvi_channels right = load_eight_pixels(src + channels, channels);
            FVI_UNROLL
            for (int c = 0; c < channels; c++) {
                uint8x8_t sample = vget_low_u8(middle.val[c]), next = vget_low_u8(right.val[c]);
                even_sums[c][k] =
                    vmlal_u8(vaddl_u8(vget_low_u8(left.val[c]), next), sample, vdup_n_u8(6));
                odd_sums[c][k] = vaddl_u8(sample, next);
            }
        }
        fvi_channels upper = {0}, lower = {0};
        FVI_UNROLL
        for (int c = 0; c < channels; c++) {
            upper.val[c] = compute_even_row(even_sums[c], odd_sums[c]);
            lower.val[c] = compute_odd_row(even_sums[c], odd_sums[c]);
        }
        fvi_store_channels((uint8_t *)fvi_get_output_row(&local_args, 0, 0) + i, upper, channels,
                           1);
        fvi_store_channels((uint8_t *)fvi_get_output_row(&local_args, 0, 1) + i, lower, channels,
                           1);
    }
}

FVI_NEON_KERNEL(fvi_pyramid_up, .vector_width = 16, .row_count = 2)
{
    FVI_WITH_CHANNELS(*(const int *)args->params, upsample_rows, args);
}
