/* Each worker keeps the block costs of one row, and a ring of prefiltered rows to move them down.
 */
#include <fovea/stereo.h>

#include "reference/stereo/stereo_bm.h"
#include "src/stereo/disparity.h"

typedef struct {
    fvi_disparity_search search;
    fv_stereo_bm_options options;
    const fvi_bm_prefilter_variant *prefilter;
    const fvi_bm_update_variant *update;
    const fvi_bm_select_variant *select;
} bm_params;

typedef struct {
    fvi_bm_row row;
    fvi_winners winners;
    uint8_t *gradients; /* one image row */
    uint8_t *ring;      /* block_size + 1 pairs of left and right rows */
    size_t row_bytes, total_bytes;
} bm_scratch;

static bm_scratch lay_out_scratch(const bm_params *params, int width, void *base)
{
    fvi_bump_allocator allocator = {base, 0};
    const fv_stereo_bm_options *options = &params->options;
    size_t count = params->search.padded_count, block_size = (size_t)options->block_size;
    size_t group_count = (size_t)options->disparity_count / 16,
           columns = fvi_round_up(count + block_size, 16);
    bm_scratch scratch = {
        {count, group_count, block_size, options->prefilter_cap,
         fvi_min(UINT16_MAX / (options->block_size * options->block_size), INT8_MAX),
         options->texture_threshold, options->uniqueness_ratio}};
    scratch.row_bytes = columns + 16 * group_count;
    scratch.row.costs = fvi_reserve_bytes(&allocator, 16 * group_count * count, sizeof(uint16_t));
    scratch.row.minima = fvi_reserve_bytes(&allocator, group_count * count, sizeof(uint16_t));
    scratch.row.texture_columns = fvi_reserve_bytes(&allocator, columns, sizeof(uint16_t));
    scratch.row.deltas = fvi_reserve_bytes(&allocator, columns, FVI_BM_DELTA_BYTES);
    scratch.row.selection = fvi_reserve_bytes(&allocator, 2 * count, sizeof(uint16_t));
    scratch.winners = fvi_reserve_winners(&allocator, &params->search);
    scratch.gradients = fvi_reserve_bytes(&allocator, (size_t)width, 1);
    scratch.ring = fvi_reserve_bytes(&allocator, 2 * (block_size + 1), scratch.row_bytes);
    scratch.total_bytes = allocator.used_bytes;
    return scratch;
}

/* The left row of the ring's entry for row `y`, which may be above the image. */
static uint8_t *get_ring_row(const bm_scratch *scratch, int y)
{
    int size = (int)scratch->row.block_size + 1;
    return scratch->ring + (size_t)((y + 2 * size) % size) * 2 * scratch->row_bytes;
}

/* Prefilters row `y`, and moves the blocks down so that it is their last. */
static void add_row(const fvi_band *band, const bm_scratch *scratch, int y)
{
    const bm_params *params = band->stage->params;
    int width = band->stage->width, last_row = band->stage->height - 1,
        cap = params->options.prefilter_cap;
    uint8_t *entering = get_ring_row(scratch, y);
    const uint8_t *leaving = get_ring_row(scratch, y - params->options.block_size);
    for (int side = 0; side < 2; side++) {
        const uint8_t *rows[3];
        for (int i = 0; i < 3; i++)
            rows[i] = fvi_get_plane_row(&band->in[side],
                                        fvi_clamp(fvi_clamp(y, 0, last_row) + i - 1, 0, last_row));
        params->prefilter->run(rows, scratch->gradients + 1, (size_t)width - 2, cap);
        scratch->gradients[0] = scratch->gradients[width - 1] = (uint8_t)cap;
        fvi_copy_replicated(entering + (size_t)side * scratch->row_bytes, scratch->gradients, width,
                            params->search.first_column - params->options.block_size / 2 -
                                side * params->search.max_disparity,
                            (int)scratch->row_bytes);
    }
    params->update->run(&scratch->row, (fvi_bm_pair){entering, entering + scratch->row_bytes},
                        (fvi_bm_pair){leaving, leaving + scratch->row_bytes});
}

static void match_block_rows(const fvi_band *band)
{
    const bm_params *params = band->stage->params;
    bm_scratch scratch = lay_out_scratch(params, band->stage->width, band->state);
    int radius = params->options.block_size / 2;
    if (band->restart && params->search.column_count) {
        /* Rows without a gradient have no cost and no texture. */
        memset(scratch.row.costs, 0,
               16 * scratch.row.group_count * scratch.row.count * sizeof(uint16_t));
        memset(scratch.row.texture_columns, 0,
               (scratch.row.count + scratch.row.block_size) * sizeof(uint16_t));
        memset(scratch.ring, params->options.prefilter_cap,
               2 * (scratch.row.block_size + 1) * scratch.row_bytes);
        for (int y = band->top - radius; y < band->top + radius; y++)
            add_row(band, &scratch, y);
    }
    for (int y = band->top; y < band->bottom; y++) {
        if (params->search.column_count) {
            add_row(band, &scratch, y + radius);
            params->select->run(&scratch.row, &scratch.winners);
        }
        fvi_write_disparity_row(band, &params->search, &scratch.winners, y);
    }
}

fv_stereo_bm_options fv_stereo_bm_defaults(void)
{
    return (fv_stereo_bm_options){0, 64, 15, 31, 10, 15};
}

fv_status fv_stereo_bm(fv_context *fv, const fv_image *left, const fv_image *right,
                       fv_image *disparity, fv_stereo_bm_options options)
{
    bm_params params = {.options = options};
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_odd(fv, "options.block_size", options.block_size, 5, 51) ||
        !fvi_check_int(fv, "options.prefilter_cap", options.prefilter_cap, 1, 63) ||
        !fvi_check_int(fv, "options.texture_threshold", options.texture_threshold, 0, UINT16_MAX) ||
        !fvi_check_int(fv, "options.uniqueness_ratio", options.uniqueness_ratio, 0, 100) ||
        !fvi_check_disparity_search(fv, left, right, disparity, options.min_disparity,
                                    options.disparity_count, &params.search))
        return fvi_get_status(fv);
    params.prefilter =
        FVI_SELECT_FOR_COUNT(fv, fvi_bm_prefilter, (size_t)fvi_max(left->width - 2, 1));
    params.update = FVI_SELECT(fv, fvi_bm_update);
    params.select = FVI_SELECT(fv, fvi_bm_select);
    return fvi_submit_stage(
        fv,
        &(fvi_stage_desc){.in = {{"left", left}, {"right", right}},
                          .out = {{"disparity", disparity}},
                          .row_cost = (size_t)left->width * (size_t)options.disparity_count / 2,
                          .radius_y = options.block_size / 2 + 1,
                          .state_bytes = lay_out_scratch(&params, left->width, NULL).total_bytes,
                          .iterate = match_block_rows,
                          FVI_PARAMS(params)});
}
