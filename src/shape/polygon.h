/* Validating a polygon, and what its measures share. */
#pragma once

#include <fovea/polygon.h>

#include "reference/shape/float_edges.h"
#include "reference/shape/polygon.h"
#include "src/common/list.h"

#include <float.h>
#include <math.h>

/* The unit vector at an angle, rounded to floats so that every C library gives the same. */
fvi_vector fvi_get_direction(double degrees);

/* Checks the type, the count and the pointer, but not the values. */
bool fvi_check_polygon(fv_context *fv, const fv_polygon *polygon);

/* The box around a polygon's points; zeros without points. */
typedef struct {
    fvi_vector low, high, size;
} fvi_extent;

/* Needs a polygon that passed fvi_check_polygon(). */
fvi_extent fvi_find_extent(fv_context *fv, const fv_polygon *polygon);

/* Begins a call that measures a polygon and writes `result`, and finds the polygon's extent. */
bool fvi_begin_measurement(fv_context *fv, const char *function, const fv_polygon *polygon,
                           const char *result_name, const void *result, fvi_extent *extent);

/* Whether the points are integers, and no side of their extent is above `max_side`. */
FVI_INLINE bool fvi_fits_integer_lanes(const fv_polygon *polygon, const fvi_extent *extent,
                                       double max_side)
{
    return polygon->type == FV_S32 && extent->size.x <= max_side && extent->size.y <= max_side;
}

/* Whether every coordinate is within ±2²⁴, where a float holds it exactly. */
FVI_INLINE bool fvi_fits_float_lanes(const fvi_extent *extent)
{
    return extent->low.x >= -0x1p24 && extent->low.y >= -0x1p24 && extent->high.x <= 0x1p24 &&
           extent->high.y <= 0x1p24;
}

/* Whether the kernels of float_edges.h apply. They need four edges, and a size for which their
 * units are far from subnormal. */
FVI_INLINE bool fvi_has_float_edges(const fv_polygon *polygon, const fvi_extent *extent)
{
    return polygon->count > 4 && fvi_fits_float_lanes(extent) && extent->size.x >= 0x1p-40 &&
           extent->size.y >= 0x1p-40;
}

/* The largest power of two that is at most `value`, after rounding that to a normal float. */
FVI_INLINE float fvi_round_down_to_power(double value)
{
    return fvi_bitcast_to_f32(fvi_bitcast_to_u32((float)value) & FVI_EXPONENT_MASK);
}

/* The start of the parameters of a measurement that needs scratch, which is its band's state. */
typedef struct {
    fv_polygon polygon;
    void *result;
    fvi_extent extent;
} fvi_polygon_job;

fv_status fvi_run_polygon_job(fv_context *fv, const fvi_polygon_job *job, size_t job_bytes,
                              size_t bytes_per_point, void (*compute)(const fvi_band *band));

FVI_INLINE void fvi_append_vertex(fv_vertices *list, fvi_vector vertex)
{
    if (list->count < list->capacity)
        list->items[list->count++] = (fv_point){(float)vertex.x, (float)vertex.y};
    list->found++;
}
