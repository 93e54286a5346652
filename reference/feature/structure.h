/* Kernels for the gradients' second moments, over any count (sparse.h). They work on three rows of
 * int32_t column sums: of gx², gx·gy and gy², down the rows of a corner's block. */
#pragma once

#include "reference/feature/sparse.h"

#include <math.h>

enum { FVI_STRUCTURE_BLOCK = 8, FVI_STRUCTURE_PADDING = 40 };

typedef struct {
    int side; /* of the block that is summed */
    bool is_harris;
    float k, scale;
    int32_t min_sum; /* where a or c is no more than this, no response is above `min_response` */
    float min_response;
} fvi_response_params;

/* From a block's sums of gx², gx·gy and gy². */
FVI_INLINE float fvi_compute_response(const int32_t sums[3], const fvi_response_params *config)
{
    float a = (float)sums[0], b = (float)sums[1], c = (float)sums[2], trace = a + c;
    if (config->is_harris)
        return (a * c - b * b - trace * trace * config->k) * config->scale;
    return (trace / 2 - sqrtf((a - c) * (a - c) / 4 + b * b)) * config->scale;
}

typedef struct {
    const int16_t *gradients[4]; /* gx and gy of the entering row, then of the leaving row */
    int32_t *sums[3];
} fvi_moment_update;

/* Adds the entering row's products to `sums` and subtracts the leaving row's. Gradients are within
 * ±16383, so the sum or difference of two fits 16 bits. */
FVI_DEFINE_KERNEL_TYPE(fvi_slide_moments_variant, void, const fvi_moment_update *update,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_slide_moments_variant, fvi_slide_moments, neon, scalar);

/* In the next two, `moments` points to the sums, from the first column of pixel 0's block.
 *
 * Flags each FVI_STRUCTURE_BLOCK pixels, at least where both a and c are above `min_sum`. May
 * read FVI_STRUCTURE_PADDING sums too many, and write as many pixels' flags. */
FVI_DEFINE_KERNEL_TYPE(fvi_flag_moments_variant, void, const int32_t *const moments[3],
                       uint8_t *flags, size_t count, const fvi_response_params *config);
FVI_DECLARE_TYPED_KERNEL(fvi_flag_moments_variant, fvi_flag_moments, neon, scalar);

/* Writes the `responses` of `blocks`, and possibly of adjacent pixels. May remove the blocks with
 * none above `min_response` from the list. Returns the maximum of 0 and the responses. */
FVI_DEFINE_KERNEL_TYPE(fvi_responses_variant, float, const int32_t *const moments[3],
                       float *responses, fvi_sparse *blocks, size_t count,
                       const fvi_response_params *config);
FVI_DECLARE_TYPED_KERNEL(fvi_responses_variant, fvi_compute_responses, neon, scalar);

/* ---- An optional path for 3×3 blocks, which keeps no column sums ---- */

/* A square is g²·2^(2·shift − 15), truncated and saturated to 15 bits: exact at this shift. */
enum { FVI_MAX_SQUARE_SHIFT = 8, FVI_MAX_SQUARE_LIMIT = 32000, FVI_SQUARES_PER_BOUND = 12 };

/* Each row of `squares` has a uint16_t for each pixel, and FVI_STRUCTURE_PADDING more. */
typedef struct {
    const int16_t *gx, *gy; /* the entering row */
    uint16_t *squares[2];   /* of the two rows above it; the entering row's replace the first */
    int shift, limit;
} fvi_square_update;

/* Flags each FVI_STRUCTURE_BLOCK pixels, at least where one but the row's first and last has sums
 * of squares above `limit` on both axes. A sum has FVI_SQUARES_PER_BOUND terms, which include the
 * pixel's block. May write FVI_STRUCTURE_PADDING pixels' flags too many. */
FVI_DEFINE_KERNEL_TYPE(fvi_flag_squares_variant, void, const fvi_square_update *update,
                       uint8_t *flags, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_flag_squares_variant, fvi_flag_squares, neon);

/* As fvi_compute_responses, from gx and gy of each of three rows. It omits the row's first and last
 * pixels. `blocks` starts with block 0, which fvi_flag_squares always flags. */
FVI_DEFINE_KERNEL_TYPE(fvi_direct_responses_variant, float, const int16_t *const gradients[6],
                       float *responses, fvi_sparse *blocks, size_t count,
                       const fvi_response_params *config);
FVI_DECLARE_TYPED_KERNEL(fvi_direct_responses_variant, fvi_compute_direct_responses, neon);
