#include "reference/shape/polygon.h"

static fvi_key_box bound_points(const fv_polygon *polygon)
{
    fvi_key_box box = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int i = 0; i < polygon->count; i++) {
        FVI_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            int32_t key = fvi_get_coordinate_key(polygon, i, axis);
            box.low[axis] = fvi_min(box.low[axis], key);
            box.high[axis] = fvi_max(box.high[axis], key);
        }
    }
    return box;
}

FVI_DEFINE_VARIANT(fvi_bound_points, scalar, .run = bound_points);

static int64_t sum_crosses(const fv_int_point *points, int count)
{
    uint64_t sum = 0;
    for (int i = 0, previous = count - 1; i < count; previous = i++)
        sum += fvi_compute_integer_cross(points[previous], points[i]);
    return (int64_t)sum;
}

FVI_DEFINE_VARIANT(fvi_sum_crosses, scalar, .run = sum_crosses);

static fvi_edge_steps count_edge_steps(const fv_int_point *points, int count)
{
    fvi_edge_steps steps = {0};
    for (int i = 1; i < count; i++)
        fvi_add_edge_steps(&steps, points[i - 1], points[i]);
    return steps;
}

FVI_DEFINE_VARIANT(fvi_count_edge_steps, scalar, .run = count_edge_steps);

void fvi_add_turns(fvi_turns *turns, const fv_polygon *polygon, int first, int end)
{
    for (int i = first; i < end && !(turns->turns_right && turns->turns_left); i++) {
        fvi_vector point = fvi_get_vertex(polygon, i);
        fvi_add_turn(turns, fvi_subtract_vectors(point, fvi_get_vertex(polygon, i - 1)),
                     fvi_subtract_vectors(fvi_get_vertex(polygon, i + 1), point));
    }
}

static fvi_turns find_turns(const fv_polygon *polygon)
{
    fvi_turns turns = {0};
    fvi_add_turns(&turns, polygon, 1, polygon->count - 1);
    return turns;
}

FVI_DEFINE_VARIANT(fvi_find_integer_turns, scalar, .run = find_turns);
FVI_DEFINE_VARIANT(fvi_find_float_turns, scalar, .run = find_turns);

void fvi_add_edge_to_location(fvi_point_location *location, const fv_polygon *polygon, int index,
                              fv_point point)
{
    fvi_vector start = fvi_get_vertex(polygon, (index ? index : polygon->count) - 1);
    fvi_vector end = fvi_get_vertex(polygon, index), target = {point.x, point.y};
    double squared = fvi_compute_squared_segment_distance(target, start, end);
    if (squared < location->squared_distance)
        location->squared_distance = squared;
    if ((start.y > target.y) != (end.y > target.y))
        location->is_inside ^=
            (end.y > start.y) == (fvi_compute_cross(fvi_subtract_vectors(end, start),
                                                    fvi_subtract_vectors(target, start)) > 0);
}

static fvi_point_location locate_point(const fv_polygon *polygon, fv_point point)
{
    fvi_point_location location = {__builtin_inf(), false};
    for (int i = 0; i < polygon->count; i++)
        fvi_add_edge_to_location(&location, polygon, i, point);
    return location;
}

FVI_DEFINE_VARIANT(fvi_locate_point, scalar, .run = locate_point);
