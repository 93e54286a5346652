/* The line path of the sampler. */
#pragma once

#include "kernels/geometry/sample_locate.h"

/* Whether a chunk of `count` pixels is one line, with enough pixels for this path to be faster. */
FVI_INLINE bool fvi_is_line(const fvi_sample_job *job, size_t count)
{
    const fvi_coordinates *coordinates = job->coordinates;
    return count > 2 * FVI_GROUP &&
           (coordinates->kind == FVI_FROM_LINES || coordinates->kind == FVI_FROM_CURVES) &&
           !coordinates->stacks_rows && fvi_has_16_bit_size(&job->sampler->src);
}

/* For a line: the count of pixels that are interior, even for bicubic sampling, after the first
 * `*skipped_count`. All counts are multiples of FVI_GROUP. */
size_t fvi_find_line(const fvi_sample_job *job, size_t first, size_t count, size_t *skipped_count);

/* As fvi_locate_pixels() for those pixels, with `bias_bytes` added to each offset. */
void fvi_locate_line(const fvi_sample_job *job, size_t first, size_t count, int32_t bias_bytes);

/* Samples those pixels of bilinear U8. */
void fvi_sample_line(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst);
