/* A boundary is a cycle of the vertical edges at the ends of runs: it descends left edges and
 * ascends right ones. Each row's edges are linked to those of the row above as it arrives, and the
 * finalizer follows the links. */
#include <fovea/contours.h>

#include "reference/feature/components.h"
#include "src/common/list.h"

typedef struct {
    fvi_list_shape contours, points;
    fv_contour_mode mode;
    bool lists_all_pixels;
    const fvi_find_runs_variant *find;
} contours_params;

/* Left edges have even indices. */
typedef struct {
    /* The next edge. Once traced: VISITED, plus 1 + the index of the contour that encloses the
     * region to the right of this edge. */
    uint32_t link;
    uint16_t x, y; /* of the run's first or last pixel */
} run_edge;

#define VISITED 0x80000000u

typedef struct {
    uint32_t upper_row_start, count;
    run_edge edges[];
} edge_table;

/* Links the ends of two adjacent rows' edges on the line between them. In order of x, they pair up.
 * Each cursor's edge is a left one if the index is even, and a boundary arrives at the line by an
 * upper left edge or a lower right one. */
static void link_rows(run_edge *edges, size_t upper_start, size_t lower_start, size_t end)
{
    run_edge *upper = edges + upper_start, *lower = edges + lower_start;
    const run_edge *upper_end = lower, *lower_end = edges + end;
    while (upper < upper_end && lower < lower_end) {
        /* Both cursors are at left edges. A run that touches nothing in the other row closes. */
        if (upper[1].x + 1 < lower->x) {
            upper->link = (uint32_t)(upper + 1 - edges);
            upper += 2;
            continue;
        }
        if (lower[1].x + 1 < upper->x) {
            lower[1].link = (uint32_t)(lower - edges);
            lower += 2;
            continue;
        }
        upper++->link = (uint32_t)(lower++ - edges);
        /* Both are at right edges. A gap in one row closes while the other's run spans it. */
        for (;;) {
            if (upper + 1 < upper_end && upper[1].x <= lower->x + 1) {
                upper[1].link = (uint32_t)(upper - edges);
                upper += 2;
            } else if (lower + 1 < lower_end && lower[1].x <= upper->x + 1) {
                lower->link = (uint32_t)(lower + 1 - edges);
                lower += 2;
            } else {
                break;
            }
        }
        lower++->link = (uint32_t)(upper++ - edges);
    }
    for (; upper < upper_end; upper += 2)
        upper->link = (uint32_t)(upper + 1 - edges);
    for (; lower < lower_end; lower += 2)
        lower[1].link = (uint32_t)(lower - edges);
}

static size_t get_word_bytes(int width)
{
    return ((size_t)width / 64 + 1) * sizeof(uint64_t);
}

static void add_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const contours_params *params = stage->params;
    edge_table *table = stage->shared;
    fvi_runs *runs = (void *)((uint8_t *)band->state + get_word_bytes(stage->width));
    if (band->top == 0)
        table->upper_row_start = table->count = 0;
    for (int y = band->top; y < band->bottom; y++) {
        params->find->run(fvi_get_plane_row(&band->in[0], y), runs, (size_t)stage->width,
                          band->state);
        uint32_t start = table->count;
        run_edge *edge = table->edges + start;
        for (const fvi_run *run = runs->items, *end = run + runs->count; run < end; run++) {
            fvi_run ends = *run;
            edge[0].x = ends.start;
            edge[1].x = (uint16_t)(ends.end - 1);
            edge[0].y = edge[1].y = (uint16_t)y;
            edge += 2;
        }
        table->count += 2 * runs->count;
        link_rows(table->edges, table->upper_row_start, start, table->count);
        table->upper_row_start = start;
    }
}

/* An fv_int_point as x + 2³²·y, so that one addition moves it. */
typedef int64_t packed_point;

FVI_INLINE packed_point pack_point(int64_t x, int64_t y)
{
    return x + y * (INT64_C(1) << 32);
}

/* The path from one edge's pixel to the next one's has up to three moves: a diagonal step to the
 * row that it follows, a horizontal run, and a diagonal or vertical step to the next pixel. A table
 * gives them, since branches on a boundary's shape are unpredictable. */
typedef struct {
    packed_point first_step, last_step; /* 0 if absent */
    /* Sets of directions. The start is a corner if the path arrives in one of `first_turns`. The
     * path's direction becomes (direction & kept_directions) | last_direction. */
    uint32_t first_turns, kept_directions, last_direction;
    uint16_t turns_after_first_step, turns_before_last_step; /* 0 or 1 */
} edge_transition;

/* A set with one direction. */
#define DIRECTION(dx, dy) (1u << (4 + (dx) + 3 * (dy)))

enum { MAX_TABLE_DX = 3, TABLE_COLUMNS = 2 * MAX_TABLE_DX + 2 };

/* By the next pixel's dy + 1, by whether the path starts at a right edge, and by its clamped dx. */
typedef struct {
    edge_transition entries[3 * 2 * TABLE_COLUMNS];
} transition_table;

FVI_INLINE edge_transition make_transition(int dx, int dy, int is_right_edge)
{
    /* The shape is above a move to the right, and below a move to the left. */
    int sign = (dx > 0) - (dx < 0), row_dy = sign ? (sign < 0) - is_right_edge : 0;
    int last_dy = fvi_clamp(dy - row_dy, -1, 1); /* beyond that, no boundary has the transition */
    int first_dx = row_dy ? sign : 0, last_dx = last_dy ? sign : 0;
    unsigned first = row_dy ? DIRECTION(first_dx, row_dy) : 0,
             run = dx != first_dx + last_dx ? DIRECTION(sign, 0) : 0,
             last = last_dy ? DIRECTION(last_dx, last_dy) : 0;
    unsigned first_direction = first ? first : run ? run : last;
    return (edge_transition){.first_step = pack_point(first_dx, row_dy),
                             .last_step = pack_point(last_dx, last_dy),
                             .first_turns = first_direction ? ~first_direction : 0,
                             .kept_directions = first_direction ? 0 : ~0u,
                             .last_direction = last  ? last
                                               : run ? run
                                                     : first,
                             .turns_after_first_step = first && (run || last),
                             .turns_before_last_step = run && last};
}

/* Unrolled, so that the compiler evaluates the entries. */
static void prepare_transitions(const fvi_stage *stage, void *table)
{
    (void)stage;
    edge_transition *entries = ((transition_table *)table)->entries;
    FVI_UNROLL
    for (int row = 0; row < 6; row++) {
        FVI_UNROLL
        for (int dx = -MAX_TABLE_DX; dx <= MAX_TABLE_DX; dx++)
            entries[row * TABLE_COLUMNS + dx + MAX_TABLE_DX] =
                make_transition(dx, row / 2 - 1, row % 2);
    }
}

/* A boundary that is being traced. */
typedef struct {
    fv_int_point *points;
    size_t count, capacity;
    uint32_t direction;
} tracer;

/* Without `is_listed`, the next point overwrites this one. */
FVI_INLINE void append_point(tracer *path, packed_point point, size_t is_listed, bool has_capacity)
{
    if (has_capacity || path->count < path->capacity)
        memcpy(path->points + path->count, &point, sizeof point);
    path->count += is_listed;
}

FVI_INLINE void append_corners(tracer *path, edge_transition moves, packed_point start,
                               packed_point end, bool has_capacity)
{
    append_point(path, start, (moves.first_turns & path->direction) != 0, has_capacity);
    append_point(path, start + moves.first_step, moves.turns_after_first_step, has_capacity);
    append_point(path, end - moves.last_step, moves.turns_before_last_step, has_capacity);
    path->direction = (path->direction & moves.kept_directions) | moves.last_direction;
}

FVI_INLINE void append_pixels(tracer *path, edge_transition moves, packed_point start,
                              packed_point end)
{
    append_point(path, start, moves.first_step != 0, false);
    start += moves.first_step;
    end -= moves.last_step;
    for (int sign = end > start ? 1 : -1; start != end; start += sign)
        append_point(path, start, 1, false);
    append_point(path, end, moves.last_step != 0, false);
}

/* `marks` is what a left and a right edge of this contour get as their link. */
FVI_INLINE void trace_contour(tracer *path, const transition_table *transitions, run_edge *edges,
                              size_t first, const uint32_t marks[2], bool lists_all_pixels)
{
    const edge_transition *origin = transitions->entries + 2 * TABLE_COLUMNS + MAX_TABLE_DX;
    ptrdiff_t max_unchecked_count = (ptrdiff_t)path->capacity - 3;
    run_edge *edge = edges + first, *first_edge = edge;
    size_t side = first & 1;
    packed_point start = pack_point(edge->x, edge->y);
    do {
        size_t next = edge->link;
        edge->link = marks[side];
        edge = edges + next;
        packed_point end = pack_point(edge->x, edge->y);
        int dx = fvi_clamp((int32_t)(end - start), -MAX_TABLE_DX, MAX_TABLE_DX);
        edge_transition moves =
            origin[((edge->y - (start >> 32)) * 2 + (int64_t)side) * TABLE_COLUMNS + dx];
        if (lists_all_pixels)
            append_pixels(path, moves, start, end);
        else if (__builtin_expect((ptrdiff_t)path->count <= max_unchecked_count, 1))
            append_corners(path, moves, start, end, true);
        else
            append_corners(path, moves, start, end, false);
        start = end;
        side = next & 1;
    } while (edge != first_edge);
}

/* Appends the points of the contour whose first edge in raster order is `first`. */
FVI_NOINLINE static size_t list_points(const fv_int_points *points, size_t start,
                                       const transition_table *transitions, run_edge *edges,
                                       uint32_t first, const uint32_t marks[2],
                                       bool lists_all_pixels)
{
    bool is_hole = first & 1;
    tracer path = {points->items, start, (size_t)points->capacity,
                   is_hole ? DIRECTION(1, -1) : DIRECTION(0, 0)};
    if (lists_all_pixels)
        trace_contour(&path, transitions, edges, first, marks, true);
    else
        trace_contour(&path, transitions, edges, first, marks, false);
    if (path.count == start) {
        append_point(&path, pack_point(edges[first].x, edges[first].y), 1, false);
    } else if (is_hole && !lists_all_pixels && path.direction != DIRECTION(1, -1)) {
        /* A hole starts up and to the right, so only now is its start known to be a corner. */
        if (path.count < path.capacity) {
            memmove(path.points + start + 1, path.points + start,
                    (path.count - start) * sizeof *path.points);
            path.points[start] = (fv_int_point){edges[first].x, edges[first].y};
        }
        path.count++;
    }
    return path.count;
}

/* Reorders contours from raster order to a depth-first one with the last sibling first, and links
 * them. `scratch` has three integers for each. */
static void order_contours(fv_contour *contours, int count, int *scratch)
{
    int *sizes = scratch, *positions = sizes + count, *free_ends = positions + count;
    for (int i = 0; i < count; i++)
        sizes[i] = 1;
    for (int i = count - 1; i >= 0; i--)
        if (contours[i].parent >= 0)
            sizes[contours[i].parent] += sizes[i];
    for (int i = 0, root_end = count; i < count; i++) {
        int parent = contours[i].parent;
        int *end = parent < 0 ? &root_end : &free_ends[parent];
        int siblings_end = parent < 0 ? count : positions[parent] + sizes[parent];
        contours[i].next_sibling = *end < siblings_end ? *end : -1;
        free_ends[i] = *end;
        positions[i] = *end -= sizes[i];
        contours[i].first_child = sizes[i] > 1 ? positions[i] + 1 : -1;
        contours[i].parent = parent < 0 ? -1 : positions[parent];
    }
    for (int i = 0; i < count; i++) {
        for (int target = positions[i]; target != i; target = positions[i]) {
            fv_contour displaced = contours[target];
            contours[target] = contours[i];
            contours[i] = displaced;
            positions[i] = positions[target];
            positions[target] = target;
        }
    }
}

static void trace_contours(const fvi_stage *stage)
{
    const contours_params *params = stage->params;
    fv_contours *contours = fvi_get_argument(stage, 0);
    fv_int_points *points = fvi_get_argument(stage, 1);
    edge_table *table = stage->shared;
    run_edge *edges = table->edges;
    uint32_t edge_count = table->count, found = 0;
    link_rows(edges, table->upper_row_start, edge_count, edge_count);
    size_t point_count = 0;
    contours->count = points->count = 0;
    for (uint32_t index = 0; index < edge_count; index++) {
        if (edges[index].link & VISITED)
            continue;
        bool is_hole = index & 1;
        uint32_t outside =
            index && edges[index - 1].y == edges[index].y ? edges[index - 1].link : VISITED;
        /* Holes stay untraced in this mode, so what follows an untraced edge is enclosed. */
        if (params->mode == FV_CONTOURS_EXTERNAL && (is_hole || !(outside & VISITED)))
            continue;
        uint32_t marks[2] = {outside, outside};
        marks[is_hole] = VISITED + ++found;
        size_t start = point_count;
        point_count =
            list_points(points, start, stage->table, edges, index, marks, params->lists_all_pixels);
        if (found <= (uint32_t)contours->capacity && point_count <= (size_t)points->capacity) {
            int parent = params->mode == FV_CONTOURS_TREE ? (int)(outside - VISITED) - 1 : -1;
            contours->items[contours->count++] =
                (fv_contour){(int)start, (int)(point_count - start), parent, -1, -1, is_hole};
            points->count = (int)point_count;
        }
    }
    contours->found = found;
    points->found = (int64_t)point_count;
    order_contours(contours->items, contours->count, (int *)edges); /* two edges or more each */
}

fv_status fv_find_contours(fv_context *fv, const fv_image *src, fv_contours *contours,
                           fv_int_points *points, fv_contour_mode mode, fv_contour_points selection)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_real(fv, "the pixel count of src", (double)src->width * src->height, 1,
                        FV_MAX_CONTOUR_PIXELS) ||
        !fvi_check_list(fv, "contours", contours, false) ||
        !fvi_check_list(fv, "points", points, false) ||
        !fvi_check_int(fv, "mode", (int)mode, FV_CONTOURS_EXTERNAL, FV_CONTOURS_TREE) ||
        !fvi_check_int(fv, "selection", (int)selection, FV_CONTOUR_CORNERS, FV_CONTOUR_ALL_PIXELS))
        return fvi_get_status(fv);
    contours_params params = {{sizeof(fv_contour), contours->capacity},
                              {sizeof(fv_int_point), points->capacity},
                              mode,
                              selection == FV_CONTOUR_ALL_PIXELS,
                              FVI_SELECT_FOR_COUNT(fv, fvi_find_runs, (size_t)src->width)};
    const fvi_argument lists[] = {fvi_make_list_argument("contours", FVI_WRITTEN, contours),
                                  fvi_make_list_argument("points", FVI_WRITTEN, points)};
    size_t row_runs = ((size_t)src->width + 1) / 2;
    size_t edge_bytes = fvi_multiply_bytes(row_runs * (size_t)src->height, 2 * sizeof(run_edge));
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"src", src}},
                              .arguments = lists,
                              .argument_count = 2,
                              .serial = true,
                              .shared_bytes = fvi_add_bytes(sizeof(edge_table), edge_bytes),
                              .state_bytes = get_word_bytes(src->width) + sizeof(fvi_runs) +
                                             (row_runs + 1) * sizeof(fvi_run),
                              .table_bytes = sizeof(transition_table),
                              .prepare = prepare_transitions,
                              .iterate = add_rows,
                              .finalize = trace_contours,
                              FVI_PARAMS(params)});
}

fv_polygon fv_contour_polygon(const fv_contours *contours, const fv_int_points *points, int index)
{
    if (!contours || !points || index < 0 || index >= contours->count)
        return fv_wrap_int_points(NULL, 0);
    fv_contour contour = contours->items[index];
    if (contour.first_point < 0 || contour.point_count <= 0 ||
        (int64_t)contour.first_point + contour.point_count > points->count)
        return fv_wrap_int_points(NULL, 0);
    return fv_wrap_int_points(points->items + contour.first_point, contour.point_count);
}
