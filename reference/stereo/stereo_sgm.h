/* The kernels of semi-global matching. They maximize similarity, the number of equal census bits,
 * because saturating subtraction then normalizes a path and applies its large penalty at once:
 *
 *     score[i] = similarity[i] + max(state[i], state[i ± 1] − small_penalty)
 *     state[i] = max(score[i] − (max(score) − large_penalty), 0)
 *
 * A path starts with every state at large_penalty. The conventional cost is 24 + large_penalty −
 * score. Arrays over pixels and indices have `index_count` bytes for each pixel, in an order that
 * is the variant's own, so a row's aggregation and selection must have the same tier. */
#pragma once

#include "reference/stereo/disparity.h"

enum { FVI_CENSUS_PLANES = 3, FVI_CENSUS_BITS = 8 * FVI_CENSUS_PLANES };

/* Bit 7 − i % 8 of plane i / 8 is samples[i][x] < center[x], XOR that bit of `inversion`. `count`
 * is a multiple of 16, and the distance between planes. */
FVI_DEFINE_KERNEL_TYPE(fvi_census_variant, void, const uint8_t *center,
                       const uint8_t *const *samples, uint8_t *planes, size_t count,
                       uint8_t inversion);
FVI_DECLARE_TYPED_KERNEL(fvi_census_variant, fvi_census, neon, scalar);

typedef struct {
    size_t count, index_count;
    size_t plane_bytes;
    uint8_t small_penalty, large_penalty;
    int uniqueness_ratio;
    uint8_t *census[2]; /* left, inverted; and right, at index 0 */
    uint8_t *vertical;  /* the states of the paths from above */
    uint8_t *similarities, *totals;
    uint8_t *census_phases; /* scratch: FVI_CENSUS_PLANES·fvi_get_phase_bytes() */
} fvi_sgm_row;

/* The NEON variant deinterleaves a plane by index_count / 16, into phases that are each padded. It
 * reads up to this many bytes from the start of a plane of the right census. */
FVI_INLINE size_t fvi_get_phase_bytes(const fvi_sgm_row *row)
{
    return fvi_round_up(row->plane_bytes, row->index_count) + 64;
}

/* Advances `vertical` by one row, and writes the sum of the three paths' scores to `totals`. With
 * `is_warm_up`, only `vertical` is needed. */
FVI_DEFINE_KERNEL_TYPE(fvi_sgm_aggregate_variant, void, const fvi_sgm_row *row, bool is_warm_up);
FVI_DECLARE_TYPED_KERNEL(fvi_sgm_aggregate_variant, fvi_sgm_aggregate, neon, scalar);

/* The total of a pixel that matches perfectly. Subtracting a total from it gives a cost. */
FVI_INLINE int fvi_get_max_total(const fvi_sgm_row *row)
{
    return 3 * (FVI_CENSUS_BITS + row->large_penalty);
}

/* Writes each pixel's first maximum total to `peaks`, as 256·total + index, and to `winners`, with
 * the uniqueness test. Accesses `count` pixels rounded up to 16, and may overwrite `totals`. */
FVI_DEFINE_KERNEL_TYPE(fvi_sgm_select_variant, void, const fvi_sgm_row *row, uint16_t *peaks,
                       const fvi_winners *winners);
FVI_DECLARE_TYPED_KERNEL(fvi_sgm_select_variant, fvi_sgm_select, neon, scalar);
