/* Scalar search for the local maxima of corner responses; see corners.h. */
#include "reference/feature/corners.h"

static void find_peaks_scalar(const float *above, const float *current, const float *below,
                              const fvi_sparse *blocks, fvi_sparse *columns, float threshold)
{
    columns->count = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        for (int x = blocks->indices[i] * FVI_STRUCTURE_BLOCK, end = x + FVI_STRUCTURE_BLOCK;
             x < end; x++) {
            bool is_peak = current[x] > threshold && current[x] > current[x - 1] &&
                           current[x] >= current[x + 1];
            for (int dx = -1; is_peak && dx <= 1; dx++)
                is_peak = current[x] > above[x + dx] && current[x] >= below[x + dx];
            if (is_peak)
                columns->indices[columns->count++] = (uint16_t)x;
        }
    }
}

FVI_DEFINE_VARIANT(fvi_response_peaks, scalar, .run = find_peaks_scalar);

static void find_masked_max_scalar(const float *responses, const fvi_sparse *blocks,
                                   const uint8_t *mask, size_t count, float *max_response)
{
    for (size_t i = 0; i < blocks->count; i++) {
        size_t x = (size_t)blocks->indices[i] * FVI_STRUCTURE_BLOCK;
        for (size_t end = fvi_min_size(x + FVI_STRUCTURE_BLOCK, count); x < end; x++)
            if (mask[x] && responses[x] > *max_response)
                *max_response = responses[x];
    }
}

FVI_DEFINE_VARIANT(fvi_masked_max, scalar, .run = find_masked_max_scalar);
