/* dst[x] = Σ weights[k]·src[k][x], added in order of k from 0. Takes any count. */
#pragma once

#include "reference/kernel.h"

FVI_DEFINE_KERNEL_TYPE(fvi_combine_planes_variant, void, const uint8_t *src,
                       ptrdiff_t plane_stride_bytes, const float *weights, int plane_count,
                       float *dst, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_combine_planes_variant, fvi_combine_planes, neon, scalar);

/* The same for packed pixels of `plane_count` elements. Each k in a complete group of four adds to
 * partial sum k % 4; the result is (0 + 1) + (2 + 3), and then the remaining products in order. */
FVI_DEFINE_KERNEL_TYPE(fvi_combine_pixels_variant, void, const float *src, const float *weights,
                       int plane_count, float *dst, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_combine_pixels_variant, fvi_combine_pixels, neon, scalar);
