/* Each worker streams rows: census codes, three paths, the winners and their checks. */
#include <fovea/stereo.h>

#include "reference/stereo/stereo_sgm.h"
#include "src/stereo/disparity.h"

/* The path from above restarts WARM_UP_ROWS before each stripe, so stripes are independent. */
enum { STRIPE_ROWS = 128, WARM_UP_ROWS = 8, CENSUS_SIDE = 5 };

typedef struct {
    fvi_disparity_search search;
    fv_stereo_sgm_options options;
    const fvi_census_variant *census;
    const fvi_sgm_aggregate_variant *aggregate;
    const fvi_sgm_select_variant *select;
} sgm_params;

typedef struct {
    fvi_sgm_row row;
    fvi_winners winners;
    uint16_t *peaks;
    uint16_t *right_peaks; /* for each right pixel, the maximum of the peaks that match it */
    uint8_t *source_rows;
    size_t source_bytes, total_bytes;
} sgm_scratch;

static sgm_scratch lay_out_scratch(const sgm_params *params, void *base)
{
    fvi_bump_allocator allocator = {base, 0};
    size_t count = params->search.padded_count,
           index_count = (size_t)params->options.disparity_count;
    sgm_scratch scratch = {{(size_t)params->search.column_count, index_count, count + index_count,
                            (uint8_t)params->options.small_penalty,
                            (uint8_t)params->options.large_penalty,
                            params->options.uniqueness_ratio}};
    size_t phase_bytes = fvi_get_phase_bytes(&scratch.row);
    for (int side = 0; side < 2; side++)
        scratch.row.census[side] = fvi_reserve_bytes(&allocator, FVI_CENSUS_PLANES, phase_bytes);
    scratch.row.census_phases = fvi_reserve_bytes(&allocator, FVI_CENSUS_PLANES, phase_bytes);
    scratch.row.vertical = fvi_reserve_bytes(&allocator, count, index_count);
    scratch.row.similarities = fvi_reserve_bytes(&allocator, count, index_count);
    scratch.row.totals = fvi_reserve_bytes(&allocator, count, index_count);
    scratch.winners = fvi_reserve_winners(&allocator, &params->search);
    scratch.peaks = fvi_reserve_bytes(&allocator, count, sizeof *scratch.peaks);
    scratch.right_peaks =
        fvi_reserve_bytes(&allocator, scratch.row.plane_bytes, sizeof *scratch.right_peaks);
    scratch.source_bytes = scratch.row.plane_bytes + 16;
    scratch.source_rows = fvi_reserve_bytes(&allocator, CENSUS_SIDE, scratch.source_bytes);
    scratch.total_bytes = allocator.used_bytes;
    return scratch;
}

static void aggregate_row(const fvi_band *band, const sgm_scratch *scratch, int y, bool is_warm_up)
{
    const sgm_params *params = band->stage->params;
    int radius = params->options.block_size / 2, inner = (radius + 1) / 2;
    const int offsets[CENSUS_SIDE] = {0, -radius, -inner, inner, radius};
    const uint8_t *samples[CENSUS_SIDE * CENSUS_SIDE]; /* the center is first */
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < CENSUS_SIDE; i++) {
            uint8_t *row = scratch->source_rows + (size_t)i * scratch->source_bytes;
            fvi_copy_replicated(
                row,
                fvi_get_plane_row(&band->in[side],
                                  fvi_clamp(y + offsets[i], 0, band->stage->height - 1)),
                band->stage->width,
                params->search.first_column - radius - side * params->search.max_disparity,
                (int)scratch->source_bytes);
            for (int j = 0; j < CENSUS_SIDE; j++)
                samples[CENSUS_SIDE * i + j] = row + radius + offsets[j];
        }
        params->census->run(samples[0], samples + 1, scratch->row.census[side],
                            scratch->row.plane_bytes, side ? 0 : UINT8_MAX);
    }
    params->aggregate->run(&scratch->row, is_warm_up);
}

/* Rejects the winners whose right pixel has its best match over `tolerance` indices away. */
static void check_left_right(const sgm_scratch *scratch, size_t tolerance)
{
    const uint16_t *peaks = scratch->peaks;
    uint16_t *right_peaks = scratch->right_peaks, *indices = scratch->winners.index;
    size_t count = scratch->row.count;
    memset(right_peaks, 0, scratch->row.plane_bytes * sizeof *right_peaks);
    for (size_t x = 0; x < count; x++) {
        uint16_t *right = right_peaks + x + (uint8_t)peaks[x];
        *right = (uint16_t)fvi_max(*right, peaks[x]);
    }
    for (size_t x = 0; x < count; x++) {
        size_t index = (uint8_t)peaks[x], right_index = (uint8_t)right_peaks[x + index];
        indices[x] |= right_index - index + tolerance <= 2 * tolerance ? 0 : FVI_REJECTED_INDEX;
    }
}

static int get_path_start(int y)
{
    return fvi_max((y & -STRIPE_ROWS) - WARM_UP_ROWS, 0);
}

static fv_window get_stripe_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    int radius = ((const sgm_params *)stage->params)->options.block_size / 2;
    return (fv_window){fvi_max(get_path_start(y) - radius, 0),
                       fvi_min(y + radius + 1, stage->height)};
}

static void match_semi_global_rows(const fvi_band *band)
{
    const sgm_params *params = band->stage->params;
    sgm_scratch scratch = lay_out_scratch(params, band->state);
    for (int y = band->top; y < band->bottom; y++) {
        if (scratch.row.count) {
            if (y % STRIPE_ROWS == 0 || (band->restart && y == band->top)) {
                memset(scratch.row.vertical, scratch.row.large_penalty,
                       scratch.row.count * scratch.row.index_count);
                for (int above = get_path_start(y); above < y; above++)
                    aggregate_row(band, &scratch, above, true);
            }
            aggregate_row(band, &scratch, y, false);
            params->select->run(&scratch.row, scratch.peaks, &scratch.winners);
            if (params->options.max_left_right_difference >= 0)
                check_left_right(&scratch, (size_t)params->options.max_left_right_difference);
        }
        fvi_write_disparity_row(band, &params->search, &scratch.winners, y);
    }
}

fv_stereo_sgm_options fv_stereo_sgm_defaults(void)
{
    return (fv_stereo_sgm_options){0, 64, 5, 12, 48, 10, 1};
}

fv_status fv_stereo_sgm(fv_context *fv, const fv_image *left, const fv_image *right,
                        fv_image *disparity, fv_stereo_sgm_options options)
{
    sgm_params params = {.options = options};
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_odd(fv, "options.block_size", options.block_size, 3, 11) ||
        !fvi_check_int(fv, "options.large_penalty", options.large_penalty, 1,
                       UINT8_MAX / 3 - FVI_CENSUS_BITS) ||
        !fvi_check_int(fv, "options.small_penalty", options.small_penalty, 0,
                       options.large_penalty) ||
        !fvi_check_int(fv, "options.uniqueness_ratio", options.uniqueness_ratio, 0, 100) ||
        !fvi_check_int(fv, "options.max_left_right_difference", options.max_left_right_difference,
                       -1, 256) ||
        !fvi_check_disparity_search(fv, left, right, disparity, options.min_disparity,
                                    options.disparity_count, &params.search))
        return fvi_get_status(fv);
    params.census = FVI_SELECT(fv, fvi_census);
    params.aggregate = FVI_SELECT(fv, fvi_sgm_aggregate);
    params.select = FVI_SELECT(fv, fvi_sgm_select);
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"left", left}, {"right", right}},
                              .out = {{"disparity", disparity}},
                              .row_cost = (size_t)left->width * (size_t)options.disparity_count,
                              .group_rows = STRIPE_ROWS,
                              .get_source_rows = get_stripe_source_rows,
                              .state_bytes = lay_out_scratch(&params, NULL).total_bytes,
                              .iterate = match_semi_global_rows,
                              FVI_PARAMS(params)});
}
