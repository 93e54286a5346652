/* An elementwise kernel from F32 gx and gy to their F32 angle. With t = min/max of their
 * magnitudes, the angle in the first octant is t·P(t²), which reflections take to the others. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    float coefficients[4]; /* of P, from the constant, in the output's unit */
    float full_turn;
} fvi_angle_params;

FVI_DECLARE_KERNEL(fvi_angle, neon, scalar);
