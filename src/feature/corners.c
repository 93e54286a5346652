/* The entry point of fv_good_features(). Each worker keeps the peaks above `quality` times its
 * maximum response so far. That threshold never exceeds the final one, so responses below it
 * need not be computed. */
#include <fovea/corners.h>

#include "reference/feature/corners.h"
#include "src/common/list.h"
#include "src/feature/spacing.h"
#include "src/feature/structure.h"
#include "src/feature/top_k.h"

#include <math.h>

enum { MARGIN_BYTES = 2 * FVI_STRUCTURE_BLOCK * sizeof(float), MASK_PORT = 2 };

/* A worker's state is the structure's, then at these offsets: three rows of responses, each
 * followed by its blocks; a row's peaks; the maximum response; an fvi_top_k.
 */
typedef struct {
    fvi_list_shape list;
    fvi_structure structure;
    const fvi_response_peaks_variant *peaks;
    const fvi_masked_max_variant *masked_max;
    double quality, threshold;
    fvi_spacing spacing;
    size_t limit;
    size_t rows_offset, responses_bytes, row_bytes, columns_offset, max_offset, top_k_offset;
} corners_params;
_Static_assert(offsetof(corners_params, list) == 0, "list must be first in the stage's parameters");

static float *get_max_response(const corners_params *params, void *state)
{
    return (void *)((uint8_t *)state + params->max_offset);
}

static fvi_top_k *get_top_k(const corners_params *params, void *state)
{
    return (void *)((uint8_t *)state + params->top_k_offset);
}

static void init_search_state(const fvi_stage *stage, void *state)
{
    const corners_params *params = stage->params;
    *get_max_response(params, state) = 0;
    fvi_top_k_init(get_top_k(params, state), params->limit);
}

static const uint8_t *get_mask_row(const fvi_band *band, int y)
{
    return band->stage->input_count > MASK_PORT ? fvi_get_plane_row(&band->in[MASK_PORT], y) : NULL;
}

static float *get_responses(uint8_t *row)
{
    return (void *)(row + MARGIN_BYTES);
}

static float get_threshold(const corners_params *params, float max_response)
{
    return (float)fmax(max_response * params->quality, params->threshold);
}

static void compute_row(const fvi_band *band, int y, bool restart, uint8_t *next_row)
{
    const corners_params *params = band->stage->params;
    float *max_response = get_max_response(params, band->state);
    fvi_sparse *blocks = (void *)(next_row + params->responses_bytes);
    float maximum = fvi_compute_response_row(band, &params->structure, y, restart,
                                             get_threshold(params, *max_response),
                                             get_responses(next_row), blocks);
    const uint8_t *mask = get_mask_row(band, y);
    if (maximum <= *max_response)
        return;
    if (mask)
        params->masked_max->run(get_responses(next_row), blocks, mask, (size_t)band->stage->width,
                                max_response);
    else
        *max_response = maximum;
}

/* The top row and the left column hold no candidates, so their responses are lowered by 1 ULP to
 * lose ties. A block of 2 mirrors them exactly. */
static void decrement_responses(float *responses, int count)
{
    for (int x = 0; x < count; x++)
        responses[x] = fvi_bitcast_to_f32(fvi_bitcast_to_u32(responses[x]) - (responses[x] > 0));
}

/* `rows` are those above, at and below row y. */
static void insert_peaks(const fvi_band *band, int y, uint8_t *const *rows)
{
    const corners_params *params = band->stage->params;
    const float *current = get_responses(rows[1]);
    const fvi_sparse *blocks = (void *)(rows[1] + params->responses_bytes);
    if (!blocks->count)
        return;
    fvi_sparse *columns = (void *)((uint8_t *)band->state + params->columns_offset);

    float min_response = get_threshold(params, *get_max_response(params, band->state));
    params->peaks->run(get_responses(rows[0]), current, get_responses(rows[2]), blocks, columns,
                       min_response);
    const uint8_t *mask = get_mask_row(band, y);
    fvi_top_k *top_k = get_top_k(params, band->state);
    int last = band->stage->width - 1;
    for (size_t i = 0, count = columns->count; i < count; i++) {
        int x = columns->indices[i];
        if (x > 0 && x < last && (!mask || mask[x]))
            fvi_top_k_insert(top_k, fvi_make_key(fvi_bitcast_to_u32(current[x]), x, y));
    }
}

static void search_corner_rows(const fvi_band *band)
{
    const corners_params *params = band->stage->params;
    int first = fvi_max(band->top - 1, 0), last = fvi_min(band->bottom, band->stage->height - 1);
    int y = band->restart ? first : band->top + 1;
    uint8_t *rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = (uint8_t *)band->state + params->rows_offset +
                  (size_t)((y + 1 + i) % 3) * params->row_bytes;
    for (; y <= last; y++) {
        compute_row(band, y, band->restart && y == first,
                    memset(rows[2], 0, params->responses_bytes));
        if (y > first)
            decrement_responses(get_responses(rows[1]), y == 1 ? band->stage->width : 1);
        if (y > fvi_max(band->top, 1))
            insert_peaks(band, y - 1, rows);
        uint8_t *oldest = rows[0];
        rows[0] = rows[1];
        rows[1] = rows[2];
        rows[2] = oldest;
    }
}

static void merge_corners(const fvi_stage *stage, fvi_worker_states states)
{
    const corners_params *params = stage->params;
    float max_response = 0;
    for (int i = 0; i < states.count; i++)
        max_response =
            fmaxf(max_response, *get_max_response(params, fvi_get_worker_state(states, i)));
    uint64_t min_key = (uint64_t)(fvi_bitcast_to_u32(get_threshold(params, max_response)) + 1)
                       << 32;
    fvi_top_k *top_k = get_top_k(params, states.data);
    for (int i = 1; i < states.count; i++)
        fvi_top_k_merge(top_k, get_top_k(params, fvi_get_worker_state(states, i)), min_key);
    fvi_select_spaced_corners(&params->spacing, top_k, min_key, stage->shared,
                              fvi_get_argument(stage, 0));
}

/* No two peaks are adjacent, so a corner suppresses at most ⌈spacing⌉² of them, itself included. */
static size_t get_max_candidates(const fv_image *src, const fv_corner_limits *limits)
{
    size_t max_peaks = (size_t)(src->width / 2) * (size_t)(src->height / 2);
    double side = fmax(ceil(limits->spacing), 1), needed = limits->count * side * side;
    return limits->count && needed < (double)max_peaks ? (size_t)needed : max_peaks;
}

fv_status fv_good_features(fv_context *fv, const fv_image *src, const fv_image *mask,
                           fv_keypoints *corners, fv_cornerness cornerness, fv_corner_limits limits)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        (mask && !fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)) ||
        !fvi_check_list(fv, "corners", corners, false) ||
        !fvi_check_no_list_overlap(fv, "corners", corners, sizeof *corners->items, "src", src) ||
        !fvi_check_cornerness(fv, &cornerness) ||
        !fvi_check_int(fv, "limits.count", limits.count, 0, FV_MAX_ITEMS) ||
        !fvi_check_real(fv, "limits.quality", limits.quality, 0, 1) ||
        !fvi_check_real(fv, "limits.threshold", limits.threshold, 0, 1e30) ||
        !fvi_check_real(fv, "limits.spacing", limits.spacing, 0, 1e6))
        return fvi_get_status(fv);
    fv_image gx, gy;
    fvi_begin_composite(fv);
    corners_params params = {
        {sizeof *corners->items, corners->capacity},
        fvi_record_structure(fv, src, &gx, &gy, &cornerness, fv_border_of(FV_BORDER_REFLECT)),
        FVI_SELECT(fv, fvi_response_peaks),
        FVI_SELECT_FOR_COUNT(fv, fvi_masked_max, (size_t)src->width),
        limits.quality,
        limits.threshold,
        fvi_plan_spacing(src->width, src->height, limits.spacing, limits.count),
        get_max_candidates(src, &limits)};
    if (!mask)
        fvi_prefer_direct_responses(fv, &params.structure, src->width);
    size_t width = (size_t)src->width;
    params.rows_offset = params.structure.state_bytes;
    params.responses_bytes =
        fvi_align_to_cache_line(width * sizeof(float) + 2 * (size_t)MARGIN_BYTES);
    params.row_bytes = fvi_align_to_cache_line(
        params.responses_bytes + fvi_get_sparse_bytes(fvi_count_structure_blocks(src->width)));
    params.columns_offset = params.rows_offset + 3 * params.row_bytes;
    params.max_offset = params.columns_offset + fvi_get_sparse_bytes(width);
    params.top_k_offset = params.max_offset + sizeof(uint64_t);
    fvi_argument list = fvi_make_list_argument("corners", FVI_WRITTEN, corners);
    fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"gx", &gx}, {"gy", &gy}, {"mask", mask}},
                              .arguments = &list,
                              .argument_count = 1,
                              .radius_y = params.structure.radius_y + 1,
                              .shared_bytes = params.spacing.scratch_bytes,
                              .state_bytes = fvi_add_bytes(params.top_k_offset,
                                                           fvi_get_top_k_bytes(params.limit)),
                              .init_state = init_search_state,
                              .iterate = search_corner_rows,
                              .merge_states = merge_corners,
                              FVI_PARAMS(params)});
    return fvi_end_composite(fv);
}
