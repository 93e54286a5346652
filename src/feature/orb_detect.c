/* Entry points of the ORB detector. Each level fills lists of its own, which are then appended
 * to the caller's. */
#include <fovea/fast.h>
#include <fovea/resize.h>

#include "src/common/list.h"
#include "src/feature/float_order.h"
#include "src/feature/orb.h"
#include "src/feature/spread.h"
#include "src/feature/top_k.h"

enum { SPREAD_CELL_SIDE = 35 };

typedef struct {
    fv_keypoints corners;
    fv_descriptors descriptors;
} level_lists;

/* ---- The mask without the margin ---- */

static void write_mask_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    int margin = *(const int *)stage->params, inner_width = stage->width - 2 * margin;
    for (int y = band->top; y < band->bottom; y++) {
        uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
        memset(dst, 0, (size_t)stage->width);
        if (inner_width <= 0 || y < margin || y >= stage->height - margin)
            continue;
        if (stage->input_count)
            memcpy(dst + margin, (uint8_t *)fvi_get_plane_row(&band->in[0], y) + margin,
                   (size_t)inner_width);
        else
            memset(dst + margin, 1, (size_t)inner_width);
    }
}

static int count_spread_cells(int width, int height)
{
    return ((width + SPREAD_CELL_SIDE - 1) / SPREAD_CELL_SIDE) *
           ((height + SPREAD_CELL_SIDE - 1) / SPREAD_CELL_SIDE);
}

/* The corners that a cell keeps for the quadtree: about four times its part of the quota, and
 * enough for the cells with texture to fill the quota if most have none. */
static int get_spread_cell_limit(const fv_image *level, int quota)
{
    return 8 + 4 * quota / count_spread_cells(level->width, level->height);
}

static void record_corners(fv_context *fv, const fv_image *level, const fv_image *mask,
                           fv_keypoints *corners, int quota, const fv_orb_options *options)
{
    fv_image inner_mask = fvi_make_virtual_image(level->width, level->height, FV_U8),
             resized = inner_mask;
    if (mask && (mask->width != level->width || mask->height != level->height)) {
        fv_resize(fv, mask, &resized, FV_NEAREST);
        mask = &resized;
    }
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"mask", mask}},
                                           .out = {{"mask", &inner_mask}},
                                           .iterate = write_mask_rows,
                                           FVI_PARAMS(options->margin)});
    if (!options->spread) {
        fv_fast(fv, level, &inner_mask, corners, options->threshold, true);
        return;
    }
    int margin = options->margin;
    fv_fast_grid(
        fv, level, &inner_mask, corners, options->threshold,
        (fv_fast_cells){SPREAD_CELL_SIDE, SPREAD_CELL_SIDE, get_spread_cell_limit(level, quota),
                        options->low_threshold ? options->low_threshold : options->threshold});
    fvi_submit_spread(
        fv, corners,
        (fv_rect){margin, margin, level->width - 2 * margin, level->height - 2 * margin}, quota);
}

/* ---- Ranking by Harris's response ---- */

typedef struct {
    fvi_list_shape list;
    int quota;
    const fvi_orb_sums_variant *structure;
} rank_params;
_Static_assert(offsetof(rank_params, list) == 0, "list must be first in the stage's parameters");

/* The state is an fvi_orb_state and then an fvi_top_k. */
static void rank_corners(const fvi_band *band)
{
    const double unit = 1.0 / (4 * (2 * FVI_ORB_HARRIS_RADIUS + 1) * 255);
    const fvi_stage *stage = band->stage;
    const rank_params *params = stage->params;
    fv_keypoints *corners = fvi_get_argument(stage, 0);
    fvi_orb_state *state = band->state;
    fvi_top_k *top_k = (void *)((uint8_t *)state + fvi_align_to_cache_line(sizeof *state));
    fvi_top_k_init(top_k, (size_t)params->quota);
    for (int i = 0; i < corners->count; i++) {
        const fv_keypoint *corner = &corners->items[i];
        fvi_set_orb_patch(state, stage->in[0].image, corner, FVI_ORB_HARRIS_RADIUS + 2);
        params->structure->run(&state->patch);
        double a = state->patch.sums[0], b = state->patch.sums[1], c = state->patch.sums[2];
        float score =
            (float)((a * c - b * b - 0.04 * (a + c) * (a + c)) * (unit * unit * unit * unit));
        fvi_top_k_insert(top_k,
                         fvi_make_key(fvi_encode_float_key(score), (int)corner->x, (int)corner->y));
    }
    corners->count = (int)top_k->count;
    fvi_make_heap(top_k->keys, top_k->count);
    for (size_t count = top_k->count; count > 0; count--) {
        uint64_t key = fvi_pop_heap_min(top_k->keys, count);
        corners->items[count - 1] =
            (fv_keypoint){(float)fvi_get_key_x(key), (float)fvi_get_key_y(key),
                          fvi_decode_float_key(fvi_get_key_score(key))};
    }
}

static void record_ranking(fv_context *fv, const fv_image *level, fv_keypoints *corners, int quota)
{
    rank_params params = {
        {sizeof(fv_keypoint), corners->capacity}, quota, FVI_SELECT(fv, fvi_orb_structure)};
    fvi_argument list = fvi_make_list_argument("corners", FVI_WRITTEN, corners);
    fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"src", level, .full_frame = true}},
                              .arguments = &list,
                              .argument_count = 1,

                              .width = 1,
                              .height = 1,
                              .state_bytes = fvi_align_to_cache_line(sizeof(fvi_orb_state)) +
                                             fvi_get_top_k_bytes((size_t)quota),
                              .iterate = rank_corners,
                              FVI_PARAMS(params)});
}

/* ---- Appending ---- */

enum { KEYPOINTS, DESCRIPTORS, LEVEL_CORNERS, LEVEL_DESCRIPTORS, LEVELS };

typedef struct {
    fvi_list_shape lists[2];
    int level;
    double scale_x, scale_y;
    bool is_per_keypoint;
} append_params;
_Static_assert(offsetof(append_params, lists) == 0,
               "lists must be first in the stage's parameters");

static void append_level(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const append_params *params = stage->params;
    fv_keypoints *keypoints = fvi_get_argument(stage, KEYPOINTS);
    fv_descriptors *descriptors = fvi_get_argument(stage, DESCRIPTORS);
    const fv_keypoints *corners = fvi_get_argument(stage, LEVEL_CORNERS);
    const fv_descriptors *level_descriptors = fvi_get_argument(stage, LEVEL_DESCRIPTORS);
    int first = params->level ? keypoints->count : 0;
    int count =
        fvi_min(corners->count, fvi_min(keypoints->capacity, descriptors->capacity) - first);
    for (int i = 0; i < count; i++) {
        fv_keypoint corner = corners->items[i];
        corner.x = (float)((corner.x + 0.5) * params->scale_x - 0.5);
        corner.y = (float)((corner.y + 0.5) * params->scale_y - 0.5);
        keypoints->items[first + i] = corner;
        descriptors->items[first + i] = level_descriptors->items[i];
    }
    keypoints->found = (params->level ? keypoints->found : 0) + corners->found;
    descriptors->found = descriptors->count = keypoints->count = first + count;
    if (stage->argument_count <= LEVELS)
        return;
    int *levels = fvi_get_argument(stage, LEVELS);
    if (params->is_per_keypoint) {
        for (int i = 0; i < count; i++)
            levels[first + i] = params->level;
    } else {
        if (params->level == 0)
            memset(levels, 0, stage->arguments[LEVELS].bytes);
        levels[params->level] = count;
    }
}

/* ---- The levels ---- */

typedef struct {
    const fv_image *src, *mask;
    fv_keypoints *keypoints;
    fv_descriptors *descriptors;
    int *levels; /* each keypoint's level, or each level's count; may be null */
    bool is_per_keypoint;
    fv_orb_options options;
} orb_arguments;

static const char *get_levels_name(const orb_arguments *orb)
{
    return orb->is_per_keypoint ? "levels" : "level_counts";
}

static int get_levels_length(const orb_arguments *orb)
{
    return orb->is_per_keypoint ? orb->keypoints->capacity : orb->options.levels;
}

static void record_level(fv_context *fv, const orb_arguments *orb, int index, const fv_image *level,
                         int level_capacity)
{
    int64_t max_corners = (int64_t)((level->width + 1) / 2) * ((level->height + 1) / 2);
    int quota = level_capacity < max_corners ? level_capacity : (int)max_corners;
    int candidates =
        fvi_min(orb->options.spread ? get_spread_cell_limit(level, quota) *
                                          count_spread_cells(level->width, level->height)
                                    : 2 * quota,
                FV_MAX_ITEMS);
    level_lists *lists = fvi_allocate_for_composite(fv, sizeof *lists);
    fv_keypoint *corners =
        fvi_allocate_for_composite(fv, (size_t)fvi_max(candidates, 1) * sizeof *corners);
    fv_descriptor *descriptors =
        fvi_allocate_for_composite(fv, (size_t)fvi_max(quota, 1) * sizeof *descriptors);
    if (!descriptors)
        return;
    *lists = (level_lists){{corners, candidates}, {descriptors, quota}};
    record_corners(fv, level, orb->mask, &lists->corners, quota, &orb->options);
    record_ranking(fv, level, &lists->corners, quota);
    fvi_submit_orb_angles(fv, level, &lists->corners, quota);
    fvi_record_orb_descriptors(fv, level, &lists->corners, quota, &lists->descriptors,
                               orb->options.pattern);
    append_params params = {{{sizeof(fv_keypoint), orb->keypoints->capacity},
                             {sizeof(fv_descriptor), orb->descriptors->capacity}},
                            index,
                            (double)orb->src->width / level->width,
                            (double)orb->src->height / level->height,
                            orb->is_per_keypoint};
    const fvi_argument arguments[] = {
        fvi_make_list_argument("keypoints", FVI_WRITTEN, orb->keypoints),
        fvi_make_list_argument("descriptors", FVI_WRITTEN, orb->descriptors),
        {"corners", FVI_READ, &lists->corners, sizeof lists->corners},
        {"descriptors", FVI_READ, &lists->descriptors, sizeof lists->descriptors},
        {get_levels_name(orb), FVI_WRITTEN, orb->levels,
         (size_t)get_levels_length(orb) * sizeof(int)}};
    fvi_submit_stage(
        fv, &(fvi_stage_desc){.arguments = arguments,
                              .argument_count = LEVELS + (orb->levels && get_levels_length(orb)),
                              .width = 1,
                              .height = 1,
                              .iterate = append_level,
                              FVI_PARAMS(params)});
}

static bool check_output(fv_context *fv, const orb_arguments *orb, const char *name,
                         const void *list, size_t item_bytes)
{
    return fvi_check_list(fv, name, list, false) &&
           fvi_check_no_list_overlap(fv, name, list, item_bytes, "src", orb->src) &&
           fvi_check_no_list_overlap(fv, name, list, item_bytes, "mask", orb->mask);
}

static bool check_arguments(fv_context *fv, const orb_arguments *orb)
{
    return fvi_check_src(fv, "src", orb->src, FVI_TYPES(U8), FVI_CHANNELS(1)) &&
           (!orb->mask || fvi_check_src_like(fv, "mask", orb->mask, orb->src, FV_U8, 1)) &&
           check_output(fv, orb, "keypoints", orb->keypoints, sizeof(fv_keypoint)) &&
           check_output(fv, orb, "descriptors", orb->descriptors, sizeof(fv_descriptor)) &&
           fvi_check_int(fv, "descriptors.capacity", orb->descriptors->capacity,
                         orb->keypoints->capacity, FV_MAX_ITEMS) &&
           fvi_check_int(fv, "options.levels", orb->options.levels, 1, FV_MAX_LEVELS) &&
           (!(orb->levels || orb->is_per_keypoint) ||
            check_output(fv, orb, get_levels_name(orb),
                         &(fv_keypoints){(void *)orb->levels, get_levels_length(orb)},
                         sizeof(int))) &&
           fvi_check_real(fv, "options.ratio", orb->options.ratio, 1.01, 4) &&
           fvi_check_int(fv, "options.threshold", orb->options.threshold, 0, UINT8_MAX) &&
           fvi_check_int(fv, "options.margin", orb->options.margin, 0, FV_MAX_SIDE) &&
           fvi_check_int(fv, "options.low_threshold", orb->options.low_threshold, 0,
                         orb->options.threshold);
}

static fv_status run_orb(fv_context *fv, const char *function, orb_arguments orb)
{
    if (!fvi_begin_call(fv, function) || !check_arguments(fv, &orb))
        return fvi_get_status(fv);
    const fv_image *src = orb.src;
    const fv_orb_options options = orb.options;
    fv_pyramid pyramid = fv_wrap_pyramid(NULL, src, FV_U8, options.levels, options.ratio, 0);
    fv_image *levels = pyramid.levels;
    int count = 1, sides = src->width + src->height, remaining = orb.keypoints->capacity;
    for (; count < options.levels &&
           fvi_min(levels[count].width, levels[count].height) > 2 * options.margin;
         count++)
        sides += levels[count].width + levels[count].height;
    fvi_begin_composite(fv);
    for (int i = 0; i < count; i++) {
        int level_sides = levels[i].width + levels[i].height,
            level_capacity = fvi_round((double)remaining * level_sides / sides);
        if (i > 0)
            fv_resize(fv, i > 1 ? &levels[i - 1] : src, &levels[i], FV_BILINEAR);
        record_level(fv, &orb, i, i ? &levels[i] : src, level_capacity);
        remaining -= level_capacity;
        sides -= level_sides;
    }
    return fvi_end_composite(fv);
}

fv_status fv_orb(fv_context *fv, const fv_image *src, const fv_image *mask, fv_keypoints *keypoints,
                 fv_descriptors *descriptors, int *level_counts, fv_orb_options options)
{
    return run_orb(
        fv, __func__,
        (orb_arguments){src, mask, keypoints, descriptors, level_counts, false, options});
}

fv_status fv_find_orb_features(fv_context *fv, const fv_image *src, const fv_image *mask,
                               fv_keypoints *keypoints, fv_descriptors *descriptors, int *levels,
                               fv_orb_options options)
{
    return run_orb(fv, __func__,
                   (orb_arguments){src, mask, keypoints, descriptors, levels, true, options});
}
