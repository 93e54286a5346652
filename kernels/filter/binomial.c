/* Binomial blurs of size 3 and 5:
 *     dst = (Σ taps[dy]·taps[dx]·src + total/2) / total
 * for taps 1 2 1 (total 16) or 1 4 6 4 1 (total 256). An integer sum is at most 256 times the
 * type's maximum, so it fits a lane of twice the width.
 *
 * Each source row is filtered horizontally once. The vertical taps are (1 + z)^(2·radius), so
 * they are applied as 2·radius stages, each of which adds its input for the previous row to that
 * for this row. The state keeps each stage's last input for the next call. */
#include "reference/filter/binomial.h"
#include "kernels/filter/half_vectors.h"

enum { ROWS = 8, FLOAT_ROWS = 4, MAX_TAPS = 5 };

/* The sums of one column, cast to one type: 16 U16 for U8 pixels, 8 U32 for U16, or 8 F32. */
typedef uint16x8x2_t column_vectors;

/* The pixels under each horizontal tap. Only F32 columns have a `second` vector. */
typedef struct {
    uint8x16_t first[MAX_TAPS], second[MAX_TAPS];
} tap_pixels;

FVI_INLINE void load_tap(tap_pixels *taps, int k, const uint8_t *src, fv_type type)
{
    taps->first[k] = vld1q_u8(src);
    if (type == FV_F32)
        taps->second[k] = vld1q_u8(src + 16);
}

FVI_INLINE column_vectors get_tap_floats(const tap_pixels *taps, int k)
{
    return (column_vectors){{(uint16x8_t)taps->first[k], (uint16x8_t)taps->second[k]}};
}

FVI_INLINE void store_pixels(uint8_t *dst, column_vectors pixels, fv_type type)
{
    vst1q_u8(dst, (uint8x16_t)pixels.val[0]);
    if (type == FV_F32)
        vst1q_u8(dst + 16, (uint8x16_t)pixels.val[1]);
}

FVI_INLINE column_vectors add_sums(column_vectors a, column_vectors b, fv_type type)
{
    if (type == FV_U8)
        return fvi_add_pairs(a, b);
    FVI_EACH (v, 2)
        a.val[v] = type == FV_F32
                       ? (uint16x8_t)vaddq_f32((float32x4_t)a.val[v], (float32x4_t)b.val[v])
                       : (uint16x8_t)vaddq_u32((uint32x4_t)a.val[v], (uint32x4_t)b.val[v]);
    return a;
}

FVI_INLINE column_vectors add_pixels(uint8x16_t a, uint8x16_t b, fv_type type)
{
    if (type == FV_U8)
        return fvi_add_wide(a, b);
    uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
    return (column_vectors){{(uint16x8_t)vaddl_u16(vget_low_u16(x), vget_low_u16(y)),
                             (uint16x8_t)vaddl_high_u16(x, y)}};
}

FVI_INLINE column_vectors add_weighted(column_vectors sum, uint8x16_t bytes, uint8_t weight,
                                       fv_type type)
{
    if (type == FV_U8)
        return fvi_add_product(sum, bytes, vdupq_n_u8(weight));
    uint16x8_t pixels = (uint16x8_t)bytes, weights = vdupq_n_u16(weight);
    return (column_vectors){
        {(uint16x8_t)vmlal_u16((uint32x4_t)sum.val[0], vget_low_u16(pixels), vget_low_u16(weights)),
         (uint16x8_t)vmlal_high_u16((uint32x4_t)sum.val[1], pixels, weights)}};
}

/* a·factor + b·factor + center·center_factor. The factors are powers of two, so the products are
 * exact. */
FVI_INLINE column_vectors sum_weighted_floats(column_vectors a, column_vectors b, float factor,
                                              column_vectors center, float center_factor)
{
    FVI_EACH (v, 2) {
        float32x4_t pair = fvi_add_exact_product(vmulq_n_f32((float32x4_t)a.val[v], factor),
                                                 (float32x4_t)b.val[v], factor);
        a.val[v] =
            (uint16x8_t)fvi_add_exact_product(pair, (float32x4_t)center.val[v], center_factor);
    }
    return a;
}

/* As filter_horizontal() of the reference. */
FVI_INLINE column_vectors filter_floats_horizontal(const tap_pixels *taps, int radius)
{
    float factor = radius == 1 ? 0x1p-4f : 0x1p-8f;
    column_vectors center = get_tap_floats(taps, 2 * radius);
    column_vectors outer = sum_weighted_floats(get_tap_floats(taps, 0), get_tap_floats(taps, 1),
                                               factor, center, 2 * factor);
    if (radius == 1)
        return outer;
    return add_sums(outer,
                    sum_weighted_floats(get_tap_floats(taps, 2), get_tap_floats(taps, 3), 0x1p-6f,
                                        center, 0x1p-6f),
                    FV_F32);
}

/* The low eight U8 pixels of (a + b) / total. It is issued early, because the narrowing of the
 * high eight depends on it. */
FVI_INLINE uint8x8_t narrow_low_sum(column_vectors a, column_vectors b, int radius)
{
    return radius == 2 ? vraddhn_u16(a.val[0], b.val[0])
                       : vrshrn_n_u16(vaddq_u16(a.val[0], b.val[0]), 4);
}

/* (a + b) / total as pixels. For U8, `low_pixels` is the result of narrow_low_sum(). */
FVI_INLINE column_vectors narrow_sum(column_vectors a, column_vectors b, uint8x8_t low_pixels,
                                     int radius, fv_type type)
{
    column_vectors sum = add_sums(a, b, type);
    uint32x4_t low = (uint32x4_t)sum.val[0], high = (uint32x4_t)sum.val[1];
    if (type == FV_U16)
        sum.val[0] = radius == 1 ? vqrshrn_high_n_u32(vqrshrn_n_u32(low, 4), high, 4)
                                 : vqrshrn_high_n_u32(vqrshrn_n_u32(low, 8), high, 8);
    else if (type == FV_U8 && radius == 2)
        sum.val[0] = (uint16x8_t)vraddhn_high_u16(low_pixels, a.val[1], b.val[1]);
    else if (type == FV_U8)
        sum.val[0] = (uint16x8_t)vrshrn_high_n_u16(low_pixels, sum.val[1], 4);
    return sum;
}

/* Filters `row_count` source rows of one column. If `dst` is null, it only updates `state`.
 * `offsets` has the byte offset of each tap, the outer two first and the centre last. The loads
 * of row y + 1 are interleaved with the arithmetic of row y. */
FVI_INLINE void blur_column(const uint8_t *const *src, uint8_t *const *dst, int row_count,
                            const ptrdiff_t *offsets, uint16_t *state, int radius, fv_type type)
{
    int stage_count = 2 * radius;
    tap_pixels taps;
    column_vectors above[MAX_TAPS - 1] = {0}, older = {0}, blurred = {0};
    FVI_UNROLL
    for (int k = 0; k <= stage_count; k++)
        load_tap(&taps, k, src[0] + offsets[k], type);
    uint8x8_t low_pixels = {0};
    bool splits_stores = type == FV_U8 && radius == 1;       /* an unpaired store dual-issues */
    int early_stage_count = type == FV_U8 ? stage_count : 1; /* loaded before the first row */
    FVI_UNROLL
    for (ptrdiff_t stage = 0; stage < early_stage_count; stage++)
        if (dst)
            above[stage] = fvi_load_pair(state + 16 * stage);
    FVI_UNROLL
    for (int y = 0; y < row_count; y++) {
        column_vectors sum = type == FV_F32 ? filter_floats_horizontal(&taps, radius)
                                            : add_pixels(taps.first[0], taps.first[1], type);
        FVI_UNROLL
        for (int k = 0; k < stage_count; k++) {
            if (y + 1 < row_count)
                load_tap(&taps, k, src[y + 1] + offsets[k], type);
            if (k == 0 && y > 0)
                low_pixels = narrow_low_sum(older, above[stage_count - 1], radius);
            if (k + 2 <= stage_count && type != FV_F32)
                sum = add_weighted(sum, taps.first[k + 2],
                                   k + 2 < stage_count ? 4
                                   : radius == 1       ? 2
                                                       : 6,
                                   type);
        }
        if (y > 0)
            blurred = narrow_sum(older, above[stage_count - 1], low_pixels, radius, type);
        if (y + 1 < row_count)
            load_tap(&taps, stage_count, src[y + 1] + offsets[stage_count], type);
        FVI_UNROLL
        for (ptrdiff_t stage = 0; stage < stage_count; stage++) {
            older = y == 0 && stage >= early_stage_count && dst ? fvi_load_pair(state + 16 * stage)
                                                                : above[stage];
            above[stage] = sum;
            if (y + 1 == row_count && !splits_stores)
                fvi_store_halves(state + 16 * stage, sum);
            sum = add_sums(older, sum, type);
            if (y + 1 == row_count && splits_stores)
                vst1q_u16(state + 16 * stage, above[stage].val[0]);
        }
        if (y > 0 && dst)
            store_pixels(dst[y - 1] + offsets[stage_count], blurred, type);
    }
    low_pixels = narrow_low_sum(older, above[stage_count - 1], radius);
    FVI_UNROLL
    for (ptrdiff_t stage = 0; stage < stage_count;
         stage++) /* hides the latency of that narrowing */
        if (splits_stores)
            vst1q_u16(state + 16 * stage + 8, above[stage].val[1]);
    if (dst)
        store_pixels(dst[row_count - 1] + offsets[stage_count],
                     narrow_sum(older, above[stage_count - 1], low_pixels, radius, type), type);
}

FVI_INLINE void blur_rows(const fvi_kernel_args *args, int radius, fv_type type, bool is_priming)
{
    ptrdiff_t pixel_bytes =
        (ptrdiff_t)(*(const size_t *)args->params * fvi_get_element_bytes(type));
    ptrdiff_t row_bytes = (ptrdiff_t)args->count * pixel_bytes, stage_count = 2 * (ptrdiff_t)radius;
    ptrdiff_t column_bytes = type == FV_F32 ? 32 : 16;
    uint16_t *state =
        (uint16_t *)args->state + stage_count * args->x * pixel_bytes / (column_bytes / 16);
    int row_count = is_priming ? 2 * radius : type == FV_F32 ? FLOAT_ROWS : ROWS;
    const uint8_t *src[ROWS];
    uint8_t *dst[ROWS];
    FVI_UNROLL
    for (int y = 0; y < row_count; y++) {
        src[y] = fvi_get_input_row(args, 0, is_priming ? y - radius : y + radius);
        dst[y] = fvi_get_output_row(args, 0, y);
    }
    for (ptrdiff_t i = 0; i < row_bytes; i += column_bytes, state += 16 * stage_count) {
        ptrdiff_t offsets[MAX_TAPS] = {i - radius * pixel_bytes, i + radius * pixel_bytes,
                                       radius == 1 ? i : i - pixel_bytes, i + pixel_bytes, i};
        blur_column(src, is_priming ? NULL : dst, row_count, offsets, state, radius, type);
    }
}

FVI_INLINE void blur_binomial(const fvi_kernel_args *args, int radius, fv_type type)
{
    if (args->restart)
        blur_rows(args, radius, type, true);
    blur_rows(args, radius, type, false);
}

FVI_IN_ORDER
static FVI_NOINLINE void prime_u8_state(const fvi_kernel_args *args, int radius)
{
    radius == 1 ? blur_rows(args, 1, FV_U8, true) : blur_rows(args, 2, FV_U8, true);
}

FVI_IN_ORDER
FVI_ARMV7_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_binomial_3_u8, .vector_width = 16, .row_count = ROWS)
{
    if (args->restart)
        prime_u8_state(args, 1);
    blur_rows(args, 1, FV_U8, false);
}

FVI_IN_ORDER
FVI_ARMV7_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_binomial_5_u8, .vector_width = 16, .row_count = ROWS)
{
    if (args->restart)
        prime_u8_state(args, 2);
    blur_rows(args, 2, FV_U8, false);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_binomial_3_u16, .vector_width = 8, .row_count = ROWS)
{
    blur_binomial(args, 1, FV_U16);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_binomial_5_u16, .vector_width = 8, .row_count = ROWS)
{
    blur_binomial(args, 2, FV_U16);
}

FVI_NEON_KERNEL(fvi_binomial_3_f32, .vector_width = 8, .row_count = FLOAT_ROWS)
{
    blur_binomial(args, 1, FV_F32);
}

FVI_NEON_KERNEL(fvi_binomial_5_f32, .vector_width = 8, .row_count = FLOAT_ROWS)
{
    blur_binomial(args, 2, FV_F32);
}

#ifdef FVI_BUILD_CORE_VARIANTS

/* ---- U8 on in-order cores: row y is filtered horizontally while row y − 1 is summed ---- */

typedef struct {
    fvi_block_column pixels;
    uint16_t *state;
    uint8x8_t blurred[2];
    uint16x8_t above[MAX_TAPS - 1][2], sums[FVI_COLUMN_ROWS][2];
} binomial_column;

/* Each function does nothing for a `y` outside the column. `half` selects one of its two blocks. */
FVI_INLINE void add_sides(binomial_column *column, int y, size_t half)
{
    if (fvi_is_column_row(y))
        column->sums[y][half] =
            vaddl_u8(column->pixels.sides[0][half], column->pixels.sides[1][half]);
}

FVI_INLINE void add_inner_side(binomial_column *column, int y, size_t side, size_t half)
{
    if (fvi_is_column_row(y))
        column->sums[y][half] =
            vmlal_u8(column->sums[y][half], column->pixels.sides[side][half], vdup_n_u8(4));
}

FVI_INLINE void add_center(binomial_column *column, int y, size_t half, uint8_t weight)
{
    if (fvi_is_column_row(y))
        column->sums[y][half] = vmlal_u8(
            column->sums[y][half], fvi_get_block(&column->pixels, y, half, 0), vdup_n_u8(weight));
}

FVI_INLINE void add_vertical_stage(binomial_column *column, int y, size_t stage, size_t half)
{
    if (!fvi_is_column_row(y))
        return;
    uint16x8_t newest = column->sums[y][half];
    column->sums[y][half] = vaddq_u16(column->above[stage][half], newest);
    column->above[stage][half] = newest;
    if (y == FVI_COLUMN_ROWS - 1)
        vst1q_u16(column->state + 16 * stage + 8 * half, newest);
}

/* Nothing saturates, but GCC would turn a plain shift by 8 into RADDHN, which is slower. */
FVI_INLINE void narrow_row(binomial_column *column, int y, int radius)
{
    FVI_EACH (half, 2)
        if (fvi_is_column_row(y))
            column->blurred[half] = radius == 1 ? vrshrn_n_u16(column->sums[y][half], 4)
                                                : vqrshrn_n_u16(column->sums[y][half], 8);
}

FVI_INLINE void blur_size_3_row(binomial_column *column, int y, int channels)
{
    fvi_extract_sides(&column->pixels, y, channels);
    add_sides(column, y, 0);
    fvi_fetch_source_row(&column->pixels, y + 2);
    add_sides(column, y, 1);
    fvi_fetch_output_row(&column->pixels, y - 1);
    narrow_row(column, y - 2, 1);
    FVI_EACH (half, 2) {
        add_center(column, y, half, 2);
        fvi_load_block(&column->pixels, y + 1, half);
    }
    FVI_EACH (half, 2) {
        add_vertical_stage(column, y - 1, 0, half);
        fvi_load_block(&column->pixels, y + 1, 2 + half);
    }
    FVI_EACH (half, 2) {
        add_vertical_stage(column, y - 1, 1, half);
        fvi_store_block(&column->pixels, y - 2, half, column->blurred[half]);
    }
}

FVI_INLINE void blur_size_5_row(binomial_column *column, int y, int channels)
{
    fvi_extract_sides(&column->pixels, y, 2 * channels);
    FVI_EACH (half, 2)
        add_sides(column, y, half);
    narrow_row(column, y - 2, 2);
    FVI_EACH (half, 2)
        add_center(column, y, half, 6);
    fvi_extract_sides(&column->pixels, y, channels);
    FVI_EACH (i, 4)
        add_inner_side(column, y, i / 2, i % 2);
    FVI_EACH (i, 8) {
        add_vertical_stage(column, y - 1, i / 2, i % 2);
        if (i < 4)
            fvi_load_block(&column->pixels, y + 1, i);
        else if (i == 4)
            fvi_fetch_source_row(&column->pixels, y + 2);
        else if (i == 5)
            fvi_fetch_output_row(&column->pixels, y - 1);
        else
            fvi_store_block(&column->pixels, y - 2, i - 6, column->blurred[i - 6]);
    }
}

FVI_INLINE void blur_block_columns(const fvi_kernel_args *args, int radius, int channels)
{
    binomial_column column;
    ptrdiff_t bytes = (ptrdiff_t)args->count * channels, stage_count = 2 * (ptrdiff_t)radius;
    column.state = (uint16_t *)args->state + stage_count * args->x * channels;
    for (ptrdiff_t i = 0; i < bytes; i += 16, column.state += 16 * stage_count) {
        fvi_start_block_column(&column.pixels, args, radius, FVI_COLUMN_ROWS, i);
        FVI_EACH (k, 2 * (size_t)stage_count)
            column.above[k / 2][k % 2] = vld1q_u16(column.state + 8 * k);
        FVI_UNROLL
        for (int y = 0; y < FVI_COLUMN_ROWS + 2; y++)
            radius == 1 ? blur_size_3_row(&column, y, channels)
                        : blur_size_5_row(&column, y, channels);
    }
}

FVI_IN_ORDER_INDEXED
FVI_TIER_KERNEL(fvi_binomial_3_u8, neon_in_order, .vector_width = 16, .row_count = FVI_COLUMN_ROWS,
                .overread = FVI_BLOCK_BYTES - 1)
{
    if (args->restart)
        prime_u8_state(args, 1);
    FVI_WITH_CHANNELS(*(const size_t *)args->params, blur_block_columns, args, 1);
}

FVI_IN_ORDER_INDEXED
FVI_TIER_KERNEL(fvi_binomial_5_u8, neon_in_order, .vector_width = 16, .row_count = FVI_COLUMN_ROWS,
                .overread = FVI_BLOCK_BYTES - 2)
{
    if (args->restart)
        prime_u8_state(args, 2);
    FVI_WITH_CHANNELS(*(const size_t *)args->params, blur_block_columns, args, 2);
}

#endif
