/* Greedy non-maximum suppression of HOG windows. A box that is kept suppresses its neighbours on
 * each grid, so the cost grows with the boxes rather than with their pairs. */
#include "src/feature/box_suppression.h"

#include "reference/feature/box_suppression.h"
#include "src/common/list.h"
#include "src/feature/greedy.h"

#include <math.h>

/* The state is a key for each box, lowest for the highest score, and then an `is_kept` flag for
 * each. */
typedef struct {
    fvi_list_shape list;
    double threshold, overlap;
    int grid_count, box_count;
    const fvi_flag_scores_variant *flag_scores;
    fvi_box_grid grids[FV_MAX_HOG_SCALES];
} suppression_params;
_Static_assert(offsetof(suppression_params, list) == 0,
               "list must be first in the stage's parameters");

static int get_box_start(const fvi_box_axis *axis, int index)
{
    return fvi_min((int)(index * axis->step + 0.5), axis->end - axis->size);
}

static int get_intersection_length(const fvi_box_axis *axis, int index, int start, int size)
{
    int box_start = get_box_start(axis, index);
    return fvi_max(fvi_min(box_start + axis->size, start + size) - fvi_max(box_start, start), 0);
}

/* An intersection over union above `overlap` needs an intersection longer than `overlap` times
 * either box's side. */
static fv_window find_neighbor_range(const fvi_box_axis *axis, int start, int size, double overlap)
{
    double min_length = overlap * fvi_max(size, axis->size);
    if (min_length >= fvi_min(size, axis->size))
        return (fv_window){0, 0};
    return (fv_window){
        fvi_max((int)((start + min_length - axis->size - 1) / axis->step), 0),
        fvi_min((int)((start + size - min_length + 2) / axis->step) + 1, axis->count)};
}

static void suppress_overlaps(const fvi_box_grid *grid, fv_rect box, double overlap, bool *is_kept)
{
    fv_window rows = find_neighbor_range(&grid->y, box.y, box.height, overlap);
    fv_window columns = find_neighbor_range(&grid->x, box.x, box.width, overlap);
    double areas = (double)box.width * box.height + (double)grid->x.size * grid->y.size;
    for (int y = rows.top; y < rows.bottom; y++) {
        double height = get_intersection_length(&grid->y, y, box.y, box.height);
        bool *flags = is_kept + grid->first + y * grid->x.count;
        for (int x = columns.top; x < columns.bottom; x++) {
            if (flags[x]) {
                double intersection =
                    height * get_intersection_length(&grid->x, x, box.x, box.width);
                flags[x] = !fvi_is_overlap_above(intersection, areas, overlap);
            }
        }
    }
}

/* A float is above `value` exactly if it is above this. */
static float round_down_to_float(double value)
{
    float rounded = (float)value;
    return rounded > value ? nextafterf(rounded, -INFINITY) : rounded;
}

static void suppress_boxes(const fvi_band *band)
{
    const suppression_params *params = band->stage->params;
    fv_detections *list = fvi_get_argument(band->stage, 0);
    list->count = 0;
    list->found = 0;
    if (params->grid_count == 0)
        return;
    const float *scores = ((const fv_tensor *)fvi_get_argument(band->stage, 1))->data;
    uint64_t *keys = band->state;
    bool *is_kept = (bool *)(keys + params->box_count);
    size_t count = 0;
    params->flag_scores->run(scores, (size_t)params->box_count,
                             round_down_to_float(params->threshold), is_kept);
    for (const bool *flag = is_kept, *end = is_kept + params->box_count;
         (flag = memchr(flag, true, (size_t)(end - flag))); flag++)
        keys[count++] = fvi_make_rank_key(scores[flag - is_kept], (int)(flag - is_kept));
    fvi_make_heap(keys, count);
    for (; count > 0; count--) {
        int index = (int)(fvi_pop_heap_min(keys, count) & INT32_MAX);
        if (!is_kept[index])
            continue;
        const fvi_box_grid *grid = &params->grids[params->grid_count - 1];
        while (grid->first > index)
            grid--;
        fv_rect box = {get_box_start(&grid->x, (index - grid->first) % grid->x.count),
                       get_box_start(&grid->y, (index - grid->first) / grid->x.count), grid->x.size,
                       grid->y.size};
        list->found++;
        if (list->count < list->capacity)
            list->items[list->count++] = (fv_detection){box, scores[index]};
        for (int i = 0; i < params->grid_count; i++)
            suppress_overlaps(&params->grids[i], box, params->overlap, is_kept);
    }
}

void fvi_record_box_suppression(fv_context *fv, const fv_tensor *scores, const fvi_box_grid *grids,
                                int grid_count, double threshold, double overlap,
                                fv_detections *detections)
{
    suppression_params params = {{sizeof *detections->items, detections->capacity},
                                 threshold,
                                 overlap,
                                 grid_count,
                                 grid_count ? scores->shape[0] : 0,
                                 FVI_SELECT(fv, fvi_flag_scores)};
    const fvi_argument arguments[] = {fvi_make_list_argument("detections", FVI_WRITTEN, detections),
                                      {"scores", FVI_TENSOR_READ, scores}};
    memcpy(params.grids, grids, (size_t)grid_count * sizeof *grids);
    fvi_submit_stage(fv, &(fvi_stage_desc){.arguments = arguments,
                                           .argument_count = grid_count ? 2 : 1,
                                           .width = 1,
                                           .height = 1,
                                           .serial = true,
                                           .state_bytes = (size_t)params.box_count *
                                                          (sizeof(uint64_t) + sizeof(bool)),
                                           .iterate = suppress_boxes,
                                           FVI_PARAMS(params)});
}
