/* Douglas and Peucker's method, with a stack in place of recursion. */
#include "reference/shape/simplify.h"
#include "src/shape/polygon.h"

/* Deeper parts are split in their middle half, which bounds the depth by this plus O(log n). */
enum { MAX_FREE_DEPTH = 32 };

typedef struct {
    fvi_polygon_job common;
    double tolerance;
    bool is_closed;
    const fvi_find_farthest_variant *find;
} simplification_job;

typedef struct {
    int end, depth;
} pending_part;

/* Indices run up to twice the count, so that a closed polygon may start anywhere. */
FVI_INLINE fvi_vector get_wrapped_vertex(const fv_polygon *polygon, int index)
{
    return fvi_get_vertex(polygon, index < polygon->count ? index : index - polygon->count);
}

/* The index from `first` up to `end` that is farthest from the segment, or −1 if none is farther
 * than the root of `squared_limit`. */
static int find_farthest(const simplification_job *job, int first, int end,
                         const fvi_vector segment[2], double squared_limit)
{
    const fv_polygon *polygon = &job->common.polygon;
    const fvi_vector *size = &job->common.extent.size;
    fvi_farthest_search search = {polygon, segment[0], segment[1], size->x + size->y,
                                  squared_limit};
    int count = polygon->count;
    int head = first < count ? job->find->run(&search, first, fvi_min(end, count)) : -1;
    int tail = end > count ? job->find->run(&search, fvi_max(first - count, 0), end - count) : -1;
    return tail >= 0 ? tail + count : head;
}

static void simplify_polygon(const fvi_band *band)
{
    const simplification_job *job = band->stage->params;
    const fv_polygon *polygon = &job->common.polygon;
    fv_vertices *list = job->common.result;
    list->found = list->count = 0;
    if (polygon->count == 0)
        return;
    int start = 0;
    if (job->is_closed) { /* The first point may be within an edge; the farthest from it is not. */
        fvi_vector first = fvi_get_vertex(polygon, 0);
        start = find_farthest(job, 0, polygon->count, (fvi_vector[]){first, first}, -1);
    }
    pending_part *stack = band->state;
    stack[0] = (pending_part){start + polygon->count - !job->is_closed, 0};
    for (int size = 1; size > 0;) {
        pending_part *part = &stack[size - 1];
        const fvi_vector segment[] = {get_wrapped_vertex(polygon, start),
                                      get_wrapped_vertex(polygon, part->end)};
        int split =
            find_farthest(job, start + 1, part->end, segment, job->tolerance * job->tolerance);
        if (split < 0) {
            fvi_append_vertex(list, segment[0]);
            start = part->end;
            size--;
            continue;
        }
        int margin = (part->end - start) / 4;
        if (++part->depth > MAX_FREE_DEPTH)
            split = find_farthest(job, start + 1 + margin, part->end - margin, segment, -1);
        stack[size++] = (pending_part){split, part->depth};
    }
    if (!job->is_closed && polygon->count > 1)
        fvi_append_vertex(list, fvi_get_vertex(polygon, start));
}

fv_status fv_simplify_polygon(fv_context *fv, fv_polygon polygon, fv_vertices *simplified,
                              double tolerance, bool is_closed)
{
    simplification_job job = {{polygon, simplified}, tolerance, is_closed};
    if (!fvi_begin_measurement(fv, __func__, &polygon, "simplified", simplified,
                               &job.common.extent) ||
        !fvi_check_list(fv, "simplified", simplified, false) ||
        !fvi_check_real(fv, "tolerance", tolerance, 0, FLT_MAX))
        return fvi_get_status(fv);
    fvi_region input =
        fvi_get_array_region(polygon.points, (size_t)polygon.count * sizeof(fv_point));
    fvi_region output =
        fvi_get_array_region(simplified->items, (size_t)simplified->capacity * sizeof(fv_point));
    if (fvi_regions_overlap(&input, &output)) {
        fvi_set_error(fv, FV_ERROR_OVERLAP, "the items of simplified overlap polygon");
        return fvi_get_status(fv);
    }
    job.find = fvi_fits_float_lanes(&job.common.extent) ? FVI_SELECT(fv, fvi_find_farthest)
                                                        : &fvi_find_farthest_scalar;
    return fvi_run_polygon_job(fv, &job.common, sizeof job, sizeof(pending_part), simplify_polygon);
}
