/* Entry points of point tracking. Each level is a stage with a row for each point, and passes
 * the points to the next in a table. */
#include <fovea/track.h>

#include "src/common/list.h"
#include "src/feature/track_search.h"
#include "src/geometry/pyramid.h"

enum { POINTS, TRACKS };

/* A row of the table. Motions are in pixels of the full size. */
typedef struct {
    fv_point start, flow, guess;
    fv_track track;
} point_state;

typedef struct {
    fvi_list_shape lists[2];
    fvi_search search;
    int level, padding[2];
    bool is_first, is_last, is_backward, use_guesses;
    fv_point end; /* of the full-size image's last pixel */
    float round_trip_squared;
} level_params;
_Static_assert(offsetof(level_params, lists) == 0, "lists must be first in the stage's parameters");

static bool is_inside(const level_params *params, fv_point point)
{
    return point.x >= -0.5f && point.x < params->end.x && point.y >= -0.5f &&
           point.y < params->end.y;
}

static point_state init_point(const fvi_stage *stage, int i)
{
    const level_params *params = stage->params;
    const fv_keypoint *point = &((const fv_keypoints *)fvi_get_argument(stage, POINTS))->items[i];
    point_state result = {.start = {point->x, point->y}};
    if (params->use_guesses) {
        const fv_track *guess = &((const fv_tracks *)fvi_get_argument(stage, TRACKS))->items[i];
        result.flow = result.guess = (fv_point){guess->x - point->x, guess->y - point->y};
    }
    result.track.status = is_inside(params, result.start) ? FV_TRACK_FOUND : FV_TRACK_OUTSIDE;
    return result;
}

/* Only level 0 sets a point's status. Backward tracking starts from the negated guess. */
static void track_point(const fvi_band *band, const fv_image frames[2], point_state *point)
{
    const level_params *params = band->stage->params;
    const fv_image *src = &frames[params->is_backward], *dst = &frames[!params->is_backward];
    fv_track *track = &point->track;
    fv_point start = params->is_backward ? (fv_point){track->x, track->y} : point->start;
    float scale = (float)(1 << params->level),
          inverse_scale =
              fvi_bitcast_to_f32(fvi_bitcast_to_u32(1) - ((uint32_t)params->level << 23));
    fv_point flow = {point->flow.x * inverse_scale, point->flow.y * inverse_scale};
    fv_track_status status =
        fvi_search_window(&params->search, band->state, src, dst,
                          fvi_min((int)(start.x * inverse_scale + 0.5f), src->width - 1),
                          fvi_min((int)(start.y * inverse_scale + 0.5f), src->height - 1), &flow,
                          params->level || params->is_backward ? NULL : &track->error);
    point->flow = (fv_point){flow.x * scale, flow.y * scale};
    if (params->level)
        return;
    fv_point end = {start.x + flow.x, start.y + flow.y};
    if (params->is_backward) {
        float dx = end.x - point->start.x, dy = end.y - point->start.y;
        if (status != FV_TRACK_FOUND || !(dx * dx + dy * dy <= params->round_trip_squared))
            track->status = FV_TRACK_ONE_WAY;
    } else {
        *track = (fv_track){end.x, end.y, track->error,
                            is_inside(params, end) ? status : FV_TRACK_OUTSIDE};
        point->flow = (fv_point){-point->guess.x, -point->guess.y};
    }
}

static int get_track_count(const fvi_stage *stage)
{
    int count = ((const fv_keypoints *)fvi_get_argument(stage, POINTS))->count;
    return stage->argument_count > TRACKS
               ? fvi_min(count, ((const fv_tracks *)fvi_get_argument(stage, TRACKS))->capacity)
               : count;
}

static void track_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const level_params *params = stage->params;
    fv_image frames[2];
    for (int i = 0; i < 2; i++) {
        const fv_image *image = stage->in[i].image;
        int padding = params->padding[i];
        frames[i] =
            (fv_image){(uint8_t *)fv_image_row(image, padding) + padding, image->stride_bytes,
                       image->width - 2 * padding, image->height - 2 * padding};
    }
    if (band->restart)
        ((fvi_patch *)band->state)->masked_size = 0;
    /* Every stage must give item i the same row `y`, so this count ignores the tracks' capacity.
     * The other rows of the tables are unused. */
    int count =
        fvi_min(((const fv_keypoints *)fvi_get_argument(stage, POINTS))->count, stage->height);
    fv_window items = fvi_get_band_items(band, count);
    for (int i = items.top, end = fvi_min(items.bottom, get_track_count(stage)); i < end; i++) {
        int y = (int)(((int64_t)(i + 1) * stage->height - 1) / count);
        point_state point = params->is_first ? init_point(stage, i)
                                             : *(point_state *)fvi_get_plane_row(&band->in[2], y);
        if (point.track.status == FV_TRACK_FOUND)
            track_point(band, frames, &point);
        if (!params->is_last)
            *(point_state *)fvi_get_plane_row(&band->out[0], y) = point;
        else
            ((fv_tracks *)fvi_get_argument(stage, TRACKS))->items[i] =
                point.track.status == FV_TRACK_FOUND
                    ? point.track
                    : (fv_track){point.start.x, point.start.y, 0, point.track.status};
    }
}

static void set_track_counts(const fvi_stage *stage)
{
    fv_tracks *tracks = fvi_get_argument(stage, TRACKS);
    tracks->count = get_track_count(stage);
    tracks->found = ((const fv_keypoints *)fvi_get_argument(stage, POINTS))->count;
}

static bool check_arguments(fv_context *fv, const fv_image *previous, const fv_image *next,
                            const fv_keypoints *points, const fv_tracks *tracks,
                            const fv_track_options *options)
{
    return fvi_check_src(fv, "previous", previous, FVI_TYPES(U8), FVI_CHANNELS(1)) &&
           fvi_check_src_like(fv, "next", next, previous, FV_U8, 1) &&
           fvi_check_list(fv, "points", points, true) &&
           fvi_check_list(fv, "tracks", tracks, false) &&
           fvi_check_int(fv, "tracks.capacity", tracks->capacity,
                         fvi_get_max_item_count(fv, points), FV_MAX_ITEMS) &&
           fvi_check_int(fv, "options.window", options->window, 3, FV_MAX_TRACK_WINDOW) &&
           fvi_check_int(fv, "options.levels", options->levels, 1, FV_MAX_LEVELS) &&
           fvi_check_int(fv, "options.iterations", options->iterations, 1, 100) &&
           fvi_check_real(fv, "options.epsilon", options->epsilon, 0, 10) &&
           fvi_check_real(fv, "options.min_eigenvalue", options->min_eigenvalue, 0, 1e6) &&
           fvi_check_real(fv, "options.max_round_trip", options->max_round_trip, 0, 1e6);
}

static int count_usable_levels(const fv_image *image, const fv_track_options *options)
{
    int levels = 1, side = fvi_min(image->width, image->height);
    while (levels < options->levels && (side = (side + 1) / 2) > options->window)
        levels++;
    return levels;
}

/* Of the previous frame and the next. */
typedef struct {
    const fv_image *images[FV_MAX_LEVELS][2];
    int padding[2];
    fv_image full_size; /* for its size, which is without padding */
} level_pairs;

static void submit_levels(fv_context *fv, const level_pairs *pairs, const fv_keypoints *points,
                          int count, fv_tracks *tracks, const fv_track_options *options)
{
    level_params params = {
        {{sizeof *points->items, points->capacity}, {sizeof *tracks->items, tracks->capacity}},
        {FVI_SELECT(fv, fvi_patch_gradients), FVI_SELECT(fv, fvi_patch_correlate),
         FVI_SELECT(fv, fvi_patch_residual), options->window, options->iterations,
         (float)(options->epsilon * options->epsilon),
         (float)(options->min_eigenvalue * 1024 * options->window * options->window),
         options->normalize_brightness ? FVI_SELECT(fv, fvi_patch_moments) : NULL,
         FVI_SELECT(fv, fvi_patch_relight)},
        .padding = {pairs->padding[0], pairs->padding[1]},
        .use_guesses = options->use_guesses,
        .end = {(float)pairs->full_size.width - 0.5f, (float)pairs->full_size.height - 0.5f},
        .round_trip_squared = (float)(options->max_round_trip * options->max_round_trip)};
    const fvi_argument lists[] = {fvi_make_list_argument("points", FVI_READ, points),
                                  fvi_make_list_argument("tracks", FVI_WRITTEN, tracks)};
    int levels = count_usable_levels(&pairs->full_size, options),
        stages = levels << (options->max_round_trip > 0);
    fv_image tables[2];
    for (int i = 0; i < stages; i++) {
        params.level = levels - 1 - i % levels;
        params.is_first = i == 0;
        params.is_last = i == stages - 1;
        params.is_backward = i >= levels;
        tables[i % 2] = fvi_make_virtual_image(sizeof(point_state), fvi_max(count, 1), FV_U8);
        const fvi_stage_desc desc = {
            .in = {{"previous", pairs->images[params.level][0], .full_frame = true},
                   {"next", pairs->images[params.level][1], .full_frame = true},
                   {"points", params.is_first ? NULL : &tables[(i + 1) % 2]}},
            .out = {{"points", params.is_last ? NULL : &tables[i % 2]}},
            .arguments = lists,
            .argument_count = 1 + (params.is_last || (params.is_first && params.use_guesses)),
            .width = 1,
            .row_cost = 4 * (size_t)options->window * (size_t)options->window,
            .height = fvi_max(count, 1),
            .state_bytes = sizeof(fvi_patch),
            .finalize = params.is_last ? set_track_counts : NULL,
            .iterate = track_rows,
            FVI_PARAMS(params)};
        fvi_submit_stage(fv, &desc);
    }
}

fv_status fv_track_points(fv_context *fv, const fv_image *previous, const fv_image *next,
                          const fv_keypoints *points, fv_tracks *tracks, fv_track_options options)
{
    if (!fvi_begin_call(fv, __func__) ||
        !check_arguments(fv, previous, next, points, tracks, &options))
        return fvi_get_status(fv);
    int count = fvi_min(points->capacity, tracks->capacity);
    int levels = options.levels = count ? count_usable_levels(previous, &options) : 1;
    fv_image halved[FV_MAX_LEVELS][2] = {0};
    level_pairs pairs = {{{previous, next}}, .full_size = *previous};
    fvi_begin_composite(fv);
    for (int frame = 0; frame < 2; frame++) {
        for (int level = 1; level < levels; level++) {
            pairs.images[level][frame] = &halved[level][frame];
            fv_pyramid_down(fv, pairs.images[level - 1][frame], &halved[level][frame],
                            fv_border_of(FV_BORDER_REFLECT));
        }
    }
    submit_levels(fv, &pairs, points, count, tracks, &options);
    return fvi_end_composite(fv);
}

fv_status fv_track_pyramids(fv_context *fv, const fv_pyramid *previous, const fv_pyramid *next,
                            const fv_keypoints *points, fv_tracks *tracks, fv_track_options options)
{
    fv_image full_size = fv_pyramid_level(previous, 0), next_full = fv_pyramid_level(next, 0);
    fv_image shape = fvi_make_virtual_image(full_size.width, full_size.height, FV_U8);
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "previous", previous) ||
        !fvi_check_pointer(fv, "next", next) ||
        !check_arguments(fv, &full_size, &next_full, points, tracks, &options) ||
        !fvi_check_pyramid(fv, "previous", previous, &shape, FV_U8, true) ||
        !fvi_check_pyramid(fv, "next", next, &shape, FV_U8, true) ||
        !fvi_check_int(fv, "options.levels", options.levels, 1,
                       fvi_min(previous->count, next->count)))
        return fvi_get_status(fv);
    level_pairs pairs = {.padding = {previous->padding, next->padding}, .full_size = full_size};
    for (int i = 0; i < 2 * options.levels; i++) {
        const fv_image *level = pairs.images[i / 2][i % 2] =
            &(i % 2 ? next : previous)->levels[i / 2];
        if (!fvi_check_no_list_overlap(fv, "tracks", tracks, sizeof *tracks->items, "a level",
                                       level))
            return fvi_get_status(fv);
    }
    int count = fvi_min(points->capacity, tracks->capacity);
    fvi_begin_composite(fv);
    submit_levels(fv, &pairs, points, count, tracks, &options);
    return fvi_end_composite(fv);
}
