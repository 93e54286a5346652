/* Rows as runs of pixels that are not 0. Both take any count (sparse.h).
 *
 * A row has at most 65535 pixels, so `start` and `end` fit 16 bits. */
#pragma once

#include "reference/feature/sparse.h"

typedef struct {
    uint16_t start, end; /* the end is one past the last pixel */
} fvi_run;

/* The capacity includes one sentinel run. */
typedef struct {
    uint32_t count;
    uint32_t first; /* the runs in all the rows above; unused by the kernels */
    fvi_run items[];
} fvi_runs;

/* Lists the runs of `src`. `words` is scratch: a word for each 64 pixels, and one more. */
FVI_DEFINE_KERNEL_TYPE(fvi_find_runs_variant, void, const uint8_t *src, fvi_runs *runs,
                       size_t count, uint64_t *words);
FVI_DECLARE_TYPED_KERNEL(fvi_find_runs_variant, fvi_find_runs, neon, scalar);

/* Writes labels[i] to the pixels of run i, and 0 to all others. */
FVI_DEFINE_KERNEL_TYPE(fvi_fill_runs_variant, void, const fvi_runs *runs, const uint32_t *labels,
                       uint32_t *dst, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_fill_runs_variant, fvi_fill_runs, neon, scalar);
