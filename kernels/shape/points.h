/* Four points of a polygon, as a vector of x and a vector of y. */
#pragma once

#include "kernels/common/keys.h"
#include "reference/shape/vector.h"

/* The bits of points `index` to `index` + 3. */
FVI_INLINE int32x4x2_t fvi_load_points(const void *points, int index)
{
    return vld2q_s32((const int32_t *)points + 2 * (size_t)index);
}

/* The same points as floats. S32 converts exactly within ±2²⁴. */
FVI_INLINE float32x4x2_t fvi_load_float_points(const void *points, int index, fv_type type)
{
    int32x4x2_t bits = fvi_load_points(points, index);
    if (type == FV_S32)
        return (float32x4x2_t){{vcvtq_f32_s32(bits.val[0]), vcvtq_f32_s32(bits.val[1])}};
    return (float32x4x2_t){{(float32x4_t)bits.val[0], (float32x4_t)bits.val[1]}};
}

/* Those floats minus `origin`, rounded once. */
FVI_INLINE float32x4x2_t fvi_load_offsets(const fv_polygon *polygon, int index, fv_point origin)
{
    float32x4x2_t points = fvi_load_float_points(polygon->points, index, polygon->type);
    return (float32x4x2_t){{vsubq_f32(points.val[0], vdupq_n_f32(origin.x)),
                            vsubq_f32(points.val[1], vdupq_n_f32(origin.y))}};
}

/* As fvi_get_coordinate_key(). */
FVI_INLINE int32x4_t fvi_convert_to_keys(int32x4_t bits, fv_type type)
{
    return type == FV_S32 ? bits : fvi_convert_floats_to_keys((float32x4_t)bits);
}

FVI_INLINE int32x4x2_t fvi_subtract_points(int32x4x2_t a, int32x4x2_t b)
{
    return (int32x4x2_t){{vsubq_s32(a.val[0], b.val[0]), vsubq_s32(a.val[1], b.val[1])}};
}

/* Adds the four products of `a` and `b` to two 64-bit sums, which wrap. */
FVI_INLINE int64x2_t fvi_add_products(int64x2_t sums, int32x4_t a, int32x4_t b)
{
    return vmlal_high_s32(vmlal_s32(sums, vget_low_s32(a), vget_low_s32(b)), a, b);
}

/* The bits of x² + y², which order as unsigned integers. */
FVI_INLINE uint32x4_t fvi_compute_squared_lengths(float32x4_t x, float32x4_t y)
{
    return (uint32x4_t)vaddq_f32(vmulq_f32(x, x), vmulq_f32(y, y));
}
