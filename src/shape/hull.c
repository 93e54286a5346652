/* The convex hull, by Andrew's monotone chain, and the minimum-area rectangle around it. */
#include "reference/shape/hull.h"
#include "src/feature/top_k.h"
#include "src/shape/polygon.h"

typedef struct {
    fvi_polygon_job common;
    const fvi_find_corner_points_variant *find_corners;
    const fvi_list_outer_points_variant *list_outer;
} hull_job;

/* The minimum y in a column of pixels, and the bitwise complement of the maximum. */
typedef struct {
    int32_t ends[2];
} column;

/* Scratch holds the columns, which the hull's vertices later overwrite, and then the sort keys. */
enum {
    COLUMNS_PER_POINT = 4,
    BYTES_PER_POINT = COLUMNS_PER_POINT * sizeof(column) + sizeof(uint64_t)
};

FVI_INLINE fvi_vector decode_point(uint64_t key, fv_type type)
{
    return (fvi_vector){
        fvi_decode_coordinate_key((int32_t)((uint32_t)(key >> 32) ^ 1u << 31), type),
        fvi_decode_coordinate_key((int32_t)((uint32_t)key ^ 1u << 31), type)};
}

/* Sets ends[side] to INT32_MAX wherever it is not a strict prefix minimum. Stops at the first
 * column that equals `minimum`, and returns its index. */
static int keep_prefix_minima(column *columns, int side, int32_t minimum)
{
    int x = 0;
    for (int32_t best = INT32_MAX; columns[x].ends[side] != minimum; x++) {
        int32_t end = columns[x].ends[side];
        columns[x].ends[side] = end < best ? end : INT32_MAX;
        best = fvi_min(best, end);
    }
    return x;
}

/* Lists in descending order the integer points that may be on the hull, in linear time: the column
 * ends that are a strict prefix or suffix extremum. */
static int list_column_ends(const fvi_polygon_job *job, column *columns, uint64_t *keys)
{
    int left = (int)job->extent.low.x, width = (int)job->extent.size.x + 1;
    for (int x = 0; x < width; x++)
        columns[x] = (column){{INT32_MAX, INT32_MAX}};
    const fv_int_point *point = job->polygon.points, *end = point + job->polygon.count;
    for (; point < end; point++) {
        int32_t *ends = columns[point->x - left].ends, y = point->y;
        ends[0] = fvi_min(ends[0], y);
        ends[1] = fvi_min(ends[1], ~y);
    }
    int top_x = keep_prefix_minima(columns, 0, (int32_t)job->extent.low.y);
    int bottom_x = keep_prefix_minima(columns, 1, ~(int32_t)job->extent.high.y);
    int count = 0;
    for (int x = width - 1, best_top = INT32_MAX, best_bottom = INT32_MAX; x >= 0; x--) {
        int32_t top = columns[x].ends[0], bottom = columns[x].ends[1];
        bool keeps_bottom = bottom < (x > bottom_x ? best_bottom : INT32_MAX);
        if (keeps_bottom)
            keys[count++] = fvi_make_point_key(left + x, ~bottom);
        if (top < (x > top_x ? best_top : INT32_MAX) && !(keeps_bottom && top == ~bottom))
            keys[count++] = fvi_make_point_key(left + x, top);
        best_top = fvi_min(best_top, top);
        best_bottom = fvi_min(best_bottom, bottom);
    }
    return count;
}

/* The same for any points, by sorting. A point with another in each of its four quadrants is inside
 * the hull, which holds in the box between the points that are nearest the corners. */
static int sort_outer_points(const hull_job *job, uint64_t *keys)
{
    const fv_polygon *polygon = &job->common.polygon;
    int corners[4];
    job->find_corners->run(polygon, corners);
    fvi_key_box inner = {{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}};
    for (int i = 0; i < 8; i++) {
        int corner = i / 2, axis = i % 2,
            key = fvi_get_coordinate_key(polygon, corners[corner], axis);
        if (corner >> axis & 1)
            inner.high[axis] = fvi_min(inner.high[axis], key);
        else
            inner.low[axis] = fvi_max(inner.low[axis], key);
    }
    int count = job->list_outer->run(polygon, inner, keys);
    fvi_make_heap(keys, (size_t)count);
    for (int remaining = count; remaining > 0; remaining--) {
        uint64_t minimum = fvi_pop_heap_min(keys, (size_t)remaining);
        keys[remaining - 1] = minimum;
    }
    return count;
}

/* Writes the hull to the start of the band's state, and returns its vertex count. */
static int compute_hull(const fvi_band *band)
{
    const hull_job *job = band->stage->params;
    const fv_polygon *polygon = &job->common.polygon;
    int count = polygon->count;
    if (count == 0)
        return 0;
    fvi_vector *hull = band->state;
    uint64_t *keys = (uint64_t *)((column *)band->state + COLUMNS_PER_POINT * ((size_t)count + 2));
    const fvi_extent *extent = &job->common.extent;
    bool has_dense_columns = polygon->type == FV_S32 && fvi_fits_float_lanes(extent) &&
                             extent->size.x < COLUMNS_PER_POINT * count;
    count = has_dense_columns ? list_column_ends(&job->common, band->state, keys)
                              : sort_outer_points(job, keys);
    /* The keys descend. Each chain takes only the points on its side of the line between the ends,
     * so that rounding cannot put a point in both. */
    fvi_vector first = hull[0] = decode_point(keys[count - 1], polygon->type);
    if (keys[0] == keys[count - 1])
        return 1;
    fvi_vector axis = fvi_subtract_vectors(decode_point(keys[0], polygon->type), first);
    int size = 1;
    for (int step = 1, chain_start = 1; step <= 2 * (count - 1); step++) {
        bool is_return = step >= count;
        int index = is_return ? step - (count - 1) : count - 1 - step;
        fvi_vector point = decode_point(keys[index], polygon->type);
        double side = fvi_compute_cross(axis, fvi_subtract_vectors(point, first));
        if (index != 0 && index != count - 1 && (is_return ? side <= 0 : side >= 0))
            continue;
        while (size > chain_start &&
               fvi_compute_cross(fvi_subtract_vectors(hull[size - 1], hull[size - 2]),
                                 fvi_subtract_vectors(point, hull[size - 1])) <= 0)
            size--;
        hull[size++] = point;
        if (index == 0)
            chain_start = size;
    }
    return size - 1;
}

static fv_status run_hull_job(fv_context *fv, fvi_polygon_job common,
                              void (*compute)(const fvi_band *band))
{
    hull_job job = {common, FVI_SELECT(fv, fvi_find_corner_points),
                    FVI_SELECT(fv, fvi_list_outer_points)};
    return fvi_run_polygon_job(fv, &job.common, sizeof job, BYTES_PER_POINT, compute);
}

static void list_hull(const fvi_band *band)
{
    fv_vertices *list = ((const fvi_polygon_job *)band->stage->params)->result;
    int count = compute_hull(band);
    list->found = list->count = 0;
    for (int i = 0; i < count; i++)
        fvi_append_vertex(list, ((const fvi_vector *)band->state)[i]);
}

fv_status fv_convex_hull(fv_context *fv, fv_polygon polygon, fv_vertices *hull)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "hull", hull, &extent) ||
        !fvi_check_list(fv, "hull", hull, false))
        return fvi_get_status(fv);
    return run_hull_job(fv, (fvi_polygon_job){polygon, hull, extent}, list_hull);
}

/* Advances `*index` to the vertex that is farthest along `direction`, and returns its projection on
 * it, relative to hull[0]. */
static double advance_caliper(const fvi_vector *hull, int count, int *index, fvi_vector direction)
{
    for (int step = 0; step < count; step++) {
        int next = *index + 1 < count ? *index + 1 : 0;
        if (fvi_compute_dot(fvi_subtract_vectors(hull[next], hull[*index]), direction) <= 0)
            break;
        *index = next;
    }
    return fvi_compute_dot(fvi_subtract_vectors(hull[*index], hull[0]), direction);
}

/* Rotating calipers: the minimal rectangle has a side along an edge of the hull. Projections on
 * that edge run from `low` to `high`, and on its normal from `min_v` to `max_v`, times its length.
 */
static void find_min_area_rect(const fvi_band *band)
{
    fv_rotated_rect *rect = ((const fvi_polygon_job *)band->stage->params)->result;
    const fvi_vector *hull = band->state;
    int count = compute_hull(band);
    *rect = (fv_rotated_rect){0};
    if (count == 1)
        rect->center = (fv_point){(float)hull[0].x, (float)hull[0].y};
    double best_area = INFINITY;
    for (int i = 0, front = 1, opposite = 0, back = 0; count > 1 && i < count; i++) {
        fvi_vector axis = fvi_subtract_vectors(hull[i + 1 < count ? i + 1 : 0], hull[i]);
        fvi_vector normal = {-axis.y, axis.x};
        double high = advance_caliper(hull, count, &front, axis);
        opposite = i ? opposite : front;
        double max_v = advance_caliper(hull, count, &opposite, normal);
        back = i ? back : opposite;
        double low = -advance_caliper(hull, count, &back, (fvi_vector){-axis.x, -axis.y});
        double min_v = fvi_compute_dot(fvi_subtract_vectors(hull[i], hull[0]), normal);
        double squared = fvi_compute_dot(axis, axis),
               area = (high - low) * (max_v - min_v) / squared;
        if (area >= best_area)
            continue;
        best_area = area;
        double u = (high + low) / 2 / squared, v = (max_v + min_v) / 2 / squared;
        fv_point center = {(float)(hull[0].x + u * axis.x + v * normal.x),
                           (float)(hull[0].y + u * axis.y + v * normal.y)};
        float sides[2] = {(float)((high - low) / sqrt(squared)),
                          (float)((max_v - min_v) / sqrt(squared))};
        int quarter_turns = 0;
        for (; !(axis.x > 0 && axis.y >= 0); quarter_turns++)
            axis = (fvi_vector){-axis.y, axis.x};
        float angle = (float)fabs(atan2(axis.y, axis.x) / FVI_RADIANS_PER_DEGREE);
        quarter_turns += angle >= 90;
        *rect = (fv_rotated_rect){center, sides[quarter_turns % 2], sides[1 - quarter_turns % 2],
                                  angle >= 90 ? 0 : angle};
    }
}

fv_status fv_min_area_rect(fv_context *fv, fv_polygon polygon, fv_rotated_rect *rect)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "rect", rect, &extent))
        return fvi_get_status(fv);
    return run_hull_job(fv, (fvi_polygon_job){polygon, rect, extent}, find_min_area_rect);
}
