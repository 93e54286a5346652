/* Resizing by weighted sums: area at any ratio, and bilinear for wide types. Source rows are
 * summed vertically into eight rows, which are transposed. A horizontal sum then has one row in
 * each lane and needs no table lookups, at any ratio and channel count. */
#pragma once

#include "reference/kernel.h"

enum { FVI_SUM_LANES = 8 };

/* The parameters of the vertical kernels, which write `count` sums to `out`, for any count. */
typedef struct {
    const uint8_t *data; /* row y is at data + (y & ring_mask) · stride_bytes */
    ptrdiff_t stride_bytes;
    int ring_mask;
    int first, last; /* rows */
    fv_type type;

    /* fvi_sum_floats_v, to floats: first + middle_weight · Σ (middle − first) + last_weight ·
     * (last − first). Summing differences keeps a constant constant. Sums of F32 are halved, and
     * fvi_sum_floats_h doubles them. */
    float middle_weight, last_weight;

    /* fvi_sum_bytes_v, to uint16_t: full_row_weight · Σ rows full_top to full_bottom +
     * ((first_weight_q8 · first + last_weight_q8 · last) >> end_shift). The
     * caller scales the weights so that this fits 16 bits. */
    int full_top, full_bottom, end_shift;
    uint8_t full_row_weight, first_weight_q8, last_weight_q8;
} fvi_row_sum;

FVI_INLINE const uint8_t *fvi_get_summed_row(const fvi_row_sum *sum, int y)
{
    return sum->data + (y & sum->ring_mask) * sum->stride_bytes;
}

FVI_DEFINE_KERNEL_TYPE(fvi_sum_v_variant, void, void *out, const fvi_row_sum *params, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_sum_v_variant, fvi_sum_floats_v, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_sum_v_variant, fvi_sum_bytes_v, neon, scalar);

/* The parameters of the horizontal kernels, from transposed sums to transposed elements of `type`.
 * `count` pixels is a multiple of 4. */
typedef struct {
    fv_type type;
    size_t channels, taps;
    /* For U8: the factor from half a vertical sum to its mean in Q5, for each row. */
    int16_t scales_q15[FVI_SUM_LANES];
} fvi_column_sum;

/* The table of fvi_sum_floats_h has `taps` of these for each four pixels. The sum is of differences
 * from the first tap. A padding tap repeats that one with weight 1, so it adds 0, or an infinity to
 * itself. */
typedef struct {
    uint32_t offsets[4]; /* in bytes */
    float weights[4];
} fvi_float_taps;

/* The table of fvi_sum_bytes_h has one of these for each four pixels. Taps are consecutive
 * pixels, and those of weight 0 may read beyond the sums. */
typedef struct {
    uint32_t offsets[4];
    uint16_t weights_q15[][4];
} fvi_byte_taps;

FVI_INLINE size_t fvi_get_byte_taps_bytes(size_t taps)
{
    return sizeof(fvi_byte_taps) + 4 * sizeof(uint16_t) * taps;
}

FVI_DEFINE_KERNEL_TYPE(fvi_sum_h_variant, void, void *out, const void *sums, const void *table,
                       const fvi_column_sum *params, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_sum_h_variant, fvi_sum_floats_h, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_sum_h_variant, fvi_sum_bytes_h, neon, scalar);
