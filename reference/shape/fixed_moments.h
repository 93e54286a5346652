/* The terms of fvi_edge_moments for any polygon, in fixed point. Armv7 has no lanes of doubles, and
 * two 32-bit words keep as many bits of the polygon's extent.
 *
 * A coordinate is an integer within ±2²⁹ and a fraction. A term is a high word and a low word,
 * which is its fraction. Multiplying a term by a coordinate divides it by 2³¹.
 *
 * The edge from a to b has the terms c = a × b / 2³¹, u = c·(a.x + b.x) and v = c·(a.y + b.y). With
 * C, U and V as their sums over the two edges at the vertex (x, y), that vertex adds
 *     order 0:  c of its outgoing edge
 *     order 1:  U,  V
 *     order 2:  (U + C·x)·x,  (U + C·x)·y,  (V + C·y)·y
 *     order 3:  U·x·x,  (2·U·y + V·x)·x,  (2·V·x + U·y)·y,  V·y·y
 * The last product of orders 2 and 3 divides by 2²⁹ instead. No low word reaches 4. */
#pragma once

#include "reference/shape/vector.h"

enum { FVI_FRACTION_BITS = 29, FVI_FRACTION_MASK = (1 << FVI_FRACTION_BITS) - 1 };

/* On one axis, a coordinate is (value − origin)·scale − center, where the product is truncated to
 * FVI_FRACTION_BITS and is within ±2³¹. `scale` is a power of two. `origin` is a value of the
 * polygon's type for which the difference is exact: as a float, or for S32 as a U32. */
typedef struct {
    double origin, scale;
    int center;
} fvi_grid_axis;

/* words[0] + words[1] / 2²⁹. Variants may split the same value differently. */
typedef struct {
    int64_t words[2];
} fvi_fixed_sum;

enum { FVI_POLYGON_SUM_COUNT = 10 };

/* Writes the sums in the order above. The polygon starts and ends at its last point, which is thus
 * two vertices with one edge each. */
FVI_DEFINE_KERNEL_TYPE(fvi_fixed_moments_variant, void, const fv_polygon *polygon,
                       const fvi_grid_axis axes[2], fvi_fixed_sum sums[FVI_POLYGON_SUM_COUNT]);
FVI_DECLARE_TYPED_KERNEL(fvi_fixed_moments_variant, fvi_fixed_moments, neon, scalar);
