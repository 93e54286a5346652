/* Raw and central moments of polygons, up to order 3. */
#include "reference/shape/fixed_moments.h"
#include "src/shape/moments.h"
#include "src/shape/polygon.h"

/* The same as a cast, which on Armv7 is a long library call. */
FVI_INLINE double convert_to_double(int64_t value)
{
    return sizeof(size_t) == sizeof value ? (double)value
                                          : (int32_t)(value >> 32) * 0x1p32 + (uint32_t)value;
}

/* Converts sums from units of a grid's `step`. */
FVI_INLINE void scale_sums(double sums[16], fvi_vector step)
{
    double row_scale = step.x * step.y;
    FVI_UNROLL
    for (int p = 0; p < 4; p++, row_scale *= step.x) {
        double scale = row_scale;
        FVI_UNROLL
        for (int q = 0; p + q < 4; q++, scale *= step.y)
            sums[4 * p + q] *= scale;
    }
}

/* Adds the edges of an open chain of at most FVI_MAX_MOMENT_EDGES points. Floats are multiplied by
 * `scale`; returns false if a product is not an integer. */
static bool add_integer_edges(fv_context *fv, fv_polygon chain, float scale, fv_int_point origin,
                              int64_t sums[16])
{
    fv_int_point snapped[FVI_MAX_MOMENT_EDGES];
    if (chain.type == FV_F32 &&
        !FVI_SELECT(fv, fvi_snap_points)->run(chain.points, chain.count, scale, snapped))
        return false;
    FVI_SELECT(fv, fvi_edge_moments)
        ->run(chain.type == FV_F32 ? snapped : chain.points, chain.count - 1, origin, sums);
    return true;
}

/* Computes exact sums about `*origin`, or returns false unless the points are on a grid that fits
 * the integer lanes. For floats, the grid is the finest power of two that fits, down to 1/64. */
static bool sum_grid_edges(fv_context *fv, const fv_polygon *polygon, const fvi_extent *extent,
                           fvi_vector *origin, double sums[16])
{
    bool is_float = polygon->type == FV_F32;
    double size = fmax(extent->size.x, extent->size.y);
    if (is_float ? !fvi_has_float_edges(polygon, extent)
                 : !fvi_fits_integer_lanes(polygon, extent, 2 * FVI_MAX_MOMENT_OFFSET))
        return false;
    float scale = is_float ? 64 : 1;
    while (size * scale > 2 * FVI_MAX_MOMENT_OFFSET)
        scale /= 2;
    fv_int_point center = {(int)(extent->low.x * scale) + (int)(extent->size.x * scale) / 2,
                           (int)(extent->low.y * scale) + (int)(extent->size.y * scale) / 2};
    /* The closing edge comes first, since it rejects most floats. */
    const union {
        fv_point real;
        fv_int_point integer;
    } *points = polygon->points;
    int last = polygon->count - 1;
    int64_t block_sums[16] = {0};
    __typeof__(*points) closing_edge[] = {points[last], points[0]};
    if (!add_integer_edges(fv, (fv_polygon){closing_edge, 2, polygon->type}, scale, center,
                           block_sums))
        return false;
    for (int first = 0; first < last; first += FVI_MAX_MOMENT_EDGES - 1) {
        fv_polygon chain = {points + first, fvi_min(last + 1 - first, FVI_MAX_MOMENT_EDGES),
                            polygon->type};
        if (!add_integer_edges(fv, chain, scale, center, block_sums))
            return false;
        FVI_UNROLL
        for (int i = 0; i < 16; i++) {
            if (i / 4 + i % 4 < 4)
                sums[i] += convert_to_double(block_sums[i]);
            block_sums[i] = 0;
        }
    }
    const double step = 1.0 / scale;
    *origin = (fvi_vector){center.x * step, center.y * step};
    if (is_float)
        scale_sums(sums, (fvi_vector){step, step});
    return true;
}

/* Fits the finest grid on which `high` − `low` is below 2³⁰ steps, with a margin for rounding, and
 * returns its step. */
FVI_INLINE double fit_grid_axis(fv_type type, double low, double high, fvi_grid_axis *axis)
{
    const double size = high - low;
    union {
        double value;
        uint64_t bits;
    } step = {size * 0x1.00001p-29}, scale;
    step.bits &= UINT64_C(0x7FF) << 52;
    scale.bits = (UINT64_C(2 * 1023) << 52) - step.bits;
    /* Floats subtract exactly if they are within a factor of 2. */
    const double origin =
        type == FV_S32 || low >= 0x1p30 * step.value || high <= -0x1p30 * step.value ? low : 0;
    *axis = (fvi_grid_axis){origin, scale.value, (int)((low - origin + size / 2) * scale.value)};
    return step.value;
}

/* Overwrites `sums` with those of any polygon whose extent has an area, and returns the origin that
 * they are about. */
static fvi_vector sum_fixed_edges(fv_context *fv, const fv_polygon *polygon,
                                  const fvi_extent *extent, double sums[16])
{
    /* Of each of the kernel's sums: its index in `sums`, and its factor to units of steps. */
    static const uint8_t indices[] = {0, 4, 1, 8, 5, 2, 12, 9, 6, 3};
    static const double factors[] = {0x1p31, 0x1p61,  0x1p61,  0x1p90,  0x1p91,
                                     0x1p90, 0x1p122, 0x1p122, 0x1p122, 0x1p122};
    fvi_grid_axis axes[2];
    const fvi_vector step = {fit_grid_axis(polygon->type, extent->low.x, extent->high.x, &axes[0]),
                             fit_grid_axis(polygon->type, extent->low.y, extent->high.y, &axes[1])};
    fvi_fixed_sum fixed_sums[FVI_POLYGON_SUM_COUNT];
    /* Only in a tiny extent do subnormal floats matter, which NEON on Armv7 flushes to zero. */
    const bool is_tiny = extent->size.x < 0x1p-60 || extent->size.y < 0x1p-60;
    (is_tiny ? &fvi_fixed_moments_scalar : FVI_SELECT(fv, fvi_fixed_moments))
        ->run(polygon, axes, fixed_sums);
    FVI_UNROLL
    for (int i = 0; i < FVI_POLYGON_SUM_COUNT; i++) {
        const int64_t high = fixed_sums[i].words[0], low = fixed_sums[i].words[1];
        sums[indices[i]] = (convert_to_double(high + (low >> FVI_FRACTION_BITS)) +
                            (int32_t)(low & FVI_FRACTION_MASK) * 0x1p-29) *
                           factors[i];
    }
    scale_sums(sums, step);
    return (fvi_vector){axes[0].origin + axes[0].center * step.x,
                        axes[1].origin + axes[1].center * step.y};
}

/* The same for up to four points, which take less time than setting up the lanes. `sums` starts as
 * zeros. */
static fvi_vector sum_few_edges(const fv_polygon *polygon, const fvi_extent *extent,
                                double sums[restrict 16])
{
    const fvi_vector center = {extent->low.x + extent->size.x / 2,
                               extent->low.y + extent->size.y / 2};
    fvi_vector a = fvi_subtract_vectors(fvi_get_vertex(polygon, polygon->count - 1), center);
    for (int i = 0; i < polygon->count; i++) {
        const fvi_vector b = fvi_subtract_vectors(fvi_get_vertex(polygon, i), center);
        FVI_ADD_EDGE_MOMENTS(double, double, a, b, sums);
        a = b;
    }
    return center;
}

/* Sums the signed triangles from an origin to each edge, and returns that origin. Over the triangle
 * 0, a, b, the integral of xᵖyᵠ is p!·q!/(p + q + 2)! times the term of fvi_edge_moments. */
static fvi_vector integrate_polygon(fv_context *fv, const fv_polygon *polygon,
                                    const fvi_extent *extent, double sums[16])
{
    static const double factorials[] = {1, 1, 2, 6, 24, 120};
    fvi_vector origin = {0};
    if (polygon->count > 2 && extent->size.x > 0 && extent->size.y > 0 &&
        !sum_grid_edges(fv, polygon, extent, &origin, sums)) {
        origin = polygon->count <= 4 ? sum_few_edges(polygon, extent, sums)
                                     : sum_fixed_edges(fv, polygon, extent, sums);
        /* Collinear points leave only rounding errors. */
        if (fabs(sums[0]) <= 0x1p-52 * polygon->count * extent->size.x * extent->size.y)
            sums[0] = 0;
    }
    FVI_UNROLL
    for (int i = 0; i < 16; i++)
        if (i / 4 + i % 4 < 4)
            sums[i] *= factorials[i / 4] * factorials[i % 4] / factorials[i / 4 + i % 4 + 2];
    return origin;
}

/* Adds the signed moments of `part` about `origin`. */
static void add_part(fv_context *fv, fv_polygon part, fvi_vector origin, double sums[16])
{
    const fvi_extent extent = fvi_find_extent(fv, &part);
    double part_sums[16] = {0}, shifted[4][4];
    fvi_vector offset =
        fvi_subtract_vectors(integrate_polygon(fv, &part, &extent, part_sums), origin);
    fvi_shift_moments(part_sums, offset, shifted);
    for (int i = 0; i < 16; i++)
        sums[i] += shifted[i / 4][i % 4];
}

/* A contour that is too large for the integer lanes has sections that are not. Each is closed by
 * its chord, and the triangles from the first point to the chords are the remainder. */
static fvi_vector integrate_sections(fv_context *fv, const fv_polygon *polygon, double sums[16])
{
    enum { SECTION_EDGES = FVI_MAX_MOMENT_EDGES - 4 }; /* one block of whole vectors */
    const fv_int_point *points = polygon->points;
    const fvi_vector origin = fvi_get_vertex(polygon, 0);
    for (int first = 0, last; first + 1 < polygon->count; first = last) {
        last = fvi_min(first + SECTION_EDGES, polygon->count - 1);
        add_part(fv, fv_wrap_int_points(points + first, last + 1 - first), origin, sums);
        add_part(fv,
                 fv_wrap_int_points((fv_int_point[]){points[0], points[first], points[last]}, 3),
                 origin, sums);
    }
    return origin;
}

fv_status fv_polygon_moments(fv_context *fv, fv_polygon polygon, fv_moments *moments)
{
    fvi_extent extent;
    if (!fvi_begin_measurement(fv, __func__, &polygon, "moments", moments, &extent) ||
        !fvi_is_running(fv))
        return fvi_get_status(fv);
    double sums[16] = {0};
    bool is_large = polygon.type == FV_S32 && polygon.count > FVI_MAX_MOMENT_EDGES &&
                    !fvi_fits_integer_lanes(&polygon, &extent, 2 * FVI_MAX_MOMENT_OFFSET);
    fvi_vector origin = is_large ? integrate_sections(fv, &polygon, sums)
                                 : integrate_polygon(fv, &polygon, &extent, sums);
    const double sign = copysign(1, sums[0]);
    FVI_UNROLL
    for (int i = 0; i < 16; i++)
        if (i / 4 + i % 4 < 4)
            sums[i] *= sign;
    fvi_finish_moments(moments, sums, origin);
    return FV_OK;
}
