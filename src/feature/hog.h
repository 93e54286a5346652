/* The descriptor's stages, for the detector. */
#pragma once

#include "reference/feature/hog.h"
#include "src/common/operation.h"

bool fvi_check_hog_layout(fv_context *fv, const fv_hog_layout *layout);

/* The number of positions, `step` apart, of a window of `size` within `count` elements. */
FVI_INLINE int fvi_count_positions(int count, int size, int step)
{
    return count < size ? 0 : (count - size) / step + 1;
}

FVI_INLINE int fvi_count_hog_blocks(int pixels, const fv_hog_layout *layout)
{
    return fvi_count_positions(pixels / layout->cell_size, layout->block_cells, layout->block_step);
}

/* Between fvi_begin_composite() and its end. `blocks` has its shape, which may be wider than a
 * caller's. */
void fvi_record_hog(fv_context *fv, const fv_image *src, fv_image *blocks,
                    const fv_hog_layout *layout);
