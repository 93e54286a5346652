/* A point kernel from U8 pixels to U32 indices of a two-dimensional histogram: bin₀·count₁ + bin₁,
 * or `outside_index` if either value is outside its bins. */
#pragma once

#include "reference/kernel.h"

/* With offset = value − low, from 0 to `last`, the bin is (offset·multiplier + 255) >> 16. */
typedef struct {
    int channel;
    uint8_t low, last;
    uint16_t multiplier;
} fvi_histogram_axis;

typedef struct {
    int channels;
    fvi_histogram_axis axes[2];
    uint16_t second_count;
    uint32_t outside_index;
} fvi_joint_binning;

FVI_DECLARE_KERNEL(fvi_compute_joint_bins, neon, scalar);
