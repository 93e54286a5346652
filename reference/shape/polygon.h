/* The passes over a polygon's points. Each states its minimum count. */
#pragma once

#include "reference/shape/vector.h"

/* The minimum and maximum keys of at least one point. */
FVI_DEFINE_KERNEL_TYPE(fvi_bound_points_variant, fvi_key_box, const fv_polygon *polygon);
FVI_DECLARE_TYPED_KERNEL(fvi_bound_points_variant, fvi_bound_points, neon, scalar);

/* Σ points[i − 1] × points[i] around at least one point, modulo 2⁶⁴: twice the signed area. */
FVI_DEFINE_KERNEL_TYPE(fvi_sum_crosses_variant, int64_t, const fv_int_point *points, int count);
FVI_DECLARE_TYPED_KERNEL(fvi_sum_crosses_variant, fvi_sum_crosses, neon, scalar);

FVI_INLINE uint64_t fvi_compute_integer_cross(fv_int_point a, fv_int_point b)
{
    return (uint64_t)((int64_t)a.x * b.y) - (uint64_t)((int64_t)a.y * b.x);
}

/* An edge of |dx| by |dy| has min(|dx|, |dy|) diagonal steps and ||dx| − |dy|| straight ones. It is
 * oblique if it has both. */
typedef struct {
    int32_t straight_count, diagonal_count;
    bool has_oblique_edge;
} fvi_edge_steps;

FVI_INLINE void fvi_add_edge_steps(fvi_edge_steps *steps, fv_int_point a, fv_int_point b)
{
    int dx = __builtin_abs(b.x - a.x), dy = __builtin_abs(b.y - a.y);
    steps->straight_count += __builtin_abs(dx - dy);
    steps->diagonal_count += fvi_min(dx, dy);
    steps->has_oblique_edge |= dx && dy && dx != dy;
}

/* Sums the steps of an open chain. `count` times any |dx| or |dy| is below 2³¹. */
FVI_DEFINE_KERNEL_TYPE(fvi_count_edge_steps_variant, fvi_edge_steps, const fv_int_point *points,
                       int count);
FVI_DECLARE_TYPED_KERNEL(fvi_count_edge_steps_variant, fvi_count_edge_steps, neon, scalar);

typedef struct {
    bool turns_right, turns_left;
    bool has_reversal;   /* two edges are collinear, and do not point the same way */
    int half_turn_count; /* changes between edges for which fvi_is_forward() differs */
} fvi_turns;

FVI_INLINE bool fvi_is_forward(fvi_vector edge)
{
    return edge.x > 0 || (edge.x == 0 && edge.y > 0);
}

FVI_INLINE void fvi_add_turn(fvi_turns *turns, fvi_vector previous, fvi_vector edge)
{
    double cross = fvi_compute_cross(previous, edge);
    turns->turns_right |= cross > 0;
    turns->turns_left |= cross < 0;
    turns->has_reversal |= cross == 0 && fvi_compute_dot(previous, edge) <= 0;
    turns->half_turn_count += fvi_is_forward(edge) != fvi_is_forward(previous);
}

/* Adds the turns at points `first` up to `end`, each of which has a point before and after it. */
void fvi_add_turns(fvi_turns *turns, const fv_polygon *polygon, int first, int end);

/* The turns of an open chain. Once it has turned both ways, the other members are unspecified. */
FVI_DEFINE_KERNEL_TYPE(fvi_find_turns_variant, fvi_turns, const fv_polygon *polygon);
/* For S32 points whose edges are within ±32767 on each axis. */
FVI_DECLARE_TYPED_KERNEL(fvi_find_turns_variant, fvi_find_integer_turns, neon, scalar);
/* For coordinates within ±2²⁴. */
FVI_DECLARE_TYPED_KERNEL(fvi_find_turns_variant, fvi_find_float_turns, neon, scalar);

typedef struct {
    double squared_distance; /* to the nearest edge */
    bool is_inside;          /* by the even-odd rule */
} fvi_point_location;

/* Updates `location` with the edge that ends at point `index`. */
void fvi_add_edge_to_location(fvi_point_location *location, const fv_polygon *polygon, int index,
                              fv_point point);

/* The location with respect to every edge of at least one point. NEON requires coordinates within
 * ±2²⁴. */
FVI_DEFINE_KERNEL_TYPE(fvi_locate_point_variant, fvi_point_location, const fv_polygon *polygon,
                       fv_point point);
FVI_DECLARE_TYPED_KERNEL(fvi_locate_point_variant, fvi_locate_point, neon, scalar);
