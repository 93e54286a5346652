/* A stencil kernel that adds up F32 pixels times float taps.
 *
 * Taps of equal magnitude form a group, whose pixels are added or subtracted in order and then
 * multiplied once. Symmetric kernels therefore need half the products or fewer. The products are
 * added in order, then any offset but 0, and the sum is stored as by fvi_store_converted(). */
#pragma once

#include "reference/common/convert.h"

/* A group lists the taps that equal its first, and then their negations. */
typedef struct {
    int32_t dx_bytes, dy;
    /* In a group's first tap. A `group_size` of 0 there ends the list. */
    uint16_t group_size, added_count;
    float weight;
} fvi_float_tap;

/* The table is a list of taps. For a separable kernel it is the vertical list, and at index
 * `height` + 1 the horizontal one. The state has a pointer for each entry of the table, and for a
 * separable kernel then one row of the vertical pass. */
typedef struct {
    size_t channels, entry_count;
    int left, top, width, height; /* of the kernel, from the output pixel */
    bool is_separable;
    fv_type dst_type;
    float offset;
} fvi_float_convolution_params;

FVI_DECLARE_KERNEL(fvi_convolve_float, neon, scalar);

/* Writes `count` elements. `sources` has the first pixel under each tap, and one more pointer. */
typedef void fvi_sum_taps(const float *const *sources, const fvi_float_tap *taps, float offset,
                          void *dst, fv_type type, size_t count);

/* The end marker has offsets of 0, and so a valid pointer too. */
FVI_INLINE void fvi_find_tap_sources(const float **sources, const fvi_float_tap *tap,
                                     const void *(*rows)[FVI_MAX_PORTS], ptrdiff_t shift_bytes)
{
    for (const fvi_float_tap *last = tap; tap <= last; tap++) {
        last += tap->group_size;
        *sources++ =
            (const void *)((const uint8_t *)rows[tap->dy][0] + (shift_bytes + tap->dx_bytes));
    }
}

/* The body of every variant. */
FVI_INLINE void fvi_run_float_convolution(const fvi_kernel_args *args, fvi_sum_taps *sum_taps)
{
    const fvi_float_convolution_params *params = args->params;
    const fvi_float_tap *taps = args->table;
    const float **sources = args->state;
    const void *(*rows)[FVI_MAX_PORTS] = args->in, *columns[1][FVI_MAX_PORTS];
    if (params->is_separable) {
        float *column_sums = (void *)((uint8_t *)args->state +
                                      fvi_round_up(params->entry_count * sizeof *sources, 64));
        size_t margin = (size_t)params->left * params->channels;
        fvi_find_tap_sources(sources, taps, rows, -(ptrdiff_t)(margin * sizeof(float)));
        sum_taps(sources, taps, 0, column_sums, FV_F32,
                 (args->count + (size_t)params->width - 1) * params->channels);
        columns[0][0] = column_sums + margin;
        rows = columns;
        taps += params->height + 1;
    }
    fvi_find_tap_sources(sources, taps, rows, 0);
    sum_taps(sources, taps, params->offset, fvi_get_output(args, 0), params->dst_type,
             args->count * params->channels);
}
