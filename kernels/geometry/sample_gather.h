/* The gather path of the sampler. */
#pragma once

#include "reference/geometry/sample.h"

/* Bilinear U8 at the scratch's offsets from index `first`. The fractions of index 0 are at
 * `fractions`, and each later group's are `step_bytes` further on. */
void fvi_gather_bilinear(const fvi_sample_job *job, const fvi_fractions *fractions,
                         size_t step_bytes, size_t first, size_t count, uint8_t *dst);
