/* Elementwise kernels from gx and gy to a U8 phase. The parameter is an fv_phase_range.
 *
 * |gx| and |gy| are shifted up until the larger fills a byte. The smaller, times a table's
 * reciprocal of the larger, is their scaled ratio, under 128. Its arctangent within an octant is
 * (ratio + corrections[ratio / 4]) / 2, and three reflections give the rest of the circle. */
#pragma once

#include "reference/kernel.h"

#include <fovea/polar.h>

typedef struct {
    uint8_t reciprocals[32]; /* scale / (131 + 4 i), rounded down: for four bytes from 128 + 4 i */
    /* From an exhaustive search: the least squared error that keeps axes and diagonals exact. */
    int8_t corrections[32];
} fvi_phase_table;

/* By fv_phase_range. The scales are 21600 and 32200, and the largest errors 1.22 and 1.44. */
extern const fvi_phase_table fvi_phase_tables[2];

FVI_INLINE uint8_t fvi_get_right_angle(bool is_unsigned)
{
    return is_unsigned ? 90 : 64;
}

FVI_DECLARE_KERNEL(fvi_phase_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_phase_s32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_phase_f32, neon, scalar);
