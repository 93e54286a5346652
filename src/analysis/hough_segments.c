/* The progressive probabilistic Hough transform. Each vote depends on those before it, so one
 * worker does all the work. */
#include "src/analysis/hough.h"
#include "src/base/border.h"

#include "src/feature/top_k.h"

#include <math.h>
#include <stdlib.h>

/* A cell's votes minus min_votes is counters[i] − FULL_CELL + carries[i]. A positive carry implies
 * a counter above FULL_CELL, so one bit of a byte shows that a cell may have enough votes. Only
 * then is the carry accessed, which halves the memory that voting keeps in cache. */
enum { FULL_CELL = 0x80, MAX_COUNTER = 0xC0, MIN_COUNTER = 0x20, GROUP_ANGLES = 8 };

/* Angles are in the order of fvi_mirrored_hough_cells. Those that complete the last group repeat
 * others. Each has only the cells that the image can reach. */
typedef struct {
    float *normal_x, *normal_y;
    uint32_t *offsets, *cells;
    uint8_t *counters;
    int16_t *carries;
    uint32_t *points;
    uint8_t *is_edge, *has_voted; /* bitmaps */
    size_t angle_count, normal_count, bitmap_bytes, total_bytes;
} segment_scratch;

typedef struct {
    const fvi_hough_params *params;
    segment_scratch scratch;
    int width, height;
    fv_segments *list;
} segment_search;

static segment_scratch lay_out_scratch(const fvi_hough_params *params, const fv_image *edges,
                                       void *base)
{
    fvi_bump_allocator allocator = {base, 0};
    size_t pixel_count = (size_t)edges->width * (size_t)edges->height;
    size_t pair_count = (size_t)params->options.angle_count / 2 + 1;
    segment_scratch scratch = {.angle_count = fvi_round_up(2 * pair_count, GROUP_ANGLES),
                               .normal_count = fvi_round_up(pair_count, 16),
                               .bitmap_bytes = pixel_count / 8 + 1};
    size_t cell_count = scratch.angle_count * (size_t)(params->max_rho + 4);
    scratch.normal_x = fvi_reserve_bytes(&allocator, scratch.normal_count, sizeof(float));
    scratch.normal_y = fvi_reserve_bytes(&allocator, scratch.normal_count, sizeof(float));
    scratch.offsets = fvi_reserve_bytes(&allocator, 2 * scratch.normal_count, sizeof(uint32_t));
    scratch.cells = fvi_reserve_bytes(&allocator, 2 * scratch.normal_count, sizeof(uint32_t));
    scratch.counters = fvi_reserve_bytes(&allocator, cell_count, 1);
    scratch.carries = fvi_reserve_bytes(&allocator, cell_count, sizeof(int16_t));
    scratch.points = fvi_reserve_bytes(&allocator, pixel_count, sizeof(uint32_t));
    scratch.is_edge = fvi_reserve_bytes(&allocator, scratch.bitmap_bytes, 1);
    scratch.has_voted = fvi_reserve_bytes(&allocator, scratch.bitmap_bytes, 1);
    scratch.total_bytes = allocator.used_bytes;
    return scratch;
}

static fv_point get_normal(const segment_scratch *scratch, size_t angle)
{
    size_t pair = angle / 8 * 4 + angle % 4;
    return (fv_point){angle & 4 ? -scratch->normal_x[pair] : scratch->normal_x[pair],
                      scratch->normal_y[pair]};
}

static void init_accumulator(const segment_search *search)
{
    const segment_scratch *scratch = &search->scratch;
    const fv_hough_options *options = &search->params->options;
    for (int pair = 0; pair < (int)scratch->normal_count; pair++) {
        fv_point normal =
            fvi_get_hough_normal(search->params, fvi_min(pair, options->angle_count / 2));
        scratch->normal_x[pair] = normal.x;
        scratch->normal_y[pair] = normal.y;
    }
    int32_t cell_count = 0;
    for (size_t angle = 0; angle < 2 * scratch->normal_count; angle++) {
        fv_point normal = get_normal(scratch, angle);
        float extent_x = normal.x * (float)(search->width - 1),
              extent_y = normal.y * (float)(search->height - 1);
        scratch->offsets[angle] =
            fvi_get_cell_offset(cell_count + (extent_x < 0 ? 1 - (int32_t)extent_x : 1));
        cell_count += angle < scratch->angle_count ? (int32_t)(fabsf(extent_x) + extent_y) + 4 : 0;
    }
    int counter = fvi_max(FULL_CELL - options->min_votes, 0);
    int16_t carry = (int16_t)(FULL_CELL - options->min_votes - counter);
    memset(scratch->counters, counter, (size_t)cell_count);
    fvi_repeat_pixel((uint8_t *)scratch->carries, (const uint8_t *)&carry, sizeof carry,
                     (size_t)cell_count);
}

/* Divides a cell's votes between its counter, whose new value is `counter`, and its carry. Returns
 * its votes minus min_votes. */
FVI_INLINE int balance_cell(const segment_scratch *scratch, uint32_t cell, int counter)
{
    int total = counter + scratch->carries[cell];
    counter = fvi_clamp(total, MIN_COUNTER, MAX_COUNTER);
    scratch->counters[cell] = (uint8_t)counter;
    scratch->carries[cell] = fvi_saturate_s16(total - counter);
    return total - FULL_CELL;
}

/* Adds `step` to a pixel's cells. Returns the first angle with the most votes if those reach
 * min_votes, and otherwise −1. A pixel's cells are distinct, so a group is loaded at once. */
FVI_INLINE int add_votes(const segment_search *search, int x, int y, int step)
{
    const segment_scratch *scratch = &search->scratch;
    search->params->compute_cells->run(
        &(fvi_hough_vectors){scratch->normal_x, scratch->normal_y, scratch->offsets}, (float)x,
        (float)y, scratch->cells, scratch->normal_count);
    uint8_t *counters = scratch->counters;
    int max_excess = -1, best = -1;
    for (const uint32_t *group = scratch->cells, *end = group + scratch->angle_count; group < end;
         group += GROUP_ANGLES) {
        uint32_t cells[GROUP_ANGLES];
        int counts[GROUP_ANGLES], flags = 0;
        FVI_UNROLL
        for (int i = 0; i < GROUP_ANGLES; i++) {
            cells[i] = group[i];
            counts[i] = counters[cells[i]] + step;
            flags |= counts[i];
        }
        FVI_UNROLL
        for (int i = 0; i < GROUP_ANGLES; i++)
            counters[cells[i]] = (uint8_t)counts[i];
        if (__builtin_expect(!(flags & FULL_CELL), 1))
            continue;
        /* A counter is from −1 to MAX_COUNTER + 1, and both ends have the bit. */
        unsigned full_bits = 0;
        FVI_UNROLL
        for (int i = 0; i < GROUP_ANGLES; i++)
            full_bits |= (unsigned)(counts[i] & FULL_CELL) << i;
        for (full_bits /= FULL_CELL; full_bits; full_bits &= full_bits - 1) {
            const uint32_t *cell = group + __builtin_ctz(full_bits);
            int excess = balance_cell(scratch, *cell, (uint8_t)(counters[*cell] + 1) - 1);
            best = excess > max_excess ? (int)(cell - scratch->cells) : best;
            max_excess = fvi_max(max_excess, excess);
        }
    }
    return best;
}

/* A position and its step along a line, with 16 fraction bits. */
typedef struct {
    int64_t x, y, step_x, step_y;
} line_cursor;

FVI_INLINE bool is_bit_set(const uint8_t *bitmap, uint32_t index)
{
    return bitmap[index / 8] >> index % 8 & 1;
}

/* The number of steps to the last edge pixel before a gap longer than max_gap. */
static int measure_ray(const segment_search *search, line_cursor cursor)
{
    uint32_t width = (uint32_t)search->width, height = (uint32_t)search->height;
    int length = 0, max_gap = search->params->options.max_gap;
    for (int step = 1; step - length - 1 <= max_gap; step++) {
        cursor.x += cursor.step_x;
        cursor.y += cursor.step_y;
        uint32_t x = (uint32_t)(cursor.x >> 16), y = (uint32_t)(cursor.y >> 16);
        if (x >= width || y >= height)
            break;
        length = fvi_max(length, step * is_bit_set(search->scratch.is_edge, y * width + x));
    }
    return length;
}

static int get_length(fv_segment segment)
{
    return fvi_max(abs(segment.x2 - segment.x1), abs(segment.y2 - segment.y1));
}

/* A total order: by length, and then by the first end, which no two segments share. */
static uint64_t get_rank(fv_segment segment)
{
    return fvi_make_key((uint32_t)get_length(segment), segment.x1, segment.y1);
}

/* Replaces the root of a min-heap of `count` segments. */
static void sift_down(fv_segment *heap, size_t count, fv_segment segment)
{
    size_t index = 0;
    for (size_t child = 1; child < count; index = child, child = 2 * child + 1) {
        child += child + 1 < count && get_rank(heap[child + 1]) < get_rank(heap[child]);
        if (get_rank(segment) < get_rank(heap[child]))
            break;
        heap[index] = heap[child];
    }
    heap[index] = segment;
}

/* The list is a min-heap until the search ends. */
static void insert_segment(fv_segments *list, fv_segment segment)
{
    list->found++;
    if (list->count < list->capacity) {
        int index = list->count++;
        for (; index && get_rank(segment) < get_rank(list->items[(index - 1) / 2]);
             index = (index - 1) / 2)
            list->items[index] = list->items[(index - 1) / 2];
        list->items[index] = segment;
    } else if (list->count && get_rank(segment) > get_rank(list->items[0])) {
        sift_down(list->items, (size_t)list->count, segment);
    }
}

/* Removes the pixels of the segment through (x, y). If it is long enough, lists it and withdraws
 * their votes. */
static void extract_segment(const segment_search *search, int x, int y, int angle)
{
    const segment_scratch *scratch = &search->scratch;
    fv_point normal = get_normal(scratch, (size_t)angle);
    float dx = normal.y, dy = -normal.x, major = fabsf(dx) > fabsf(dy) ? dx : dy;
    line_cursor cursor = {(int64_t)x * 65536 + 32768, (int64_t)y * 65536 + 32768,
                          fvi_round(65536.0 * dx / major), fvi_round(65536.0 * dy / major)};
    int backward =
            measure_ray(search, (line_cursor){cursor.x, cursor.y, -cursor.step_x, -cursor.step_y}),
        length = backward + measure_ray(search, cursor);
    cursor.x -= backward * cursor.step_x;
    cursor.y -= backward * cursor.step_y;
    bool is_listed = length >= search->params->options.min_length;
    if (is_listed)
        insert_segment(search->list,
                       (fv_segment){(int32_t)(cursor.x >> 16), (int32_t)(cursor.y >> 16),
                                    (int32_t)((cursor.x + length * cursor.step_x) >> 16),
                                    (int32_t)((cursor.y + length * cursor.step_y) >> 16)});
    for (; length >= 0; length--, cursor.x += cursor.step_x, cursor.y += cursor.step_y) {
        uint32_t index = (uint32_t)((cursor.y >> 16) * search->width + (cursor.x >> 16));
        if (is_listed && is_bit_set(scratch->has_voted, index) &&
            is_bit_set(scratch->is_edge, index))
            add_votes(search, (int)(cursor.x >> 16), (int)(cursor.y >> 16), -1);
        scratch->is_edge[index / 8] &= (uint8_t)~(1u << index % 8);
    }
}

static uint32_t collect_points(const segment_scratch *scratch, const fv_image *edges)
{
    size_t count = 0;
    for (int y = 0; y < edges->height; y++)
        count += fvi_collect_edge_points(fv_image_row(edges, y), edges->width, y,
                                         scratch->points + count);
    memset(scratch->is_edge, 0, scratch->bitmap_bytes);
    memset(scratch->has_voted, 0, scratch->bitmap_bytes);
    for (size_t i = 0; i < count; i++) {
        uint32_t index =
            (scratch->points[i] >> 16) * (uint32_t)edges->width + (scratch->points[i] & 0xFFFF);
        scratch->is_edge[index / 8] |= (uint8_t)(1u << index % 8);
    }
    return (uint32_t)count;
}

static void shuffle_points(uint32_t *points, uint32_t count)
{
    for (uint32_t random = 1; count > 0; count--) {
        random = random * 1664525 + 1013904223;
        uint32_t *chosen = points + ((uint64_t)random * count >> 32), point = *chosen;
        *chosen = points[count - 1];
        points[count - 1] = point;
    }
}

static void find_segments(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fv_image *edges = stage->in[0].image;
    fv_segments *list = fvi_get_argument(stage, 0);
    const segment_search search = {stage->params,
                                   lay_out_scratch(stage->params, edges, stage->shared),
                                   edges->width, edges->height, list};
    const segment_scratch *scratch = &search.scratch;
    list->count = 0;
    list->found = 0;
    init_accumulator(&search);
    uint32_t point_count = collect_points(scratch, edges);
    shuffle_points(scratch->points, point_count);
    while (point_count-- > 0) {
        int x = (int)(scratch->points[point_count] & 0xFFFF),
            y = (int)(scratch->points[point_count] >> 16);
        uint32_t index = (uint32_t)y * (uint32_t)edges->width + (uint32_t)x;
        if (!is_bit_set(scratch->is_edge, index))
            continue;
        scratch->has_voted[index / 8] |= (uint8_t)(1u << index % 8);
        int angle = add_votes(&search, x, y, 1);
        if (angle >= 0)
            extract_segment(&search, x, y, angle);
    }
    for (size_t count = (size_t)list->count; count > 1; count--) {
        fv_segment last = list->items[count - 1];
        list->items[count - 1] = list->items[0];
        sift_down(list->items, count - 1, last);
    }
}

fv_status fv_hough_segments(fv_context *fv, const fv_image *edges, fv_segments *segments,
                            fv_hough_options options)
{
    fvi_hough_params params;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_hough(fv, edges, "segments", segments, sizeof(fv_segment), &options, &params) ||
        !fvi_check_int(fv, "options.min_length", options.min_length, 0, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "options.max_gap", options.max_gap, 0, FV_MAX_SIDE))
        return fvi_get_status(fv);
    params.compute_cells = FVI_SELECT(fv, fvi_mirrored_hough_cells);
    fvi_argument list = fvi_make_list_argument("segments", FVI_WRITTEN, segments);
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"edges", edges, .full_frame = true}},
                              .arguments = &list,
                              .argument_count = 1,
                              .width = 1,
                              .height = 1,
                              .serial = true,
                              .shared_bytes = lay_out_scratch(&params, edges, NULL).total_bytes,
                              .iterate = find_segments,
                              FVI_PARAMS(params)});
}
