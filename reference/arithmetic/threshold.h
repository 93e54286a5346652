/* Point kernels of thresholds. Parameters hold elements of the image's own type. */
#pragma once

#include "reference/kernel.h"

typedef union {
    uint8_t u8;
    uint16_t u16;
    int16_t s16;
    float f32;
} fvi_element;

/* Elementwise. dst = src > threshold ? above : below; `keeps_*` selects src instead. */
typedef struct {
    fvi_element threshold, above, below;
    bool keeps_above, keeps_below;
} fvi_threshold_params;

FVI_DECLARE_KERNEL(fvi_threshold_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_threshold_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_threshold_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_threshold_f32, neon, scalar);

/* By pixels, to one channel of U8. */
typedef struct {
    size_t channels;
    fvi_element low[FV_MAX_CHANNELS], high[FV_MAX_CHANNELS];
} fvi_range_params;

FVI_DECLARE_KERNEL(fvi_threshold_range_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_threshold_range_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_threshold_range_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_threshold_range_f32, neon, scalar);
