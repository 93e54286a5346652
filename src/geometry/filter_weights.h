/* The filters of the separable resampler, and their tables of weights. */
#pragma once

#include "reference/geometry/axis.h"
#include "reference/geometry/resize_filter.h"

/* An antialiased filter widens with the reduction, and drops the taps beyond the ends. Any other
 * replicates the ends. */
typedef struct {
    fvi_axis axis; /* bilinear, area, bicubic or Lanczos */
    bool is_antialiased;
    double scale, radius; /* in source samples */
    int tap_count;        /* at most the source's size */
} fvi_filter;

fvi_filter fvi_make_filter(fvi_axis axis, bool is_antialiased);

/* The first of the `tap_count` source samples of an output sample. It never decreases. */
int fvi_get_first_tap(const fvi_filter *filter, int index);

FVI_INLINE fv_window fvi_get_tap_window(const fvi_filter *filter, int index)
{
    int first = fvi_get_first_tap(filter, index);
    return (fv_window){first, first + filter->tap_count};
}

/* The memory of a table of `count` samples and `weight_count` weights, padding excluded. */
size_t fvi_get_weights_bytes(size_t count, size_t weight_count);

FVI_INLINE size_t fvi_get_filter_table_bytes(const fvi_filter *filter)
{
    size_t count = (size_t)filter->axis.count;
    return fvi_get_weights_bytes(count, count * (size_t)filter->tap_count);
}

/* The table that is at `memory`. */
fvi_filter_axis fvi_get_filter_axis(const fvi_filter *filter, const void *memory);

/* Float weights sum to `gain`, and omit the zeros at each end of a span. */
void fvi_compute_weights(const fvi_filter *filter, void *memory, bool is_fixed, float gain);
