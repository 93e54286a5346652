/* The separable resampler's stage for U8 with four taps on each axis. */
#pragma once

#include "src/common/operation.h"
#include "src/geometry/filter_weights.h"

/* True if the taps of every eight output elements fit the kernel's two windows. */
bool fvi_can_resize_strips(const fv_image *src, const fv_image *dst, const fvi_filter *x,
                           const fvi_filter *y);

fv_status fvi_submit_strips(fv_context *fv, const fv_image *src, const fv_image *dst, fvi_filter x,
                            fvi_filter y);
