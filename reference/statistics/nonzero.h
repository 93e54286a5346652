/* A point kernel that adds the count of elements that are not 0 to its state, a uint32_t.
 * Its parameter is the fv_type.
 *
 * An image has at most 65535² < 2³² pixels. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_count_nonzero, neon, scalar);
