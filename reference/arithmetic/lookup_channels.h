/* Point kernels that write U8 pixels through a table for each channel. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    fv_type src_type;
    int channels;   /* of the output */
    int last_index; /* the index of the last entry of the caller's table */
} fvi_channel_lookup_params;

/* From one channel of U8 or U16. The table has FV_MAX_CHANNELS bytes for each index up to
 * `last_index`, and at least 256. */
FVI_DECLARE_KERNEL(fvi_map_colors, neon, scalar);

/* From U8 with the output's channels. The table has 256 bytes for each channel. */
FVI_DECLARE_KERNEL(fvi_lookup_channels, neon, scalar);
