/* Checks and stages that the entry points of filters share. */
#pragma once

#include "src/common/operation.h"

#include <fovea/filter.h>

/* A source with 1 to 4 channels, its border, and an output of the same size and type. */
bool fvi_check_filter(fv_context *fv, const fv_image *src, unsigned types, fv_image *dst,
                      const fv_border *border);

/* For a checked source: its border, and an output of any pixel type that may be the same view. */
bool fvi_check_converting_filter(fv_context *fv, const fv_image *src, fv_image *dst,
                                 fv_type default_type, const fv_border *border);

/* One direction of a separable filter. */
typedef struct {
    fvi_kernel kernel;
    const void *params;
    size_t params_bytes;
    int size;
    size_t state_bytes, table_bytes;
    void (*prepare)(const fvi_stage *stage, void *table);
} fvi_filter_pass;

typedef struct {
    fvi_filter_pass vertical, horizontal;
    fv_type intermediate_type; /* of the image between the passes */
    /* The first pass's output for a constant input: value·gain + offset, rounded as
     * `intermediate_type` is. */
    double gain, offset;
} fvi_separable;

/* Submits the vertical and then the horizontal pass, as stencil stages, fused. */
fv_status fvi_submit_separable(fv_context *fv, const fv_image *src, fvi_port dst,
                               const fvi_separable *filter, const fv_border *border);

/* The elements in a row of `src` with `margin` more pixels, padded for the vector width of any
 * variant.
 */
FVI_INLINE size_t fvi_get_row_capacity(const fv_image *src, int margin)
{
    return (size_t)(src->width + margin + 2 * 64) * (size_t)src->channels;
}

/* Submits a square filter of one pass, whose parameter is a size_t: the channel count. */
fv_status fvi_submit_square(fv_context *fv, const fv_image *src, fvi_port dst, fvi_kernel kernel,
                            int size, size_t state_bytes, const fv_border *border);
