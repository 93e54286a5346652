/* Scalar medians: dst is the value of rank count / 2, from 0, among the `count` pixels of its
 * window. */
#include "reference/filter/median.h"

FVI_INLINE void compute_small_median(const fvi_kernel_args *args, fv_type type, int radius)
{
    size_t channels = *(const size_t *)args->params;
    ptrdiff_t pixel_bytes = (ptrdiff_t)(channels * fvi_get_element_bytes(type));
    for (size_t i = 0, count = args->count * channels; i < count; i++) {
        int sorted[25], length = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int value = fvi_load_int(
                    (const uint8_t *)fvi_get_input_row(args, 0, dy) + dx * pixel_bytes, i, type);
                int index = length++;
                for (; index > 0 && sorted[index - 1] > value; index--)
                    sorted[index] = sorted[index - 1];
                sorted[index] = value;
            }
        }
        fvi_store_int(fvi_get_output(args, 0), i, type, sorted[length / 2]);
    }
}

FVI_SCALAR_KERNEL(fvi_median_3_u8)
{
    compute_small_median(args, FV_U8, 1);
}

FVI_SCALAR_KERNEL(fvi_median_3_u16)
{
    compute_small_median(args, FV_U16, 1);
}

FVI_SCALAR_KERNEL(fvi_median_5_u8)
{
    compute_small_median(args, FV_U8, 2);
}

FVI_SCALAR_KERNEL(fvi_median_5_u16)
{
    compute_small_median(args, FV_U16, 2);
}

/* The median is the largest value with at most half of the pixels below it, found bit by bit. */
FVI_SCALAR_KERNEL(fvi_median_shape_u8)
{
    const fvi_shape_taps *shape = args->table;
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count * shape->channels; i < count; i++) {
        int median = 0;
        for (int bit = 128; bit; bit >>= 1) {
            size_t less_count = 0;
            for (size_t t = 0; t < shape->count; t++)
                less_count += fvi_get_tap_row(args, shape->taps[t])[i] < (median | bit);
            median |= less_count <= shape->count / 2 ? bit : 0;
        }
        dst[i] = (uint8_t)median;
    }
}

/* Adds a column to a histogram, or removes it. Returns the change in the pixels below `median`.
 */
static int count_column(const fvi_kernel_args *args, int radius, ptrdiff_t i, int change,
                        int *counts, int median)
{
    int less_count = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        int value = ((const uint8_t *)fvi_get_input_row(args, 0, dy))[i];
        counts[value] += change;
        less_count += value < median;
    }
    return change * less_count;
}

/* One histogram slides along the row. */
static void slide_histogram(const fvi_kernel_args *args, fvi_large_median_params params)
{
    ptrdiff_t channels = (ptrdiff_t)params.channels, margin = params.radius * channels;
    int rank = 2 * params.radius * (params.radius + 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t c = 0; c < channels; c++) {
        int counts[256] = {0}, median = 0, less_count = 0;
        for (ptrdiff_t i = c - margin; i < c + margin; i += channels)
            count_column(args, params.radius, i, 1, counts, median);
        for (ptrdiff_t i = c; i < (ptrdiff_t)args->count * channels; i += channels) {
            less_count += count_column(args, params.radius, i + margin, 1, counts, median);
            while (less_count > rank)
                less_count -= counts[--median];
            while (less_count + counts[median] <= rank)
                less_count += counts[median++];
            dst[i] = (uint8_t)median;
            less_count += count_column(args, params.radius, i - margin, -1, counts, median);
        }
    }
}

FVI_SCALAR_KERNEL(fvi_median_7_u8)
{
    slide_histogram(args, (fvi_large_median_params){*(const size_t *)args->params, 3});
}

/* ---- Larger squares, after Perreault and Hébert: a histogram for each column ---- */

static void update_columns(fvi_column_counts *columns, const uint8_t *src, size_t count, int change)
{
    for (size_t i = 0; i < count; i++) {
        columns[i].coarse[src[i] >> 4] += (uint8_t)change;
        columns[i].fine[src[i] >> 4][src[i] & 15] += (uint8_t)change;
    }
}

FVI_INLINE void add_bins(uint16_t sums[16], const uint8_t counts[16])
{
    for (int bin = 0; bin < 16; bin++)
        sums[bin] += counts[bin];
}

FVI_INLINE void slide_bins(uint16_t sums[16], const uint8_t added[16], const uint8_t removed[16])
{
    for (int bin = 0; bin < 16; bin++)
        sums[bin] += (uint16_t)(added[bin] - removed[bin]);
}

/* The bin that contains `*rank`, which becomes the rank within that bin. */
FVI_INLINE size_t find_bin(const uint16_t counts[16], size_t *rank)
{
    size_t bin = 0;
    while (*rank >= counts[bin])
        *rank -= counts[bin++];
    return bin;
}

/* A fine histogram is updated only when the median is in it: by sliding, or from zero if that is
 * less work. `fine_end` is the end of the window that each was last updated for. */
static void compute_channel_medians(const fvi_column_counts *columns, uint8_t *dst, size_t count,
                                    size_t channels, size_t size)
{
    uint16_t coarse[16] = {0}, fine[16][16];
    size_t window = size * channels, fine_end[16] = {0};
    for (size_t i = 0; i < window; i += channels)
        add_bins(coarse, columns[i].coarse);
    for (size_t i = 0; i < count; i += channels) {
        if (i > 0)
            slide_bins(coarse, columns[i + window - channels].coarse, columns[i - channels].coarse);
        size_t rank = size * size / 2, coarse_bin = find_bin(coarse, &rank),
               end = fine_end[coarse_bin];
        if (end <= i + window / 2) {
            memset(fine[coarse_bin], 0, sizeof fine[coarse_bin]);
            for (end = i; end < i + window; end += channels)
                add_bins(fine[coarse_bin], columns[end].fine[coarse_bin]);
        }
        for (; end < i + window; end += channels)
            slide_bins(fine[coarse_bin], columns[end].fine[coarse_bin],
                       columns[end - window].fine[coarse_bin]);
        fine_end[coarse_bin] = end;
        dst[i] = (uint8_t)(16 * coarse_bin + find_bin(fine[coarse_bin], &rank));
    }
}

FVI_SCALAR_KERNEL(fvi_median_large_u8)
{
    fvi_run_large_median(args, update_columns, compute_channel_medians);
}
