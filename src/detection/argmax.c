/* The class with the maximum score at each pixel of a segmentation output. */
#include "reference/detection/argmax.h"
#include "src/common/convert.h"
#include "src/detection/output.h"

typedef struct {
    fv_tensor_layout layout;
    const fvi_argmax_variant *find;
    const fvi_variant *narrow;
} argmax_params;

static void label_rows(const fvi_band *band)
{
    const argmax_params *params = band->stage->params;
    fvi_feature_map map = fvi_get_feature_map(fvi_get_argument(band->stage, 0), params->layout, 3);
    bool is_narrow = band->stage->out[0].image->type == FV_U8;
    const fvi_convert_params conversion = {FV_U8, -0.0f, 1, -0.0f};
    const fvi_point_call narrow = {params->narrow, .params = &conversion,
                                   .in_bytes = {sizeof(uint16_t)}, .out_bytes = {1}};
    for (int y = band->top; y < band->bottom; y++) {
        uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
        uint16_t *classes = is_narrow ? band->state : (void *)dst;
        fvi_scores scores = {fvi_locate_feature(&map, 0, y, 0), map.type, map.channel_count,
                             map.channel_stride_bytes, map.column_stride_bytes};
        params->find->run(&scores, classes, (size_t)map.width);
        if (is_narrow)
            fvi_run_points(&narrow, (const void *[FVI_MAX_PORTS]){classes},
                           (void *[FVI_MAX_PORTS]){dst}, (size_t)map.width);
    }
}

fv_status fv_argmax_classes(fv_context *fv, const fv_tensor *src, fv_image *labels,
                            fv_tensor_layout layout)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_feature_map(fv, "src", src, layout, 3, (fv_quantization){0}))
        return fvi_get_status(fv);
    fvi_feature_map map = fvi_get_feature_map(src, layout, 3);
    fv_type type = fvi_get_type_or_default(labels, map.channel_count > 256 ? FV_U16 : FV_U8);
    if (!fvi_check_type(fv, "labels", type, FVI_TYPES(U8) | FVI_TYPES(U16)) ||
        !fvi_check_int(fv, "the class count", map.channel_count, 1,
                       type == FV_U8 ? 256 : FVI_MAX_CLASSES) ||
        !fvi_check_dst(fv, "labels", labels, map.width, map.height, type, 1))
        return fvi_get_status(fv);
    argmax_params params = {layout, FVI_SELECT(fv, fvi_argmax),
                            FVI_SELECT(fv, fvi_convert_from_u16)};
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.out = {{"labels", labels}},
                              .arguments = &(fvi_argument){"src", FVI_TENSOR_READ, src},
                              .argument_count = 1,
                              .row_cost = (size_t)map.width * (size_t)map.channel_count,
                              .state_bytes = (size_t)map.width * sizeof(uint16_t),
                              .iterate = label_rows,
                              FVI_PARAMS(params)});
}
