/* A separable filter is a vertical pass (`_v`) and a horizontal pass (`_h`). One function,
 * specialised by direction, can implement both. */
#pragma once

#include "reference/kernel.h"

typedef enum { FVI_VERTICAL, FVI_HORIZONTAL } fvi_direction;

/* The input row, displaced by `offset` rows or columns. */
FVI_INLINE const uint8_t *fvi_get_neighbors(const fvi_kernel_args *args, fvi_direction direction,
                                            ptrdiff_t offset, size_t pixel_bytes)
{
    if (direction == FVI_VERTICAL)
        return args->in[offset][0];
    return (const uint8_t *)fvi_get_input(args, 0) + offset * (ptrdiff_t)pixel_bytes;
}
