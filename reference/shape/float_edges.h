/* The area and length of chains of floats, near double precision, from 32-bit lanes. The sums are
 * integers, so their order does not matter. */
#pragma once

#include "reference/shape/vector.h"

/* Each term is below 2⁵⁰, so the sums of this many edges fit S64. */
enum { FVI_MAX_SUMMED_EDGES = 4096 };

/* Adds the terms of the edges from point i to point i + 1 to `sums`, for i from `first` below
 * `end`, which is at least 4. Coordinates are within ±2²⁴. */
FVI_DEFINE_KERNEL_TYPE(fvi_sum_edges_variant, void, const fv_polygon *polygon, int first, int end,
                       fv_point unit, int64_t sums[3]);

/* ---- Area ----
 *
 * `unit` is a power of two on each axis, and coordinates are within ±2²²·unit. Each is rounded to
 * (high + low / 2²³)·unit, with integers within ±2²², by adding floats whose last bits are worth
 * unit and unit / 2²³. sums[k] is the coefficient of 2⁻²³ᵏ in Σ (a.x + b.x)·(b.y − a.y). */
FVI_DECLARE_TYPED_KERNEL(fvi_sum_edges_variant, fvi_sum_trapezoids, neon, scalar);

#define FVI_ROUNDING_BIAS 0x1.8p23f

/* Adds one edge, between any two points. */
void fvi_add_trapezoid(const fv_polygon *polygon, int start, int end, fv_point unit,
                       int64_t sums[3]);

/* ---- Length ----
 *
 * unit.x is a power of two, and edges are below 2²⁵·unit.x on both axes. An edge's dx and dy are
 * each a float and its rounding error. They are divided by weight·unit.x / 2²³, where the weight is
 * the power of two that brings the larger to 24 bits, or 1. Then, with y ≈ 1 / √(dx² + dy²),
 *     root = ⌊(dx² + dy²)·y⌋,   correction = (dx² + dy² − root²)·y / 2
 * y is within 2⁻²⁰, so the difference fits S32 and its integer terms may wrap. The length is within
 * 2⁻⁴⁰. sums[0] is Σ weight·root, and sums[1] is Σ weight·⌊correction·2²⁰⌋. */
FVI_DECLARE_TYPED_KERNEL(fvi_sum_edges_variant, fvi_sum_lengths, neon, scalar);

/* y starts with the bits FVI_ROOT_ESTIMATE_BITS − bits(square) / 2, since NEON's own estimate has
 * no simple scalar form. Each step then gives y·gain·(offset − square·y²), with constants that
 * minimise its maximum error. Those of the estimate and the first step are Jan Kadlec's. */
#define FVI_ROOT_ESTIMATE_BITS 0x5F1FFFF9u
static const struct {
    float gain, offset;
} fvi_root_steps[2] = {{0.703952253f, 2.38924456f}, {0.5f, 3.0000007f}};

/* Subtracting a power of two's bits from these gives the bits of 2²³ divided by it. */
#define FVI_NORMALIZING_BITS ((2 * 127u + 23) << 23)
#define FVI_EXPONENT_MASK 0x7F800000u

/* ---- Points on a grid ---- */

/* Stores points·scale, and returns whether all of those are integers. `scale` is a power of two,
 * and the products are within ±2³⁰. */
FVI_DEFINE_KERNEL_TYPE(fvi_snap_points_variant, bool, const fv_point *points, int count,
                       float scale, fv_int_point *dst);
FVI_DECLARE_TYPED_KERNEL(fvi_snap_points_variant, fvi_snap_points, neon, scalar);
