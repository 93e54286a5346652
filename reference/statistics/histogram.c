/* Scalar histograms: counts[bin(src)]++. An image has fewer than 2³² pixels, so counts fit U32. */
#include "reference/statistics/histogram.h"

FVI_SCALAR_KERNEL(fvi_count_bytes)
{
    const uint8_t *src = fvi_get_input(args, 0);
    fvi_byte_counts *counts = args->state;
    for (size_t i = 0, count = args->count; i < count; i++)
        counts->tables[i % FVI_BYTE_TABLES][src[i]]++;
}

FVI_SCALAR_KERNEL(fvi_count_masked_bytes)
{
    const uint8_t *src = fvi_get_input(args, 0), *mask = fvi_get_input(args, 1);
    fvi_byte_counts *counts = args->state;
    for (size_t i = 0, count = args->count; i < count; i++)
        counts->tables[i % FVI_BYTE_TABLES][src[i]] += mask[i] != 0;
}

FVI_SCALAR_KERNEL(fvi_count_bins)
{
    const fvi_binning params = *(const fvi_binning *)args->params;
    const void *src = fvi_get_input(args, 0);
    const uint8_t *mask = params.has_mask ? fvi_get_input(args, 1) : NULL;
    const float *edges = args->table;
    uint32_t *counts = args->state;
    for (size_t i = 0, count = args->count; i < count; i++) {
        float value = fvi_load_float(src, i, params.type),
              position = (value - params.origin) * params.scale + params.offset;
        size_t edge = (size_t)(position > params.last_edge ? params.last_edge
                               : position > 0              ? position
                                                           : 0);
        counts[edge + (value >= edges[edge])] += !mask || mask[i];
    }
}
