/* FAST's kernels, over any count of columns (sparse.h). A pixel's contrast is its score plus 1.
 *
 * contrast = the maximum, over the arcs of nine circle pixels and both signs, of the minimum of
 * ±(pixel − centre) on the arc. It is at most 255, so it fits a byte. */
#pragma once

#include "reference/feature/sparse.h"

#include <fovea/fast.h>

enum { FVI_FAST_RADIUS = 3, FVI_FAST_BLOCK = 8 };

/* The circle's x offset at each of its sixteen positions. The y offset is that of position + 4. */
FVI_INLINE int fvi_get_circle_x(int position)
{
    static const int8_t x[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    return x[position & 15];
}

/* src[−3] to src[3] are image rows. Writes the contrasts above `threshold` to `contrasts`, which is
 * initially zero, and lists at least the `blocks` that have one. `flags` is scratch: a byte for
 * each block, and FVI_SPARSE_PADDING more. */
FVI_DEFINE_KERNEL_TYPE(fvi_fast_contrast_variant, void, const uint8_t *const *src,
                       uint8_t *contrasts, fvi_sparse *blocks, size_t count, uint8_t threshold,
                       uint8_t *flags);
FVI_DECLARE_TYPED_KERNEL(fvi_fast_contrast_variant, fvi_fast_contrast, neon, scalar);

/* Lists the `columns` of the corners in the middle row's `blocks`. The three rows of contrasts have
 * a block of zeros beyond each end. */
FVI_DEFINE_KERNEL_TYPE(fvi_fast_peaks_variant, void, const uint8_t *above, const uint8_t *current,
                       const uint8_t *below, const fvi_sparse *blocks, fvi_sparse *columns,
                       fv_fast_suppression suppression);
FVI_DECLARE_TYPED_KERNEL(fvi_fast_peaks_variant, fvi_fast_peaks, neon, scalar);
