/* The scalar kernels of the separable resampler: sum = Σ tap·weight, with the roundings of the
 * contract. */
#include "reference/geometry/resize_filter.h"

#include "reference/common/convert.h"
#include "reference/common/layout.h"

static void sum_fixed_rows(void *dst, const fvi_filter_source *src, fvi_filter_span span,
                           const void *weights, size_t count)
{
    int16_t *sums = dst;
    memset(sums, 0, count * sizeof *sums);
    for (int k = 0; k < span.count; k++) {
        const uint8_t *row = fvi_get_filter_row(src, span.first + k);
        int weight = ((const int16_t *)weights)[k];
        for (size_t i = 0; i < count; i++)
            sums[i] = (int16_t)(sums[i] + fvi_multiply_q15_rounded(row[i] << 7, weight));
    }
}

static void sum_float_rows(void *dst, const fvi_filter_source *src, fvi_filter_span span,
                           const void *weights, size_t count)
{
    float *sums = dst;
    for (int k = 0; k < span.count; k++) {
        const uint8_t *row = fvi_get_filter_row(src, span.first + k);
        float weight = ((const float *)weights)[k];
        for (size_t i = 0; i < count; i++)
            sums[i] = (k ? sums[i] : -0.0f) + fvi_load_converted(row, i, src->type) * weight;
    }
}

FVI_INLINE void transpose_elements(uint8_t *columns, const uint8_t *rows, size_t pitch,
                                   size_t bytes)
{
    for (size_t i = 0; i < pitch; i++)
        for (size_t y = 0; y < FVI_FILTER_ROWS; y++, columns += bytes)
            memcpy(columns, rows + (y * pitch + i) * bytes, bytes);
}

static void transpose_fixed(void *columns, const void *rows, size_t pitch)
{
    transpose_elements(columns, rows, pitch, sizeof(int16_t));
}

static void transpose_float(void *columns, const void *rows, size_t pitch)
{
    transpose_elements(columns, rows, pitch, sizeof(float));
}

FVI_INLINE void sum_columns(void *dst, const void *columns, const fvi_filter_axis *axis,
                            const fvi_filter_layout *layout, size_t first, size_t pixel_count,
                            bool is_fixed)
{
    for (size_t x = first, dst_index = 0; x < first + pixel_count; x++) {
        fvi_filter_span span = axis->spans[x];
        for (int i = 0; i < layout->channels * FVI_FILTER_ROWS; i++, dst_index++) {
            int fixed_sum = 0;
            float float_sum = -0.0f;
            int column = span.first * layout->step + layout->offsets[i / FVI_FILTER_ROWS];
            for (size_t k = 0; k < (size_t)span.count; k++, column += layout->step) {
                size_t tap = x * axis->tap_count + k;
                int src_index = column * FVI_FILTER_ROWS + i % FVI_FILTER_ROWS;
                if (is_fixed)
                    fixed_sum += fvi_multiply_q15_rounded(((const int16_t *)columns)[src_index],
                                                          ((const int16_t *)axis->weights)[tap]);
                else
                    float_sum +=
                        ((const float *)columns)[src_index] * ((const float *)axis->weights)[tap];
            }
            if (is_fixed)
                ((int16_t *)dst)[dst_index] = (int16_t)fixed_sum;
            else
                ((float *)dst)[dst_index] = float_sum;
        }
    }
}

static void sum_fixed_columns(void *dst, const void *columns, const fvi_filter_axis *axis,
                              const fvi_filter_layout *layout, size_t first, size_t pixel_count)
{
    sum_columns(dst, columns, axis, layout, first, pixel_count, true);
}

static void sum_float_columns(void *dst, const void *columns, const fvi_filter_axis *axis,
                              const fvi_filter_layout *layout, size_t first, size_t pixel_count)
{
    sum_columns(dst, columns, axis, layout, first, pixel_count, false);
}

static void store_fixed(uint8_t *const rows[FVI_FILTER_ROWS], const void *columns, fv_type type,
                        size_t count)
{
    for (size_t i = 0; i < count * FVI_FILTER_ROWS; i++) {
        int value_q5 = ((const int16_t *)columns)[i];
        fvi_store_int(rows[i % FVI_FILTER_ROWS], i / FVI_FILTER_ROWS, type,
                      type == FV_U8 ? (value_q5 + 16) >> 5 : fvi_min(value_q5 * 8, 255 << 8));
    }
}

static void store_float(uint8_t *const rows[FVI_FILTER_ROWS], const void *columns, fv_type type,
                        size_t count)
{
    for (size_t i = 0; i < count * FVI_FILTER_ROWS; i++)
        fvi_store_converted(rows[i % FVI_FILTER_ROWS], i / FVI_FILTER_ROWS,
                            ((const float *)columns)[i], type);
}

FVI_DEFINE_VARIANT(fvi_filter_fixed, scalar, .sum_rows = sum_fixed_rows,
                   .transpose = transpose_fixed, .sum_columns = sum_fixed_columns,
                   .store = store_fixed);
FVI_DEFINE_VARIANT(fvi_filter_float, scalar, .sum_rows = sum_float_rows,
                   .transpose = transpose_float, .sum_columns = sum_float_columns,
                   .store = store_float);
