/* The points of a polygon, as plane vectors in double precision and as integer keys. */
#pragma once

#include "reference/kernel.h"

#include <fovea/polygon.h>

typedef struct {
    double x, y;
} fvi_vector;

FVI_INLINE fvi_vector fvi_get_vertex(const fv_polygon *polygon, int index)
{
    if (polygon->type == FV_S32) {
        fv_int_point point = ((const fv_int_point *)polygon->points)[index];
        return (fvi_vector){point.x, point.y};
    }
    fv_point point = ((const fv_point *)polygon->points)[index];
    return (fvi_vector){point.x, point.y};
}

FVI_INLINE fvi_vector fvi_subtract_vectors(fvi_vector a, fvi_vector b)
{
    return (fvi_vector){a.x - b.x, a.y - b.y};
}

FVI_INLINE double fvi_compute_dot(fvi_vector a, fvi_vector b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if `b` is clockwise of `a` on the screen. */
FVI_INLINE double fvi_compute_cross(fvi_vector a, fvi_vector b)
{
    return a.x * b.y - a.y * b.x;
}

FVI_INLINE double fvi_compute_squared_distance(fvi_vector a, fvi_vector b)
{
    return fvi_compute_dot(fvi_subtract_vectors(a, b), fvi_subtract_vectors(a, b));
}

/* From `point` to the segment between `start` and `end`. */
FVI_INLINE double fvi_compute_squared_segment_distance(fvi_vector point, fvi_vector start,
                                                       fvi_vector end)
{
    fvi_vector edge = fvi_subtract_vectors(end, start), offset = fvi_subtract_vectors(point, start);
    double projection = fvi_compute_dot(edge, offset), length = fvi_compute_dot(edge, edge);
    if (projection <= 0 || projection >= length)
        return fvi_compute_squared_distance(point, projection <= 0 ? start : end);
    double cross = fvi_compute_cross(edge, offset);
    return cross * cross / length;
}

/* A key orders as its coordinate does. It is an S32 itself, and the sign and magnitude of an F32 in
 * two's complement, so that −0 and +0 are equal. */
FVI_INLINE int32_t fvi_get_coordinate_key(const fv_polygon *polygon, int index, int axis)
{
    int32_t bits;
    memcpy(&bits, (const int32_t *)polygon->points + 2 * (size_t)index + axis, sizeof bits);
    return polygon->type == FV_F32 && bits < 0 ? -(bits & INT32_MAX) : bits;
}

FVI_INLINE double fvi_decode_coordinate_key(int32_t key, fv_type type)
{
    if (type == FV_S32)
        return key;
    return fvi_bitcast_to_f32(key < 0 ? (uint32_t)-key | 1u << 31 : (uint32_t)key);
}

/* A box of keys, by axis. */
typedef struct {
    int32_t low[2], high[2];
} fvi_key_box;
