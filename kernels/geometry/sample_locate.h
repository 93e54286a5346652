/* The first pass of the gather path. */
#pragma once

#include "reference/geometry/sample.h"

/* Whether coordinates in `src`, and its stride, fit the 16-bit lanes of a cursor. */
FVI_INLINE bool fvi_has_16_bit_size(const fv_image *src)
{
    return fvi_max(src->width, src->height) < FVI_INT16_COORDINATE_LIMIT &&
           src->stride_bytes == (int16_t)src->stride_bytes;
}

/* Fills the scratch's offsets from index 0, and its fractions unless the coordinates are patches.
 * Returns a bit for each strip that has a pixel which is not interior. */
uint32_t fvi_locate_pixels(const fvi_sample_job *job, size_t first, size_t count);

/* The exact positions, from index 0: those of FVI_FROM_POSITIONS, or a list in the scratch. */
fvi_positions fvi_read_positions(const fvi_sample_job *job, size_t first, size_t count);
