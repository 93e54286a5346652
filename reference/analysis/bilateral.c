#include "reference/analysis/bilateral.h"

#include "reference/common/layout.h"

#include <stdlib.h>

/* round(sum_q5 / total_q11), by a reciprocal. */
static int divide_sum(int sum_q5, int total_q11)
{
    int shift = __builtin_clz((unsigned)total_q11) - 17, mantissa = total_q11 << shift;
    int offset = FVI_RECIPROCAL_VERTEX - mantissa;
    int guess = fvi_multiply_q15_rounded(offset, offset) + FVI_RECIPROCAL_FLOOR;
    int reciprocal = fvi_multiply_q15_rounded(guess, FVI_RECIPROCAL_NEWTON -
                                                         fvi_multiply_q15_rounded(mantissa, guess));
    return ((sum_q5 * reciprocal >> 15) + (32 >> shift)) >> (6 - shift);
}

FVI_INLINE void filter_with_tables(const fvi_kernel_args *args, int channels)
{
    const fvi_bilateral_table *table = args->table;
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t x = 0; x < (ptrdiff_t)args->count; x++) {
        const uint8_t *center = (const uint8_t *)fvi_get_input(args, 0) + x * channels;
        int total = FVI_BILATERAL_CENTER_WEIGHT, sums[3] = {0};
        for (int i = 0; i < 4 * table->ring_count; i++) {
            const int8_t *offset = fvi_bilateral_rings[i / 4][i % 4];
            const uint8_t *tap =
                (const uint8_t *)fvi_get_input_row(args, 0, offset[1]) + (x + offset[0]) * channels;
            int distance = 0;
            for (int c = 0; c < channels; c++)
                distance += abs(tap[c] - center[c]);
            distance = fvi_min(distance, UINT8_MAX);
            int root = table->roots[i / 4][distance];
            int weight = channels == 3 ? root * root
                                       : 256 * table->coarse[i / 4][distance] + root * root / 2;
            total += weight;
            for (int c = 0; c < channels; c++)
                sums[c] += weight * (tap[c] - center[c]);
        }
        for (int c = 0; c < channels; c++)
            dst[x * channels + c] =
                (uint8_t)(center[c] + divide_sum((sums[c] + 1024) >> 11, (total + 16) >> 5));
    }
}

static int compute_log_weight(const fvi_bilateral_table *table, int space_term, int distance)
{
    int scaled = fvi_multiply_q15_rounded(fvi_saturate_s16(distance * (1 << table->distance_shift)),
                                          table->distance_factor_q15);
    return fvi_saturate_s16(space_term - fvi_multiply_q15_rounded(scaled, scaled));
}

static uint32_t compute_integer_weight(int log_weight_q8)
{
    uint32_t fraction = log_weight_q8 & 255;
    uint32_t mantissa = FVI_MANTISSA_OFFSET + 64 * fraction + fraction * fraction / 8;
    return ((2 * mantissa >> ((uint32_t)fvi_clamp(-(log_weight_q8 >> 8), 0, 31) & 31)) + 1) / 2;
}

static float compute_float_weight(int log_weight_q8)
{
    uint32_t log = (uint32_t)fvi_max(log_weight_q8, FVI_MIN_FLOAT_LOG_Q8), fraction = log & 255;
    return fvi_bitcast_to_f32((log << 15) - FVI_MANTISSA_CORRECTION * fraction * (256 - fraction));
}

static void filter_with_logs(const fvi_kernel_args *args, int channels)
{
    const fvi_bilateral_table *table = args->table;
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t x = 0; x < (ptrdiff_t)args->count; x++) {
        const uint8_t *center = (const uint8_t *)fvi_get_input(args, 0) + x * channels;
        uint32_t integer_sums[4] = {0};
        float sums[4] = {0}; /* the weights' sum follows the channels' */
        for (size_t i = 0; i < table->tap_count; i++) {
            const fvi_bilateral_tap *tap = &table->taps[i];
            const uint8_t *pixel =
                (const uint8_t *)fvi_get_input_row(args, 0, tap->dy) + (x + tap->dx) * channels;
            int distance = 0;
            for (int c = 0; c < channels; c++)
                distance += abs(pixel[c] - center[c]);
            int log = compute_log_weight(table, tap->log_weight_q8, distance);
            for (int c = 0; c <= channels; c++) {
                uint32_t value = c < channels ? pixel[c] : 1;
                if (table->has_float_sums)
                    sums[c] += compute_float_weight(log) * (float)value;
                else
                    integer_sums[c] += compute_integer_weight(log) * value;
            }
        }
        for (int c = 0; !table->has_float_sums && c <= channels; c++)
            sums[c] = (float)integer_sums[c];
        for (int c = 0; c < channels; c++)
            dst[x * channels + c] =
                (uint8_t)fvi_bitcast_to_u32(sums[c] * (1 / sums[channels]) + 0x1p23f);
    }
}

FVI_INLINE void filter_bytes(const fvi_kernel_args *args, int channels)
{
    if (((const fvi_bilateral_table *)args->table)->ring_count)
        filter_with_tables(args, channels);
    else
        filter_with_logs(args, channels);
}

FVI_SCALAR_KERNEL(fvi_bilateral_gray)
{
    filter_bytes(args, 1);
}

FVI_SCALAR_KERNEL(fvi_bilateral_rgb)
{
    filter_bytes(args, 3);
}

static float compute_depth_weight(float log_weight_q23)
{
    uint32_t bits = log_weight_q23 > 0 ? (uint32_t)log_weight_q23 : 0;
    float mantissa = fvi_bitcast_to_f32((bits & 0x7FFFFF) | 0x3F800000), power = mantissa;
    for (int i = 0; i < 3; i++)
        power = power * mantissa + fvi_exp2_quartic[i];
    return fvi_bitcast_to_f32(fvi_bitcast_to_u32(power) + (bits & 0xFF800000));
}

static float add_bias(uint16_t depth)
{
    return fvi_bitcast_to_f32((uint32_t)(depth ? FVI_DEPTH_EXPONENT : FVI_HOLE_EXPONENT) << 16 |
                              depth);
}

FVI_SCALAR_KERNEL(fvi_bilateral_depth)
{
    const fvi_bilateral_table *table = args->table;
    const uint16_t *src = fvi_get_input(args, 0);
    uint16_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t x = 0; x < (ptrdiff_t)args->count; x++) {
        float total = FVI_DEPTH_CENTER_WEIGHT, sum = 0, center = add_bias(src[x]);
        for (size_t i = 1; i < table->tap_count; i++) {
            const fvi_bilateral_tap *tap = &table->taps[i];
            const uint16_t *row = fvi_get_input_row(args, 0, tap->dy);
            float difference = add_bias(row[x + tap->dx]) - center;
            float weight = compute_depth_weight(tap->log_weight_q23 -
                                                difference * difference * table->color_factor_q23);
            total += weight;
            sum += weight * difference;
        }
        dst[x] = src[x] ? (uint16_t)fvi_bitcast_to_u32(center + sum / total) : 0;
    }
}
