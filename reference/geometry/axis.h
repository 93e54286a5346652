/* The source positions of the samples of a resized axis. */
#pragma once

#include "reference/kernel.h"

/* Positions have 40 bits of fraction and round up. Their error stays under 2⁻²³, and true positions
 * are multiples of at least 2⁻¹⁸, so one that is exactly on a pixel's edge is never computed below
 * it. */
enum { FVI_AXIS_BITS = 40 };
#define FVI_AXIS_ONE ((int64_t)1 << FVI_AXIS_BITS)

typedef struct {
    int64_t origin, step; /* the position of sample 0, and from one to the next */
    int first, last;      /* the source samples that may be read */
    int count;            /* of output samples */
    fv_interpolation interpolation;
    /* If set, a nearest sample is ⌊index · floor_scale⌋ in double, which `origin` and `step` only
     * approximate. Only the scalar variant of fvi_compute_taps supports it. */
    double floor_scale;
} fvi_axis;

/* `count` samples over the interval from edge `start_edge` to edge `end_edge`, which are in half
 * samples. */
FVI_INLINE fvi_axis fvi_make_interval_axis(int start_edge, int end_edge, int count,
                                           fv_interpolation interpolation)
{
    int64_t step = ((end_edge - start_edge) * (FVI_AXIS_ONE / 2) + count - 1) / count;
    return (fvi_axis){(start_edge - 1) * (FVI_AXIS_ONE / 2) + (step + 1) / 2,
                      step,
                      start_edge / 2,
                      (end_edge - 1) / 2,
                      count,
                      interpolation};
}

FVI_INLINE fvi_axis fvi_make_axis(int size, int count, fv_interpolation interpolation)
{
    return fvi_make_interval_axis(0, 2 * size, count, interpolation);
}

/* The clamped position of a sample, with FVI_AXIS_BITS of fraction. An enlarged area sample covers
 * at most two source samples, so it is a blend too, weighted by the fraction that the second
 * covers. */
FVI_INLINE int64_t fvi_get_axis_position(const fvi_axis *axis, int index)
{
    int64_t position = axis->origin + index * axis->step;
    if (axis->interpolation == FV_NEAREST)
        position = axis->floor_scale > 0 ? (int)(index * axis->floor_scale) * FVI_AXIS_ONE
                                         : (position + FVI_AXIS_ONE / 2) & -FVI_AXIS_ONE;
    if (axis->interpolation == FV_AREA) {
        int64_t end = position + (FVI_AXIS_ONE + axis->step) / 2,
                end_fraction = end & (FVI_AXIS_ONE - 1);
        position = end - end_fraction;
        if (end_fraction < axis->step)
            position +=
                (int64_t)((double)end_fraction / (double)axis->step * (double)FVI_AXIS_ONE) -
                FVI_AXIS_ONE;
    }
    int64_t low = axis->first * FVI_AXIS_ONE, high = axis->last * FVI_AXIS_ONE;
    return position < low ? low : position > high ? high : position;
}

/* fvi_get_axis_position(), rounded to `bits` of fraction, at most 16. */
FVI_INLINE uint32_t fvi_get_fixed_position(const fvi_axis *axis, int index, int bits)
{
    int shift = FVI_AXIS_BITS - bits;
    return (uint32_t)((fvi_get_axis_position(axis, index) + ((int64_t)1 << (shift - 1))) >> shift);
}

/* Less than the minimum exact coverage of a source sample, and more than the error of a
 * position. */
#define FVI_AXIS_EPSILON (FVI_AXIS_ONE >> 21)

/* The one or two source samples that a sample blends. */
typedef struct {
    int first, last;
    float last_weight;
} fvi_sample_pair;

FVI_INLINE fvi_sample_pair fvi_get_sample_pair(const fvi_axis *axis, int index)
{
    int64_t position = fvi_get_axis_position(axis, index), fraction = position & (FVI_AXIS_ONE - 1);
    int first = (int)(position >> FVI_AXIS_BITS);
    return (fvi_sample_pair){first, first + (fraction > FVI_AXIS_EPSILON),
                             (float)fraction / (float)FVI_AXIS_ONE};
}
