/* The prefilter of the convex hull. Both kernels take any count from 1. */
#pragma once

#include "reference/shape/vector.h"

/* The indices of the first points that are nearest the top left, top right, bottom left and bottom
 * right: those with the minimum ⌊(x + y)/2⌋, the maximum and the minimum ⌊(x − y)/2⌋, and the
 * maximum ⌊(x + y)/2⌋. F32 is first truncated to Q8, saturating. */
FVI_DEFINE_KERNEL_TYPE(fvi_find_corner_points_variant, void, const fv_polygon *polygon,
                       int indices[4]);
FVI_DECLARE_TYPED_KERNEL(fvi_find_corner_points_variant, fvi_find_corner_points, neon, scalar);

/* Orders points by the key of x and then by that of y. */
FVI_INLINE uint64_t fvi_make_point_key(int32_t x, int32_t y)
{
    return ((uint64_t)(uint32_t)x << 32 | (uint32_t)y) ^ 0x8000000080000000u;
}

/* Lists the keys of the points that are not strictly inside `inner`, and returns their count. */
FVI_DEFINE_KERNEL_TYPE(fvi_list_outer_points_variant, int, const fv_polygon *polygon,
                       fvi_key_box inner, uint64_t *keys);
FVI_DECLARE_TYPED_KERNEL(fvi_list_outer_points_variant, fvi_list_outer_points, neon, scalar);
