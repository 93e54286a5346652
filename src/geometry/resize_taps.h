/* Calls the kernels of reference/geometry/resize_taps.h, for resizing and for frame to tensor. */
#pragma once

#include "reference/geometry/resize_taps.h"
#include "src/common/operation.h"

/* The memory of an fvi_columns for output rows of `count` bytes: a multiple of 64. */
size_t fvi_get_columns_bytes(size_t count);

fvi_columns *fvi_start_columns(void *memory, size_t count, size_t source_bytes, bool is_nearest);

/* Where the samples of an axis are in a row of bytes. */
typedef struct {
    size_t first_byte, step_bytes;
} fvi_sample_stride;

/* The kernels that fill an fvi_columns. */
typedef struct {
    const fvi_compute_taps_variant *compute_taps;
    const fvi_find_lookups_variant *find_lookups;
} fvi_column_kernels;

fvi_column_kernels fvi_select_column_kernels(fv_context *fv);

/* Fills in the taps of an axis whose samples are `bytes` long. In the source, each of those bytes
 * lies `pitch` after the one before, which may be backwards. */
void fvi_set_taps(fvi_columns *columns, fvi_column_kernels kernels, fvi_axis axis,
                  fvi_sample_stride src_stride, fvi_sample_stride dst_stride, size_t bytes,
                  int pitch);

void fvi_finish_columns(fvi_columns *columns, fvi_column_kernels kernels);

/* The source rows that an output row needs. */
fv_window fvi_get_tap_rows(const fvi_axis *axis, int y);

/* Computes output rows `rows` of `axis`. */
void fvi_resize_rows(const fvi_resize_variant *variant, const fvi_columns *columns,
                     const fvi_axis *axis, const fvi_plane *src, const fvi_plane *dst,
                     fv_window rows);

/* A stage over checked planes. Each part is an axis with the same spacing in both. */
typedef struct {
    fvi_axis y_axis;
    int part_count;
    struct {
        fvi_axis axis;
        fvi_sample_stride spacing;
        size_t bytes;
    } parts[3];
    bool copies_pixels; /* a tap for each pixel of the one part, which is nearest */
    /* Set by fvi_submit_taps(). */
    fvi_column_kernels kernels;
    const fvi_resize_variant *resize;
} fvi_tap_plan;

fv_status fvi_submit_taps(fv_context *fv, const fv_image *src, const fv_image *dst,
                          fvi_tap_plan *plan);
