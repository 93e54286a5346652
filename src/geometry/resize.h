/* The resize paths (docs/paths.md), for validated images. resize.c chooses among them. */
#pragma once

#include <fovea/resize.h>

#include "reference/geometry/axis.h"
#include "src/common/operation.h"

/* Selects a path, with pixel centres aligned. */
fv_status fvi_submit_resize(fv_context *fv, const fv_image *src, const fv_image *dst,
                            fv_interpolation interpolation);

/* FV_NEAREST_FLOOR becomes FV_NEAREST at shifted positions. */
fvi_axis fvi_make_resize_axis(int size, int count, fv_interpolation interpolation,
                              fv_resize_alignment alignment);

/* Selects among the paths that take any positions. */
fv_status fvi_submit_axes(fv_context *fv, const fv_image *src, const fv_image *dst, fvi_axis x_axis,
                          fvi_axis y_axis);

/* Area or bilinear, by sums in floats. One of the images may be F32 and the other not. */
fv_status fvi_submit_sums(fv_context *fv, const fv_image *src, const fv_image *dst, fvi_axis x_axis,
                          fvi_axis y_axis);

/* Bilinear in floats, without reading the source columns that it skips. */
fv_status fvi_submit_blend(fv_context *fv, const fv_image *src, const fv_image *dst,
                           fvi_axis x_axis, fvi_axis y_axis);
