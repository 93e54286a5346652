/* Returns the first index from `first` up to `end` whose point is farthest from a segment, and
 * raises `squared_limit` to its squared distance; or −1 if none is above that limit. Takes any
 * count. NEON requires coordinates within ±2²⁴. */
#pragma once

#include "reference/shape/vector.h"

typedef struct {
    const fv_polygon *polygon;
    fvi_vector start, end; /* two of its points, or both one position in its bounding box */
    double diameter;       /* at least the distance between any two */
    double squared_limit;
} fvi_farthest_search;

FVI_DEFINE_KERNEL_TYPE(fvi_find_farthest_variant, int, fvi_farthest_search *search, int first,
                       int end);
FVI_DECLARE_TYPED_KERNEL(fvi_find_farthest_variant, fvi_find_farthest, neon, scalar);
