/* The entry point of the HOG detector. Each scale is one fused pass from the source to its
 * scores. */
#include <fovea/resize.h>

#include "reference/feature/hog_detect.h"
#include "src/common/list.h"
#include "src/feature/box_suppression.h"
#include "src/feature/hog.h"

typedef struct {
    fvi_hog_windows windows;
    const fvi_hog_score_variant *variant;
    int step;
    float bias;
} score_params;

static fv_window get_block_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    int top = y * ((const score_params *)stage->params)->step;
    return (fv_window){top, top + stage->in[1].image->height};
}

static void score_rows(const fvi_band *band)
{
    const score_params *params = band->stage->params;
    const fv_image *weights = band->stage->in[1].image;
    size_t count = (size_t)band->stage->out[0].image->width;
    for (int y = band->top; y < band->bottom; y++) {
        float *scores = fvi_get_plane_row(&band->out[0], y);
        for (size_t x = 0; x < count; x++)
            scores[x] = params->bias;
        for (int dy = 0; dy < weights->height; dy++)
            params->variant->run(fvi_get_plane_row(&band->in[0], y * params->step + dy),
                                 fv_image_row(weights, dy), scores, count, params->windows);
    }
}

/* A full-frame input ends a pass, so all scales reuse the same worker memory. */
static void collect_scores(const fvi_band *band)
{
    const fv_image *scores = band->stage->in[0].image;
    float *dst = ((const fv_tensor *)fvi_get_argument(band->stage, 0))->data;
    for (int y = band->top; y < band->bottom; y++)
        memcpy(dst + *(const int *)band->stage->params + y * scores->width, fv_image_row(scores, y),
               fvi_get_row_bytes(scores));
}

typedef struct {
    const fv_image *src, *weights;
    const fv_hog_layout *layout;
    const fv_hog_search *search;
} detector_arguments;

static int scale_size(int size, double divisor)
{
    return fvi_round(size / divisor);
}

static void record_scale(fv_context *fv, const detector_arguments *detector, double divisor,
                         const fvi_box_grid *grid, fv_tensor *all_scores)
{
    int values = fvi_count_hog_block_values(detector->layout), step = detector->search->window_step;
    fv_image resized = fvi_make_virtual_image(scale_size(detector->src->width, divisor),
                                              scale_size(detector->src->height, divisor), FV_U8);
    fv_image blocks =
        fvi_make_virtual_image(fvi_count_hog_blocks(resized.width, detector->layout) * values,
                               fvi_count_hog_blocks(resized.height, detector->layout), FV_F32);
    fv_image scores = fvi_make_virtual_image(grid->x.count, grid->y.count, FV_F32);
    if (divisor > 1)
        fv_resize(fv, detector->src, &resized, FV_BILINEAR);
    fvi_record_hog(fv, divisor > 1 ? &resized : detector->src, &blocks, detector->layout);
    score_params params = {{(size_t)detector->weights->width, (size_t)step * (size_t)values},
                           FVI_SELECT_FOR_COUNT(fv, fvi_hog_score, (size_t)scores.width),
                           step,
                           (float)detector->search->bias};
    fvi_submit_stage(fv,
                     &(fvi_stage_desc){.in = {{"blocks", &blocks},
                                              {"weights", detector->weights, .full_frame = true}},
                                       .out = {{"scores", &scores}},
                                       .iterate = score_rows,
                                       .get_source_rows = get_block_rows,
                                       FVI_PARAMS(params)});
    fvi_submit_stage(fv, &(fvi_stage_desc){
                             .in = {{"scores", &scores, .full_frame = true}},
                             .arguments = &(fvi_argument){"scores", FVI_TENSOR_WRITTEN, all_scores},
                             .argument_count = 1,
                             .iterate = collect_scores,
                             FVI_PARAMS(grid->first)});
}

static fvi_box_axis make_box_axis(const detector_arguments *detector, int size, double divisor,
                                  int window_blocks)
{
    const fv_hog_layout *layout = detector->layout;
    int pixels = scale_size(size, divisor), block_step = layout->block_step * layout->cell_size;
    int count = fvi_count_positions(fvi_count_hog_blocks(pixels, layout), window_blocks,
                                    detector->search->window_step);
    if (count == 0)
        return (fvi_box_axis){0};
    double scale = (double)size / pixels;
    int window = (window_blocks - 1) * block_step + layout->block_cells * layout->cell_size;
    return (fvi_box_axis){count, fvi_round(window * scale), size,
                          detector->search->window_step * block_step * scale};
}

static bool check_arguments(fv_context *fv, const detector_arguments *detector,
                            const fv_detections *detections)
{
    const fv_hog_search *search = detector->search;
    return fvi_check_src(fv, "src", detector->src, FVI_TYPES(U8), FVI_CHANNELS(1)) &&
           fvi_check_src(fv, "weights", detector->weights, FVI_TYPES(F32), FVI_CHANNELS(1)) &&
           fvi_check_list(fv, "detections", detections, false) &&
           fvi_check_no_list_overlap(fv, "detections", detections, sizeof(fv_detection), "src",
                                     detector->src) &&
           fvi_check_no_list_overlap(fv, "detections", detections, sizeof(fv_detection), "weights",
                                     detector->weights) &&
           fvi_check_hog_layout(fv, detector->layout) &&
           (detector->weights->width % fvi_count_hog_block_values(detector->layout) == 0 ||
            fvi_set_error(fv, FV_ERROR_SHAPE,
                          "weights is %d wide, but must be a multiple of a block's %d values",
                          detector->weights->width,
                          fvi_count_hog_block_values(detector->layout))) &&
           fvi_check_real(fv, "search.bias", search->bias, -1e30, 1e30) &&
           fvi_check_real(fv, "search.threshold", search->threshold, -1e30, 1e30) &&
           fvi_check_int(fv, "search.window_step", search->window_step, 1, 64) &&
           fvi_check_int(fv, "search.scales", search->scales, 1, FV_MAX_HOG_SCALES) &&
           fvi_check_real(fv, "search.ratio", search->ratio, 1.01, 16) &&
           fvi_check_real(fv, "search.overlap", search->overlap, 0, 1);
}

fv_status fv_hog_detect(fv_context *fv, const fv_image *src, const fv_image *weights,
                        fv_detections *detections, fv_hog_layout layout, fv_hog_search search)
{
    detector_arguments detector = {src, weights, &layout, &search};
    if (!fvi_begin_call(fv, __func__) || !check_arguments(fv, &detector, detections))
        return fvi_get_status(fv);
    fvi_box_grid grids[FV_MAX_HOG_SCALES];
    int scale_count = 0, window_count = 0;
    double divisor = 1;
    for (; scale_count < search.scales; scale_count++) {
        fvi_box_grid grid = {make_box_axis(&detector, src->width, divisor,
                                           weights->width / fvi_count_hog_block_values(&layout)),
                             make_box_axis(&detector, src->height, divisor, weights->height),
                             window_count};
        if (grid.x.count == 0 || grid.y.count == 0)
            break;
        grids[scale_count] = grid;
        divisor *= search.ratio;
        window_count += grid.x.count * grid.y.count;
        if (window_count > FV_MAX_ITEMS) {
            fvi_set_error(fv, FV_ERROR_RANGE, "src has over %d windows to search", FV_MAX_ITEMS);
            return fvi_get_status(fv);
        }
    }
    fv_tensor scores = fv_wrap_tensor(NULL, FV_F32, 1, &window_count);
    fvi_begin_composite(fv);
    divisor = 1;
    for (int i = 0; i < scale_count; i++) {
        record_scale(fv, &detector, divisor, &grids[i], &scores);
        divisor *= search.ratio;
    }
    fvi_record_box_suppression(fv, &scores, grids, scale_count, search.threshold, search.overlap,
                               detections);
    return fvi_end_composite(fv);
}
