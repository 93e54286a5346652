/* A point kernel that writes input 1, the row above, plus the running sum of the bytes of input 0
 * or of their squares. The state is that sum so far, a uint32_t: a row's squares add up to under
 * 2³².
 */
#pragma once

#include "reference/kernel.h"

typedef struct {
    bool is_squared, is_u64; /* the output is U32 unless `is_u64` */
} fvi_integral_params;

FVI_DECLARE_KERNEL(fvi_integrate, neon, scalar);

/* An optional fast path for U32 sums of the bytes: FVI_INTEGRAL_ROWS rows from their first pixel,
 * each of which is added to the one before. `above` is the output row before dst[0], and `count` is
 * a multiple of the vector width. */
enum { FVI_INTEGRAL_ROWS = 4 };
FVI_DEFINE_KERNEL_TYPE(fvi_integrate_rows_variant, void, const uint8_t *const *src,
                       const uint32_t *above, uint32_t *const *dst, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_integrate_rows_variant, fvi_integrate_rows, dot, neon);
