/* The scalar vertical and horizontal sums, with the formulas of the contract. */
#include "reference/geometry/resize_sums.h"
#include "reference/common/convert.h"
#include "reference/geometry/pivot.h"

/* Element `i` of row `y`, minus `pivot`. F32 terms are weighted and halved first: their difference,
 * or the sum of many, could overflow. */
FVI_INLINE float load_difference(const fvi_row_sum *params, int y, size_t i, fv_type type,
                                 float pivot, float weight)
{
    float value = fvi_load_converted(fvi_get_summed_row(params, y), i, type);
    float scale = weight * fvi_get_sum_scale(type);
    return type == FV_F32 ? value * scale - pivot * scale : value - pivot;
}

FVI_INLINE void sum_rows_v(void *output, const fvi_row_sum *shared_params, size_t count,
                           fv_type type)
{
    const fvi_row_sum params = *shared_params;
    float *dst = output;
    for (size_t i = 0; i < count; i++) {
        float first = fvi_load_converted(fvi_get_summed_row(&params, params.first), i, type),
              sum = first * fvi_get_sum_scale(type), pivot = fvi_get_pivot(first), middle = -0.0f;
        for (int y = params.first + 1; y < params.last; y++)
            middle += load_difference(&params, y, i, type, pivot, params.middle_weight);
        if (params.last > params.first + 1)
            sum += type == FV_F32 ? middle : middle * params.middle_weight;
        if (params.last > params.first) {
            float last = load_difference(&params, params.last, i, type, pivot, params.last_weight);
            sum += type == FV_F32 ? last : last * params.last_weight;
        }
        dst[i] = sum;
    }
}

static void sum_floats_v(void *output, const fvi_row_sum *params, size_t count)
{
    FVI_ASSERT(params->first <= params->last);
    fv_type type = params->type;
    type == FV_U8    ? sum_rows_v(output, params, count, FV_U8)
    : type == FV_U16 ? sum_rows_v(output, params, count, FV_U16)
                     : sum_rows_v(output, params, count, FV_F32);
}

FVI_DEFINE_VARIANT(fvi_sum_floats_v, scalar, .run = sum_floats_v);

static void sum_bytes_v(void *output, const fvi_row_sum *shared_params, size_t count)
{
    FVI_ASSERT(shared_params->end_shift >= 0);
    const fvi_row_sum params = *shared_params;
    const uint8_t *first = fvi_get_summed_row(&params, params.first),
                  *last = fvi_get_summed_row(&params, params.last);
    uint16_t *dst = output;
    for (size_t i = 0; i < count; i++) {
        int sum = (first[i] * params.first_weight_q8 + last[i] * params.last_weight_q8) >>
                  params.end_shift;
        for (int y = params.full_top; y < params.full_bottom; y++)
            sum += fvi_get_summed_row(&params, y)[i] * params.full_row_weight;
        dst[i] = (uint16_t)sum;
    }
}

FVI_DEFINE_VARIANT(fvi_sum_bytes_v, scalar, .run = sum_bytes_v);

static void sum_floats_h(void *output, const void *sums, const void *table,
                         const fvi_column_sum *shared_params, size_t count)
{
    FVI_ASSERT(count % 4 == 0);
    const fvi_column_sum params = *shared_params;
    size_t elements = params.channels * FVI_SUM_LANES;
    for (size_t x = 0; x < count; x++) {
        const fvi_float_taps *taps = (const fvi_float_taps *)table + x / 4 * params.taps;
        const float *src = sums;
        for (size_t i = 0; i < elements; i++, src++) {
            float first = src[taps->offsets[x % 4] / sizeof *src], sum = first;
            float pivot = fvi_get_pivot(first);
            for (size_t tap = 1; tap < params.taps; tap++)
                sum += (src[taps[tap].offsets[x % 4] / sizeof *src] - pivot) *
                       taps[tap].weights[x % 4];
            fvi_store_float(output, x * elements + i, params.type,
                            params.type == FV_F32 ? sum + sum : sum);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_sum_floats_h, scalar, .run = sum_floats_h);

static void sum_bytes_h(void *output, const void *sums, const void *table,
                        const fvi_column_sum *shared_params, size_t count)
{
    FVI_ASSERT(count % 4 == 0);
    const fvi_column_sum params = *shared_params;
    size_t elements = params.channels * FVI_SUM_LANES;
    uint8_t *dst = output;
    for (size_t x = 0; x < count; x++) {
        const fvi_byte_taps *taps =
            (const void *)((const uint8_t *)table + x / 4 * fvi_get_byte_taps_bytes(params.taps));
        const uint16_t *src = (const uint16_t *)sums + taps->offsets[x % 4] / 2;
        for (size_t i = 0; i < elements; i++) {
            uint32_t sum = 0;
            for (size_t tap = 0; tap < params.taps; tap++)
                sum += (uint32_t)src[tap * elements + i] * taps->weights_q15[tap][x % 4];
            int mean_q5 = (int)(sum >> 16) * params.scales_q15[i % FVI_SUM_LANES] >> 15;
            *dst++ = fvi_saturate_u8((mean_q5 + 16) >> 5);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_sum_bytes_h, scalar, .run = sum_bytes_h);
