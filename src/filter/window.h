/* Checks and stages that the filters over an fv_shape share. */
#pragma once

#include "src/filter/separable.h"

#include <fovea/morphology.h>

/* `max_rectangle_side` bounds the sides of a rectangle, and `max_side` those of other shapes. */
bool fvi_check_window_shape(fv_context *fv, const fv_shape *shape, int max_side,
                            int max_rectangle_side);

/* The horizontal radius of row `dy` of a shape, counted from its centre. */
int fvi_get_row_radius(const fv_shape *shape, int dy);

/* Submits a stencil whose table is an fvi_shape_taps. `is_reflected` negates each tap's offset. */
fv_status fvi_submit_shape(fv_context *fv, const fv_image *src, fv_image *dst, fvi_kernel kernel,
                           const fv_shape *shape, bool is_reflected, size_t state_bytes,
                           const fv_border *border);

/* One dilation or erosion of checked images. */
fv_status fvi_submit_morphology(fv_context *fv, const fv_image *src, fv_image *dst,
                                bool is_dilation, const fv_shape *shape, bool is_reflected,
                                const fv_border *border);
