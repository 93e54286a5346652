/* Elementwise kernels: dst = table[clamp(src, first, last) + offset], or table[src] for U8. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    /* Null if the state holds this pointer instead: a pipeline may rebind the table, or write it
     * during a run. */
    const void *table;
    int16_t first, last; /* the range of source values that have entries */
    int offset;
} fvi_lookup_params;

FVI_INLINE const void *fvi_get_lookup_table(const fvi_kernel_args *args)
{
    const void *table = ((const fvi_lookup_params *)args->params)->table;
    return table ? table : *(const void *const *)args->state;
}

/* `dot` uses no dot products: it identifies the out-of-order cores whose 128-bit TBL is fast. */
FVI_DECLARE_KERNEL(fvi_lookup_u8, dot, neon_out_of_order, neon, scalar);
FVI_DECLARE_KERNEL(fvi_lookup_s16, neon, scalar);
