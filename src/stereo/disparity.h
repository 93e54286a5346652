/* The search range, the argument checks and the output rows of both matchers. */
#pragma once

#include "reference/stereo/disparity.h"
#include "src/common/operation.h"

enum { FVI_MAX_MIN_DISPARITY = 1024 };

typedef struct {
    int max_disparity, disparity_count;
    int first_column, column_count; /* where the entire range is inside the right image */
    size_t padded_count;            /* column_count, rounded up to a positive multiple of 16 */
    const fvi_refine_disparity_variant *refine;
} fvi_disparity_search;

/* Validates the arguments and fills `search`. */
bool fvi_check_disparity_search(fv_context *fv, const fv_image *left, const fv_image *right,
                                fv_image *disparity, int min_disparity, int disparity_count,
                                fvi_disparity_search *search);

fvi_winners fvi_reserve_winners(fvi_bump_allocator *allocator, const fvi_disparity_search *search);

/* Writes output row `y`, invalid columns included. Overwrites `winners->cost`. */
void fvi_write_disparity_row(const fvi_band *band, const fvi_disparity_search *search,
                             const fvi_winners *winners, int y);

/* Copies columns `first` to `first` + `count` of a row of `width` bytes with a replicated border.
 * They include at least one of its pixels. */
void fvi_copy_replicated(uint8_t *dst, const uint8_t *row, int width, int first, int count);
