/* The separable resampler's kernel for U8 with four taps on each axis, as in bicubic enlargement.
 * It takes a strip of FVI_STRIP_ELEMENTS output elements at a time, horizontally first. With s₀ to
 * s₃ the negated sums of four source rows, w₀ to w₃ their weights, and each product rounded:
 *
 *     s     = round(Σ tap·(excess − 16·coarse) / 16)                    Q6, from Q10 weights
 *     inner = ⌊(s₁ + s₂) / 2⌋,  outer = ⌊(s₀ + s₃) / 2⌋
 *     even  = (w₀ + w₃)·(inner − outer) − inner                         Q5
 *     odd   = (w₁ − w₂) / 2·(s₂ − s₁) + (w₀ − w₃) / 2·(s₃ − s₀)         Q5
 *     dst   = even + odd
 *
 * A row with the reversed weights is even − odd, so the two share their products, and a row with
 * symmetric weights has no odd part. Enlargements by 1.5 or by an integer have only such rows.
 *
 * The negative weights of an axis total at most 0.19, so s is from −19400 to 3100, and differences
 * fit S16. The running totals of horizontal weights are within 0.54/1024, so s is within 0.41 of
 * exact, and `dst` within 0.75 before its last rounding. */
#pragma once

#include "reference/kernel.h"

enum {
    FVI_STRIP_TAPS = 4,
    FVI_STRIP_BLOCKS = 4,
    FVI_STRIP_ELEMENTS = 8 * FVI_STRIP_BLOCKS,
    FVI_STRIP_WINDOW_BYTES = 16,
    FVI_STRIP_SOURCE_ROWS = 32,
    FVI_STRIP_OUTPUT_ROWS = 64
};

/* Eight output elements. Taps 0 and 1 are in the first window, and 2 and 3 in the second. */
typedef struct {
    uint8_t indices[FVI_STRIP_TAPS][8]; /* in the window */
    /* A weight is 16·coarse − excess in Q10. An element's excesses total under 256. */
    uint8_t excess[FVI_STRIP_TAPS][8], coarse[FVI_STRIP_TAPS][8];
    _Alignas(16) int32_t windows[2]; /* offsets in a source row; equal where one has all the taps */
    bool has_coarse_ends;            /* tap 0 or 3 of some element has a `coarse` part */
} fvi_strip_block;

/* One output row, or two whose weights are each other's reverse. */
typedef struct {
    uint8_t *dst[2];        /* even + odd, and even − odd; null if that row is not written */
    uint32_t first_source;  /* an index in `source_rows`; it never decreases */
    uint32_t has_odd_part;  /* 0 if its factors are 0, and `dst[1]` is null */
    int16_t factors_q14[4]; /* w₀ + w₃, (w₁ − w₂) / 2, (w₀ − w₃) / 2 and padding */
} fvi_strip_row;

typedef struct {
    /* FVI_STRIP_BLOCKS for each strip. The last strip ends at `element_count`, so it may overlap
     * the one before. */
    const fvi_strip_block *blocks;
    size_t element_count; /* at least FVI_STRIP_ELEMENTS */
    size_t source_count;  /* a multiple of 4; `first_source` starts at 0 */
    size_t row_count;
    const uint8_t *source_rows[FVI_STRIP_SOURCE_ROWS];
    /* `row_count` rows, then one whose `first_source` is UINT32_MAX. */
    fvi_strip_row rows[FVI_STRIP_OUTPUT_ROWS + 1];
} fvi_strip_job;

FVI_INLINE size_t fvi_get_strip_start(size_t strip, size_t element_count)
{
    return fvi_min_size(strip * FVI_STRIP_ELEMENTS, element_count - FVI_STRIP_ELEMENTS);
}

FVI_INLINE size_t fvi_get_strip_count(size_t element_count)
{
    return (element_count - 1) / FVI_STRIP_ELEMENTS + 1;
}

FVI_DEFINE_KERNEL_TYPE(fvi_resize_strips_variant, void, const fvi_strip_job *job);
FVI_DECLARE_TYPED_KERNEL(fvi_resize_strips_variant, fvi_resize_strips, neon, scalar);
