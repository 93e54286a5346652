/* A row of a mask is piecewise linear between the prototypes' columns, so its spans end at zero
 * crossings, and no pixel is interpolated. */
#include "reference/detection/instances.h"
#include "src/common/convert.h"
#include "src/detection/output.h"

typedef struct {
    fvi_list_shape list;
    fv_detector_output output;
    fv_prototypes format;
    const fvi_combine_planes_variant *combine_planes;
    const fvi_combine_pixels_variant *combine_pixels;
    const fvi_variant *convert;
    fvi_convert_params conversion;
} masks_params;

enum { CHUNK_COLUMNS = 64 };
enum { BOXES, SRC, PROTOTYPES, TRANSFORM };

/* A box along one axis. Sample s of the prototypes is at pixel origin + s·step. */
typedef struct {
    double origin, step;
    int first_pixel, end_pixel, first_sample, last_sample;
} box_axis;

static double get_sample_position(const box_axis *axis, int pixel, int sample_count)
{
    return fmin(fmax((pixel - axis->origin) / axis->step, 0), sample_count - 1);
}

static box_axis make_axis(float low, float high, double step, double offset, int pixel_count,
                          int sample_count)
{
    box_axis axis = {offset + step / 2 - 0.5, step, fvi_clamp_ceiling(low - 0.5, 0, pixel_count),
                     isnan(low) ? 0 : fvi_clamp_ceiling(high - 0.5, 0, pixel_count)};
    axis.first_sample = (int)get_sample_position(&axis, axis.first_pixel, sample_count);
    axis.last_sample = fvi_min((int)get_sample_position(&axis, axis.end_pixel, sample_count) + 1,
                               sample_count - 1);
    return axis;
}

/* Converts `count` adjacent elements of the prototypes to floats. */
static void convert_elements(const masks_params *params, fv_type type, const void *src, float *dst,
                             int count)
{
    const fvi_point_call call = {params->convert, .params = &params->conversion,
                                 .in_bytes = {(uint8_t)fvi_get_element_bytes(type)},
                                 .out_bytes = {sizeof *dst}};
    fvi_run_points(&call, (const void *[FVI_MAX_PORTS]){src}, (void *[FVI_MAX_PORTS]){dst},
                   (size_t)count);
}

/* `weights` is followed by scratch for CHUNK_COLUMNS of each plane. */
static void compute_logits(const masks_params *params, const fvi_feature_map *map, float *weights,
                           int y, const box_axis *columns, float *logits)
{
    int plane_count = map->channel_count;
    ptrdiff_t element_bytes = (ptrdiff_t)fvi_get_element_bytes(map->type);
    float *values = weights + plane_count;
    for (int x = columns->first_sample; x <= columns->last_sample; x += CHUNK_COLUMNS) {
        int count = fvi_min(columns->last_sample + 1 - x, CHUNK_COLUMNS);
        const uint8_t *src = fvi_locate_feature(map, 0, y, x);
        float *dst = logits + x - columns->first_sample;
        if (map->channel_stride_bytes == element_bytes &&
            map->column_stride_bytes == plane_count * element_bytes) {
            convert_elements(params, map->type, src, values, count * plane_count);
            params->combine_pixels->run(values, weights, plane_count, dst, (size_t)count);
        } else if (map->type == FV_F32 && map->column_stride_bytes == element_bytes) {
            params->combine_planes->run(src, map->channel_stride_bytes, weights, plane_count, dst,
                                        (size_t)count);
        } else {
            int step = map->column_stride_bytes == element_bytes ? count : 1;
            for (int k = 0; k < plane_count; k++)
                for (int i = 0; i < count; i += step)
                    convert_elements(params, map->type, fvi_locate_feature(map, k, y, x + i),
                                     values + k * CHUNK_COLUMNS + i, step);
            params->combine_planes->run((const uint8_t *)values, CHUNK_COLUMNS * sizeof *values,
                                        weights, plane_count, dst, (size_t)count);
        }
    }
}

static void fill_positive_spans(uint8_t *row, const box_axis *columns, const float *upper,
                                const float *lower, float weight, int label)
{
    float previous = upper[0] + (lower[0] - upper[0]) * weight;
    int start = columns->first_pixel;
    for (int i = 1; i <= columns->last_sample - columns->first_sample; i++) {
        float value = upper[i] + (lower[i] - upper[i]) * weight;
        if ((value > 0) != (previous > 0)) {
            double sample = columns->first_sample + i - 1 + (double)previous / (previous - value);
            int crossing = fvi_clamp_ceiling(columns->origin + sample * columns->step, start,
                                             columns->end_pixel);
            if (previous > 0)
                memset(row + start, label, (size_t)(crossing - start));
            start = crossing;
        }
        previous = value;
    }
    if (previous > 0)
        memset(row + start, label, (size_t)(columns->end_pixel - start));
}

static void write_mask(const fvi_band *band, const fv_object_box *box, int label)
{
    const fvi_stage *stage = band->stage;
    const masks_params *params = stage->params;
    const fv_box_transform *transform = fvi_get_argument(stage, TRANSFORM);
    const fv_image *labels = stage->out[0].image;
    fvi_feature_map src =
        fvi_get_feature_map(fvi_get_argument(stage, SRC), params->output.layout, 2);
    fvi_feature_map map =
        fvi_get_feature_map(fvi_get_argument(stage, PROTOTYPES), params->format.layout, 3);
    box_axis columns = make_axis(box->left, box->right, params->format.stride * transform->scale_x,
                                 transform->offset_x, labels->width, map.width);
    box_axis rows = make_axis(box->top, box->bottom, params->format.stride * transform->scale_y,
                              transform->offset_y, labels->height, map.height);
    if (box->candidate < 0 || box->candidate >= src.width ||
        columns.first_pixel >= columns.end_pixel)
        return;
    float *logits[2] = {band->state, (float *)band->state + map.width};
    float *weights = logits[1] + map.width;
    for (int k = 0; k < map.channel_count; k++)
        weights[k] = fvi_load_feature(&src, params->output.quantization,
                                      src.channel_count - map.channel_count + k, 0, box->candidate);
    for (int y = rows.first_pixel, next_row = 0; y < rows.end_pixel; y++) {
        double position = get_sample_position(&rows, y, map.height);
        int upper = (int)position, lower = fvi_min(upper + 1, map.height - 1);
        for (next_row = fvi_max(next_row, upper); next_row <= lower; next_row++)
            compute_logits(params, &map, weights, next_row, &columns, logits[next_row & 1]);
        fill_positive_spans(fv_image_row(labels, y), &columns, logits[upper & 1], logits[lower & 1],
                            (float)(position - upper), label);
    }
}

static void write_masks(const fvi_band *band)
{
    const fv_image *labels = band->stage->out[0].image;
    const fv_boxes *boxes = fvi_get_argument(band->stage, BOXES);
    for (int y = 0; y < labels->height; y++)
        memset(fv_image_row(labels, y), 0, (size_t)labels->width);
    for (int label = fvi_min(boxes->count, UINT8_MAX); label > 0; label--)
        write_mask(band, &boxes->items[label - 1], label);
}

fv_prototypes fv_prototypes_defaults(void)
{
    return (fv_prototypes){.layout = FV_NCHW, .stride = 4};
}

fv_status fv_decode_masks(fv_context *fv, const fv_tensor *src, const fv_tensor *prototypes,
                          const fv_boxes *boxes, const fv_box_transform *transform,
                          fv_image *labels, fv_detector_output output, fv_prototypes format)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_detector_output(fv, src, &output) ||
        !fvi_check_feature_map(fv, "prototypes", prototypes, format.layout, 3,
                               format.quantization) ||
        !fvi_check_real(fv, "format.stride", format.stride, 1, 64) ||
        !fvi_check_list(fv, "boxes", boxes, false) ||
        !fvi_check_pointer(fv, "transform", transform) ||
        !fvi_check_pointer(fv, "labels", labels) ||
        !fvi_check_dst_like(fv, "labels", labels, labels, FV_U8, 1) ||
        !fvi_check_no_list_overlap(fv, "boxes", boxes, sizeof(fv_object_box), "labels", labels))
        return fvi_get_status(fv);
    fvi_feature_map map = fvi_get_feature_map(prototypes, format.layout, 3);
    if (map.channel_count != output.coefficient_count || map.width > FV_MAX_SIDE) {
        fvi_set_error(
            fv, FV_ERROR_SHAPE,
            "prototypes has %d planes of width %d; expected coefficient_count, %d, of up to %d",
            map.channel_count, map.width, output.coefficient_count, FV_MAX_SIDE);
        return fvi_get_status(fv);
    }
    masks_params params = {{sizeof(fv_object_box), boxes->capacity},
                           output,
                           format,
                           FVI_SELECT(fv, fvi_combine_planes),
                           FVI_SELECT(fv, fvi_combine_pixels)};
    bool is_quantized = map.type == FV_U8 || map.type == FV_S8;
    double scale = is_quantized && format.quantization.scale > 0 ? format.quantization.scale : 1;
    if (!fvi_plan_conversion(fv, &params.conversion, map.type, FV_F32, scale,
                             is_quantized ? -format.quantization.zero_point * scale : 0))
        return fvi_get_status(fv);
    params.convert = FVI_SELECT(fv, fvi_get_conversion_kernel(map.type, &params.conversion));
    const fvi_argument arguments[] = {[BOXES] = fvi_make_list_argument("boxes", FVI_READ, boxes),
                                      [SRC] = {"src", FVI_TENSOR_READ, src},
                                      [PROTOTYPES] = {"prototypes", FVI_TENSOR_READ, prototypes},
                                      [TRANSFORM] = fvi_make_transform_argument(transform)};
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.out = {{"labels", labels, .full_frame = true}},
                              .arguments = arguments,
                              .argument_count = 4,
                              .width = 1,
                              .height = 1,
                              .serial = true,
                              .state_bytes = ((size_t)map.channel_count * (CHUNK_COLUMNS + 1) +
                                              2 * (size_t)map.width) *
                                             sizeof(float),
                              .iterate = write_masks,
                              FVI_PARAMS(params)});
}
