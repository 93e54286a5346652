/* Point kernels that add the pixels of input 0 to their state, where input 1, if any, is not 0. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    fv_type type;
    int channels;
    bool has_mask, is_squared;
} fvi_sum_params;

/* S16 is biased by 32768 first. A sum of squares is at most 65535⁴, which fits U64. */
typedef struct {
    uint64_t pixel_count, sums[FV_MAX_CHANNELS], squares[FV_MAX_CHANNELS];
} fvi_integer_sums;

FVI_DECLARE_KERNEL(fvi_sum_integers, neon, scalar);
FVI_DECLARE_KERNEL(fvi_sum_gray, dot, neon, scalar); /* U8 with one channel and no mask */

/* Rounding depends on the order of additions, so that is fixed: pixel i goes to lane i % 4. A call
 * starts at the first lane, and a vector variant starts the lanes from 0. The sums are of each
 * element minus its channel's pivot. */
typedef struct {
    double sums[FV_MAX_CHANNELS][4], squares[FV_MAX_CHANNELS][4];
    uint64_t pixel_count;
    float pivots[FV_MAX_CHANNELS];
} fvi_float_sums;

FVI_DECLARE_KERNEL(fvi_sum_floats, neon, scalar);
