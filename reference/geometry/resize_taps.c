/* The scalar kernels of resizing by a table of taps. */
#include "reference/geometry/resize_taps.h"
#include "reference/geometry/orient.h"

FVI_INLINE uint32_t compute_position_q8(const fvi_axis *axis, int x)
{
    if (axis->interpolation != FV_AREA)
        return fvi_get_fixed_position(axis, x, 8);
    int64_t end = axis->origin + x * axis->step + (FVI_AXIS_ONE + axis->step) / 2;
    int weight_q8 =
        (int)((float)(end >> FVI_AREA_SHIFT & INT32_MAX) * fvi_get_area_scale(axis) + 0.5f);
    int position_q8 = ((int)(end >> FVI_AXIS_BITS) - 1) * 256 + fvi_min(weight_q8, 256);
    return (uint32_t)fvi_clamp(position_q8, axis->first << 8, axis->last << 8);
}

static void compute_taps(const fvi_tap_params *shared_params)
{
    FVI_ASSERT(shared_params->step_bytes > 0);
    const fvi_tap_params params = *shared_params;
    fvi_resize_tap *taps = params.taps;
    for (int x = 0; x < params.axis.count; x++, taps += params.stride) {
        uint32_t position_q8 = compute_position_q8(&params.axis, x), weight = position_q8 & 255;
        fvi_resize_tap tap = (params.first_byte + (position_q8 >> 8) * params.step_bytes)
                             << FVI_TAP_OFFSET_SHIFT;
        tap += weight ? (params.step_bytes << FVI_TAP_DISTANCE_SHIFT) + weight : 0;
        for (size_t i = 0; i < params.bytes;
             i++, tap += (fvi_resize_tap)params.pitch << FVI_TAP_OFFSET_SHIFT)
            taps[i] = tap;
    }
}

FVI_DEFINE_VARIANT(fvi_compute_taps, scalar, .run = compute_taps);

static void prepare_lookups(fvi_columns *columns)
{
    FVI_ASSERT(columns->count > 0);
    columns->window_count = 0;
}

FVI_DEFINE_VARIANT(fvi_find_lookups, scalar, .run = prepare_lookups);

FVI_INLINE void copy_nearest(const fvi_resize_batch *job, size_t tap_bytes)
{
    const fvi_columns *columns = job->columns;
    const fvi_resize_step *step = job->steps;
    for (const fvi_resize_step *end = step + job->step_count; step < end; step++) {
        const uint8_t *src = step->source[0];
        uint8_t *dst = step->dst;
        for (size_t i = 0, count = columns->count; i < count; i++)
            memcpy(dst + i * tap_bytes, src + (columns->taps[i] >> FVI_TAP_OFFSET_SHIFT),
                   tap_bytes);
    }
}

static void resize_nearest(const fvi_resize_batch *job)
{
    FVI_ASSERT(job->step_count <= FVI_MAX_RESIZE_STEPS);
    size_t tap_bytes = job->columns->tap_bytes;
    FVI_WITH_PIXEL_BYTES(tap_bytes, copy_nearest, copy_nearest(job, tap_bytes), job);
}

FVI_DEFINE_VARIANT(fvi_resize_nearest, scalar, .run = resize_nearest);

FVI_INLINE int interpolate_h_q8(const uint8_t *src, fvi_resize_tap tap)
{
    src += tap >> FVI_TAP_OFFSET_SHIFT;
    int weight = (int)(tap & 255);
    return src[0] * (256 - weight) + src[tap >> FVI_TAP_DISTANCE_SHIFT & 7] * weight;
}

/* Half the difference of two rows fits a signed 16-bit lane, and so does twice the weight. */
FVI_INLINE void interpolate_bilinear(const fvi_resize_batch *job, bool keeps_fraction)
{
    const fvi_columns *columns = job->columns;
    for (size_t y = 0; y < job->step_count; y++) {
        const fvi_resize_step step = job->steps[y];
        for (size_t i = 0, count = columns->count; i < count; i++) {
            int even = interpolate_h_q8(step.source[0], columns->taps[i]),
                odd = interpolate_h_q8(step.source[1], columns->taps[i]);
            int correction = (((even - odd) >> 1) * step.weight + 0x4000) >> 15;
            int value = step.flags & FVI_ODD_IS_NEARER ? odd - correction : even + correction;
            if (keeps_fraction)
                ((uint16_t *)step.dst)[i] = (uint16_t)value;
            else
                step.dst[i] = (uint8_t)((value + 128) >> 8);
        }
    }
}

static void resize_bilinear(const fvi_resize_batch *job)
{
    FVI_ASSERT(job->step_count <= FVI_MAX_RESIZE_STEPS);
    interpolate_bilinear(job, false);
}

FVI_DEFINE_VARIANT(fvi_resize_bilinear, scalar, .run = resize_bilinear);

static void resize_bilinear_q8(const fvi_resize_batch *job)
{
    FVI_ASSERT(job->step_count <= FVI_MAX_RESIZE_STEPS);
    interpolate_bilinear(job, true);
}

FVI_DEFINE_VARIANT(fvi_resize_bilinear_q8, scalar, .run = resize_bilinear_q8);
