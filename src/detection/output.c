#include "src/detection/output.h"

fv_detector_output fv_detector_output_defaults(void)
{
    return (fv_detector_output){.layout = FV_NCHW};
}

fvi_feature_map fvi_get_feature_map(const fv_tensor *tensor, fv_tensor_layout layout, int rank)
{
    int last = tensor->rank - 1;
    int channel = layout == FV_NCHW ? tensor->rank - rank : last;
    int column = layout == FV_NCHW ? last : last - 1;
    return (fvi_feature_map){tensor->data,
                             tensor->type,
                             tensor->shape[channel],
                             rank == 3 ? tensor->shape[column - 1] : 1,
                             tensor->shape[column],
                             tensor->strides_bytes[channel],
                             rank == 3 ? tensor->strides_bytes[column - 1] : 0,
                             tensor->strides_bytes[column]};
}

bool fvi_check_feature_map(fv_context *fv, const char *name, const fv_tensor *tensor,
                           fv_tensor_layout layout, int rank, fv_quantization quantization)
{
    if (!fvi_check_src_tensor(fv, name, tensor,
                              FVI_TYPES(F32) | FVI_TYPES(F16) | FVI_TYPES(U8) | FVI_TYPES(S8)) ||
        !fvi_check_int(fv, "layout", (int)layout, FV_NCHW, FV_NHWC) ||
        !fvi_check_real(fv, "quantization.scale", quantization.scale, 0, 1e30) ||
        !fvi_check_int(fv, "quantization.zero_point", quantization.zero_point, INT8_MIN, UINT8_MAX))
        return false;
    return tensor->rank == rank || (tensor->rank == rank + 1 && tensor->shape[0] == 1) ||
           fvi_set_error(fv, FV_ERROR_SHAPE,
                         "%s has %d dimensions, the first of size %d; expected %d, after an "
                         "optional batch of 1",
                         name, tensor->rank, tensor->shape[0], rank);
}

bool fvi_check_detector_output(fv_context *fv, const fv_tensor *src,
                               const fv_detector_output *output)
{
    if (!fvi_check_feature_map(fv, "src", src, output->layout, 2, output->quantization) ||
        !fvi_check_int(fv, "coefficient_count", output->coefficient_count, 0, FVI_MAX_COEFFICIENTS))
        return false;
    int count = fvi_get_feature_map(src, output->layout, 2).channel_count;
    int non_class_count = fvi_get_first_class(output) + output->coefficient_count;
    return (count > non_class_count && count - non_class_count <= FVI_MAX_CLASSES) ||
           fvi_set_error(fv, FV_ERROR_SHAPE,
                         "src has %d attributes; expected %d plus 1 to %d classes", count,
                         non_class_count, FVI_MAX_CLASSES);
}

static bool check_transform(fv_context *fv, const fvi_stage *stage, const void *data)
{
    (void)stage;
    const fv_box_transform *transform = data;
    return fvi_check_real(fv, "transform.scale_x", transform->scale_x, 1e-9, 1e9) &&
           fvi_check_real(fv, "transform.scale_y", transform->scale_y, 1e-9, 1e9) &&
           fvi_check_real(fv, "transform.offset_x", transform->offset_x, -1e9, 1e9) &&
           fvi_check_real(fv, "transform.offset_y", transform->offset_y, -1e9, 1e9);
}

fvi_argument fvi_make_transform_argument(const fv_box_transform *transform)
{
    return (fvi_argument){"transform", FVI_COPIED, transform, sizeof *transform, check_transform};
}
