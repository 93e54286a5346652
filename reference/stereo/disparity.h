/* What both matchers share. They number disparities by `index`, from the largest down, so that
 * consecutive indices are consecutive pixels of the right image. */
#pragma once

#include "reference/kernel.h"

enum { FVI_REJECTED_INDEX = 0xFFFF };

/* A row's winners. Each array is padded to a multiple of 16 pixels. */
typedef struct {
    uint16_t *index; /* or FVI_REJECTED_INDEX */
    uint16_t *cost;
    /* At index - 1 and index + 1. At an end of the range, both are the one that exists. */
    uint16_t *previous_cost, *next_cost;
} fvi_winners;

/* dst = 16·(max_disparity − index) + round(8·(next − previous) / (max(next, previous) − cost)),
 * with ties away from 0, or `invalid_value`. `count` is a multiple of 16. */
FVI_DEFINE_KERNEL_TYPE(fvi_refine_disparity_variant, void, const fvi_winners *winners, int16_t *dst,
                       size_t count, int max_disparity, int invalid_value);
FVI_DECLARE_TYPED_KERNEL(fvi_refine_disparity_variant, fvi_refine_disparity, neon, scalar);

/* The largest cost that makes a winner of `cost` ambiguous. */
FVI_INLINE uint32_t fvi_get_uniqueness_limit(uint32_t cost, uint32_t ratio)
{
    return cost + cost * ratio / 100;
}
