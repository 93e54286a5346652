/* From a sensor's samples to an 8-bit mosaic, and from that to pixels. */
#pragma once

#include "reference/kernel.h"

/* Pointwise kernels that start at an even column. sample − `black` is shifted left by `shift`,
 * saturating at 16 bits, and halved. Times `gain_q15`, from ½ to 1, it has six bits of fraction. */
typedef struct {
    uint16_t black;
    int16_t shift[2], gain_q15[2]; /* of even and odd columns */
} fvi_sensor_gain_params;

FVI_DECLARE_KERNEL(fvi_sensor_gain_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_sensor_gain_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_sensor_gain_raw10, neon,
                   scalar); /* counts groups of four samples in five bytes */

/* A stencil kernel of radius 1. A mean of four is the rounded-down mean of two rounded means. */
typedef struct {
    int x, y; /* the position of channel 0's colour among the first 2×2 samples */
    int channels;
} fvi_demosaic_params;

FVI_DECLARE_KERNEL(fvi_demosaic, neon, scalar);
