/* Point kernels from S16 disparities to depths, and a stencil of radius 0 to 3-D points. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    float numerator;       /* 16·focal_baseline */
    int16_t min_valid;     /* in 1/16 pixel; at least 1 for depths */
    float invalid_divisor; /* the W of points that become NaN: 0, or NaN for none */
} fvi_depth_params;

FVI_DECLARE_KERNEL(fvi_depth_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_depth_u16, neon, scalar);

/* The table is the 4×4 matrix as floats, with its third column divided by 16. */
FVI_DECLARE_KERNEL(fvi_reproject, neon, scalar);
