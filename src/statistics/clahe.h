/* What CLAHE on U8 and on U16 share. */
#pragma once

#include "src/common/operation.h"

typedef struct {
    int tiles_x, tiles_y, tile_width, tile_height;
    uint32_t tile_pixels, limit; /* `limit` is the maximum count of a bin */
} fvi_tile_grid;

/* For checked arguments. */
fv_status fvi_submit_clahe_u16(fv_context *fv, const fv_image *src, fv_image *dst,
                               fvi_tile_grid grid);
