/* One stage prepares the template. In the other, each worker correlates a block of rows, directly
 * or by transform, and scores them one by one. Correlations are exact, so neither the method nor
 * the position of a block changes the result. */
#include <fovea/template.h>

#include "reference/analysis/correlate.h"
#include "reference/analysis/template.h"
#include "src/analysis/ntt.h"

#include <math.h>

enum { DIRECT_BLOCK_ROWS = 16, PREPARED_WIDTH = 1024 };

typedef struct {
    int width, height; /* of the template */
    int score_width;
    bool is_zncc, uses_transform;
    size_t block_rows, src_stride, correlation_stride;
    fvi_ntt_plan ntt;
    const fvi_correlate_variant *correlate;
    const fvi_slide_columns_variant *slide;
    const fvi_score_patches_variant *score;
} template_params;

typedef struct {
    fvi_template_sums sums;
    _Alignas(16) uint8_t data[]; /* padded taps, or an fvi_ntt_template */
} prepared_template;

typedef struct {
    fv_template_match best; /* y is −1 until a row is scored */
    int block_top, block_bottom;
} worker_header;

typedef struct {
    worker_header *header;
    uint8_t *src; /* the row above the block, and its source rows, padded */
    uint32_t *correlations, *tiles;
    uint32_t *column_storage; /* four zeros precede each of the two arrays */
    float *scores;
    size_t total_bytes;
} template_scratch;

static size_t get_padded_width(const template_params *params)
{
    return fvi_round_up((size_t)params->width, FVI_CORRELATION_CHUNK);
}

static size_t get_transform_bytes(const template_params *params)
{
    return params->uses_transform ? fvi_get_ntt_scratch_bytes(&params->ntt) : 0;
}

static size_t get_tap_bytes(const template_params *params)
{
    return get_padded_width(params) * (size_t)(params->height + 2 * (FVI_CORRELATION_ROWS - 1));
}

static template_scratch lay_out_scratch(const template_params *params, void *base)
{
    fvi_bump_allocator allocator = {base, 0};
    template_scratch scratch = {fvi_reserve_bytes(&allocator, 1, sizeof *scratch.header)};
    scratch.src = fvi_reserve_bytes(&allocator, params->block_rows + (size_t)params->height,
                                    params->src_stride);
    scratch.correlations = fvi_reserve_bytes(&allocator, params->block_rows,
                                             params->correlation_stride * sizeof(uint32_t));
    scratch.tiles = fvi_reserve_bytes(&allocator, 1, get_transform_bytes(params));
    scratch.column_storage =
        fvi_reserve_bytes(&allocator, 2 * (params->src_stride + 4), sizeof(uint32_t));
    scratch.scores = fvi_reserve_bytes(&allocator, params->correlation_stride, sizeof(float));
    scratch.total_bytes = allocator.used_bytes;
    return scratch;
}

static void prepare_template(const fvi_band *band)
{
    const template_params *params = band->stage->params;
    const fv_image *pattern = band->stage->in[0].image;
    prepared_template *dst = band->stage->out[0].image->data;
    fvi_template_sums sums = {(uint32_t)params->width, (uint32_t)(params->width * params->height),
                              .center = params->uses_transform ? FVI_NTT_CENTER : 0,
                              .is_zncc = params->is_zncc};
    if (params->uses_transform)
        fvi_transform_template(&params->ntt, pattern, (fvi_ntt_template *)dst->data, band->state);
    else
        memset(dst->data, 0, get_tap_bytes(params));
    for (int y = 0; y < params->height; y++) {
        const uint8_t *row = fv_image_row(pattern, y);
        for (int x = 0; x < params->width; x++) {
            sums.sum += row[x];
            sums.squares += (uint32_t)row[x] * row[x];
        }
        if (!params->uses_transform)
            memcpy(dst->data + (size_t)(y + FVI_CORRELATION_ROWS - 1) * get_padded_width(params),
                   row, (size_t)params->width);
    }
    int64_t variance = (int64_t)sums.area * sums.squares - (int64_t)sums.sum * sums.sum;
    sums.inverse_norm = variance ? (float)(1 / sqrt((double)variance)) : 0;
    dst->sums = sums;
}

/* Correlates the block whose first row is `top`. With `restart`, the row above it becomes zeros. */
static void correlate_block(const fvi_stage *stage, const template_scratch *scratch, int top,
                            bool restart)
{
    const template_params *params = stage->params;
    const fv_image *src = stage->in[0].image;
    const prepared_template *pattern = stage->in[1].image->data;
    int bottom = fvi_min(top + (int)params->block_rows, stage->height);
    uint8_t *rows = scratch->src + params->src_stride;
    if (restart)
        memset(scratch->src, 0, (params->block_rows + (size_t)params->height) * params->src_stride);
    for (int y = top - !restart; y < bottom + params->height - 1; y++)
        memcpy(rows + (y - top) * (ptrdiff_t)params->src_stride, fv_image_row(src, y),
               (size_t)src->width);
    const fvi_padded_template taps = {pattern->data, get_padded_width(params),
                                      (size_t)params->height};
    if (params->uses_transform)
        for (size_t x = 0; x < (size_t)params->score_width; x += params->ntt.step_x)
            fvi_correlate_tile(
                &params->ntt, (const fvi_ntt_template *)pattern->data,
                &(fvi_ntt_tile){rows + x, scratch->correlations + x, params->src_stride,
                                params->correlation_stride,
                                fvi_min_size((size_t)params->score_width - x, params->ntt.step_x),
                                (size_t)(bottom - top)},
                scratch->tiles);
    else
        for (size_t y = 0; y < (size_t)(bottom - top); y += FVI_CORRELATION_ROWS)
            params->correlate->run(rows + y * params->src_stride, params->src_stride, &taps,
                                   scratch->correlations + y * params->correlation_stride,
                                   params->correlation_stride, params->correlation_stride);
    scratch->header->block_top = top;
    scratch->header->block_bottom = bottom;
}

static void keep_better_match(fv_template_match *best, fv_template_match candidate, bool is_zncc)
{
    bool is_better = candidate.score == best->score ? candidate.y < best->y
                                                    : (candidate.score > best->score) == is_zncc;
    if (candidate.y >= 0 && (best->y < 0 || is_better))
        *best = candidate;
}

static fv_template_match find_row_best(const template_params *params, const float *scores, int y)
{
    float sign = params->is_zncc ? 1 : -1, best = sign * scores[0];
    int best_x = 0;
    for (int x = 1; x < params->score_width; x++) {
        if (__builtin_expect(sign * scores[x] > best, 0)) {
            best = sign * scores[x];
            best_x = x;
        }
    }
    return (fv_template_match){best_x, y, scores[best_x]};
}

static void score_template_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const template_params *params = stage->params;
    const prepared_template *pattern = stage->in[1].image->data;
    template_scratch scratch = lay_out_scratch(params, band->state);
    const fvi_patch_columns columns = {scratch.column_storage + 4,
                                       scratch.column_storage + params->src_stride + 8};
    if (band->restart) {
        correlate_block(stage, &scratch, band->top, true);
        memset(scratch.column_storage, 0, 2 * (params->src_stride + 4) * sizeof(uint32_t));
        for (size_t y = 1; y < (size_t)params->height; y++)
            params->slide->run(columns, scratch.src + y * params->src_stride, scratch.src,
                               params->src_stride);
    }
    for (int y = band->top; y < band->bottom; y++) {
        if (y == scratch.header->block_bottom)
            correlate_block(stage, &scratch, y, false);
        size_t row = (size_t)(y - scratch.header->block_top);
        const uint8_t *leaving = scratch.src + row * params->src_stride;
        params->slide->run(columns, leaving + (size_t)params->height * params->src_stride, leaving,
                           params->src_stride);
        params->score->run(&pattern->sums, columns,
                           scratch.correlations + row * params->correlation_stride, scratch.scores,
                           fvi_round_up((size_t)params->score_width, 8));
        if (stage->output_count)
            memcpy(fvi_get_plane_row(&band->out[0], y), scratch.scores,
                   (size_t)params->score_width * sizeof(float));
        else
            keep_better_match(&scratch.header->best, find_row_best(params, scratch.scores, y),
                              params->is_zncc);
    }
}

static void init_best_match(const fvi_stage *stage, void *state)
{
    lay_out_scratch(stage->params, state).header->best = (fv_template_match){.y = -1};
}

static void merge_best_matches(const fvi_stage *stage, fvi_worker_states states)
{
    const template_params *params = stage->params;
    fv_template_match best = {.y = -1};
    for (int i = 0; i < states.count; i++)
        keep_better_match(&best,
                          lay_out_scratch(params, fvi_get_worker_state(states, i)).header->best,
                          params->is_zncc);
    *(fv_template_match *)fvi_get_argument(stage, 0) = best;
}

static template_params plan_matching(fv_context *fv, const fv_image *pattern, int width, int height,
                                     fv_template_method method)
{
    template_params params = {pattern->width, pattern->height, width, method == FV_TEMPLATE_ZNCC};
    params.correlate = FVI_SELECT(fv, fvi_correlate);
    params.slide = FVI_SELECT(fv, fvi_slide_columns);
    params.score = FVI_SELECT(fv, fvi_score_patches);
    /* The direct products that cost as much as one element of one level, from the cycle model. An
     * in-order core has half the dot products per cycle, and cannot overlap their loads. */
    uint64_t products_per_element = !(params.correlate->features & FV_CPU_DOTPROD) ? 4
                                    : fv->call.allowed_features & FVI_CPU_IN_ORDER ? 11
                                                                                   : 26;
    uint64_t direct_cost = (uint64_t)fvi_round_up((size_t)width, 16) *
                           fvi_round_up((size_t)height, FVI_CORRELATION_ROWS) *
                           get_padded_width(&params) *
                           (size_t)(params.height + FVI_CORRELATION_ROWS - 1);
    params.uses_transform =
        fvi_plan_ntt(fv, pattern, width, height, &params.ntt) * products_per_element < direct_cost;
    params.block_rows = params.uses_transform ? params.ntt.step_y : DIRECT_BLOCK_ROWS;
    params.correlation_stride =
        fvi_round_up((size_t)width, 16) + (params.uses_transform ? FVI_NTT_STRIP : 0);
    params.src_stride = fvi_round_up(params.correlation_stride + get_padded_width(&params) + 8, 16);
    return params;
}

/* One of `scores` and `match` is null. */
static fv_status submit_matching(fv_context *fv, const fv_image *src, const fv_image *pattern,
                                 fv_image *scores, fv_template_match *match,
                                 fv_template_method method)
{
    if (!fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_src(fv, "pattern", pattern, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_int(fv, "method", (int)method, FV_TEMPLATE_SSD, FV_TEMPLATE_ZNCC))
        return fvi_get_status(fv);
    int max_width = fvi_min(src->width, FV_MAX_TEMPLATE_SIDE),
        max_height = fvi_min(src->height, FV_MAX_TEMPLATE_SIDE);
    if (pattern->width > max_width || pattern->height > max_height) {
        fvi_set_error(fv, FV_ERROR_SHAPE, "pattern is %dx%d; expected at most %dx%d",
                      pattern->width, pattern->height, max_width, max_height);
        return fvi_get_status(fv);
    }
    int width = src->width - pattern->width + 1, height = src->height - pattern->height + 1;
    if (!match &&
        (!fvi_check_dst(fv, "scores", scores, width, height, FV_F32, 1) ||
         !fvi_check_no_overlap(fv, (fvi_port){"pattern", pattern}, (fvi_port){"scores", scores},
                               false) ||
         !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"scores", scores}, false)))
        return fvi_get_status(fv);
    template_params params = plan_matching(fv, pattern, width, height, method);
    size_t prepared_bytes =
        sizeof(prepared_template) +
        (params.uses_transform
             ? sizeof(fvi_ntt_template) + params.ntt.width * params.ntt.height * sizeof(uint32_t)
             : get_tap_bytes(&params));
    fv_image prepared =
        fvi_make_virtual_image(PREPARED_WIDTH, (int)(prepared_bytes / PREPARED_WIDTH) + 1, FV_U8);
    const fvi_port prepared_port = {"prepared", &prepared, .full_frame = true};
    fvi_begin_composite(fv);
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"pattern", pattern, .full_frame = true}},
                                           .out = {prepared_port},
                                           .width = 1,
                                           .height = 1,
                                           .state_bytes = get_transform_bytes(&params),
                                           .iterate = prepare_template,
                                           FVI_PARAMS(params)});
    fvi_submit_stage(
        fv,
        &(fvi_stage_desc){.in = {{"src", src, .full_frame = true}, prepared_port},
                          .out = {{"scores", scores}},
                          .arguments = &(fvi_argument){"match", FVI_WRITTEN, match, sizeof *match},
                          .argument_count = match != NULL,
                          .width = width,
                          .height = height,
                          .row_cost = 32 * (size_t)width,
                          .state_bytes = lay_out_scratch(&params, NULL).total_bytes,
                          .init_state = match ? init_best_match : NULL,
                          .merge_states = match ? merge_best_matches : NULL,
                          .iterate = score_template_rows,
                          FVI_PARAMS(params)});
    return fvi_end_composite(fv);
}

fv_status fv_match_template(fv_context *fv, const fv_image *src, const fv_image *pattern,
                            fv_image *scores, fv_template_method method)
{
    return fvi_begin_call(fv, __func__) ? submit_matching(fv, src, pattern, scores, NULL, method)
                                        : fvi_get_status(fv);
}

fv_status fv_find_template(fv_context *fv, const fv_image *src, const fv_image *pattern,
                           fv_template_match *match, fv_template_method method)
{
    return fvi_begin_call(fv, __func__) && fvi_check_pointer(fv, "match", match)
               ? submit_matching(fv, src, pattern, NULL, match, method)
               : fvi_get_status(fv);
}
