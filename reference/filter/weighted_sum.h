/* Stencil kernels that add up pixels times integer taps, exactly. They implement general
 * convolution and both passes of a separable one. */
#pragma once

#include "reference/filter/window.h"

#include <fovea/filter.h>

/* dst = saturate((((start + sum)·multiplier / 2³¹) >> shift) − offset). With a multiplier of 0,
 * dst = saturate((start + sum) >> shift). */
typedef struct {
    int32_t start, multiplier, shift, offset;
    fv_type type; /* U8, S16 or S32 */
} fvi_quotient;

/* The table lists the taps that are not 0: the positive ones, the negative ones, and then an end
 * marker of weight INT16_MAX. */
typedef struct {
    size_t channels, tap_count;
    int left, top, width, height; /* of the kernel, from the output pixel */
    fvi_quotient quotient;
    int16_t kernel[FV_MAX_TAPS];
} fvi_weighted_sum_params;

FVI_DECLARE_KERNEL(fvi_weighted_sum_u8, neon, scalar);
FVI_DECLARE_KERNEL(fvi_weighted_sum_s16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_weighted_sum_s32, neon, scalar);
/* For weights within ±255. */
FVI_DECLARE_KERNEL(fvi_byte_weighted_sum_u8, neon, scalar);
/* U8 to S16: dst = start + sum, for weights within ±255 and a result that fits S16. */
FVI_DECLARE_KERNEL(fvi_narrow_weighted_sum_u8, neon, scalar);

/* A dense kernel of signed bytes over U8, whose absolute weights add up to at most this. Sums are
 * of pixel − 128, which `quotient.start` compensates for, and fit S16. It has no table. */
enum { FVI_MAX_SMALL_WEIGHT_SUM = 255 };
FVI_DECLARE_KERNEL(fvi_small_dense_sum_u8, neon);

/* The same for 3×3 and 5×5, to U8 with a shift of up to 7 and no multiplier, where a kernel row
 * spans at most FVI_MAX_SQUARE_MARGIN + 1 bytes. Only AArch64 has the registers for these. */
enum { FVI_MAX_SQUARE_MARGIN = 8 };
FVI_DECLARE_KERNEL(fvi_square_sum_3, neon);
FVI_DECLARE_KERNEL(fvi_square_sum_5, dot, neon);

/* A dense kernel of signed bytes over U8, for the dot product instructions. It computes four rows
 * per call from quads of four source rows: for each quad and each column, the table has sixteen
 * bytes, four for each output row. Sums are of pixel − 128, which `quotient.start` compensates for.
 */
enum { FVI_QUAD_ROWS = 4 };
FVI_INLINE int fvi_count_dense_quads(int height)
{
    return (height + 2 * (FVI_QUAD_ROWS - 1)) / FVI_QUAD_ROWS;
}

/* The state has this many bytes for each quad: a chunk of its rows, interleaved. */
enum { FVI_DENSE_CHUNK = 512 };
FVI_INLINE size_t fvi_get_quad_stride_bytes(int width, size_t channels)
{
    return FVI_QUAD_ROWS * fvi_round_up(FVI_DENSE_CHUNK + (size_t)width * channels, 16);
}

FVI_DECLARE_KERNEL(fvi_dense_sum_u8, dot);
