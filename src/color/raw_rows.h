/* The stage of the raw pipeline. */
#pragma once

#include "reference/color/raw.h"
#include "src/common/operation.h"

/* All arguments are checked, and `options->width` is set. */
fv_status fvi_submit_raw_rows(fv_context *fv, const fv_image *src, const fv_image *dst,
                              fv_raw_statistics *statistics, fv_format format,
                              const fv_raw_options *options);
