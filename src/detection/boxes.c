/* Decoding, suppressing and transforming lists of boxes. */
#include "reference/detection/boxes.h"
#include "reference/detection/argmax.h"
#include "src/detection/output.h"
#include "src/feature/greedy.h"

enum { CANDIDATES_PER_ROW = 256 };

typedef struct {
    fvi_list_shape list;
    double threshold;
    fv_detector_output output;
    const fvi_argmax_variant *find;
} decode_params;

/* Shared memory has a rank key for each candidate, and then its class. Each row of the stage packs
 * its keys, and ends them with this unless it is full. */
#define END_KEY UINT64_MAX

static fvi_feature_map get_candidates(const fvi_stage *stage)
{
    return fvi_get_feature_map(fvi_get_argument(stage, 1),
                               ((const decode_params *)stage->params)->output.layout, 2);
}

/* False if a coordinate is not finite. */
FVI_INLINE bool load_box(const fvi_feature_map *map, const fv_detector_output *output, int index,
                         fv_object_box *box)
{
    float values[4];
    for (int i = 0; i < 4; i++)
        values[i] = fvi_load_feature(map, output->quantization, i, 0, index);
    *box = output->has_corners
               ? (fv_object_box){values[0], values[1], values[2], values[3]}
               : (fv_object_box){values[0] - values[2] / 2, values[1] - values[3] / 2,
                                 values[0] + values[2] / 2, values[1] + values[3] / 2};
    return isfinite((double)box->left + box->top + box->right + box->bottom);
}

/* The first index from `first` up to `end` whose class is not FVI_NO_CLASS, or `end`. */
FVI_INLINE int skip_unclassified(const uint16_t *classes, int first, int end)
{
    for (uint64_t packed_classes; first + 4 <= end; first += 4) {
        memcpy(&packed_classes, classes + first, sizeof packed_classes);
        if (packed_classes != UINT64_MAX)
            break;
    }
    while (first < end && classes[first] == FVI_NO_CLASS)
        first++;
    return first;
}

static void score_candidates(const fvi_band *band)
{
    const decode_params *params = band->stage->params;
    const fv_detector_output *output = &params->output;
    fvi_feature_map map = get_candidates(band->stage);
    uint64_t *keys = band->stage->shared;
    uint16_t *classes = (uint16_t *)(keys + map.width);
    int first_class = fvi_get_first_class(output);
    /* Rounded down. An objectness above 1 could raise any score. */
    float threshold = output->has_objectness || map.channel_count > FVI_NO_CLASS
                          ? 0
                          : (float)(params->threshold * (1 - 0x1p-20));
    for (int row = band->top; row < band->bottom; row++) {
        int first = row * CANDIDATES_PER_ROW,
            end = first + fvi_min(CANDIDATES_PER_ROW, map.width - first);
        fvi_scores scores = {fvi_locate_feature(&map, first_class, 0, first),
                             map.type,
                             map.channel_count - first_class - output->coefficient_count,
                             map.channel_stride_bytes,
                             map.column_stride_bytes,
                             threshold};
        params->find->run(&scores, classes + first, (size_t)(end - first));
        int next = first;
        for (int i = first; i < end; i++) {
            if (threshold > 0 && (i = skip_unclassified(classes, i, end)) == end)
                break;
            float score =
                fvi_load_feature(&map, output->quantization, first_class + classes[i], 0, i);
            if (output->has_objectness)
                score *= fvi_load_feature(&map, output->quantization, 4, 0, i);
            fv_object_box box;
            if (score > params->threshold && score <= FLT_MAX && load_box(&map, output, i, &box))
                keys[next++] = fvi_make_rank_key(score, i);
        }
        if (next < end)
            keys[next] = END_KEY;
    }
}

static void list_candidates(const fvi_stage *stage)
{
    const decode_params *params = stage->params;
    fv_boxes *boxes = fvi_get_argument(stage, 0);
    fvi_feature_map map = get_candidates(stage);
    uint64_t *keys = stage->shared;
    const uint16_t *classes = (const uint16_t *)(keys + map.width);
    size_t count = 0;
    for (size_t first = 0; first < (size_t)map.width; first += CANDIDATES_PER_ROW) {
        size_t end = fvi_min_size(first + CANDIDATES_PER_ROW, (size_t)map.width);
        for (size_t i = first; i < end && keys[i] != END_KEY; i++)
            keys[count++] = keys[i];
    }
    boxes->found = (int64_t)count;
    fvi_make_heap(keys, count);
    for (boxes->count = 0; count > 0 && boxes->count < boxes->capacity; count--) {
        uint64_t key = fvi_pop_heap_min(keys, count);
        fv_object_box *box = &boxes->items[boxes->count++];
        int index = (int)(key & INT32_MAX);
        load_box(&map, &params->output, index, box);
        box->score = fvi_decode_float_key(~(uint32_t)(key >> 32));
        box->class_index = classes[index];
        box->candidate = index;
    }
}

fv_status fv_decode_boxes(fv_context *fv, const fv_tensor *src, fv_boxes *boxes, double threshold,
                          fv_detector_output output)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_detector_output(fv, src, &output) ||
        !fvi_check_list(fv, "boxes", boxes, false) ||
        !fvi_check_real(fv, "threshold", threshold, -FLT_MAX, FLT_MAX))
        return fvi_get_status(fv);
    fvi_feature_map map = fvi_get_feature_map(src, output.layout, 2);
    if (!fvi_check_int(fv, "the candidate count", map.width, 1, FV_MAX_ITEMS))
        return fvi_get_status(fv);
    decode_params params = {
        {sizeof(fv_object_box), boxes->capacity}, threshold, output, FVI_SELECT(fv, fvi_argmax)};
    const fvi_argument arguments[] = {fvi_make_list_argument("boxes", FVI_WRITTEN, boxes),
                                      {"src", FVI_TENSOR_READ, src}};
    return fvi_submit_stage(
        fv,
        &(fvi_stage_desc){.arguments = arguments,
                          .argument_count = 2,
                          .width = 1,
                          .height = (map.width - 1) / CANDIDATES_PER_ROW + 1,
                          .row_cost = CANDIDATES_PER_ROW * (size_t)map.channel_count,
                          .shared_bytes = (size_t)map.width * (sizeof(uint64_t) + sizeof(uint16_t)),
                          .iterate = score_candidates,
                          .finalize = list_candidates,
                          FVI_PARAMS(params)});
}

typedef struct {
    fvi_list_shape list;
    double overlap;
    bool per_class;
    const fvi_is_box_suppressed_variant *is_suppressed;
    const fvi_transform_boxes_variant *transform;
} update_params;

/* Submits a stage that rewrites a list in place. `transform` may be null. */
static fv_status submit_update(fv_context *fv, fv_boxes *boxes, const fv_box_transform *transform,
                               update_params params, size_t bytes_per_box,
                               void (*update)(const fvi_band *band))
{
    params.list = (fvi_list_shape){sizeof(fv_object_box), boxes->capacity};
    const fvi_argument arguments[] = {fvi_make_list_argument("boxes", FVI_WRITTEN, boxes),
                                      fvi_make_transform_argument(transform)};
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.arguments = arguments,
                              .argument_count = transform ? 2 : 1,
                              .width = 1,
                              .height = 1,
                              .serial = true,
                              .state_bytes = fvi_round_up((size_t)boxes->capacity, FVI_BOX_LANES) *
                                             bytes_per_box,
                              .iterate = update,
                              FVI_PARAMS(params)});
}

static void suppress_boxes(const fvi_band *band)
{
    const update_params *params = band->stage->params;
    fv_boxes *boxes = fvi_get_argument(band->stage, 0);
    size_t box_count = (size_t)fvi_clamp(boxes->count, 0, boxes->capacity), count = 0;
    boxes->found = boxes->count = 0;
    if (box_count == 0)
        return;
    uint64_t *keys = band->state;
    fv_object_box *originals =
        memcpy(keys + box_count, boxes->items, box_count * sizeof(fv_object_box));
    fvi_kept_boxes kept = {boxes->items, (fvi_box_block *)(originals + box_count), 0,
                           params->overlap, params->per_class};
    bool is_sorted = true; /* as fv_decode_boxes() leaves them */
    for (size_t i = 0; i < box_count; i++) {
        if (isnan(originals[i].score))
            continue;
        keys[count] = fvi_make_rank_key(originals[i].score, (int)i);
        is_sorted &= count == 0 || keys[count - 1] < keys[count];
        count++;
    }
    if (!is_sorted)
        fvi_make_heap(keys, count);
    for (size_t rank = 0; rank < count; rank++) {
        uint64_t key = is_sorted ? keys[rank] : fvi_pop_heap_min(keys, count - rank);
        const fv_object_box *box = &originals[key & INT32_MAX];
        if (!params->is_suppressed->run(box, &kept))
            fvi_keep_box(&kept, box);
    }
    boxes->found = boxes->count = kept.count;
}

fv_status fv_suppress_boxes(fv_context *fv, fv_boxes *boxes, double overlap, bool per_class)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_list(fv, "boxes", boxes, fvi_is_running(fv)) ||
        !fvi_check_int(fv, "boxes.capacity", boxes->capacity, 0, FV_MAX_SUPPRESSED_BOXES) ||
        !fvi_check_real(fv, "overlap", overlap, 0, 1))
        return fvi_get_status(fv);
    return submit_update(fv, boxes, NULL,
                         (update_params){.overlap = overlap,
                                         .per_class = per_class,
                                         .is_suppressed = FVI_SELECT(fv, fvi_is_box_suppressed)},
                         sizeof(uint64_t) + sizeof(fv_object_box) +
                             sizeof(fvi_box_block) / FVI_BOX_LANES,
                         suppress_boxes);
}

static void transform_boxes(const fvi_band *band)
{
    fv_boxes *boxes = fvi_get_argument(band->stage, 0);
    const update_params *params = band->stage->params;
    params->transform->run(boxes->items, fvi_min(boxes->count, boxes->capacity),
                           fvi_get_argument(band->stage, 1));
}

fv_status fv_transform_boxes(fv_context *fv, fv_boxes *boxes, const fv_box_transform *transform)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_list(fv, "boxes", boxes, fvi_is_running(fv)) ||
        !fvi_check_pointer(fv, "transform", transform))
        return fvi_get_status(fv);
    return submit_update(fv, boxes, transform,
                         (update_params){.transform = FVI_SELECT(fv, fvi_transform_boxes)}, 0,
                         transform_boxes);
}
