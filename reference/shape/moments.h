/* The sums behind the moments of images and polygons. */
#pragma once

#include "reference/shape/vector.h"

enum { FVI_MOMENT_BLOCK = 32 };

/* For each block of 32 pixels, sums[4·block + p] = Σ min(src[x], limit)·xᵖ, with x from 0 to 31.
 * The largest sum is below 2²⁶. */
FVI_DEFINE_KERNEL_TYPE(fvi_block_moments_variant, void, const uint8_t *src, uint32_t *sums,
                       size_t block_count, uint8_t limit);
FVI_DECLARE_TYPED_KERNEL(fvi_block_moments_variant, fvi_block_moments, neon, scalar);

enum { FVI_MAX_MOMENT_OFFSET = 812, FVI_MAX_MOMENT_EDGES = 512 };

/* For the edges from a = points[i] − origin to b = points[i + 1] − origin, adds to sums[4·p + q]
 * (a × b) times the coefficient of sᵖtᵠ in 1/((1 − a.x·s − a.y·t)(1 − b.x·s − b.y·t)), for p + q
 * < 4. With coordinates within ±FVI_MAX_MOMENT_OFFSET a term is below 2⁵³, and FVI_MAX_MOMENT_EDGES
 * of them below 2⁶². */
FVI_DEFINE_KERNEL_TYPE(fvi_edge_moments_variant, void, const fv_int_point *points, int edge_count,
                       fv_int_point origin, int64_t sums[16]);
FVI_DECLARE_TYPED_KERNEL(fvi_edge_moments_variant, fvi_edge_moments, neon, scalar);

/* Adds those terms for one edge. Products of three coordinates are `Narrow`, and longer ones
 * `Wide`. */
#define FVI_ADD_EDGE_MOMENTS(Narrow, Wide, a, b, sums)                                             \
    do {                                                                                           \
        const Narrow ax = (a).x, ay = (a).y, bx = (b).x, by = (b).y;                               \
        const Narrow cross = ax * by - ay * bx, u = cross * (ax + bx), v = cross * (ay + by);      \
        const Narrow xx = ax * ax + bx * bx, yy = ay * ay + by * by, xy = ax * ay + bx * by;       \
        (sums)[0] += cross;                                                                        \
        (sums)[4] += u;                                                                            \
        (sums)[1] += v;                                                                            \
        (sums)[8] += (Wide)cross * (xx + ax * bx);                                                 \
        (sums)[5] += (Wide)cross * (xy + (ax + bx) * (ay + by));                                   \
        (sums)[2] += (Wide)cross * (yy + ay * by);                                                 \
        (sums)[12] += (Wide)u * xx;                                                                \
        (sums)[9] += (Wide)v * xx + (Wide)u * xy * 2;                                              \
        (sums)[6] += (Wide)u * yy + (Wide)v * xy * 2;                                              \
        (sums)[3] += (Wide)v * yy;                                                                 \
    } while (0)
