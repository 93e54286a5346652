/* The two passes of a box blur of U8 or U16, by running sums in U32. Column sums of U16 are
 * shifted right by `shift`, so that a window's total stays below 2³⁰. */
#include "reference/filter/box.h"
#include "kernels/neon.h"

/* ---- Vertical ---- */

/* Adds eight pixels to eight U32 sums, or subtracts them. */
FVI_INLINE uint16x8x2_t update_sums(uint16x8x2_t sums, const uint8_t *src, fv_type type,
                                    bool is_entering)
{
    uint16x8_t values = type == FV_U8 ? vmovl_u8(vld1_u8(src)) : (uint16x8_t)vld1q_u8(src);
    uint32x4_t low = (uint32x4_t)sums.val[0], high = (uint32x4_t)sums.val[1];
    low = is_entering ? vaddw_u16(low, vget_low_u16(values)) : vsubw_u16(low, vget_low_u16(values));
    high = is_entering ? vaddw_high_u16(high, values) : vsubw_high_u16(high, values);
    return (uint16x8x2_t){{(uint16x8_t)low, (uint16x8_t)high}};
}

/* dst[y] = (Σ src[y − anchor + k] + 2^shift / 2) >> shift, for k < size. The state has each
 * column's sum without the last row of the next window; it stays in registers for the rows of a
 * call. */
FVI_INLINE void sum_vertical(const fvi_kernel_args *args, fv_type type)
{
    enum { VERTICAL_ROWS = 4 };
    const fvi_kernel_args local_args = *args;
    const fvi_box_params params = *(const fvi_box_params *)local_args.params;
    size_t sum_bytes = sizeof(uint32_t),
           src_step_bytes = 32 / sum_bytes * fvi_get_element_bytes(type);
    uint16_t *state =
        (void *)((uint8_t *)local_args.state + (size_t)local_args.x * params.channels * sum_bytes);
    int last_dy = params.size - 1 - params.anchor;
    const uint8_t *entering[VERTICAL_ROWS], *leaving[VERTICAL_ROWS];
    uint16_t *dst[VERTICAL_ROWS];
    FVI_UNROLL
    for (int y = 0; y < VERTICAL_ROWS; y++) {
        entering[y] = fvi_get_input_row(&local_args, 0, y + last_dy);
        leaving[y] = fvi_get_input_row(&local_args, 0, y - params.anchor);
        dst[y] = fvi_get_output_row(&local_args, 0, y);
    }
    size_t end = local_args.count * params.channels * sum_bytes / 2;
    for (size_t offset = 0, i = 0; local_args.restart && offset < end;
         offset += 16, i += src_step_bytes) {
        uint16x8_t zero = vdupq_n_u16(0);
        uint16x8x2_t sums = {{zero, zero}};
        for (int dy = -params.anchor; dy < last_dy; dy++)
            sums = update_sums(sums, (const uint8_t *)fvi_get_input_row(&local_args, 0, dy) + i,
                               type, true);
        fvi_store_pair(state + offset, sums);
    }
    int32x4_t minus_shift = vdupq_n_s32(-params.shift);
    for (size_t offset = 0, i = 0; offset < end; offset += 16, i += src_step_bytes) {
        uint16x8x2_t sums = {{vld1q_u16(state + offset), vld1q_u16(state + offset + 8)}},
                     window_sums[VERTICAL_ROWS];
        FVI_UNROLL
        for (int y = 0; y < VERTICAL_ROWS; y++) {
            window_sums[y] = update_sums(sums, entering[y] + i, type, true);
            sums = update_sums(window_sums[y], leaving[y] + i, type, false);
        }
        fvi_store_halves(state + offset, sums);
        FVI_UNROLL
        for (int y = 0; y < VERTICAL_ROWS; y++) {
            FVI_UNROLL
            for (int half = 0; half < 2; half++)
                if (type == FV_U16)
                    window_sums[y].val[half] =
                        (uint16x8_t)vrshlq_u32((uint32x4_t)window_sums[y].val[half], minus_shift);
            fvi_store_pair(dst[y] + offset, window_sums[y]);
        }
    }
}

FVI_NEON_KERNEL(fvi_box_u8_v, .vector_width = 8, .row_count = 4)
{
    sum_vertical(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_box_u16_v, .vector_width = 8, .row_count = 4)
{
    sum_vertical(args, FV_U16);
}

/* ---- Horizontal ---- */

/* Two rows are interleaved, two vectors at a time. */
enum { HORIZONTAL_ROWS = 8, VECTORS = 4 };

FVI_INLINE uint8x16_t add_lanes(uint8x16_t a, uint8x16_t b)
{
    return (uint8x16_t)vaddq_u32((uint32x4_t)a, (uint32x4_t)b);
}

FVI_INLINE uint8x16_t subtract_lanes(uint8x16_t a, uint8x16_t b)
{
    return (uint8x16_t)vsubq_u32((uint32x4_t)a, (uint32x4_t)b);
}

/* TBL indices. shift_up[k] moves a vector up by 2^k pixels and fills with 0; last_pixel
 * broadcasts its last pixel. */
typedef struct {
    uint8x16_t shift_up[2], last_pixel;
} pixel_shuffles;

/* One step of a prefix sum within each vector. */
FVI_INLINE void add_shifted_pixels(uint8x16_t *sums, uint8x16_t shift_up)
{
    uint8x16_t shifted[VECTORS];
    FVI_EACH (v, VECTORS)
        shifted[v] = vqtbl1q_u8(sums[v], shift_up);
    FVI_EACH (v, VECTORS)
        sums[v] = add_lanes(sums[v], shifted[v]);
}

/* Adds the carry of each row to its prefix sums. Vector v belongs to row v % 2 and follows
 * vector v − 2; `totals` has the previous vector of each row. With four channels, a vector is
 * one pixel. */
FVI_INLINE void add_totals(uint8x16_t *sums, uint8x16_t totals[2], const pixel_shuffles *shuffles,
                           bool has_4_channels)
{
    FVI_UNROLL
    for (size_t v = 0; v < VECTORS; v += 2) {
        uint8x16_t upper = has_4_channels ? totals[0] : vqtbl1q_u8(totals[0], shuffles->last_pixel);
        uint8x16_t lower = has_4_channels ? totals[1] : vqtbl1q_u8(totals[1], shuffles->last_pixel);
        totals[0] = sums[v] = add_lanes(sums[v], upper);
        totals[1] = sums[v + 1] = add_lanes(sums[v + 1], lower);
    }
}

/* Sets the last pixel of totals[y] to the sum of the `window_bytes` from src[y]. */
FVI_INLINE void start_totals(uint8x16_t totals[2], const uint8_t *const src[2],
                             ptrdiff_t window_bytes, const pixel_shuffles *shuffles)
{
    const int8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    totals[0] = totals[1] = vdupq_n_u8(0);
    for (ptrdiff_t offset = -(-window_bytes & 31); offset < window_bytes; offset += 32) {
        uint8x16_t sums[VECTORS];
        FVI_EACH (v, VECTORS) {
            ptrdiff_t start = offset + (v < 2 ? 0 : 16);
            sums[v] = vandq_u8(vld1q_u8(src[v % 2] + start),
                               vcgeq_s8(lanes, vdupq_n_s8((int8_t)(start < 0 ? -start : 0))));
        }
        FVI_UNROLL
        for (int k = 0; k < 2; k++)
            add_shifted_pixels(sums, shuffles->shift_up[k]);
        add_totals(sums, totals, shuffles, false);
    }
}

FVI_INLINE void store_means(uint8_t *const dst[2], size_t i, const uint8x16_t *sums,
                            const fvi_box_params *params, fv_type type)
{
    uint32x4_t means[VECTORS];
    FVI_EACH (v, VECTORS)
        means[v] = (uint32x4_t)vqrdmulhq_n_s32((int32x4_t)sums[v], params->inverse_area_q31);
    FVI_UNROLL
    for (size_t y = 0; y < 2; y++) {
        if (type == FV_U8)
            vst1_u8(dst[y] + i, vmovn_u16(fvi_unzip_low_halves(means[y], means[y + 2])));
        else
            vst1q_u8(dst[y] + 2 * i, (uint8x16_t)fvi_unzip_low_halves(means[y], means[y + 2]));
    }
}

/* sum[x] = sum[x − 1] + entering − leaving for each channel, which is a prefix sum of those
 * differences. dst = (sum·inverse_area_q31 + 2³⁰) >> 31. */
FVI_INLINE void sum_horizontal(const fvi_kernel_args *args, fv_type type, bool has_4_channels)
{
    const fvi_kernel_args local_args = *args;
    const fvi_box_params params = *(const fvi_box_params *)local_args.params;
    size_t sum_bytes = sizeof(uint32_t), pixel_bytes = params.channels * sum_bytes,
           count = local_args.count * params.channels;
    size_t window_bytes = (size_t)params.size * pixel_bytes, block_elements = 32 / sum_bytes;
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint8x16_t pixel_size = vdupq_n_u8((uint8_t)pixel_bytes), byte_in_pixel = lanes;
    pixel_shuffles shuffles;
    FVI_UNROLL
    for (int k = 1; k >= 0; k--) {
        shuffles.shift_up[k] = vsubq_u8(lanes, vdupq_n_u8((uint8_t)(pixel_bytes << k)));
        byte_in_pixel = vminq_u8(byte_in_pixel,
                                 vsubq_u8(byte_in_pixel, vdupq_n_u8((uint8_t)(pixel_bytes << k))));
    }
    shuffles.last_pixel = vaddq_u8(byte_in_pixel, vsubq_u8(vdupq_n_u8(16), pixel_size));
    for (int y = 0; y < HORIZONTAL_ROWS; y += 2) {
        size_t margin_bytes = ((size_t)params.anchor + 1) * pixel_bytes;
        const uint8_t *src[2] = {
            (const uint8_t *)fvi_get_input_row(&local_args, 0, y) - margin_bytes,
            (const uint8_t *)fvi_get_input_row(&local_args, 0, y + 1) - margin_bytes};
        uint8_t *const dst[2] = {fvi_get_output_row(&local_args, 0, y),
                                 fvi_get_output_row(&local_args, 0, y + 1)};
        uint8x16_t totals[2], leaving[VECTORS], entering[VECTORS], sums[VECTORS], shifted[VECTORS];
        start_totals(totals, src, (ptrdiff_t)window_bytes, &shuffles);
        FVI_EACH (v, VECTORS)
            leaving[v] = vld1q_u8(src[v % 2] + v / 2 * 16);
        FVI_EACH (v, VECTORS)
            entering[v] = vld1q_u8(src[v % 2] + window_bytes + v / 2 * 16);
        for (size_t i = 0; i < count; i += block_elements) {
            size_t advance_bytes =
                i + block_elements < count ? 32 : 0; /* the last iteration reloads its block */
            FVI_EACH (v, VECTORS)
                sums[v] = subtract_lanes(entering[v], leaving[v]);
            src[0] += advance_bytes;
            src[1] += advance_bytes;
            FVI_UNROLL
            for (size_t k = 0; k < 2; k++) {
                if (has_4_channels || pixel_bytes << k >= 16) { /* the shift exceeds the vector */
                    FVI_EACH (v, VECTORS)
                        (k ? entering : leaving)[v] =
                            vld1q_u8(src[v % 2] + k * window_bytes + v / 2 * 16);
                    continue;
                }
                FVI_EACH (v, VECTORS) {
                    shifted[v] = vqtbl1q_u8(sums[v], shuffles.shift_up[k]);
                    if (v % 2)
                        (k ? entering : leaving)[v - 1] =
                            vld1q_u8(src[0] + k * window_bytes + v / 2 * 16);
                }
                FVI_EACH (v, VECTORS) {
                    sums[v] = add_lanes(sums[v], shifted[v]);
                    if (v % 2)
                        (k ? entering : leaving)[v] =
                            vld1q_u8(src[1] + k * window_bytes + v / 2 * 16);
                }
            }
            add_totals(sums, totals, &shuffles, has_4_channels);
            store_means(dst, i, sums, &params, type);
        }
    }
}

FVI_NEON_KERNEL(fvi_box_u8_h, .vector_width = 8, .row_count = HORIZONTAL_ROWS, .overread = 7)
{
    if (((const fvi_box_params *)args->params)->channels == 4)
        sum_horizontal(args, FV_U8, true);
    else
        sum_horizontal(args, FV_U8, false);
}

FVI_ARMV7_OPTIONS("no-tree-pre")
FVI_NEON_KERNEL(fvi_box_u16_h, .vector_width = 8, .row_count = HORIZONTAL_ROWS, .overread = 7)
{
    if (((const fvi_box_params *)args->params)->channels == 4)
        sum_horizontal(args, FV_U16, true);
    else
        sum_horizontal(args, FV_U16, false);
}
