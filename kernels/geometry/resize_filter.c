/* The kernels of the separable resampler: sum = Σ tap·weight on each axis. In fixed point,
 *
 *     vertical     sum_q6 = Σ round(tap·2⁷·weight_q14 / 2¹⁵)
 *     horizontal   sum_q5 = Σ round(sum_q6·weight_q14 / 2¹⁵)
 *
 * The magnitudes of an axis's weights total under 2, so both sums fit S16, although partial sums
 * may wrap. The last block of a row overlaps the one before. */
#include "reference/geometry/resize_filter.h"
#include "kernels/common/floats.h"
#include "kernels/geometry/transpose.h"

enum { FIXED_WIDTH = 32, FLOAT_WIDTH = 16, CUBIC_TAPS = 4 };

/* The start of the block after the one at `i`. The last block overlaps the one before. */
FVI_INLINE size_t get_next_block(size_t i, size_t width, size_t count)
{
    if (__builtin_expect(i + 2 * width <= count, 1))
        return i + width;
    return i + width == count ? count : count - width;
}

/* ---- Fixed point ---- */

FVI_INLINE int16x8_t add_product(int16x8_t sum, bool is_first, int16x8_t values, int16_t weight)
{
    int16x8_t product = vqrdmulhq_n_s16(values, weight);
    return is_first ? product : (int16x8_t)vaddq_u16((uint16x8_t)sum, (uint16x8_t)product);
}

FVI_INLINE void add_fixed_row(int16x8_t sums[4], bool is_first, const uint8_t *row, int16_t weight)
{
    FVI_EACH (k, 2) {
        uint8x16_t bytes = vld1q_u8(row + 16 * k);
        sums[2 * k] = add_product(sums[2 * k], is_first,
                                  (int16x8_t)vshll_n_u8(vget_low_u8(bytes), 7), weight);
        sums[2 * k + 1] =
            add_product(sums[2 * k + 1], is_first, (int16x8_t)vshll_high_n_u8(bytes, 7), weight);
    }
}

static void sum_fixed_rows(void *dst, const fvi_filter_source *source, fvi_filter_span span,
                           const void *weights, size_t count)
{
    const fvi_filter_source src = *source;
    int16x8_t sums[4] = {0};
    if (span.count == CUBIC_TAPS) {
        const uint8_t *rows[CUBIC_TAPS];
        int16_t taps[CUBIC_TAPS];
        FVI_EACH (k, CUBIC_TAPS) {
            rows[k] = fvi_get_filter_row(&src, span.first + (int)k);
            taps[k] = ((const int16_t *)weights)[k];
        }
        for (size_t i = 0; i < count; i = get_next_block(i, FIXED_WIDTH, count)) {
            FVI_EACH (k, CUBIC_TAPS)
                add_fixed_row(sums, k == 0, rows[k] + i, taps[k]);
            FVI_EACH (k, 4)
                vst1q_s16((int16_t *)dst + i + 8 * k, sums[k]);
        }
        return;
    }
    for (size_t i = 0; i < count; i = get_next_block(i, FIXED_WIDTH, count)) {
        add_fixed_row(sums, true, fvi_get_filter_row(&src, span.first) + i,
                      *(const int16_t *)weights);
        for (int k = 1; k < span.count; k++)
            add_fixed_row(sums, false, fvi_get_filter_row(&src, span.first + k) + i,
                          ((const int16_t *)weights)[k]);
        FVI_EACH (k, 4)
            vst1q_s16((int16_t *)dst + i + 8 * k, sums[k]);
    }
}

static void transpose_fixed(void *columns, const void *rows, size_t pitch)
{
    for (size_t i = 0; i < pitch; i += 8) {
        uint8x16_t vectors[8];
        FVI_EACH (y, 8)
            vectors[y] = (uint8x16_t)vld1q_s16((const int16_t *)rows + y * pitch + i);
        fvi_transpose_squares(vectors, 8, 2);
        fvi_store_vectors((int16_t *)columns + 8 * i, vectors, 8);
    }
}

/* `is_cubic` also means that the channels are adjacent columns, in order. */
FVI_INLINE void sum_fixed_pixels(int16_t *dst, const int16_t *columns, const fvi_filter_axis *axis,
                                 const fvi_filter_layout *layout, size_t first, size_t pixel_count,
                                 bool is_cubic, size_t channels)
{
    size_t group_pixels = channels == 1 ? 4 : 2,
           tap_count = is_cubic ? CUBIC_TAPS : axis->tap_count;
    ptrdiff_t step = 8 * (is_cubic ? (ptrdiff_t)channels : layout->step), offsets[FV_MAX_CHANNELS];
    FVI_EACH (c, channels)
        offsets[c] = 8 * (is_cubic ? (ptrdiff_t)c : layout->offsets[c] - layout->offsets[0]);
    ptrdiff_t origin = 8 * (ptrdiff_t)layout->offsets[0];
    const fvi_filter_span *spans = axis->spans + first, *end = spans + pixel_count;
    const int16_t *weights = (const int16_t *)axis->weights + first * tap_count;
    for (; spans < end; spans += group_pixels, weights += group_pixels * tap_count,
                        dst += 8 * group_pixels * channels) {
        int16x8_t sums[8];
        const int16_t *src[4];
        FVI_EACH (x, group_pixels)
            src[x] = columns + (origin + spans[x].first * step);
        if (is_cubic) {
            int16x4_t taps[4];
            FVI_EACH (x, group_pixels)
                taps[x] = vld1_s16(weights + CUBIC_TAPS * x);
            FVI_EACH (i, group_pixels * channels) {
                const int16_t *column = src[i / channels] + offsets[i % channels];
                int16x4_t pixel_weights = taps[i / channels];
                /* With four taps, no partial sum overflows. */
                sums[i] = vaddq_s16(
                    vaddq_s16(vqrdmulhq_lane_s16(vld1q_s16(column), pixel_weights, 0),
                              vqrdmulhq_lane_s16(vld1q_s16(column + step), pixel_weights, 1)),
                    vaddq_s16(vqrdmulhq_lane_s16(vld1q_s16(column + 2 * step), pixel_weights, 2),
                              vqrdmulhq_lane_s16(vld1q_s16(column + 3 * step), pixel_weights, 3)));
            }
        } else {
            FVI_EACH (i, group_pixels * channels)
                sums[i] = vdupq_n_s16(0);
            for (size_t k = 0; k < tap_count; k++) {
                FVI_EACH (i, group_pixels * channels)
                    sums[i] = add_product(
                        sums[i], false,
                        vld1q_s16(src[i / channels] + (ptrdiff_t)k * step + offsets[i % channels]),
                        weights[i / channels * tap_count + k]);
            }
        }
        FVI_EACH (i, group_pixels * channels)
            vst1q_s16(dst + 8 * i, sums[i]);
    }
}

static void sum_fixed_columns(void *dst, const void *columns, const fvi_filter_axis *axis,
                              const fvi_filter_layout *layout, size_t first, size_t pixel_count)
{
    int last = layout->channels - 1;
    if (axis->tap_count == CUBIC_TAPS && layout->step == layout->channels &&
        layout->offsets[last] == layout->offsets[0] + last)
        FVI_WITH_CHANNELS(layout->channels, sum_fixed_pixels, dst, columns, axis, layout, first,
                          pixel_count, true);
    else
        FVI_WITH_CHANNELS(layout->channels, sum_fixed_pixels, dst, columns, axis, layout, first,
                          pixel_count, false);
}

static void store_fixed(uint8_t *const rows[FVI_FILTER_ROWS], const void *columns, fv_type type,
                        size_t count)
{
    uint8_t *dst[8];
    FVI_EACH (y, 8)
        dst[y] = rows[y];
    uint8x16_t vectors[8];
    for (size_t i = 0; type == FV_U8 && i < count; i = get_next_block(i, 16, count)) {
        const int16_t *src = (const int16_t *)columns + 8 * i;
        FVI_EACH (k, 8)
            vectors[k] = vqrshrun_high_n_s16(vqrshrun_n_s16(vld1q_s16(src + 8 * k), 5),
                                             vld1q_s16(src + 64 + 8 * k), 5);
        fvi_transpose_squares(vectors, 8, 1);
        FVI_EACH (y, 8)
            vst1q_u8(dst[y] + i, vectors[y]);
    }
    for (size_t i = 0; type == FV_U16 && i < count; i = get_next_block(i, 8, count)) {
        FVI_EACH (k, 8)
            vectors[k] = (uint8x16_t)vminq_u16(
                vqshluq_n_s16(vld1q_s16((const int16_t *)columns + 8 * (i + k)), 3),
                vdupq_n_u16(255 << 8));
        fvi_transpose_squares(vectors, 8, 2);
        FVI_EACH (y, 8)
            vst1q_u8(dst[y] + 2 * i, vectors[y]);
    }
}

FVI_DEFINE_VARIANT(fvi_filter_fixed, neon, .vector_width = FIXED_WIDTH, .sum_rows = sum_fixed_rows,
                   .transpose = transpose_fixed, .sum_columns = sum_fixed_columns,
                   .store = store_fixed);

/* ---- Floats ---- */

#define WITH_FILTERED_TYPE(type, function, ...)                                                    \
    ((type) == FV_U8    ? function(__VA_ARGS__, FV_U8)                                             \
     : (type) == FV_U16 ? function(__VA_ARGS__, FV_U16)                                            \
     : (type) == FV_S16 ? function(__VA_ARGS__, FV_S16)                                            \
     : (type) == FV_F16 ? function(__VA_ARGS__, FV_F16)                                            \
                        : function(__VA_ARGS__, FV_F32))

FVI_INLINE void sum_typed_rows(float *dst, fvi_filter_source src, fvi_filter_span span,
                               const float *weights, size_t count, fv_type type)
{
    for (size_t i = 0; i < count; i = get_next_block(i, FLOAT_WIDTH, count)) {
        float32x4_t sums[4];
        FVI_EACH (v, 4)
            sums[v] = vdupq_n_f32(-0.0f);
        for (int k = 0; k < span.count; k++) {
            float32x4x4_t values = fvi_load_as_floats(
                fvi_get_filter_row(&src, span.first + k) + i * fvi_get_element_bytes(type), type);
            FVI_EACH (v, 4)
                sums[v] = vaddq_f32(sums[v], vmulq_n_f32(values.val[v], weights[k]));
        }
        FVI_EACH (v, 4)
            vst1q_f32(dst + i + 4 * v, sums[v]);
    }
}

static void sum_float_rows(void *dst, const fvi_filter_source *src, fvi_filter_span span,
                           const void *weights, size_t count)
{
    WITH_FILTERED_TYPE(src->type, sum_typed_rows, dst, *src, span, weights, count);
}

static void transpose_float(void *columns, const void *rows, size_t pitch)
{
    for (size_t i = 0; i < pitch; i += 4) {
        uint8x16_t vectors[8];
        FVI_EACH (y, 8)
            vectors[y] = (uint8x16_t)vld1q_f32((const float *)rows + y * pitch + i);
        fvi_transpose_squares(vectors, 4, 4);
        fvi_transpose_squares(vectors + 4, 4, 4);
        FVI_EACH (k, 8)
            vst1q_f32((float *)columns + 8 * i + 4 * k, (float32x4_t)vectors[k / 2 + k % 2 * 4]);
    }
}

FVI_INLINE void sum_float_pixels(float *dst, const float *columns, fvi_filter_axis axis,
                                 fvi_filter_layout layout, size_t first, size_t pixel_count,
                                 size_t channels)
{
    for (size_t x = first; x < first + pixel_count; x++, dst += 8 * channels) {
        fvi_filter_span span = axis.spans[x];
        const float *weights = (const float *)axis.weights + x * axis.tap_count;
        float32x4_t sums[2 * FV_MAX_CHANNELS];
        FVI_EACH (i, 2 * channels)
            sums[i] = vdupq_n_f32(-0.0f);
        ptrdiff_t column = (ptrdiff_t)span.first * layout.step;
        for (int k = 0; k < span.count; k++, column += layout.step) {
            FVI_EACH (i, 2 * channels)
                sums[i] = vaddq_f32(
                    sums[i], vmulq_n_f32(vld1q_f32(columns + 8 * (column + layout.offsets[i / 2]) +
                                                   i % 2 * 4),
                                         weights[k]));
        }
        FVI_EACH (i, 2 * channels)
            vst1q_f32(dst + 4 * i, sums[i]);
    }
}

static void sum_float_columns(void *dst, const void *columns, const fvi_filter_axis *axis,
                              const fvi_filter_layout *layout, size_t first, size_t pixel_count)
{
    FVI_WITH_CHANNELS(layout->channels, sum_float_pixels, dst, columns, *axis, *layout, first,
                      pixel_count);
}

/* Narrow types are transposed as 16-bit lanes. */
FVI_INLINE void store_typed(uint8_t *const rows[FVI_FILTER_ROWS], const float *columns,
                            size_t count, fv_type type)
{
    size_t width = type == FV_F32 ? 4 : 8;
    for (size_t i = 0; i < count; i = get_next_block(i, width, count)) {
        uint8x16_t vectors[8];
        FVI_EACH (k, width) {
            float32x4_t upper = vld1q_f32(columns + 8 * (i + k)),
                        lower = vld1q_f32(columns + 8 * (i + k) + 4);
            vectors[k] = type == FV_F32 ? (uint8x16_t)upper
                                        : (uint8x16_t)fvi_convert_f32_to_shorts(upper, lower, type);
            if (type == FV_F32)
                vectors[k + 4] = (uint8x16_t)lower;
        }
        fvi_transpose_squares(vectors, width, 16 / width);
        if (type == FV_F32)
            fvi_transpose_squares(vectors + 4, 4, 4);
        FVI_EACH (y, 8) {
            if (type == FV_U8)
                vst1_u8(rows[y] + i, vqmovn_u16((uint16x8_t)vectors[y]));
            else
                vst1q_u8(rows[y] + i * fvi_get_element_bytes(type), vectors[y]);
        }
    }
}

static void store_float(uint8_t *const rows[FVI_FILTER_ROWS], const void *columns, fv_type type,
                        size_t count)
{
    WITH_FILTERED_TYPE(type, store_typed, rows, columns, count);
}

FVI_DEFINE_VARIANT(fvi_filter_float, neon, .vector_width = FLOAT_WIDTH, .sum_rows = sum_float_rows,
                   .transpose = transpose_float, .sum_columns = sum_float_columns,
                   .store = store_float);
