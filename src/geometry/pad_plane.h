/* Pads rows of pixels of any size: an image, or the inner dimensions of a tensor. */
#pragma once

#include "reference/geometry/pad.h"
#include "src/base/border.h"
#include "src/common/operation.h"

typedef struct {
    int size, before, after;
} fvi_pad_axis;

typedef struct {
    fvi_pad_axis x;
    size_t pixel_bytes;
    fv_border_mode mode;
    uint8_t constant[FVI_MAX_PIXEL_BYTES]; /* repeats along a row */
    size_t constant_bytes;
    size_t segment_count;
    const fvi_shuffle_column_variant *shuffle;
} fvi_pad_row;

/* Counts the segments of the left and right borders, and returns the size of their table.
 */
size_t fvi_measure_pad_table(fvi_pad_row *row);
void fvi_prepare_pad_table(const fvi_pad_row *row, void *table);

/* Writes rows `rows` of `dst`. With a null `src` they are all the constant. */
void fvi_pad_plane(const fvi_stage *stage, const fvi_pad_row *row, fvi_pad_axis y,
                   const fvi_plane *src, const fvi_plane *dst, fv_window rows);
