/* The smallest enclosing circle. Welzl's method runs on a few pivots, each of which is the point
 * farthest from the centre of the circle around the pivots before it. */
#include "reference/shape/simplify.h"
#include "src/shape/polygon.h"

/* Small sets, and any that need more pivots, take Welzl's method on all points. */
enum { MIN_PIVOTED_POINTS = 9, MAX_PIVOTS = 32 };

typedef struct {
    fvi_polygon_job common;
    const fvi_find_farthest_variant *find;
} circle_job;

/* Discs and the points in scratch are relative to the polygon's first point. */
typedef struct {
    fvi_vector center;
    double squared_radius;
} disc;

static bool is_outside(disc bound, fvi_vector point)
{
    return fvi_compute_squared_distance(bound.center, point) > bound.squared_radius * (1 + 1e-10);
}

static disc make_diameter_disc(fvi_vector a, fvi_vector b)
{
    return (disc){{(a.x + b.x) / 2, (a.y + b.y) / 2}, fvi_compute_squared_distance(a, b) / 4};
}

/* The smallest disc around `count` points that has `a` and `b` on its boundary. */
static disc enclose_with_chord(const fvi_vector *points, int count, fvi_vector a, fvi_vector b)
{
    disc bound = make_diameter_disc(a, b);
    fvi_vector chord = fvi_subtract_vectors(b, a);
    for (int i = 0; i < count; i++) {
        fvi_vector other = fvi_subtract_vectors(points[i], a);
        double divisor = 2 * fvi_compute_cross(chord, other);
        if (divisor == 0 || !is_outside(bound, points[i]))
            continue;
        double u = fvi_compute_dot(chord, chord), v = fvi_compute_dot(other, other);
        fvi_vector offset = {(other.y * u - chord.y * v) / divisor,
                             (chord.x * v - other.x * u) / divisor};
        bound = (disc){{a.x + offset.x, a.y + offset.y}, fvi_compute_dot(offset, offset)};
    }
    return bound;
}

/* The smallest disc around points 0 to `last` that has point `last` on its boundary. */
static disc enclose_with_point(const fvi_vector *points, int last)
{
    disc bound = {points[last], 0};
    for (int i = 0; i < last; i++)
        if (is_outside(bound, points[i]))
            bound = enclose_with_chord(points, i, points[last], points[i]);
    return bound;
}

static fvi_vector get_offset(const fv_polygon *polygon, int index)
{
    return fvi_subtract_vectors(fvi_get_vertex(polygon, index), fvi_get_vertex(polygon, 0));
}

/* Shuffling makes the expected time linear. */
static disc enclose_all_points(const fv_polygon *polygon, fvi_vector *points)
{
    uint32_t random = 1;
    for (int i = 0; i < polygon->count; i++) {
        random = random * 1664525 + 1013904223;
        size_t other = (size_t)((uint64_t)random * (uint32_t)(i + 1) >> 32);
        points[i] = points[other];
        points[other] = get_offset(polygon, i);
    }
    disc bound = {points[0], 0};
    for (int i = 1; i < polygon->count; i++)
        if (is_outside(bound, points[i]))
            bound = enclose_with_point(points, i);
    return bound;
}

static fvi_vector get_center(const fv_polygon *polygon, disc bound)
{
    fvi_vector origin = fvi_get_vertex(polygon, 0);
    return (fvi_vector){origin.x + bound.center.x, origin.y + bound.center.y};
}

static int find_farthest(const circle_job *job, fvi_vector center)
{
    const fvi_vector *size = &job->common.extent.size;
    fvi_farthest_search search = {&job->common.polygon, center, center, size->x + size->y, -1};
    return job->find->run(&search, 0, job->common.polygon.count);
}

static disc find_min_disc(const circle_job *job, fvi_vector *points)
{
    const fv_polygon *polygon = &job->common.polygon;
    disc bound = {points[0] = get_offset(polygon, 0), 0};
    for (int i = 1; polygon->count >= MIN_PIVOTED_POINTS && i <= MAX_PIVOTS; i++) {
        points[i] = get_offset(polygon, find_farthest(job, get_center(polygon, bound)));
        if (!is_outside(bound, points[i]))
            return bound;
        bound = enclose_with_point(points, i);
    }
    return enclose_all_points(polygon, points);
}

/* The radius is measured from the rounded centre, and is rounded up. */
static void find_enclosing_circle(const fvi_band *band)
{
    const circle_job *job = band->stage->params;
    const fv_polygon *polygon = &job->common.polygon;
    fv_circle *circle = job->common.result;
    *circle = (fv_circle){0};
    if (polygon->count == 0)
        return;
    fvi_vector center = get_center(polygon, find_min_disc(job, band->state));
    circle->center = (fv_point){(float)center.x, (float)center.y};
    center = (fvi_vector){circle->center.x, circle->center.y};
    double radius = sqrt(
        fvi_compute_squared_distance(center, fvi_get_vertex(polygon, find_farthest(job, center))));
    circle->radius = (float)radius < radius ? nextafterf((float)radius, INFINITY) : (float)radius;
}

fv_status fv_enclosing_circle(fv_context *fv, fv_polygon polygon, fv_circle *circle)
{
    circle_job job = {{polygon, circle}};
    if (!fvi_begin_measurement(fv, __func__, &polygon, "circle", circle, &job.common.extent))
        return fvi_get_status(fv);
    job.find = fvi_fits_float_lanes(&job.common.extent) ? FVI_SELECT(fv, fvi_find_farthest)
                                                        : &fvi_find_farthest_scalar;
    return fvi_run_polygon_job(fv, &job.common, sizeof job, sizeof(fvi_vector),
                               find_enclosing_circle);
}
