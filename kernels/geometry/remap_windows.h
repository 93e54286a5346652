/* The window path of prepared maps. */
#pragma once

#include "kernels/neon.h"
#include "reference/geometry/remap_prepared.h"

/* fvi_sample_prepared, for coordinates of fvi_weighted_windows. */
void fvi_sample_weighted_windows(const fvi_sample_job *job, size_t first, size_t count,
                                 uint8_t *dst);
