/* A list of the pixels of a neighbourhood, as the table of a stencil kernel. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int16_t dy, weight;
    int32_t dx_bytes;
} fvi_tap;

FVI_INLINE const uint8_t *fvi_get_tap_row(const fvi_kernel_args *args, fvi_tap tap)
{
    return (const uint8_t *)fvi_get_input_row(args, 0, tap.dy) + tap.dx_bytes;
}

/* The pixels under a shape. There is at least one. */
typedef struct {
    size_t channels, count;
    fvi_tap taps[];
} fvi_shape_taps;
