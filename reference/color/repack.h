/* Kernels between YUV frames, and between those and grey. */
#pragma once

#include "reference/common/layout.h"

/* A stencil kernel of two rows that moves samples to another layout, but not from 4:4:4 to 4:4:4.
 * Chroma is repeated, averaged, or 128 where there was none. */
typedef struct {
    fvi_yuv_layout src, dst;
    uint8_t luma_q7; /* 0 keeps luma; otherwise it becomes Y · luma_q7 / 128 + offset_q6 / 64 */
    int16_t offset_q6;
} fvi_repack_params;

FVI_DECLARE_KERNEL(fvi_repack, neon, scalar);

/* A pointwise kernel from three planes to three: a matrix times the samples minus 128, plus
 * offsets. */
typedef struct {
    int16_t matrix_q13[3][3], offsets_q6[3];
} fvi_recolor_params;

FVI_DECLARE_KERNEL(fvi_recolor, neon, scalar);
