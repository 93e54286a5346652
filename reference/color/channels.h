/* Pointwise kernels that move channels. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    int channels;         /* of the interleaved side: 2 to 4 */
    size_t element_bytes; /* 1, 2 or 4 */
    int channel_index;    /* the channel to extract */
} fvi_channel_params;

FVI_DECLARE_KERNEL(fvi_deinterleave, neon, scalar); /* to an output for each channel */
FVI_DECLARE_KERNEL(fvi_interleave, neon, scalar);
FVI_DECLARE_KERNEL(fvi_extract, neon, scalar);
