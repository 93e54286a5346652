/* dst = Σ column weight·Σ row weight·src. For U8, row weights total at most 257, so their sums fit
 * U16, and column weights total 2¹⁵, so theirs fit 31 bits. Other types are summed in F32.
 *
 * The last block of a vertical sum overlaps the one before it: its output is scratch. */
#include "reference/geometry/resize_sums.h"
#include "kernels/common/floats.h"
#include "kernels/geometry/pivot.h"
#include "reference/geometry/pivot.h"

/* sum + terms·weight. F32 terms are weighted already. */
FVI_INLINE float32x4x4_t add_terms(float32x4x4_t sum, float32x4x4_t terms, float weight,
                                   fv_type type)
{
    FVI_EACH (i, 4)
        sum.val[i] = vaddq_f32(sum.val[i],
                               type == FV_F32 ? terms.val[i] : vmulq_n_f32(terms.val[i], weight));
    return sum;
}

/* Sixteen elements minus their pivots. F32 is weighted and halved first. */
FVI_INLINE float32x4x4_t load_differences(const uint8_t *src, float32x4x4_t first, fv_type type,
                                          float weight)
{
    float32x4x4_t values = fvi_load_as_floats(src, type);
    float scale = weight * fvi_get_sum_scale(type);
    FVI_EACH (i, 4) {
        float32x4_t pivots = fvi_get_pivots(first.val[i], type);
        values.val[i] = type == FV_F32 ? vsubq_f32(vmulq_n_f32(values.val[i], scale),
                                                   vmulq_n_f32(pivots, scale))
                                       : vsubq_f32(values.val[i], pivots);
    }
    return values;
}

/* `row_count` is 1, 2, or 3 for any larger count. */
FVI_INLINE void sum_rows_v(void *output, const fvi_row_sum *shared_params, size_t count,
                           fv_type type, int row_count)
{
    const fvi_row_sum params = *shared_params;
    float *dst = output;
    for (size_t next = 0; next < count; next += 16) {
        size_t x = next + 16 <= count ? next : count - 16, offset = x * fvi_get_element_bytes(type);
        float32x4x4_t first = fvi_load_as_floats(fvi_get_summed_row(&params, params.first) + offset,
                                                 type),
                      sum = first;
        FVI_EACH (i, 4)
            sum.val[i] =
                type == FV_F32 ? vmulq_n_f32(sum.val[i], fvi_get_sum_scale(type)) : sum.val[i];
        if (row_count > 2) {
            float32x4x4_t middle =
                load_differences(fvi_get_summed_row(&params, params.first + 1) + offset, first,
                                 type, params.middle_weight);
            for (int y = params.first + 2; y < params.last; y++) {
                float32x4x4_t difference = load_differences(fvi_get_summed_row(&params, y) + offset,
                                                            first, type, params.middle_weight);
                FVI_EACH (i, 4)
                    middle.val[i] = vaddq_f32(middle.val[i], difference.val[i]);
            }
            sum = add_terms(sum, middle, params.middle_weight, type);
        }
        if (row_count > 1) {
            float32x4x4_t last = load_differences(fvi_get_summed_row(&params, params.last) + offset,
                                                  first, type, params.last_weight);
            sum = add_terms(sum, last, params.last_weight, type);
        }
        fvi_store_packed((uint8_t *)(dst + x), fvi_pack_floats(sum, FV_F32), FV_F32);
    }
}

FVI_INLINE void dispatch_row_count(void *output, const fvi_row_sum *params, size_t count,
                                   fv_type type)
{
    params->last == params->first       ? sum_rows_v(output, params, count, type, 1)
    : params->last == params->first + 1 ? sum_rows_v(output, params, count, type, 2)
                                        : sum_rows_v(output, params, count, type, 3);
}

static void sum_floats_v(void *output, const fvi_row_sum *params, size_t count)
{
    FVI_ASSERT(params->first <= params->last);
    fv_type type = params->type;
    if (count < 16)
        fvi_sum_floats_v_scalar.run(output, params, count);
    else if (type == FV_U8)
        dispatch_row_count(output, params, count, FV_U8);
    else
        type == FV_U16 ? dispatch_row_count(output, params, count, FV_U16)
                       : dispatch_row_count(output, params, count, FV_F32);
}

FVI_DEFINE_VARIANT(fvi_sum_floats_v, neon, .run = sum_floats_v);

enum { MAX_BLOCK_VECTORS = FVI_HAS_32_VECTORS ? 4 : 2, MAX_UNROLLED_ROWS = 5 };

FVI_INLINE void load_byte_block(uint8x16_t *bytes, const uint8_t *src, size_t vector_count)
{
    FVI_EACH (v, vector_count)
        bytes[v] = fvi_load_next(&src);
}

/* Any number of rows. `is_exact` says that `end_shift` is 0.
 * Halving the sum of both ends keeps it in 16 bits. */
FVI_INLINE void sum_byte_blocks_v(uint16_t *dst, const fvi_row_sum *shared_params, size_t count,
                                  size_t vector_count, bool is_exact)
{
    const fvi_row_sum params = *shared_params;
    const uint8_t *first = fvi_get_summed_row(&params, params.first),
                  *last = fvi_get_summed_row(&params, params.last);
    uint8x16_t first_weight = vdupq_n_u8(params.first_weight_q8),
               last_weight = vdupq_n_u8(params.last_weight_q8);
    uint8x16_t full_row_weight = vdupq_n_u8(params.full_row_weight);
    int16x8_t shift = vdupq_n_s16((int16_t)(1 - params.end_shift));
    for (size_t next = 0, block = 16 * vector_count; next < count; next += block) {
        size_t x = next + block <= count ? next : count - block;
        uint8x16_t bytes[MAX_BLOCK_VECTORS], last_bytes[MAX_BLOCK_VECTORS];
        uint16x8x2_t totals[MAX_BLOCK_VECTORS], last_terms[MAX_BLOCK_VECTORS];
        load_byte_block(bytes, first + x, vector_count);
        load_byte_block(last_bytes, last + x, vector_count);
        const uint8_t *src = fvi_get_summed_row(&params, params.full_top) + x;
        FVI_EACH (v, vector_count)
            totals[v] = fvi_multiply_bytes_wide(bytes[v], first_weight);
        if (is_exact) {
            FVI_EACH (v, vector_count)
                totals[v] = fvi_add_product(totals[v], last_bytes[v], last_weight);
        } else {
            FVI_EACH (v, vector_count)
                last_terms[v] = fvi_multiply_bytes_wide(last_bytes[v], last_weight);
            FVI_EACH (i, 2 * vector_count)
                totals[i / 2].val[i % 2] =
                    vhaddq_u16(totals[i / 2].val[i % 2], last_terms[i / 2].val[i % 2]);
            FVI_EACH (i, 2 * vector_count)
                totals[i / 2].val[i % 2] = vshlq_u16(totals[i / 2].val[i % 2], shift);
        }
        for (int y = params.full_top; y < params.full_bottom; y++) {
            load_byte_block(bytes, src, vector_count);
            src = fvi_get_summed_row(&params, y + 1) + x;
            FVI_EACH (v, vector_count)
                totals[v] = fvi_add_product(totals[v], bytes[v], full_row_weight);
        }
        FVI_EACH (v, vector_count)
            fvi_store_halves(dst + x + 16 * v, totals[v]);
    }
}

/* `row_count` rows with an `end_shift` of 0. The previous vectors are stored among the products,
 * where an in-order core issues them for free. */
FVI_INLINE void sum_few_rows_v(uint16_t *dst, const fvi_row_sum *params, size_t count,
                               size_t row_count)
{
    enum { BLOCK = 16 * MAX_BLOCK_VECTORS };
    const uint8_t *src[MAX_UNROLLED_ROWS];
    FVI_EACH (y, row_count)
        src[y] = fvi_get_summed_row(params, params->first + (int)y);
    const uint8x16_t weights[3] = {vdupq_n_u8(params->first_weight_q8),
                                   vdupq_n_u8(params->full_row_weight),
                                   vdupq_n_u8(params->last_weight_q8)};
    for (size_t next = 0; next < count; next += BLOCK) {
        size_t x = fvi_min_size(next, count - BLOCK);
        uint8x16_t bytes[2][MAX_UNROLLED_ROWS][MAX_BLOCK_VECTORS / 2];
        uint16x8x2_t totals[2][MAX_BLOCK_VECTORS / 2];
        const uint8_t *block_src[MAX_UNROLLED_ROWS];
        uint16_t *block_dst = dst + x;
        FVI_EACH (y, row_count)
            block_src[y] = src[y] + x;
        FVI_EACH (half, 2) {
            FVI_EACH (y, row_count)
                load_byte_block(bytes[half][y], block_src[y] + BLOCK / 2 * half,
                                MAX_BLOCK_VECTORS / 2);
            FVI_EACH (y, row_count) {
                uint8x16_t weight = weights[(y > 0) + (y + 1 == row_count)];
                FVI_EACH (v, MAX_BLOCK_VECTORS / 2) {
                    totals[half][v] =
                        y ? fvi_add_product(totals[half][v], bytes[half][y][v], weight)
                          : fvi_multiply_bytes_wide(bytes[half][y][v], weight);
                    if (half == 1 && y < 2)
                        vst1q_u16(block_dst + 16 * v + 8 * y, totals[0][v].val[y]);
                }
            }
        }
        FVI_EACH (v, MAX_BLOCK_VECTORS / 2)
            fvi_store_halves(block_dst + BLOCK / 2 + 16 * v, totals[1][v]);
    }
}

static FVI_NOINLINE void sum_any_rows_v(uint16_t *dst, const fvi_row_sum *params, size_t count)
{
    if (count < 16 * (size_t)MAX_BLOCK_VECTORS)
        sum_byte_blocks_v(dst, params, count, 1, params->end_shift == 0);
    else if (params->end_shift == 0)
        sum_byte_blocks_v(dst, params, count, MAX_BLOCK_VECTORS, true);
    else
        sum_byte_blocks_v(dst, params, count, MAX_BLOCK_VECTORS, false);
}

FVI_IN_ORDER_NO_HOISTING
static void sum_bytes_v(void *output, const fvi_row_sum *params, size_t count)
{
    FVI_ASSERT(params->end_shift >= 0);
    int row_count = params->end_shift ? 0 : params->last - params->first + 1;
    if (count < 16)
        fvi_sum_bytes_v_scalar.run(output, params, count);
    else if (count < 16 * (size_t)MAX_BLOCK_VECTORS)
        sum_any_rows_v(output, params, count);
    else if (row_count == 2)
        sum_few_rows_v(output, params, count, 2);
    else if (row_count == 3)
        sum_few_rows_v(output, params, count, 3);
    else if (row_count == 4)
        sum_few_rows_v(output, params, count, 4);
    else if (row_count == 5)
        sum_few_rows_v(output, params, count, 5);
    else
        sum_any_rows_v(output, params, count);
}

FVI_DEFINE_VARIANT(fvi_sum_bytes_v, neon, .run = sum_bytes_v);

FVI_INLINE void sum_taps_h(void *output, const void *sums, const void *table,
                           const fvi_column_sum *shared_params, size_t count, fv_type type,
                           size_t tap_count)
{
    const fvi_column_sum params = *shared_params;
    const fvi_float_taps *taps = table, *end = taps + count / 4 * tap_count;
    const uint8_t *sum_bytes = sums;
    size_t bytes = FVI_SUM_LANES * fvi_get_element_bytes(type),
           pixel_bytes = params.channels * bytes;
    for (uint8_t *dst = output; taps < end; taps += tap_count, dst += 3 * pixel_bytes) {
        for (size_t c = 0; c < params.channels; c++, dst += bytes) {
            const uint8_t *src = sum_bytes + c * FVI_SUM_LANES * sizeof(float);
            float32x4x2_t first_taps[4], totals[4];
            FVI_UNROLL
            for (int i = 0; i < 4; i++)
                totals[i] = first_taps[i] = fvi_load_floats(src + taps->offsets[i], 0, FV_F32);
            for (const fvi_float_taps *tap = taps + 1; tap < taps + tap_count; tap++) {
                float32x4_t weights = vld1q_f32(tap->weights);
                FVI_UNROLL
                for (int i = 0; i < 8; i++) {
                    float32x4_t value =
                        fvi_load_floats(src + tap->offsets[i / 2], 0, FV_F32).val[i % 2];
                    totals[i / 2].val[i % 2] = vaddq_f32(
                        totals[i / 2].val[i % 2],
                        vmulq_n_f32(
                            vsubq_f32(value, fvi_get_pivots(first_taps[i / 2].val[i % 2], type)),
                            weights[i / 2]));
                }
            }
            FVI_UNROLL
            for (size_t i = 0; i < 4; i++) {
                FVI_EACH (half, 2) {
                    float32x4_t total = totals[i].val[half];
                    totals[i].val[half] = type == FV_F32 ? vaddq_f32(total, total) : total;
                }
                fvi_store_floats(dst + i * pixel_bytes, 0, type, totals[i]);
            }
        }
    }
}

static void sum_floats_h(void *output, const void *sums, const void *table,
                         const fvi_column_sum *params, size_t count)
{
    FVI_ASSERT(count % 4 == 0);

    if (params->type == FV_U8)
        sum_taps_h(output, sums, table, params, count, FV_U8, params->taps);
    else if (params->taps == 2)
        params->type == FV_U16 ? sum_taps_h(output, sums, table, params, count, FV_U16, 2)
                               : sum_taps_h(output, sums, table, params, count, FV_F32, 2);
    else
        params->type == FV_U16
            ? sum_taps_h(output, sums, table, params, count, FV_U16, params->taps)
            : sum_taps_h(output, sums, table, params, count, FV_F32, params->taps);
}

FVI_DEFINE_VARIANT(fvi_sum_floats_h, neon, .run = sum_floats_h, .vector_width = 4,
                   .row_count = FVI_SUM_LANES);

/* Each of four pixels takes its lane of the weights. */
FVI_INLINE void add_tap(uint32x4_t low[4], uint32x4_t high[4], const uint8_t *const src[4],
                        size_t offset, const uint16_t weights_q15[4], bool is_first)
{
    uint16x4_t weights = vld1_u16(weights_q15);
    uint16x8_t totals[4];
    FVI_EACH (i, 4)
        totals[i] = (uint16x8_t)vld1q_u8(src[i] + offset);
#define ADD_LANE(i)                                                                                \
    do {                                                                                           \
        uint16x4_t left = vget_low_u16(totals[i]), right = vget_high_u16(totals[i]);               \
        low[i] = is_first ? vmull_lane_u16(left, weights, i)                                       \
                          : vmlal_lane_u16(low[i], left, weights, i);                              \
        high[i] = is_first ? vmull_lane_u16(right, weights, i)                                     \
                           : vmlal_lane_u16(high[i], right, weights, i);                           \
    } while (0)
    ADD_LANE(0);
    ADD_LANE(1);
    ADD_LANE(2);
    ADD_LANE(3);
#undef ADD_LANE
}

/* Sums are at most 65535 and weights total 2¹⁵, so the high half of their products' total fits S16.
 * The first `unrolled_taps` of each pixel need no loop; `has_more_taps` says whether there may be
 * others. */
FVI_INLINE void sum_byte_taps_h(uint8_t *dst, const uint8_t *sums, const uint8_t *entry,
                                const fvi_column_sum *params, size_t count, size_t channels,
                                size_t unrolled_taps, bool has_more_taps)
{
    int16x8_t scales = vld1q_s16(params->scales_q15);
    size_t taps = has_more_taps ? params->taps : unrolled_taps,
           pixel_elements = channels * FVI_SUM_LANES;
    size_t stride = fvi_get_byte_taps_bytes(taps);
    for (const uint8_t *end = entry + count / 4 * stride; entry < end;
         entry += stride, dst += 4 * pixel_elements) {
        const fvi_byte_taps *group = (const void *)entry;
        const uint8_t *src[4];
        FVI_EACH (i, 4)
            src[i] = sums + group->offsets[i];
        size_t c = 0;
        do {
            uint32x4_t low[4], high[4];
            int16x8_t means_q5[4];
            uint8x8_t means[4];
            FVI_EACH (tap, unrolled_taps)
                add_tap(low, high, src, 2 * (c + tap * pixel_elements), group->weights_q15[tap],
                        tap == 0);
            for (size_t tap = unrolled_taps; tap < taps; tap++)
                add_tap(low, high, src, 2 * (c + tap * pixel_elements), group->weights_q15[tap],
                        false);
            FVI_EACH (i, 4)
                means_q5[i] = (int16x8_t)fvi_unzip_high_halves(low[i], high[i]);
            FVI_EACH (i, 4)
                means_q5[i] = vqdmulhq_s16(means_q5[i], scales);
            FVI_EACH (i, 4)
                means[i] = vqrshrun_n_s16(means_q5[i], 5);
            FVI_EACH (i, 4)
                vst1_u8(dst + i * pixel_elements + c, means[i]);
        } while ((c += FVI_SUM_LANES) < pixel_elements);
    }
}

FVI_SCHEDULE_LATE
static void sum_bytes_h(void *output, const void *sums, const void *table,
                        const fvi_column_sum *params, size_t count)
{
    FVI_ASSERT(count % 4 == 0);
    size_t channels = params->channels;
    if (params->taps == 4)
        channels == 1 ? sum_byte_taps_h(output, sums, table, params, count, 1, 4, false)
                      : sum_byte_taps_h(output, sums, table, params, count, channels, 4, false);
    else if (params->taps == 3)
        sum_byte_taps_h(output, sums, table, params, count, channels, 3, false);
    else
        sum_byte_taps_h(output, sums, table, params, count, channels, 1, true);
}

FVI_DEFINE_VARIANT(fvi_sum_bytes_h, neon, .run = sum_bytes_h, .vector_width = 4,
                   .row_count = FVI_SUM_LANES);
