/* The kernels of the separable resampler, which takes any filter. Eight output rows are summed
 * vertically and transposed, so that a *column* of eight is a vector. The horizontal pass is then a
 * weighted sum of columns, whatever the ratio and the channel count, and is transposed back.
 *
 * In fixed point, for U8, weights are Q14 and sum to 1. Each product is rounded: to Q6 vertically,
 * and to Q5 horizontally. Otherwise everything is F32, and sums run in the order of the taps. */
#pragma once

#include "reference/kernel.h"

enum {
    FVI_FILTER_ROWS = 8,
    FVI_FILTER_PADDING = 3,  /* entries after an axis's last, which repeat it */
    FVI_MAX_FIXED_TAPS = 20, /* with more, the roundings could add up to 1 */
};

typedef struct {
    int32_t first, count; /* source samples. In fixed point, `count` is always `tap_count`. */
} fvi_filter_span;

typedef struct {
    const fvi_filter_span *spans;
    const void *weights; /* `tap_count` for each output sample */
    size_t tap_count;
} fvi_filter_axis;

/* Row y starts at data + (y & ring_mask) · stride_bytes. */
typedef struct {
    const uint8_t *data;
    ptrdiff_t stride_bytes;
    int ring_mask;
    fv_type type;
} fvi_filter_source;

FVI_INLINE const uint8_t *fvi_get_filter_row(const fvi_filter_source *src, int y)
{
    return src->data + (y & src->ring_mask) * src->stride_bytes;
}

/* Channel c of source pixel x is in column x · step + offsets[c]. */
typedef struct {
    int channels, step, offsets[FV_MAX_CHANNELS];
} fvi_filter_layout;

typedef struct {
    FVI_VARIANT_FIELDS
    /* `count` is at least `vector_width`. */
    void (*sum_rows)(void *dst, const fvi_filter_source *src, fvi_filter_span span,
                     const void *weights, size_t count);
    /* Rows of `pitch` elements, a multiple of 8, to that many columns. */
    void (*transpose)(void *columns, const void *rows, size_t pitch);
    /* Output pixels from `first` on; it may compute FVI_FILTER_PADDING more. */
    void (*sum_columns)(void *dst, const void *columns, const fvi_filter_axis *axis,
                        const fvi_filter_layout *layout, size_t first, size_t pixel_count);
    /* `count` is at least `vector_width`. In fixed point, U16 has eight bits of fraction. */
    void (*store)(uint8_t *const rows[FVI_FILTER_ROWS], const void *columns, fv_type type,
                  size_t count);
} fvi_filter_variant;

FVI_DECLARE_TYPED_KERNEL(fvi_filter_variant, fvi_filter_fixed, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_filter_variant, fvi_filter_float, neon, scalar);
