/* The kernel that scales wide gradients to 16 bits. */
#pragma once

#include "reference/kernel.h"

/* A point kernel: S32 over 2^shift into S16, ties to even, from two inputs to two outputs.
 * The parameter is the shift, an int from 1 to 15. */
FVI_DECLARE_KERNEL(fvi_narrow_gradients, neon, scalar);
