/* Scores from correlations. Sums wrap in 32 bits, which hold every complete sum of 256² pixels. */
#pragma once

#include "reference/kernel.h"

/* Column sums of pixels and of their squares over the template's height. Element −1 is readable. */
typedef struct {
    uint32_t *sums, *squares;
} fvi_patch_columns;

/* Adds one row and subtracts another. `count` is a multiple of 16. */
FVI_DEFINE_KERNEL_TYPE(fvi_slide_columns_variant, void, fvi_patch_columns columns,
                       const uint8_t *entering, const uint8_t *leaving, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_slide_columns_variant, fvi_slide_columns, neon, scalar);

typedef struct {
    uint32_t width, area, sum, squares;
    uint32_t center;    /* correlations are Σ P·(T − center) */
    float inverse_norm; /* 1 / √(area·squares − sum²), or 0 */
    bool is_zncc;
} fvi_template_sums;

/* `count` is a multiple of 8. Element −1 of both columns is 0. */
FVI_DEFINE_KERNEL_TYPE(fvi_score_patches_variant, void, const fvi_template_sums *pattern,
                       fvi_patch_columns columns, const uint32_t *correlations, float *scores,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_score_patches_variant, fvi_score_patches, neon, scalar);

/* The sum of the first `width` − 1 columns, from which both variants start. */
FVI_INLINE uint32_t fvi_sum_leading_columns(const uint32_t *columns, size_t width)
{
    uint32_t sum = 0;
    for (size_t x = 0; x + 1 < width; x++)
        sum += columns[x];
    return sum;
}
