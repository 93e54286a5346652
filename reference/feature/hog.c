/* Scalar HOG cells and blocks. A pixel at position = phase·bins + period / 2 adds
 * magnitude·(position % period) to bin position / period, and the remainder of its magnitude to
 * the bin before. hog.h bounds the sums. */
#include "reference/feature/hog.h"

#include <math.h>

static void compute_cells_scalar(const fvi_hog_rows *rows, size_t count,
                                 const fv_hog_layout *layout)
{
    size_t size = (size_t)layout->cell_size;
    uint32_t bins = (uint32_t)layout->bins, period = (uint32_t)fvi_get_hog_period(layout);
    float *dst = rows->dst, unit = 1 / (float)period;
    for (size_t cell = 0; cell < count; cell++) {
        uint32_t sums[FVI_HOG_MAX_BINS] = {0};
        for (int y = 0; y < layout->cell_size; y++) {
            const uint16_t *magnitudes = rows->src[y][0];
            const uint8_t *phases = rows->src[y][1];
            for (size_t x = cell * size; x < (cell + 1) * size; x++) {
                uint32_t magnitude = (uint32_t)fvi_min(magnitudes[x], FVI_HOG_MAX_MAGNITUDE);
                uint32_t position = phases[x] * bins + period / 2, upper_bin = position / period;
                sums[(upper_bin + bins - 1) % bins] += magnitude * (period - position % period);
                sums[upper_bin % bins] += magnitude * (position % period);
            }
        }
        for (uint32_t bin = 0; bin < bins; bin++)
            *dst++ = (float)sums[bin] * unit;
    }
}

FVI_DEFINE_VARIANT(fvi_hog_cells, scalar, .run = compute_cells_scalar);

static float compute_norm(const float *values, int count, bool is_l1)
{
    float lanes[4] = {0};
    for (int i = 0; i < (count & ~3); i++)
        lanes[i % 4] += is_l1 ? fabsf(values[i]) : values[i] * values[i];
    float sum = fvi_sum_hog_lanes(lanes);
    for (int i = count & ~3; i < count; i++)
        sum += is_l1 ? fabsf(values[i]) : values[i] * values[i];
    return is_l1 ? sum : sqrtf(sum);
}

static void normalize_blocks_scalar(const fvi_hog_rows *rows, size_t count,
                                    const fv_hog_layout *layout)
{
    int value_count = fvi_count_hog_block_values(layout),
        row_length = layout->block_cells * layout->bins;
    float *dst = rows->dst, clip = (float)layout->clip;
    for (size_t block = 0; block < count; block++, dst += value_count) {
        size_t first = block * (size_t)(layout->block_step * layout->bins);
        for (int y = 0; y < layout->block_cells; y++)
            memcpy(dst + y * row_length, (const float *)rows->src[y][0] + first,
                   (size_t)row_length * sizeof *dst);
        float scale = 1 / (compute_norm(dst, value_count, layout->norm == FV_HOG_L1) +
                           FVI_HOG_EPSILON * (float)value_count);
        if (layout->norm == FV_HOG_L2_HYS) {
            for (int i = 0; i < value_count; i++)
                dst[i] = dst[i] * scale > clip ? clip : dst[i] * scale;
            scale = 1 / (compute_norm(dst, value_count, false) + FVI_HOG_CLIPPED_EPSILON);
        }
        for (int i = 0; i < value_count; i++)
            dst[i] *= scale;
    }
}

FVI_DEFINE_VARIANT(fvi_hog_blocks, scalar, .run = normalize_blocks_scalar);
