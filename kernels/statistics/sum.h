/* What the NEON kernels of integer and float sums share. */
#pragma once

#include "kernels/channels.h"
#include "reference/statistics/sum.h"

/* Calls function(args, has_mask, is_squared, channels) with constants. With a mask, squares are
 * always computed. */
#define FVI_SPECIALIZE_SUM(function, params)                                                       \
    ((params).has_mask     ? FVI_WITH_CHANNELS((params).channels, function, args, true, true)      \
     : (params).is_squared ? FVI_WITH_CHANNELS((params).channels, function, args, false, true)     \
                           : FVI_WITH_CHANNELS((params).channels, function, args, false, false))
