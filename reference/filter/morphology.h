/* Stencil kernels that take the maximum or the minimum of a window. */
#pragma once

#include "reference/filter/separable.h"
#include "reference/filter/window.h"

#include <fovea/morphology.h>

/* One pass over a 3×3 square or cross. The parameter is a size_t: the channel count. */
FVI_DECLARE_KERNEL(fvi_dilate_u8_square_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u8_cross_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u16_square_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u16_cross_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u8_square_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u8_cross_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u16_square_3, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u16_cross_3, neon, scalar);

/* The passes of a rectangle. Horizontally, the state has two rows and their margins. */
typedef struct {
    size_t channels;
    int anchor, size;
} fvi_rectangle_params;

FVI_DECLARE_KERNEL(fvi_dilate_u8_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u8_h, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u16_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u16_h, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u8_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u8_h, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u16_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u16_h, neon, scalar);

/* A disc, as one vertical run for each dx, whose radius does not increase with |dx|. `left`,
 * `right`, `top` and `bottom` are its extents from the centre; opposite ones differ by at most
 * 1. The state has two rows with margins, of `stride_bytes` each, for every radius from 0 to
 * max(top, bottom). */
typedef struct {
    size_t channels, stride_bytes;
    int left, right, top, bottom;
    uint8_t radii[FV_MAX_SHAPE_SIDE / 2 + 1]; /* vertical, by horizontal distance from the centre */
} fvi_disc_params;

FVI_DECLARE_KERNEL(fvi_dilate_u8_disc, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u16_disc, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u8_disc, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u16_disc, neon, scalar);

/* The table is an fvi_shape_taps. */
FVI_DECLARE_KERNEL(fvi_dilate_u8_shape, neon, scalar);
FVI_DECLARE_KERNEL(fvi_dilate_u16_shape, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u8_shape, neon, scalar);
FVI_DECLARE_KERNEL(fvi_erode_u16_shape, neon, scalar);
