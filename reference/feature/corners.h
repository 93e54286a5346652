/* Local maxima among responses. Candidates are above 0, where floats order as their bits. */
#pragma once

#include "reference/feature/structure.h"

/* Lists the `columns`, in the `blocks` of the middle row, whose response is above `threshold`,
 * above the four neighbours that precede it in raster order, and at least the four that follow. The
 * rows have a block of zeros beyond each end. */
FVI_DEFINE_KERNEL_TYPE(fvi_response_peaks_variant, void, const float *above, const float *current,
                       const float *below, const fvi_sparse *blocks, fvi_sparse *columns,
                       float threshold);
FVI_DECLARE_TYPED_KERNEL(fvi_response_peaks_variant, fvi_response_peaks, neon, scalar);

/* Raises `max_response` to the maximum response in `blocks` where `mask` is not 0. Takes any
 * `count` (sparse.h). */
FVI_DEFINE_KERNEL_TYPE(fvi_masked_max_variant, void, const float *responses,
                       const fvi_sparse *blocks, const uint8_t *mask, size_t count,
                       float *max_response);
FVI_DECLARE_TYPED_KERNEL(fvi_masked_max_variant, fvi_masked_max, neon, scalar);
