/* The separable resampler, for resizing and for frame to tensor. */
#pragma once

#include "src/common/operation.h"
#include "src/geometry/filter_weights.h"

/* By whether the arithmetic is in fixed point. */
typedef struct {
    const fvi_filter_variant *selected[2], *scalar[2];
} fvi_filter_kernels;

fvi_filter_kernels fvi_select_filter_kernels(fv_context *fv);

typedef struct {
    fvi_filter x, y;
    fvi_filter_layout layout;
    int row_elements;           /* of the source */
    fv_type src_type, dst_type; /* from U8 to U16 gives eight bits of fraction */
    fvi_filter_kernels kernels;
} fvi_resampler;

/* Fills the horizontal table, and the vertical one that follows it. */
void fvi_prepare_resampler(const fvi_resampler *resampler, void *tables);

/* For source rows of `row_elements`. A multiple of 64. */
size_t fvi_get_resampler_scratch_bytes(size_t row_elements);

void fvi_resample_rows(const fvi_resampler *resampler, const void *tables, void *scratch,
                       const fvi_plane *src, const fvi_plane *dst, fv_window rows);

/* A stage over checked images of U8, U16, S16, F16 or F32. */
fv_status fvi_submit_filter(fv_context *fv, const fv_image *src, const fv_image *dst,
                            fvi_axis x_axis, fvi_axis y_axis, bool is_antialiased);
