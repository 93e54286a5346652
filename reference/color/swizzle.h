/* A pointwise kernel from grey, RGB or RGBA to RGB or RGBA. A new alpha is 255. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int src_channels, dst_channels; /* channels */
    bool swaps_red_blue; /* red and blue; always, where the counts are equal, unless is_opaque */
    bool is_opaque;      /* the fourth output byte is 255 even if the input has one */
    bool is_alpha_first; /* in the side that has four channels, if only one has */
} fvi_swizzle_params;

FVI_DECLARE_KERNEL(fvi_swizzle, neon, scalar);
