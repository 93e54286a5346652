/* The k nearest candidates of each query: among all, under a mask, or near a predicted position.
 * Query i fills slots k·i onwards of the output, and a final step closes the gaps. */
#include "reference/feature/match.h"
#include "src/common/list.h"

#include <math.h>

enum { QUERIES, CANDIDATES, MATCHES, PREDICTIONS, GRID };
enum { CHUNK_SIZE = 64, INDEX_BITS = 32 };

typedef struct {
    fvi_list_shape lists[4];
    fv_nearest_options options;
    const fvi_distances_variant *variant;
} nearest_params;
_Static_assert(offsetof(nearest_params, lists) == 0,
               "lists must be first in the stage's parameters");

/* ---- One query ---- */

/* Keys are the distance above the index, in ascending order. */
typedef struct {
    const nearest_params *params;
    const fv_descriptor *query;
    int count, limit;
    uint64_t bound; /* a key must be below this to enter */
    uint64_t keys[FV_MAX_NEIGHBORS];
} neighbor_search;

static void init_search(neighbor_search *search, const nearest_params *params,
                        const fv_descriptor *query)
{
    search->params = params;
    search->query = query;
    search->count = 0;
    search->limit = fvi_max(params->options.count, params->options.ratio > 0 ? 2 : 1);
    search->bound = UINT64_MAX;
}

static void insert_key(neighbor_search *search, uint64_t key)
{
    int i = search->count < search->limit ? search->count++ : search->count - 1;
    for (; i > 0 && search->keys[i - 1] > key; i--)
        search->keys[i] = search->keys[i - 1];
    search->keys[i] = key;
    if (search->count == search->limit)
        search->bound = search->keys[search->count - 1];
}

/* Item i has index `indices[i]` or, if that is null, `first` + i. `mask` may be null. */
static void search_chunk(neighbor_search *search, const fv_descriptor *items, int count,
                         const int *indices, int first, const uint8_t *mask)
{
    uint16_t distances[CHUNK_SIZE];
    uint64_t min_distance =
        (uint64_t)search->params->variant->run(search->query, items, (size_t)count, distances);
    if (min_distance << INDEX_BITS > search->bound)
        return;
    for (int i = 0; i < count; i++) {
        if (distances[i] > search->bound >> INDEX_BITS)
            continue;
        int index = indices ? indices[i] : first + i;
        uint64_t key = (uint64_t)distances[i] << INDEX_BITS | (uint64_t)index;
        if (key < search->bound && (!mask || mask[index]))
            insert_key(search, key);
    }
}

/* An unused slot has a query of −1. */
static void store_neighbors(const neighbor_search *search, int query, const fv_matches *matches)
{
    const fv_nearest_options *options = &search->params->options;
    bool is_distinct = options->ratio == 0 || search->count < 2 ||
                       (int)(search->keys[0] >> INDEX_BITS) <
                           options->ratio * (int)(search->keys[1] >> INDEX_BITS);
    for (int i = 0; i < options->count; i++) {
        int distance = i < search->count && is_distinct ? (int)(search->keys[i] >> INDEX_BITS)
                                                        : FVI_NO_DISTANCE;
        matches->items[query * options->count + i] =
            distance < (options->distance_limit ? options->distance_limit : FVI_NO_DISTANCE)
                ? (fv_match){query, (int)(uint32_t)search->keys[i], distance}
                : (fv_match){-1, -1, 0};
    }
}

/* A pipeline's lists may have shrunk since they were checked. */
static int get_query_count(const fvi_stage *stage)
{
    const nearest_params *params = stage->params;
    int count = fvi_min(((const fv_descriptors *)fvi_get_argument(stage, QUERIES))->count,
                        ((const fv_matches *)fvi_get_argument(stage, MATCHES))->capacity /
                            params->options.count);
    if (stage->argument_count > PREDICTIONS)
        count = fvi_min(count, ((const fv_keypoints *)fvi_get_argument(stage, PREDICTIONS))->count);
    return fvi_min(count, stage->in[0].image ? stage->in[0].image->height : stage->height);
}

static void compact_matches(const fvi_stage *stage)
{
    fv_matches *matches = fvi_get_argument(stage, MATCHES);
    int slot_count =
        get_query_count(stage) * ((const nearest_params *)stage->params)->options.count;
    matches->count = 0;
    for (int i = 0; i < slot_count; i++)
        if (matches->items[i].query >= 0)
            matches->items[matches->count++] = matches->items[i];
    matches->found = matches->count;
}

static bool check_lists(fv_context *fv, const fv_descriptors *queries,
                        const fv_descriptors *candidates, const fv_matches *matches,
                        const fv_nearest_options *options)
{
    if (!fvi_check_list(fv, "queries", queries, true) ||
        !fvi_check_list(fv, "candidates", candidates, true) ||
        !fvi_check_list(fv, "matches", matches, false) ||
        !fvi_check_int(fv, "options.count", options->count, 1, FV_MAX_NEIGHBORS) ||
        !fvi_check_real(fv, "options.ratio", options->ratio, 0, 1) ||
        !fvi_check_int(fv, "options.distance_limit", options->distance_limit, 0, FVI_NO_DISTANCE))
        return false;
    int query_count = fvi_get_max_item_count(fv, queries);
    return matches->capacity / options->count >= query_count ||
           fvi_set_error(
               fv, FV_ERROR_RANGE,
               "matches.capacity is %d; expected options.count, %d, for each of %d queries",
               matches->capacity, options->count, query_count);
}

/* Completes a descriptor that has `iterate`. `predictions` and `grid` are both null, or neither. */
static fv_status submit_search(fv_context *fv, fvi_stage_desc desc, const fv_descriptors *queries,
                               const fv_descriptors *candidates, fv_matches *matches,
                               const fv_keypoints *predictions, fvi_argument grid,
                               fv_nearest_options options)
{
    nearest_params params = {{{sizeof(fv_descriptor), queries->capacity},
                              {sizeof(fv_descriptor), candidates->capacity},
                              {sizeof(fv_match), matches->capacity},
                              {sizeof(fv_keypoint), predictions ? predictions->capacity : 0}},
                             options,
                             FVI_SELECT(fv, fvi_hamming_distances)};
    const fvi_argument arguments[] = {fvi_make_list_argument("queries", FVI_READ, queries),
                                      fvi_make_list_argument("candidates", FVI_READ, candidates),
                                      fvi_make_list_argument("matches", FVI_WRITTEN, matches),
                                      fvi_make_list_argument("predictions", FVI_READ, predictions),
                                      grid};
    desc.arguments = arguments;
    desc.argument_count = predictions ? GRID + 1 : PREDICTIONS;
    desc.params = &params;
    desc.params_bytes = sizeof params;
    desc.width = 1;
    desc.height = fvi_max(queries->capacity, 1);
    desc.finalize = compact_matches;
    return fvi_submit_stage(fv, &desc);
}

/* ---- Among all candidates ---- */

static void search_all_candidates(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fv_descriptors *queries = fvi_get_argument(stage, QUERIES),
                         *candidates = fvi_get_argument(stage, CANDIDATES);
    const fv_image *mask = stage->in[0].image;
    int count = mask ? fvi_min(candidates->count, mask->width) : candidates->count;
    fv_window items = fvi_get_band_items(band, get_query_count(stage));
    for (int i = items.top; i < items.bottom; i++) {
        neighbor_search search;
        init_search(&search, stage->params, &queries->items[i]);
        for (int first = 0; first < count; first += CHUNK_SIZE)
            search_chunk(&search, candidates->items + first, fvi_min(count - first, CHUNK_SIZE),
                         NULL, first, mask ? fv_image_row(mask, i) : NULL);
        store_neighbors(&search, i, fvi_get_argument(stage, MATCHES));
    }
}

fv_status fv_match_nearest(fv_context *fv, const fv_descriptors *queries,
                           const fv_descriptors *candidates, const fv_image *mask,
                           fv_matches *matches, fv_nearest_options options)
{
    if (!fvi_begin_call(fv, __func__) || !check_lists(fv, queries, candidates, matches, &options) ||
        (mask && (!fvi_check_src(fv, "mask", mask, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
                  !fvi_check_int(fv, "mask.width", mask->width,
                                 fvi_get_max_item_count(fv, candidates), FV_MAX_SIDE) ||
                  !fvi_check_int(fv, "mask.height", mask->height,
                                 fvi_get_max_item_count(fv, queries), FV_MAX_SIDE))))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {.in = {{"mask", mask, .full_frame = true}},
                                 .row_cost = 2 * (size_t)candidates->capacity + 1,
                                 .iterate = search_all_candidates};
    return submit_search(fv, desc, queries, candidates, matches, NULL, (fvi_argument){0}, options);
}

/* ---- Near predicted positions ---- */

typedef struct {
    fv_point position;
    int index;
} grid_entry;

/* Square cells over the positions' bounding box, at least the radius wide, and no more of them
 * than `cell_limit`. Entries are sorted by cell, so those of a run of cells in a row are adjacent.
 */
typedef struct {
    double radius, origin[2], cells_per_pixel;
    int sides[2], cell_limit;
    int *starts; /* of each cell's entries, and then their count */
    grid_entry *entries;
} position_grid;

typedef struct {
    fvi_list_shape list;
    double radius;
} grid_params;

static bool is_finite_keypoint(fv_keypoint point)
{
    return isfinite(point.x) && isfinite(point.y);
}

static int get_cell_coordinate(const position_grid *grid, int axis, double value)
{
    double cell = (value - grid->origin[axis]) * grid->cells_per_pixel;
    return cell > 0 ? cell < grid->sides[axis] ? (int)cell : grid->sides[axis] - 1 : 0;
}

static int get_cell_index(const position_grid *grid, fv_keypoint point)
{
    return get_cell_coordinate(grid, 1, point.y) * grid->sides[0] +
           get_cell_coordinate(grid, 0, point.x);
}

/* With n positions in a box of w × h, a cell side of at least √(w·h / n) and max(w, h) / n gives at
 * most (w / side + 1)·(h / side + 1) ≤ 3n + 1 cells. */
static void fit_grid(position_grid *grid, const fv_keypoints *positions)
{
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < positions->count; i++) {
        fv_keypoint point = positions->items[i];
        for (int axis = 0; axis < 2 && is_finite_keypoint(point); axis++) {
            low[axis] = fminf(low[axis], axis ? point.y : point.x);
            high[axis] = fmaxf(high[axis], axis ? point.y : point.x);
        }
    }
    const double extent[2] = {fmax((double)high[0] - low[0], 0), fmax((double)high[1] - low[1], 0)};
    double count = fvi_max(positions->count, 1);
    double side = fmax(sqrt(extent[0] * extent[1] / count), fmax(extent[0], extent[1]) / count);
    grid->cells_per_pixel = 1 / fmax(fmax(grid->radius, 1e-6), 1.001 * side);
    for (int axis = 0; axis < 2; axis++) {
        grid->origin[axis] = low[axis];
        grid->sides[axis] = (int)(extent[axis] * grid->cells_per_pixel) + 1;
    }
    FVI_ASSERT(grid->sides[0] * grid->sides[1] <= grid->cell_limit);
}

/* A counting sort by cell. */
static void build_grid(const fvi_band *band)
{
    const fv_keypoints *positions = fvi_get_argument(band->stage, 0);
    position_grid *grid = fvi_get_argument(band->stage, 1);
    const grid_params *params = band->stage->params;
    grid->radius = params->radius;
    grid->cell_limit = 3 * params->list.capacity + 1;
    grid->entries = (void *)(grid + 1);
    grid->starts = (void *)(grid->entries + params->list.capacity);
    fit_grid(grid, positions);
    int cell_count = grid->sides[0] * grid->sides[1];
    memset(grid->starts, 0, (size_t)(cell_count + 1) * sizeof *grid->starts);
    for (int i = 0; i < positions->count; i++)
        if (is_finite_keypoint(positions->items[i]))
            grid->starts[get_cell_index(grid, positions->items[i])]++;
    for (int cell = 0; cell < cell_count; cell++)
        grid->starts[cell + 1] += grid->starts[cell];
    for (int i = 0; i < positions->count; i++) {
        fv_keypoint point = positions->items[i];
        if (is_finite_keypoint(point))
            grid->entries[--grid->starts[get_cell_index(grid, point)]] =
                (grid_entry){{point.x, point.y}, i};
    }
}

static void search_disc(neighbor_search *search, const position_grid *grid, fv_keypoint center,
                        const fv_descriptors *candidates)
{
    fv_descriptor items[CHUNK_SIZE];
    int indices[CHUNK_SIZE], count = 0;
    int left = get_cell_coordinate(grid, 0, center.x - grid->radius),
        right = get_cell_coordinate(grid, 0, center.x + grid->radius),
        bottom = get_cell_coordinate(grid, 1, center.y + grid->radius);
    for (int row = get_cell_coordinate(grid, 1, center.y - grid->radius); row <= bottom; row++) {
        const int *starts = grid->starts + row * grid->sides[0];
        for (int i = starts[left]; i < starts[right + 1]; i++) {
            grid_entry entry = grid->entries[i];
            double dx = (double)entry.position.x - center.x,
                   dy = (double)entry.position.y - center.y;
            if (dx * dx + dy * dy > grid->radius * grid->radius || entry.index >= candidates->count)
                continue;
            items[count] = candidates->items[entry.index];
            indices[count++] = entry.index;
            if (count == CHUNK_SIZE) {
                search_chunk(search, items, count, indices, 0, NULL);
                count = 0;
            }
        }
    }
    if (count)
        search_chunk(search, items, count, indices, 0, NULL);
}

static void search_nearby_candidates(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fv_descriptors *queries = fvi_get_argument(stage, QUERIES);
    const fv_keypoints *predictions = fvi_get_argument(stage, PREDICTIONS);
    fv_window items = fvi_get_band_items(band, get_query_count(stage));
    for (int i = items.top; i < items.bottom; i++) {
        neighbor_search search;
        init_search(&search, stage->params, &queries->items[i]);
        if (is_finite_keypoint(predictions->items[i]))
            search_disc(&search, fvi_get_argument(stage, GRID), predictions->items[i],
                        fvi_get_argument(stage, CANDIDATES));
        store_neighbors(&search, i, fvi_get_argument(stage, MATCHES));
    }
}

static bool check_positions(fv_context *fv, const char *name, const fv_keypoints *positions,
                            const fv_descriptors *descriptors)
{
    return fvi_check_list(fv, name, positions, true) &&
           (!fvi_is_running(fv) || positions->count == descriptors->count ||
            fvi_set_error(fv, FV_ERROR_SHAPE,
                          "%s has count %d; expected its descriptors' count, %d", name,
                          positions->count, descriptors->count));
}

fv_status fv_match_nearby(fv_context *fv, const fv_descriptors *queries,
                          const fv_keypoints *predictions, const fv_descriptors *candidates,
                          const fv_keypoints *positions, fv_matches *matches, double radius,
                          fv_nearest_options options)
{
    if (!fvi_begin_call(fv, __func__) || !check_lists(fv, queries, candidates, matches, &options) ||
        !check_positions(fv, "predictions", predictions, queries) ||
        !check_positions(fv, "positions", positions, candidates) ||
        !fvi_check_real(fv, "radius", radius, 0, 1e9))
        return fvi_get_status(fv);
    size_t bytes = fvi_add_bytes(
        sizeof(position_grid) + 2 * sizeof(int),
        fvi_multiply_bytes((size_t)positions->capacity, sizeof(grid_entry) + 3 * sizeof(int)));
    fvi_begin_composite(fv);
    position_grid *grid = fvi_allocate_for_composite(fv, bytes);
    if (!grid)
        return fvi_end_composite(fv);
    grid_params params = {{sizeof(fv_keypoint), positions->capacity}, radius};
    const fvi_argument arguments[] = {fvi_make_list_argument("positions", FVI_READ, positions),
                                      {"grid", FVI_WRITTEN, grid, bytes}};
    fvi_submit_stage(fv, &(fvi_stage_desc){.arguments = arguments,
                                           .argument_count = 2,
                                           .width = 1,
                                           .height = 1,
                                           .iterate = build_grid,
                                           FVI_PARAMS(params)});
    submit_search(fv, (fvi_stage_desc){.row_cost = 256, .iterate = search_nearby_candidates},
                  queries, candidates, matches, predictions,
                  (fvi_argument){"grid", FVI_READ, grid, bytes}, options);
    return fvi_end_composite(fv);
}
