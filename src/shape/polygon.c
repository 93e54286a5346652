/* The measures that take one pass over the points. */
#include "src/shape/polygon.h"

fv_polygon fv_wrap_points(const fv_point *points, int count)
{
    return (fv_polygon){points, count, FV_F32};
}

fv_polygon fv_wrap_int_points(const fv_int_point *points, int count)
{
    return (fv_polygon){points, count, FV_S32};
}

fvi_vector fvi_get_direction(double degrees)
{
    double radians = fmod(degrees, 360) * FVI_RADIANS_PER_DEGREE;
    /* Adding 2 also rounds the residue of a right angle to 0. */
    return (fvi_vector){(float)(cos(radians) + 2 - 2), (float)(sin(radians) + 2 - 2)};
}

void fv_rotated_rect_corners(fv_rotated_rect rect, fv_point corners[4])
{
    fvi_vector axis = fvi_get_direction(rect.angle);
    for (int i = 0; i < 4; i++) {
        double u = rect.width * (i == 1 || i == 2 ? 0.5 : -0.5);
        double v = rect.height * (i < 2 ? -0.5 : 0.5);
        corners[i] = (fv_point){(float)(rect.center.x + u * axis.x - v * axis.y),
                                (float)(rect.center.y + u * axis.y + v * axis.x)};
    }
}

bool fvi_check_polygon(fv_context *fv, const fv_polygon *polygon)
{
    return fvi_check_type(fv, "polygon", polygon->type, FVI_TYPES(S32) | FVI_TYPES(F32)) &&
           fvi_check_int(fv, "polygon.count", polygon->count, 0, FV_MAX_ITEMS) &&
           (!polygon->count || fvi_check_pointer(fv, "polygon.points", polygon->points));
}

static bool report_non_finite_point(fv_context *fv, const fv_polygon *polygon)
{
    int index = 0;
    while (isfinite(fvi_get_vertex(polygon, index).x + fvi_get_vertex(polygon, index).y))
        index++;
    return fvi_set_error(fv, FV_ERROR_RANGE, "point %d of polygon is not finite", index);
}

fvi_extent fvi_find_extent(fv_context *fv, const fv_polygon *polygon)
{
    fvi_key_box box =
        polygon->count ? FVI_SELECT(fv, fvi_bound_points)->run(polygon) : (fvi_key_box){0};
    fvi_vector low = {fvi_decode_coordinate_key(box.low[0], polygon->type),
                      fvi_decode_coordinate_key(box.low[1], polygon->type)};
    fvi_vector high = {fvi_decode_coordinate_key(box.high[0], polygon->type),
                       fvi_decode_coordinate_key(box.high[1], polygon->type)};
    return (fvi_extent){low, high, fvi_subtract_vectors(high, low)};
}

bool fvi_begin_measurement(fv_context *fv, const char *function, const fv_polygon *polygon,
                           const char *result_name, const void *result, fvi_extent *extent)
{
    if (!fvi_begin_call(fv, function) || !fvi_check_polygon(fv, polygon) ||
        !fvi_check_pointer(fv, result_name, result))
        return false;
    if (fv->call.mode == FVI_MODE_RECORD) {
        fvi_set_error(fv, FV_ERROR_PIPELINE,
                      "fv is a pipeline's recorder; a polygon measure needs a running context");
        return false;
    }
    *extent = fvi_find_extent(fv, polygon);
    /* Infinities and NaN have the extreme keys. */
    return isfinite(extent->size.x + extent->size.y) || report_non_finite_point(fv, polygon);
}

fv_status fvi_run_polygon_job(fv_context *fv, const fvi_polygon_job *job, size_t job_bytes,
                              size_t bytes_per_point, void (*compute)(const fvi_band *band))
{
    /* Rounded up, so that the context seldom has to grow as the contours change between frames. */
    size_t point_capacity = 4096;
    while (point_capacity < (size_t)job->polygon.count + 2)
        point_capacity *= 2;
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.width = 1,
                              .height = 1,
                              .serial = true,
                              .state_bytes = fvi_multiply_bytes(point_capacity, bytes_per_point),
                              .iterate = compute,
                              .params = job,
                              .params_bytes = job_bytes});
}

/* The edge that ends at point `index`. */
static fvi_vector get_edge(const fv_polygon *polygon, int index)
{
    return fvi_subtract_vectors(fvi_get_vertex(polygon, index),
                                fvi_get_vertex(polygon, (index ? index : polygon->count) - 1));
}

/* Σ sums[k]·ratioᵏ over an open chain. */
static double sum_float_edges(const fvi_sum_edges_variant *variant, const fv_polygon *polygon,
                              fv_point unit, double ratio, int64_t sums[3])
{
    double total = 0;
    for (int first = 0, end; first + 1 < polygon->count; first = end) {
        end = fvi_min(first + FVI_MAX_SUMMED_EDGES, polygon->count - 1);
        variant->run(polygon, first, end, unit, sums);
        total += (double)sums[0] + ((double)sums[1] + (double)sums[2] * ratio) * ratio;
        sums[0] = sums[1] = sums[2] = 0;
    }
    return total;
}

/* Twice the signed area. */
static double sum_real_crosses(fv_context *fv, const fv_polygon *polygon, const fvi_extent *extent)
{
    if (fvi_has_float_edges(polygon, extent)) {
        fv_point unit = {fvi_round_down_to_power(fmax(-extent->low.x, extent->high.x)) * 0x1p-21f,
                         fvi_round_down_to_power(fmax(-extent->low.y, extent->high.y)) * 0x1p-21f};
        int64_t sums[3] = {0};
        fvi_add_trapezoid(polygon, polygon->count - 1, 0, unit, sums);
        return sum_float_edges(FVI_SELECT(fv, fvi_sum_trapezoids), polygon, unit, 0x1p-23, sums) *
               unit.x * unit.y;
    }
    const fvi_vector origin = fvi_get_vertex(polygon, 0);
    fvi_vector previous = {0};
    double total = 0;
    for (int i = 1; i < polygon->count; i++) {
        fvi_vector offset = fvi_subtract_vectors(fvi_get_vertex(polygon, i), origin);
        total += fvi_compute_cross(previous, offset);
        previous = offset;
    }
    return total;
}

static double compute_edge_length(const fv_polygon *polygon, int index)
{
    fvi_vector edge = get_edge(polygon, index);
    return sqrt(fvi_compute_dot(edge, edge));
}

/* The length of the open chain. */
static double sum_real_lengths(fv_context *fv, const fv_polygon *polygon, const fvi_extent *extent)
{
    if (fvi_has_float_edges(polygon, extent)) {
        fv_point unit = {fvi_round_down_to_power(fmax(extent->size.x, extent->size.y)) * 0x1p-24f};
        return sum_float_edges(FVI_SELECT(fv, fvi_sum_lengths), polygon, unit, 0x1p-20,
                               (int64_t[3]){0}) *
               unit.x * 0x1p-23;
    }
    double total = 0;
    for (int i = 1; i < polygon->count; i++)
        total += compute_edge_length(polygon, i);
    return total;
}

fv_status fv_polygon_area(fv_context *fv, fv_polygon polygon, double *area)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "area", area, &extent) ||
        !fvi_is_running(fv))
        return fvi_get_status(fv);
    if (polygon.count < 3)
        *area = 0;
    else if (polygon.type == FV_S32 && extent.size.x * extent.size.y * polygon.count < 0x1p62)
        *area =
            fabs((double)FVI_SELECT(fv, fvi_sum_crosses)->run(polygon.points, polygon.count)) / 2;
    else
        *area = fabs(sum_real_crosses(fv, &polygon, &extent)) / 2;
    return FV_OK;
}

fv_status fv_polygon_perimeter(fv_context *fv, fv_polygon polygon, double *perimeter,
                               bool is_closed)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "perimeter", perimeter, &extent) ||
        !fvi_is_running(fv))
        return fvi_get_status(fv);
    *perimeter = 0;
    if (polygon.count < 2)
        return FV_OK;
    /* A contour's edges are horizontal, vertical or diagonal, and need no square roots. */
    fvi_edge_steps steps = {.has_oblique_edge = true};
    if (fvi_fits_integer_lanes(&polygon, &extent, (double)INT32_MAX / polygon.count))
        steps = FVI_SELECT(fv, fvi_count_edge_steps)->run(polygon.points, polygon.count);
    *perimeter = steps.has_oblique_edge ? sum_real_lengths(fv, &polygon, &extent)
                                        : steps.straight_count + steps.diagonal_count * sqrt(2);
    if (is_closed)
        *perimeter += compute_edge_length(&polygon, 0);
    return FV_OK;
}

fv_status fv_polygon_bounds(fv_context *fv, fv_polygon polygon, fv_rect *bounds)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "bounds", bounds, &extent) ||
        !fvi_is_running(fv))
        return fvi_get_status(fv);
    if (!polygon.count) {
        *bounds = (fv_rect){0};
        return FV_OK;
    }
    double x = floor(extent.low.x), y = floor(extent.low.y);
    double width = floor(extent.high.x) - x + 1, height = floor(extent.high.y) - y + 1;
    if (fvi_check_real(fv, "bounds.x", x, INT_MIN, INT_MAX) &&
        fvi_check_real(fv, "bounds.y", y, INT_MIN, INT_MAX) &&
        fvi_check_real(fv, "bounds.width", width, 1, INT_MAX) &&
        fvi_check_real(fv, "bounds.height", height, 1, INT_MAX))
        *bounds = (fv_rect){(int)x, (int)y, (int)width, (int)height};
    return fvi_get_status(fv);
}

fv_status fv_polygon_is_convex(fv_context *fv, fv_polygon polygon, bool *is_convex)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "is_convex", is_convex, &extent) ||
        !fvi_is_running(fv))
        return fvi_get_status(fv);
    /* The loop adds the two turns at the closing edge. The kernels report a repeated point as a
     * reversal, so after any reversal the loop recomputes every turn. */
    fvi_turns turns = {.has_reversal = true};
    if (polygon.count > 2 && fvi_fits_integer_lanes(&polygon, &extent, INT16_MAX))
        turns = FVI_SELECT(fv, fvi_find_integer_turns)->run(&polygon);
    else if (polygon.count > 2 && fvi_fits_float_lanes(&extent))
        turns = FVI_SELECT(fv, fvi_find_float_turns)->run(&polygon);
    int end = turns.has_reversal ? polygon.count : 2;
    if (turns.has_reversal)
        turns = (fvi_turns){turns.turns_right, turns.turns_left};
    fvi_vector previous = {0};
    for (int i = polygon.count - 1; i >= 0 && previous.x == 0 && previous.y == 0; i--)
        previous = get_edge(&polygon, i);
    for (int i = 0; i < end && !(turns.turns_right && turns.turns_left); i++) {
        fvi_vector edge = get_edge(&polygon, i);
        if (edge.x == 0 && edge.y == 0)
            continue;
        fvi_add_turn(&turns, previous, edge);
        previous = edge;
    }
    *is_convex =
        turns.turns_right != turns.turns_left && !turns.has_reversal && turns.half_turn_count == 2;
    return FV_OK;
}

fv_status fv_polygon_signed_distance(fv_context *fv, fv_polygon polygon, double *distance,
                                     fv_point point)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "distance", distance, &extent) ||
        !fvi_check_real(fv, "point.x", point.x, -FLT_MAX, FLT_MAX) ||
        !fvi_check_real(fv, "point.y", point.y, -FLT_MAX, FLT_MAX) || !fvi_is_running(fv))
        return fvi_get_status(fv);
    fvi_point_location location = {INFINITY, false};
    if (polygon.count)
        location = (fvi_fits_float_lanes(&extent) ? FVI_SELECT(fv, fvi_locate_point)
                                                  : &fvi_locate_point_scalar)
                       ->run(&polygon, point);
    double root = sqrt(location.squared_distance);
    *distance = location.is_inside || root == 0 ? root : -root;
    return FV_OK;
}
