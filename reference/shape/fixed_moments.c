#include "reference/shape/fixed_moments.h"

/* A coordinate or a term. */
typedef struct {
    int32_t high, low;
} fixed;

/* c, and its product on each axis. */
typedef struct {
    fixed cross, moments[2];
} edge_terms;

static void convert_point(const fv_polygon *polygon, int index, const fvi_grid_axis axes[2],
                          fixed dst[2])
{
    const fvi_vector point = fvi_get_vertex(polygon, index);
    for (int axis = 0; axis < 2; axis++) {
        double scaled = ((axis ? point.y : point.x) - axes[axis].origin) * axes[axis].scale;
        dst[axis].high = (int32_t)scaled - axes[axis].center;
        dst[axis].low = (int32_t)((scaled - (int32_t)scaled) * (1 << FVI_FRACTION_BITS));
    }
}

static fixed add_values(fixed a, fixed b)
{
    return (fixed){a.high + b.high, a.low + b.low};
}

static int32_t multiply_q31(int64_t a, int64_t b)
{
    return (int32_t)((a * b + (1 << 30)) >> 31);
}

/* product / 2³¹, with a low word within ±½. */
static fixed split_product(int64_t product)
{
    int64_t high = (product + (1 << 30)) >> 31;
    return (fixed){(int32_t)high, (int32_t)(product - high * 0x80000000 + 2) >> 2};
}

static fixed multiply_term(fixed term, fixed factor)
{
    fixed product = split_product((int64_t)term.high * factor.high);
    product.low += multiply_q31(term.low, factor.high) + multiply_q31(term.high, factor.low);
    return product;
}

static int64_t multiply_coordinates(fixed a, fixed b)
{
    return (int64_t)a.high * b.high +
           4 * (int64_t)(multiply_q31(a.high, b.low) + multiply_q31(a.low, b.high));
}

static edge_terms compute_edge(const fixed a[2], const fixed b[2])
{
    fixed cross =
        split_product(multiply_coordinates(a[0], b[1]) - multiply_coordinates(a[1], b[0]));
    return (edge_terms){cross,
                        {multiply_term(cross, add_values(a[0], b[0])),
                         multiply_term(cross, add_values(a[1], b[1]))}};
}

static void accumulate_term(fvi_fixed_sum *sum, fixed term)
{
    sum->words[0] += term.high;
    sum->words[1] += term.low;
}

static void accumulate_product(fvi_fixed_sum *sum, fixed term, fixed factor)
{
    int64_t product = (int64_t)term.high * factor.high +
                      multiply_q31(term.low, 4 * (int64_t)factor.high) +
                      multiply_q31(term.high, 4 * (int64_t)factor.low);
    sum->words[0] += product >> FVI_FRACTION_BITS;
    sum->words[1] += product & FVI_FRACTION_MASK;
}

static void add_vertex(const fixed point[2], const edge_terms *incoming, const edge_terms *outgoing,
                       fvi_fixed_sum sums[FVI_POLYGON_SUM_COUNT])
{
    const fixed cross = add_values(incoming->cross, outgoing->cross);
    const fixed moments[] = {add_values(incoming->moments[0], outgoing->moments[0]),
                             add_values(incoming->moments[1], outgoing->moments[1])};
    const fixed mixed[] = {multiply_term(moments[0], point[1]),
                           multiply_term(moments[1], point[0])};
    accumulate_term(&sums[0], outgoing->cross);
    for (size_t axis = 0; axis < 2; axis++) {
        const fixed factor = point[axis];
        const fixed weight = add_values(moments[axis], multiply_term(cross, factor));
        accumulate_term(&sums[1 + axis], moments[axis]);
        accumulate_product(&sums[3 + 2 * axis], weight, factor);
        if (axis == 0)
            accumulate_product(&sums[4], weight, point[1]);
        accumulate_product(&sums[6 + 3 * axis], multiply_term(moments[axis], factor), factor);
        accumulate_product(&sums[7 + axis], add_values(add_values(mixed[0], mixed[1]), mixed[axis]),
                           factor);
    }
}

static void sum_vertices(const fv_polygon *polygon, const fvi_grid_axis axes[2],
                         fvi_fixed_sum sums[FVI_POLYGON_SUM_COUNT])
{
    memset(sums, 0, FVI_POLYGON_SUM_COUNT * sizeof *sums);
    fixed point[2], next[2];
    edge_terms incoming = {0};
    convert_point(polygon, polygon->count - 1, axes, point);
    for (int i = 0; i < polygon->count; i++) {
        convert_point(polygon, i, axes, next);
        const edge_terms outgoing = compute_edge(point, next);
        add_vertex(point, &incoming, &outgoing, sums);
        incoming = outgoing;
        memcpy(point, next, sizeof point);
    }
    add_vertex(point, &incoming, &(edge_terms){0}, sums);
}

FVI_DEFINE_VARIANT(fvi_fixed_moments, scalar, .run = sum_vertices);
