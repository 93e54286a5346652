/* Entry points of FAST: the search of rows and of grid cells, and the merge of the workers'
 * corners. */
#include <fovea/fast.h>

#include "reference/feature/fast.h"
#include "src/common/list.h"
#include "src/feature/top_k.h"

enum { HALO_ROWS = FVI_FAST_RADIUS + 1, MARGIN = 2 * FVI_FAST_BLOCK };

/* A worker's state is its fvi_top_k, then at these offsets: three rows of contrasts, each followed
 * by its blocks; a row's corners; flags; and in a grid, an fvi_top_k for each cell of a row. */
typedef struct {
    fvi_list_shape list;
    const fvi_fast_contrast_variant *contrast;
    const fvi_fast_peaks_variant *peaks;
    int threshold;
    fv_fast_suppression suppression;
    fv_fast_cells cells;
    size_t limit, cell_limit;
    size_t rows_offset, contrast_bytes, row_bytes, columns_offset, flags_offset, cells_offset;
} fast_params;
_Static_assert(offsetof(fast_params, list) == 0, "list must be first in the stage's parameters");

/* A rectangle to search. */
typedef struct {
    int left, right, top, bottom, threshold;
} search_area;

static fvi_top_k *get_cell(const fvi_band *band, int column)
{
    const fast_params *params = band->stage->params;
    return (void *)((uint8_t *)band->state + params->cells_offset +
                    (size_t)column * fvi_get_top_k_bytes(params->cell_limit));
}

/* Inserts the corners of row y, whose columns count from `origin`. */
static void insert_row_corners(const fvi_band *band, search_area area, int y, int origin,
                               const uint8_t *contrasts, const fvi_sparse *columns)
{
    int cell_width = ((const fast_params *)band->stage->params)->cells.width;
    const uint8_t *mask = band->stage->input_count > 1 ? fvi_get_plane_row(&band->in[1], y) : NULL;
    for (size_t i = 0, count = columns->count; i < count; i++) {
        int x = origin + columns->indices[i];
        if (x >= area.left && x < area.right && (!mask || mask[x]))
            fvi_top_k_insert(cell_width ? get_cell(band, x / cell_width) : band->state,
                             fvi_make_key(contrasts[columns->indices[i]] - 1u, x, y));
    }
}

/* Without `restart`, the previous search ended at the row above, and its last two rows of
 * contrasts are valid. */
static void find_corners(const fvi_band *band, search_area area, bool restart)
{
    const fast_params *params = band->stage->params;
    const fv_image *src = band->stage->in[0].image;
    uint8_t *state = band->state;
    int origin = fvi_max(area.left - 1, FVI_FAST_RADIUS);
    int count = fvi_min(area.right + 1, src->width - FVI_FAST_RADIUS) - origin;
    if (count <= 0)
        return;
    /* A score of 0 never survives suppression, nor suppresses. */
    uint8_t threshold = (uint8_t)fvi_max(area.threshold, params->suppression != FV_SUPPRESS_NONE);
    fvi_sparse *columns = (void *)(state + params->columns_offset);
    const uint8_t *src_rows[2 * FVI_FAST_RADIUS + 1];
    const fvi_fast_contrast_variant *contrast = count >= params->contrast->vector_width
                                                    ? params->contrast
                                                    : FVI_GET_SCALAR_VARIANT(fvi_fast_contrast);
    const fvi_plane plane = {.data = band->in[0].data + origin,
                             .stride_bytes = band->in[0].stride_bytes,
                             .ring_mask = band->in[0].ring_mask};
    uint8_t *rows[3];
    int y = restart ? area.top - 1 : area.top + 1, end = src->height - FVI_FAST_RADIUS;
    for (int i = 0; i < 3; i++)
        rows[i] = state + params->rows_offset + (size_t)((y + 1 + i) % 3) * params->row_bytes;

    for (; y <= area.bottom; y++) {
        uint8_t *above = rows[0], *middle = rows[1], *next_row = rows[2];
        fvi_sparse *blocks = (void *)(next_row + params->contrast_bytes);
        /* A row that listed no blocks is still zeros. */
        if ((restart && y <= area.top + 1) || blocks->count)
            memset(next_row, 0, (size_t)count + 2 * MARGIN);
        blocks->count = 0;
        if (y >= FVI_FAST_RADIUS && y < end) {
            FVI_UNROLL
            for (int dy = -FVI_FAST_RADIUS; dy <= FVI_FAST_RADIUS; dy++)
                src_rows[FVI_FAST_RADIUS + dy] = fvi_get_plane_row(&plane, y + dy);
            contrast->run(src_rows + FVI_FAST_RADIUS, next_row + MARGIN, blocks, (size_t)count,
                          threshold, state + params->flags_offset);
        }
        blocks = (void *)(middle + params->contrast_bytes);
        if (y > area.top && blocks->count) {
            params->peaks->run(above + MARGIN, middle + MARGIN, next_row + MARGIN, blocks, columns,
                               params->suppression);
            insert_row_corners(band, area, y - 1, origin, middle + MARGIN, columns);
        }
        rows[0] = middle;
        rows[1] = next_row;
        rows[2] = above;
    }
}

static void search_fast_rows(const fvi_band *band)
{
    const fast_params *params = band->stage->params;
    find_corners(band,
                 (search_area){0, band->stage->width, band->top, band->bottom, params->threshold},
                 band->restart);
}

static int divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/* A row of a grid's stage is a row of cells. */
static fv_window get_cell_rows(const fvi_stage *stage, int input, int y)
{
    int rows = ((const fast_params *)stage->params)->cells.height,
        halo_rows = input ? 0 : HALO_ROWS;
    return (fv_window){fvi_max(y * rows - halo_rows, 0),
                       fvi_min((y + 1) * rows + halo_rows, stage->in[0].image->height)};
}

static void search_cells(const fvi_band *band)
{
    const fast_params *params = band->stage->params;
    int width = band->stage->in[0].image->width, cell_count = divide_up(width, params->cells.width);
    for (int y = band->top; y < band->bottom; y++) {
        fv_window rows = get_cell_rows(band->stage, 1, y);
        for (int i = 0; i < cell_count; i++)
            fvi_top_k_init(get_cell(band, i), params->cell_limit);
        find_corners(band, (search_area){0, width, rows.top, rows.bottom, params->threshold}, true);
        for (int end = 0; end < cell_count && params->cells.low_threshold < params->threshold;
             end++) {
            int first = end;
            while (end < cell_count && get_cell(band, end)->count == 0)
                end++;
            search_area retry = {first * params->cells.width, end * params->cells.width, rows.top,
                                 rows.bottom, params->cells.low_threshold};
            if (end > first)
                find_corners(band, retry, true);
        }
        for (int i = 0; i < cell_count; i++)
            fvi_top_k_merge(band->state, get_cell(band, i), 0);
    }
}

static void init_fast_state(const fvi_stage *stage, void *state)
{
    const fv_keypoints *corners = fvi_get_argument(stage, 0);
    fvi_top_k_init(state, fvi_min_size(((const fast_params *)stage->params)->limit,
                                       (size_t)corners->capacity));
}

static uint64_t swap_halves(uint64_t key)
{
    return key << 32 | key >> 32;
}

/* Moves positions to the keys' high halves and sorts in descending order, which is raster order. */
static void sort_by_position(fvi_top_k *top_k)
{
    uint64_t *keys = top_k->keys, previous = UINT64_MAX;
    size_t count = top_k->count;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        keys[i] = swap_halves(keys[i]);
        is_sorted &= keys[i] <= previous;
        previous = keys[i];
    }
    if (is_sorted)
        return;
    fvi_make_heap(keys, count);
    for (; count > 1; count--)
        keys[count - 1] = fvi_pop_heap_min(keys, count);
}

/* Unless the list overflows, each worker's corners are in order already. */
static void merge_keypoints(const fvi_stage *stage, fvi_worker_states states)
{
    fv_keypoints *corners = fvi_get_argument(stage, 0);
    fvi_top_k *first = fvi_get_worker_state(states, 0);
    int64_t found = 0;
    for (int i = 0; i < states.count; i++)
        found += ((fvi_top_k *)fvi_get_worker_state(states, i))->total_count;
    for (int i = 1; found > corners->capacity && i < states.count; i++)
        fvi_top_k_merge(first, fvi_get_worker_state(states, i), 0);
    for (int i = 0; i < states.count; i++)
        sort_by_position(fvi_get_worker_state(states, i));
    corners->found = found;
    corners->count = found < corners->capacity ? (int)found : corners->capacity;

    /* K-way merge from the end: the worker with the last corner emits all that follow every other
     * worker's.
     */
    for (int remaining = corners->count; remaining > 0;) {
        fvi_top_k *latest = first;
        uint64_t min_key = UINT64_MAX, second_key = UINT64_MAX;
        for (int i = 0; i < states.count; i++) {
            fvi_top_k *top_k = fvi_get_worker_state(states, i);
            uint64_t key = top_k->count ? top_k->keys[top_k->count - 1] : UINT64_MAX;
            uint64_t larger = key < min_key ? min_key : key;
            second_key = larger < second_key ? larger : second_key;
            latest = key < min_key ? top_k : latest;
            min_key = key < min_key ? key : min_key;
        }
        size_t count = latest->count;
        for (; count && latest->keys[count - 1] < second_key; count--) {
            uint64_t key = swap_halves(latest->keys[count - 1]);
            corners->items[--remaining] =
                (fv_keypoint){(float)fvi_get_key_x(key), (float)fvi_get_key_y(key),
                              (float)fvi_get_key_score(key), 0};
        }
        latest->count = count;
    }
}

static bool check_arguments(fv_context *fv, const fv_image *src, const fv_image *mask,
                            const fv_keypoints *corners, int threshold)
{
    return fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) &&
           (!mask || fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)) &&
           fvi_check_list(fv, "corners", corners, false) &&
           fvi_check_int(fv, "threshold", threshold, 0, UINT8_MAX);
}

/* Suppression leaves at most one corner in each 2×2 square. */
static size_t get_max_corners(int width, int height, bool suppress)
{
    return (size_t)((width + suppress) >> suppress) * (size_t)((height + suppress) >> suppress);
}

/* Completes and submits a descriptor that has its ports and `iterate`. */
static fv_status submit_fast(fv_context *fv, fvi_stage_desc *desc, fast_params *params,
                             fv_keypoints *corners, size_t cell_bytes)
{
    const fv_image *src = desc->in[0].image;
    size_t width = (size_t)src->width, blocks = width / FVI_FAST_BLOCK + 1;
    params->list = (fvi_list_shape){sizeof *corners->items, corners->capacity};
    params->contrast = FVI_SELECT(fv, fvi_fast_contrast);
    params->peaks = FVI_SELECT(fv, fvi_fast_peaks);
    params->limit = fvi_min_size(
        (size_t)corners->capacity,
        get_max_corners(src->width, src->height, params->suppression != FV_SUPPRESS_NONE));
    params->rows_offset = fvi_align_to_cache_line(fvi_get_top_k_bytes(params->limit));
    params->contrast_bytes = fvi_align_to_cache_line(width + 2 * MARGIN);
    params->row_bytes = params->contrast_bytes + fvi_get_sparse_bytes(blocks);
    params->columns_offset = params->rows_offset + 3 * params->row_bytes;
    params->flags_offset = params->columns_offset + fvi_get_sparse_bytes(width);
    params->cells_offset =
        fvi_align_to_cache_line(params->flags_offset + blocks + FVI_SPARSE_PADDING);
    fvi_argument list = fvi_make_list_argument("corners", FVI_WRITTEN, corners);
    desc->arguments = &list;
    desc->argument_count = 1;
    desc->params = params;
    desc->params_bytes = sizeof *params;
    desc->state_bytes = fvi_add_bytes(params->cells_offset, cell_bytes);
    desc->init_state = init_fast_state;
    desc->merge_states = merge_keypoints;
    return fvi_submit_stage(fv, desc);
}

static fv_status run_fast(fv_context *fv, const char *function, const fv_image *src,
                          const fv_image *mask, fv_keypoints *corners, int threshold,
                          fv_fast_suppression suppression)
{
    if (!fvi_begin_call(fv, function) || !check_arguments(fv, src, mask, corners, threshold) ||
        !fvi_check_int(fv, "suppression", (int)suppression, FV_SUPPRESS_NONE, FV_KEEP_LAST_TIE))
        return fvi_get_status(fv);
    fast_params params = {.threshold = threshold, .suppression = suppression};
    fvi_stage_desc desc = {.in = {{"src", src}, {"mask", mask, .center_only = true}},
                           .radius_y = HALO_ROWS,
                           .iterate = search_fast_rows};
    return submit_fast(fv, &desc, &params, corners, 0);
}

fv_status fv_fast(fv_context *fv, const fv_image *src, const fv_image *mask, fv_keypoints *corners,
                  int threshold, bool suppress)
{
    return run_fast(fv, __func__, src, mask, corners, threshold,
                    suppress ? FV_SUPPRESS_TIES : FV_SUPPRESS_NONE);
}

fv_status fv_find_fast_corners(fv_context *fv, const fv_image *src, const fv_image *mask,
                               fv_keypoints *corners, int threshold,
                               fv_fast_suppression suppression)
{
    return run_fast(fv, __func__, src, mask, corners, threshold, suppression);
}

fv_status fv_fast_grid(fv_context *fv, const fv_image *src, const fv_image *mask,
                       fv_keypoints *corners, int threshold, fv_fast_cells cells)
{
    if (!fvi_begin_call(fv, __func__) || !check_arguments(fv, src, mask, corners, threshold) ||
        !fvi_check_int(fv, "cells.width", cells.width, 4, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "cells.height", cells.height, 4, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "cells.count", cells.count, 1, INT_MAX) ||
        !fvi_check_int(fv, "cells.low_threshold", cells.low_threshold, 0, threshold))
        return fvi_get_status(fv);
    cells.width = fvi_min(cells.width, src->width);
    cells.height = fvi_min(cells.height, src->height);
    size_t limit =
        fvi_min_size((size_t)cells.count, get_max_corners(cells.width, cells.height, true));
    fast_params params = {.threshold = threshold,
                          .suppression = FV_SUPPRESS_TIES,
                          .cells = cells,
                          .cell_limit = limit};
    fvi_stage_desc desc = {.in = {{"src", src}, {"mask", mask}},
                           .width = src->width,
                           .row_cost = (size_t)src->width * (size_t)cells.height,
                           .height = divide_up(src->height, cells.height),
                           .get_source_rows = get_cell_rows,
                           .iterate = search_cells};
    return submit_fast(
        fv, &desc, &params, corners,
        fvi_multiply_bytes((size_t)divide_up(src->width, cells.width), fvi_get_top_k_bytes(limit)));
}
