/* A pointwise kernel from pixels of 3 or 4 channels to hue, saturation and value.
 *
 * Both divisions shift their divisor up to 128 or more, and look its reciprocal up. Hue is
 * 30·(middle − min) / (max − min), reflected once for each pair of channels that is not in the
 * order red ≥ green ≥ blue. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int channels;
    int red; /* its channel: 0 or 2 */
} fvi_hsv_params;

/* 30 · 1024 / (129.5 + 4 i), rounded. */
extern const uint8_t fvi_hue_reciprocals[32];

FVI_DECLARE_KERNEL(fvi_hsv, neon, scalar);
