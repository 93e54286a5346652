/* The passes of a box blur, each at a constant cost per pixel. */
#pragma once

#include "reference/filter/separable.h"

typedef struct {
    size_t channels;
    int anchor, size;       /* in this pass's direction: the window is [−anchor, size − anchor) */
    size_t stride_elements; /* elements in a row of the state */
    int shift; /* U16 column sums are rounded by this many bits, so totals are below 2³⁰ */
    int32_t inverse_area_q31; /* times 2^shift; it errs by a quarter of an LSB at most */
    /* F32 pixels are first scaled by a power of two, so that no sum overflows. */
    float scale, scaled_area;
} fvi_box_params;

/* One pass: (sum·3641 + 2¹⁴) >> 15, which is the rounded ninth of every sum. The parameter is a
 * size_t: the channel count. */
enum { FVI_NINTH_Q15 = 3641 };
FVI_DECLARE_KERNEL(fvi_box_3_u8, neon_in_order, neon, scalar);

/* Vertically, the state is each column's running sum without its newest row. Horizontally, the
 * window's sum is a running sum along the row. Sums are U32. */
FVI_DECLARE_KERNEL(fvi_box_u8_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_box_u8_h, neon, scalar);
FVI_DECLARE_KERNEL(fvi_box_u16_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_box_u16_h, neon, scalar);

/* A running sum of floats would drift, and depend on where a band starts. Instead, each axis is
 * divided into blocks of `size` from 0. A window is a suffix of one block, summed backwards,
 * plus a prefix of the next, summed forwards. Vertically, the state has a row for each suffix
 * sum, and one more for the prefix sum. */
FVI_DECLARE_KERNEL(fvi_box_f32_v, neon, scalar);
FVI_DECLARE_KERNEL(fvi_box_f32_h, neon, scalar);

/* The vertical pass of both variants, which fixes the order of the additions. `add_rows` gives
 * a + b·scale. */
FVI_INLINE void fvi_sum_floats_v(const fvi_kernel_args *args,
                                 void (*add_rows)(float *sum, const float *a, const float *b,
                                                  float scale, size_t count))
{
    const fvi_box_params *params = args->params;
    size_t count = args->count * params->channels;
    float *sums = (float *)args->state + (size_t)args->x * params->channels;
    float *forward = sums + (size_t)params->size * params->stride_elements;
    int phase = args->y % params->size, block_end = params->size - phase - params->anchor;
    bool is_block_start = args->restart || phase == 0;
    if (is_block_start) {
        float *backward = forward;
        memset(forward, 0, count * sizeof(float));
        for (int dy = block_end - 1; dy >= -params->anchor;
             dy--, backward -= params->stride_elements)
            add_rows(backward - params->stride_elements, backward, fvi_get_input_row(args, 0, dy),
                     params->scale, count);
    }
    for (int k = is_block_start ? 0 : phase - 1; k < phase; k++)
        add_rows(forward, forward, fvi_get_input_row(args, 0, block_end + k), params->scale, count);
    add_rows(fvi_get_output(args, 0), sums + (size_t)phase * params->stride_elements, forward, 1,
             count);
}
