#pragma once

#include "reference/common/fill.h"
#include "src/common/operation.h"

/* Copies between checked images of one shape and type. */
fv_status fvi_submit_copy(fv_context *fv, const fv_image *src, const fv_image *dst);

bool fvi_make_pattern(fv_context *fv, fvi_pattern *pattern, const double *value, fv_type type,
                      int channels);

/* The parameters of a stage that fills. */
typedef struct {
    fvi_pattern pattern;
    const fvi_fill_variant *fill;
} fvi_fill_params;
