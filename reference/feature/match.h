/* Updates `result` with the Hamming distances from `descriptor` to `count` items, whose indices
 * start at `first_index`. `count` is a multiple of the vector width, up to FVI_MAX_COUNT. */
#pragma once

#include "reference/kernel.h"

#include <fovea/match.h>

enum { FVI_NO_DISTANCE = 257 };

typedef struct {
    int index, distance, second_distance;
} fvi_nearest;

FVI_INLINE void fvi_update_nearest(fvi_nearest *nearest, int index, int distance)
{
    nearest->second_distance =
        fvi_min(nearest->second_distance, fvi_max(distance, nearest->distance));
    nearest->index = distance < nearest->distance ? index : nearest->index;
    nearest->distance = fvi_min(nearest->distance, distance);
}

FVI_DEFINE_KERNEL_TYPE(fvi_hamming_variant, void, const fv_descriptor *descriptor,
                       const fv_descriptor *items, int first_index, size_t count,
                       fvi_nearest *result);
FVI_DECLARE_TYPED_KERNEL(fvi_hamming_variant, fvi_hamming_nearest, neon, scalar);

/* Writes the distances to any `count` of items, and returns their minimum. */
FVI_DEFINE_KERNEL_TYPE(fvi_distances_variant, int, const fv_descriptor *descriptor,
                       const fv_descriptor *items, size_t count, uint16_t *distances);
FVI_DECLARE_TYPED_KERNEL(fvi_distances_variant, fvi_hamming_distances, neon, scalar);
