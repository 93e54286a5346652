/* One stage lists the edge pixels. In the other, workers fill the accumulator's rows, one for each
 * angle, and the finalizer lists its peaks. */
#include "src/analysis/hough.h"
#include "src/feature/top_k.h"

enum { BATCH_POINTS = 1024 };

typedef struct {
    float x[BATCH_POINTS], y[BATCH_POINTS];
    uint32_t offsets[BATCH_POINTS], cells[BATCH_POINTS];
    fv_point normals[]; /* by angle */
} vote_scratch;

static void list_edge_rows(const fvi_band *band)
{
    uint32_t *points = band->stage->out[0].image->data, *count = band->stage->out[1].image->data;
    if (band->top == 0)
        *count = 0;
    for (int y = band->top; y < band->bottom; y++)
        *count += (uint32_t)fvi_collect_edge_points(fvi_get_plane_row(&band->in[0], y),
                                                    band->stage->width, y, points + *count);
}

static uint32_t *get_accumulator_row(const fvi_stage *stage, int angle)
{
    return (uint32_t *)stage->shared + (size_t)angle * (size_t)stage->width;
}

static void vote_for_angles(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_hough_params *params = stage->params;
    const uint32_t *points = stage->in[0].image->data;
    size_t point_count = *(const uint32_t *)stage->in[1].image->data;
    vote_scratch *scratch = band->state;
    for (int angle = band->top; angle < band->bottom; angle++) {
        memset(get_accumulator_row(stage, angle), 0, (size_t)stage->width * sizeof(uint32_t));
        scratch->normals[angle] = fvi_get_hough_normal(params, angle);
    }
    for (size_t first = 0; first < point_count; first += BATCH_POINTS) {
        size_t count = fvi_min_size(point_count - first, BATCH_POINTS),
               padded_count = fvi_round_up(count, 16);
        for (size_t i = 0; i < padded_count; i++) {
            uint32_t point = i < count ? points[first + i] : 0;
            scratch->x[i] = (float)(point & 0xFFFF);
            scratch->y[i] = (float)(point >> 16);
            scratch->offsets[i] = fvi_get_cell_offset(params->max_rho);
        }
        for (int angle = band->top; angle < band->bottom; angle++) {
            params->compute_cells->run(
                &(fvi_hough_vectors){scratch->x, scratch->y, scratch->offsets},
                scratch->normals[angle].x, scratch->normals[angle].y, scratch->cells, padded_count);
            uint32_t *votes = get_accumulator_row(stage, angle);
            for (size_t start = 0; start < padded_count; start += 4) {
                uint32_t cells[4];
                memcpy(cells, scratch->cells + start, sizeof cells);
                FVI_UNROLL
                for (int i = 0; i < 4; i++)
                    votes[cells[i]]++;
            }
            votes[params->max_rho] -= (uint32_t)(padded_count - count);
        }
    }
}

static size_t get_accumulator_bytes(int width, int height)
{
    return fvi_round_up((size_t)width * (size_t)height * sizeof(uint32_t), sizeof(uint64_t));
}

/* Of equal neighbors, the one with the lower index is the peak. */
static void list_peaks(const fvi_stage *stage)
{
    const fvi_hough_params *params = stage->params;
    fv_lines *lines = fvi_get_argument(stage, 0);
    fvi_top_k *peaks = (fvi_top_k *)((uint8_t *)stage->shared +
                                     get_accumulator_bytes(stage->width, stage->height));
    fvi_top_k_init(peaks, (size_t)lines->capacity);
    for (int angle = 0, width = stage->width; angle < stage->height; angle++) {
        const uint32_t *votes = get_accumulator_row(stage, angle);
        uint32_t min_votes = (uint32_t)params->options.min_votes;
        for (int i = 1; i < width - 1; i++) {
            if (votes[i] < min_votes)
                i = (int)params->find_full_cell->run(votes, (size_t)i, (size_t)width - 1,
                                                     min_votes);
            if (i < width - 1 && votes[i] > votes[i - 1] && votes[i] >= votes[i + 1] &&
                (angle == 0 || votes[i] > votes[i - width]) &&
                (angle == stage->height - 1 || votes[i] >= votes[i + width]))
                fvi_top_k_insert(peaks, (uint64_t)votes[i] << 32 | ~(uint32_t)(angle * width + i));
        }
    }
    lines->found = peaks->total_count;
    lines->count = (int)peaks->count;
    fvi_make_heap(peaks->keys, peaks->count);
    for (size_t count = peaks->count; count > 0; count--) {
        uint64_t key = fvi_pop_heap_min(peaks->keys, count);
        int cell = (int)~(uint32_t)key;
        lines->items[count - 1] =
            (fv_line){(float)((cell % stage->width - params->max_rho) * params->options.rho_step),
                      (float)fvi_get_hough_theta(params, cell / stage->width),
                      (int32_t)fvi_get_key_score(key)};
    }
}

fv_status fv_hough_lines(fv_context *fv, const fv_image *edges, fv_lines *lines,
                         fv_hough_options options)
{
    fvi_hough_params params;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_hough(fv, edges, "lines", lines, sizeof(fv_line), &options, &params) ||
        !fvi_check_no_list_overlap(fv, "lines", lines, sizeof(fv_line), "edges", edges))
        return fvi_get_status(fv);
    params.compute_cells = FVI_SELECT(fv, fvi_hough_cells);
    params.find_full_cell = FVI_SELECT(fv, fvi_find_full_cell);
    fv_image points = fvi_make_virtual_image(edges->width, edges->height, FV_U32),
             count = fvi_make_virtual_image(1, 1, FV_U32);
    const fvi_port ports[] = {{"points", &points, .full_frame = true},
                              {"count", &count, .full_frame = true}};
    fvi_argument list = fvi_make_list_argument("lines", FVI_WRITTEN, lines);
    int width = 2 * params.max_rho + 1;
    size_t max_peaks =
        fvi_min_size((size_t)lines->capacity, (size_t)width * (size_t)options.angle_count);
    fvi_begin_composite(fv);
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"edges", edges}},
                                           .out = {ports[0], ports[1]},
                                           .serial = true,
                                           .iterate = list_edge_rows});
    fvi_submit_stage(
        fv,
        &(fvi_stage_desc){
            .in = {ports[0], ports[1]},
            .arguments = &list,
            .argument_count = 1,
            .width = width,
            .height = options.angle_count,
            .row_cost = (size_t)edges->width * (size_t)edges->height / 16 + 1,
            .shared_bytes = fvi_add_bytes(get_accumulator_bytes(width, options.angle_count),
                                          fvi_get_top_k_bytes(max_peaks)),
            .state_bytes = sizeof(vote_scratch) + (size_t)options.angle_count * sizeof(fv_point),
            .iterate = vote_for_angles,
            .finalize = list_peaks,
            FVI_PARAMS(params)});
    return fvi_end_composite(fv);
}
