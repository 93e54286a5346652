/* A point kernel. Inputs: the frame, the background and, if `has_ignore_mask`, that mask.
 * Outputs: the background and the motion mask. */
#pragma once

#include "reference/kernel.h"

/* background += alpha·(256·frame − background). The product is a signed 16-bit multiply of
 * `half_difference`, so `weight_q16` must be below 0.5. The difference is within ±65535, so its
 * half fits 16 bits. moving = |frame − round(background / 256)| > threshold, before the update. */
typedef enum {
    /* Rounds the step away from the background, which therefore always reaches the frame. */
    FVI_BLEND_SMALL_ALPHA,
    /* Rounds the step to nearest; the background converges to within half an LSB of the frame. */
    FVI_BLEND_MEDIUM_ALPHA,
    /* Steps from the frame towards the background, with a weight of 1 − alpha. */
    FVI_BLEND_LARGE_ALPHA
} fvi_blend_mode;

typedef struct {
    fvi_blend_mode blend_mode;
    int16_t weight_q16;
    uint8_t threshold;
    bool has_ignore_mask;
} fvi_motion_params;

FVI_DECLARE_KERNEL(fvi_motion, neon, scalar);
