/* A stencil kernel that keeps the extrema of input 0 in its state. If `has_mask`, it skips
 * pixels where input 1 is 0.
 *
 * A float represents every 16-bit value exactly, and x and y are below 65535, so no position is
 * UINT32_MAX. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    fv_type type;
    bool has_mask;
} fvi_min_max_params;

/* The maximum is stored negated, so both are ordered by value and then by position.
 */
typedef struct {
    float value;
    uint32_t position; /* y·65536 + x, or UINT32_MAX until a pixel is seen */
} fvi_extremum;

typedef struct {
    fvi_extremum minimum, negated_maximum;
} fvi_extrema;

FVI_INLINE uint32_t fvi_pack_position(const fvi_kernel_args *args, size_t i)
{
    return ((uint32_t)args->y << 16) + (uint32_t)args->x + (uint32_t)i;
}

FVI_INLINE bool fvi_is_less_extremum(fvi_extremum candidate, fvi_extremum current_min)
{
    return candidate.value < current_min.value ||
           (candidate.value == current_min.value && candidate.position < current_min.position);
}

FVI_INLINE void fvi_update_extremum(fvi_extremum *current_min, fvi_extremum candidate)
{
    if (fvi_is_less_extremum(candidate, *current_min))
        *current_min = candidate;
}

FVI_DECLARE_KERNEL(fvi_min_max, neon, scalar);
