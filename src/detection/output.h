/* A network's output tensors, whatever their layout and type. */
#pragma once

#include <fovea/detection.h>

#include "reference/common/convert.h"
#include "src/common/list.h"

#include <float.h>
#include <math.h>

enum { FVI_MAX_COEFFICIENTS = 256, FVI_MAX_CLASSES = 65536 };

/* Channels are a detector's attributes, classes or prototypes. A detector's output has one row. */
typedef struct {
    const uint8_t *data;
    fv_type type;
    int channel_count, height, width;
    ptrdiff_t channel_stride_bytes, row_stride_bytes, column_stride_bytes;
} fvi_feature_map;

/* Of a checked tensor with `rank` dimensions, 2 or 3, besides any batch. */
fvi_feature_map fvi_get_feature_map(const fv_tensor *tensor, fv_tensor_layout layout, int rank);

bool fvi_check_feature_map(fv_context *fv, const char *name, const fv_tensor *tensor,
                           fv_tensor_layout layout, int rank, fv_quantization quantization);

bool fvi_check_detector_output(fv_context *fv, const fv_tensor *src,
                               const fv_detector_output *output);

/* The attribute that holds the first class's score. */
FVI_INLINE int fvi_get_first_class(const fv_detector_output *output)
{
    return 4 + output->has_objectness;
}

FVI_INLINE const uint8_t *fvi_locate_feature(const fvi_feature_map *map, int channel, int y, int x)
{
    return map->data + channel * map->channel_stride_bytes + y * map->row_stride_bytes +
           x * map->column_stride_bytes;
}

FVI_INLINE float fvi_load_feature(const fvi_feature_map *map, fv_quantization quantization,
                                  int channel, int y, int x)
{
    const uint8_t *element = fvi_locate_feature(map, channel, y, x);
    if (map->type == FV_F32)
        return *(const float *)element;
    if (map->type == FV_F16)
        return fvi_convert_half_to_float(*(const uint16_t *)element);
    int value = map->type == FV_U8 ? *element : (*element ^ 0x80) - 0x80;
    return (float)((value - quantization.zero_point) *
                   (quantization.scale > 0 ? quantization.scale : 1));
}

/* A transform as a stage's argument, which is checked to be finite and to have positive scales. */
fvi_argument fvi_make_transform_argument(const fv_box_transform *transform);
