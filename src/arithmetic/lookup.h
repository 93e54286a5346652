/* The U8 lookup stage, for composite operations. */
#pragma once

#include "src/common/operation.h"

/* Maps U8 through a table of 256 bytes, which may be a tensor that an earlier stage writes. */
fv_status fvi_submit_lookup(fv_context *fv, const fv_image *src, fv_image *dst, fvi_argument table);
