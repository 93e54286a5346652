/* The bilateral filter of any radius. The formulas and value ranges are in the contract. */
#include "kernels/analysis/bilateral.h"
#include "kernels/channels.h"

/* ---- U8 ---- */

/* 256·log₂(weight) of 16 pixels. The color term is from 0 to 32767. */
FVI_INLINE int16x8x2_t compute_log_weights(const fvi_channels *taps, const fvi_channels *centers,
                                           const fvi_bilateral_table *table, int16_t space_term,
                                           size_t channels)
{
    uint8x16_t differences[3];
    FVI_EACH (c, channels)
        differences[c] = vabdq_u8(taps->val[c], centers->val[c]);
    uint16x8x2_t distances = fvi_widen_u8(differences[0]);
    if (channels == 3) {
        distances = fvi_add_wide(differences[0], differences[1]);
        distances.val[0] = vaddw_u8(distances.val[0], vget_low_u8(differences[2]));
        distances.val[1] = vaddw_high_u8(distances.val[1], differences[2]);
    }
    int16x8x2_t logs;
    FVI_EACH (half, 2) {
        int16x8_t scaled = vqrdmulhq_n_s16(
            vqshlq_s16((int16x8_t)distances.val[half], vdupq_n_s16(table->distance_shift)),
            table->distance_factor_q15);
        logs.val[half] = vqsubq_s16(vdupq_n_s16(space_term), vqrdmulhq_s16(scaled, scaled));
    }
    return logs;
}

/* Sums of 16 pixels, as integers or floats: of weight·tap for each channel, and then of weights. */
typedef struct {
    uint32x4_t vectors[4][4];
} byte_sums;

FVI_INLINE void add_integer_tap(byte_sums *sums, const fvi_channels *taps, int16x8x2_t logs,
                                size_t channels)
{
    uint8x16_t fractions = fvi_unzip_low_bytes((uint16x8_t)logs.val[0], (uint16x8_t)logs.val[1]);
    uint16x8_t offset = vdupq_n_u16(FVI_MANTISSA_OFFSET);
    uint16x8x2_t squares = fvi_multiply_bytes_wide(fractions, fractions),
                 lines =
                     fvi_add_product((uint16x8x2_t){{offset, offset}}, fractions, vdupq_n_u8(64));
    FVI_EACH (half, 2) {
        uint16x8_t weights = vrshlq_u16(vsraq_n_u16(lines.val[half], squares.val[half], 3),
                                        vshrq_n_s16(logs.val[half], 8));
        uint32x4_t *totals = sums->vectors[channels] + 2 * half;
        totals[0] = vaddw_u16(totals[0], vget_low_u16(weights));
        totals[1] = vaddw_high_u16(totals[1], weights);
        FVI_EACH (c, channels) {
            uint16x8_t values = fvi_widen_u8(taps->val[c]).val[half];
            uint32x4_t *products = sums->vectors[c] + 2 * half;
            products[0] = vmlal_u16(products[0], vget_low_u16(weights), vget_low_u16(values));
            products[1] = vmlal_high_u16(products[1], weights, values);
        }
    }
}

FVI_INLINE void add_floats(uint32x4_t *sum, float32x4_t addend)
{
    *sum = (uint32x4_t)vaddq_f32((float32x4_t)*sum, addend);
}

FVI_INLINE void add_float_tap(byte_sums *sums, const fvi_channels *taps, int16x8x2_t logs,
                              size_t channels)
{
    FVI_EACH (half, 2)
        logs.val[half] = vmaxq_s16(logs.val[half], vdupq_n_s16(FVI_MIN_FLOAT_LOG_Q8));
    uint8x16_t fractions = fvi_unzip_low_bytes((uint16x8_t)logs.val[0], (uint16x8_t)logs.val[1]);
    uint16x8x2_t corrections =
        fvi_multiply_bytes_wide(fractions, vsubq_u8(vdupq_n_u8(0), fractions));
    uint16x8_t factor = vdupq_n_u16(FVI_MANTISSA_CORRECTION);
    FVI_EACH (half, 2) {
        uint16x8_t log = (uint16x8_t)logs.val[half], correction = corrections.val[half];
        float32x4_t weights[2] = {
            (float32x4_t)vmlsl_u16(vshll_n_u16(vget_low_u16(log), 15), vget_low_u16(correction),
                                   vget_low_u16(factor)),
            (float32x4_t)vmlsl_high_u16(vshll_high_n_u16(log, 15), correction, factor)};
        FVI_EACH (k, 2)
            add_floats(&sums->vectors[channels][2 * half + k], weights[k]);
        FVI_EACH (c, channels) {
            float32x4x2_t values = fvi_convert_u16_to_f32(fvi_widen_u8(taps->val[c]).val[half]);
            FVI_EACH (k, 2)
                add_floats(&sums->vectors[c][2 * half + k], vmulq_f32(weights[k], values.val[k]));
        }
    }
}

/* The rounded means, from floats. Adding 2²³ leaves an integer in the low bits. */
FVI_INLINE fvi_channels divide_sums(const byte_sums *sums, size_t channels)
{
    float32x4_t scales[4];
    FVI_EACH (v, 4)
        scales[v] = vdivq_f32(vdupq_n_f32(1), (float32x4_t)sums->vectors[channels][v]);
    fvi_channels pixels;
    FVI_EACH (c, channels) {
        uint32x4_t means[4];
        FVI_EACH (v, 4)
            means[v] = (uint32x4_t)vaddq_f32(vmulq_f32((float32x4_t)sums->vectors[c][v], scales[v]),
                                             vdupq_n_f32(0x1p23f));
        pixels.val[c] = fvi_unzip_low_bytes(fvi_unzip_low_halves(means[0], means[1]),
                                            fvi_unzip_low_halves(means[2], means[3]));
    }
    return pixels;
}

FVI_INLINE fvi_channels load_tap(const fvi_kernel_args *args, int y, size_t x,
                                 const fvi_bilateral_tap *tap, size_t channels)
{
    return fvi_load_channels((const uint8_t *)fvi_get_input_row(args, 0, y + tap->dy) +
                                 ((ptrdiff_t)x + tap->dx) * (ptrdiff_t)channels,
                             (int)channels, 1);
}

/* Each iteration sums one tap and starts the next, which halves its chain of dependencies. */
FVI_INLINE void filter_bytes(const fvi_kernel_args *args, bool has_float_sums, size_t channels)
{
    const fvi_bilateral_table table = *(const fvi_bilateral_table *)args->table;
    const fvi_bilateral_tap *first = ((const fvi_bilateral_table *)args->table)->taps,
                            *end = first + table.tap_count;
    for (int y = 0; y < FVI_BILATERAL_ROWS; y++) {
        for (size_t x = 0; x < args->count; x += 16) {
            fvi_channels centers = load_tap(args, y, x, first, channels), taps = centers;
            int16x8_t center_log = vdupq_n_s16(first->log_weight_q8);
            int16x8x2_t logs = {{center_log, center_log}};
            byte_sums sums = {0};
            for (const fvi_bilateral_tap *tap = first + 1; tap <= end; tap++) {
                fvi_channels next_taps = load_tap(args, y, x, tap, channels);
                int16x8x2_t next_logs =
                    compute_log_weights(&next_taps, &centers, &table, tap->log_weight_q8, channels);
                if (has_float_sums)
                    add_float_tap(&sums, &taps, logs, channels);
                else
                    add_integer_tap(&sums, &taps, logs, channels);
                taps = next_taps;
                logs = next_logs;
            }
            FVI_EACH (i, 4 * (channels + 1))
                if (!has_float_sums)
                    sums.vectors[i / 4][i % 4] =
                        (uint32x4_t)vcvtq_f32_u32(sums.vectors[i / 4][i % 4]);
            fvi_store_channels((uint8_t *)fvi_get_output_row(args, 0, y) + x * channels,
                               divide_sums(&sums, channels), (int)channels, 1);
        }
    }
}

FVI_NEON_KERNEL(fvi_bilateral_gray, .vector_width = 16, .row_count = FVI_BILATERAL_ROWS)
{
    const fvi_bilateral_table *table = args->table;
    if (table->ring_count)
        fvi_filter_gray_with_tables(args);
    else
        table->has_float_sums ? filter_bytes(args, true, 1) : filter_bytes(args, false, 1);
}

/* A tile has a halo of 2, even for a radius of 1. */
FVI_NEON_KERNEL(fvi_bilateral_rgb, .vector_width = 16, .row_count = FVI_BILATERAL_ROWS,
                .overread = 1)
{
    const fvi_bilateral_table *table = args->table;
    if (table->ring_count)
        fvi_filter_rgb_with_tables(args);
    else
        table->has_float_sums ? filter_bytes(args, true, 3) : filter_bytes(args, false, 3);
}

/* ---- Depth ---- */

/* 2²³ + pixel for 16 pixels. With `marks_holes`, a 0 becomes 2³¹. */
FVI_INLINE void load_biased_depths(const uint16_t *src, bool marks_holes, float32x4_t values[4])
{
    FVI_EACH (half, 2) {
        uint16x8_t words = vld1q_u16(src + 8 * half), exponents = vdupq_n_u16(FVI_DEPTH_EXPONENT);
        if (marks_holes)
            exponents = vbslq_u16(vceqq_u16(words, vdupq_n_u16(0)), vdupq_n_u16(FVI_HOLE_EXPONENT),
                                  exponents);
        FVI_EACH (k, 2)
            values[2 * half + k] = (float32x4_t)vzipq_u16(words, exponents).val[k];
    }
}

FVI_INLINE float32x4_t compute_depth_weights(float32x4_t log_weights_q23)
{
    uint32x4_t bits = vcvtq_u32_f32(log_weights_q23), mask = vdupq_n_u32(0x7FFFFF);
    float32x4_t mantissa = vbslq_f32(mask, (float32x4_t)bits, vdupq_n_f32(1)), power = mantissa;
    FVI_EACH (i, 3)
        power = vaddq_f32(vmulq_f32(power, mantissa), vdupq_n_f32(fvi_exp2_quartic[i]));
    return (float32x4_t)vaddq_u32((uint32x4_t)power, vbicq_u32(bits, mask));
}

FVI_NEON_KERNEL(fvi_bilateral_depth, .vector_width = 16)
{
    const fvi_bilateral_table *table = args->table;
    const uint16_t *src = fvi_get_input(args, 0);
    uint16_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0; x < args->count; x += 16) {
        float32x4_t centers[4], values[4], totals[4], sums[4] = {0};
        load_biased_depths(src + x, false, centers);
        FVI_EACH (v, 4)
            totals[v] = vdupq_n_f32(FVI_DEPTH_CENTER_WEIGHT);
        for (size_t i = 1; i < table->tap_count; i++) {
            const fvi_bilateral_tap *tap = &table->taps[i];
            load_biased_depths((const uint16_t *)fvi_get_input_row(args, 0, tap->dy) + x + tap->dx,
                               true, values);
            FVI_EACH (v, 4) {
                float32x4_t differences = vsubq_f32(values[v], centers[v]);
                float32x4_t weights = compute_depth_weights(vsubq_f32(
                    vdupq_n_f32(tap->log_weight_q23),
                    vmulq_n_f32(vmulq_f32(differences, differences), table->color_factor_q23)));
                totals[v] = vaddq_f32(totals[v], weights);
                sums[v] = vaddq_f32(sums[v], vmulq_f32(weights, differences));
            }
        }
        /* Adding 2²³ + center rounds the mean to an integer in the low bits. */
        uint32x4_t means[4];
        FVI_EACH (v, 4)
            means[v] = (uint32x4_t)vaddq_f32(centers[v], vdivq_f32(sums[v], totals[v]));
        FVI_EACH (half, 2) {
            uint16x8_t pixels = vld1q_u16(src + x + 8 * half);
            vst1q_u16(dst + x + 8 * half,
                      vandq_u16(fvi_unzip_low_halves(means[2 * half], means[2 * half + 1]),
                                vtstq_u16(pixels, pixels)));
        }
    }
}
