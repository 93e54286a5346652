/* Four consecutive vertices at a time. Only a float near an axis, or an S32 in a huge extent, has a
 * fraction, so the vectors between such points take a loop without the fractions' products. */
#include "reference/shape/fixed_moments.h"
#include "kernels/shape/points.h"

/* A vertex adds at most 8.25·2⁵⁴ to a sum of products, so a 64-bit lane holds 62 of them. */
enum { BLOCK_VECTORS = 30 };

/* ---- Arithmetic ---- */

/* Four coordinates or terms. */
typedef struct {
    int32x4_t high, low;
} fixed;

FVI_INLINE fixed add_values(fixed a, fixed b)
{
    return (fixed){a.high + b.high, a.low + b.low};
}

/* The wrapping product is the remainder of the rounded one. */
FVI_INLINE fixed multiply_terms(fixed terms, fixed factors, bool has_fractions)
{
    int32x4_t low = vqrdmulhq_s32(terms.low, factors.high);
    if (has_fractions)
        low += vqrdmulhq_s32(terms.high, factors.low);
    uint32x4_t remainder = (uint32x4_t)terms.high * (uint32x4_t)(factors.high + factors.high);
    return (fixed){vqrdmulhq_s32(terms.high, factors.high),
                   vrsraq_n_s32(low, (int32x4_t)remainder, 32 - FVI_FRACTION_BITS)};
}

FVI_INLINE void accumulate_products(int64x2_t *sum, fixed terms, fixed factors, bool has_fractions)
{
    int32x4_t low = vqrdmulhq_s32(terms.low, vshlq_n_s32(factors.high, 2));
    if (has_fractions)
        low += vqrdmulhq_s32(terms.high, vshlq_n_s32(factors.low, 2));
    *sum = vpadalq_s32(fvi_add_products(*sum, terms.high, factors.high), low);
}

FVI_INLINE void accumulate_terms(int64x2_t *sum, fixed terms)
{
    *sum = vpadalq_s32(fvi_add_products(*sum, terms.high, vdupq_n_s32(1 << FVI_FRACTION_BITS)),
                       terms.low);
}

FVI_INLINE fixed compute_crosses(const fixed a[2], const fixed b[2], bool has_fractions)
{
    int64x2_t first = vmull_s32(vget_low_s32(a[0].high), vget_low_s32(b[1].high));
    int64x2_t second = vmull_high_s32(a[0].high, b[1].high);
    first = vmlsl_s32(first, vget_low_s32(a[1].high), vget_low_s32(b[0].high));
    second = vmlsl_high_s32(second, a[1].high, b[0].high);
    if (has_fractions) {
        int32x4_t parts[2];
        FVI_EACH (axis, 2)
            parts[axis] = vqrdmulhq_s32(a[axis].high, b[1 - axis].low) +
                          vqrdmulhq_s32(a[axis].low, b[1 - axis].high);
        first += vshll_n_s32(vget_low_s32(parts[0] - parts[1]), 2);
        second += vshll_n_s32(vget_high_s32(parts[0] - parts[1]), 2);
    }
    int32x4_t remainder = vshlq_n_s32(vuzpq_s32((int32x4_t)first, (int32x4_t)second).val[0], 1);
    return (fixed){vcombine_s32(vrshrn_n_s64(first, 31), vrshrn_n_s64(second, 31)),
                   vrshrq_n_s32(remainder, 32 - FVI_FRACTION_BITS)};
}

/* ---- Points ---- */

/* Floats are scaled to units of 2²² steps. One with a fraction of a step is then below 2, which
 * clears bit 30. */
enum { FLOAT_UNIT_BITS = 22 };

/* A block's coordinates by axis, after one vector of preceding points. A coordinate's fraction is
 * that of its float in `reals`. */
typedef struct {
    _Alignas(16) int32_t integers[2][4 * (BLOCK_VECTORS + 1)];
    float reals[2][4 * (BLOCK_VECTORS + 1)];
} converted_block;

/* For F32, the bits of the scaled origin and of the scale. For S32, the origin and the scale's
 * exponent. */
typedef struct {
    int32x4_t origin, scale, center;
} axis_lanes;

FVI_INLINE axis_lanes create_axis_lanes(const fvi_grid_axis *axis, fv_type type)
{
    if (type == FV_S32)
        return (axis_lanes){
            vdupq_n_s32((int32_t)axis->origin),
            vdupq_n_s32((int32_t)(fvi_bitcast_to_u32((float)axis->scale) >> 23) - 127),
            vdupq_n_s32(axis->center)};
    const float scale = (float)(axis->scale / (1 << FLOAT_UNIT_BITS));
    return (axis_lanes){(int32x4_t)vdupq_n_f32((float)axis->origin * scale),
                        (int32x4_t)vdupq_n_f32(scale), vdupq_n_s32(axis->center)};
}

/* Converts four points to `index`. Shifts a bit into the top of each lane of `marks`, which is
 * set only for a point without a fraction. */
FVI_INLINE void convert_points(int32x4x2_t bits, const axis_lanes axes[2], fv_type type,
                               converted_block *dst, size_t index, uint32x4_t *marks)
{
    uint32x4_t whole[2];
    FVI_EACH (i, 2) {
        int32x4_t integers;
        float32x4_t reals;
        if (type == FV_S32) {
            uint32x4_t offsets = (uint32x4_t)bits.val[i] - (uint32x4_t)axes[i].origin;
            uint32x4_t fractions = vshlq_u32(offsets, axes[i].scale + 32) >> FLOAT_UNIT_BITS;
            integers = (int32x4_t)vshlq_u32(offsets, axes[i].scale);
            reals = vcvtq_n_f32_u32(fractions, 32);
            whole[i] = (uint32x4_t)(axes[i].scale >= 0);
        } else {
            float32x4_t scaled = vmulq_f32((float32x4_t)bits.val[i], (float32x4_t)axes[i].scale);
            reals = vsubq_f32(scaled, (float32x4_t)axes[i].origin);
            integers = vcvtq_n_s32_f32(reals, FLOAT_UNIT_BITS);
            whole[i] = (uint32x4_t)scaled;
        }
        vst1q_s32(dst->integers[i] + index, integers - axes[i].center);
        vst1q_f32(dst->reals[i] + index, reals);
    }
    *marks = vsriq_n_u32((whole[0] & whole[1]) << 1, *marks, 1);
}

/* Points `index` to `index` + 3, where the last point stands for any outside the polygon. */
FVI_INLINE int32x4x2_t load_padded_points(const fv_polygon *polygon, size_t index)
{
    const size_t last = (size_t)polygon->count - 1;
    int32x2_t points[4];
    FVI_EACH (i, 4)
        points[i] =
            vld1_s32((const int32_t *)polygon->points + 2 * (index + i < last ? index + i : last));
    return vuzpq_s32(vcombine_s32(points[0], points[1]), vcombine_s32(points[2], points[3]));
}

/* Converts `vector_count` vectors from point `first`. Returns bit i set if the edges that end in
 * vector i may have a fraction. */
FVI_INLINE uint32_t convert_block(fv_polygon polygon, const fvi_grid_axis grid[2], size_t first,
                                  size_t vector_count, fv_type type, converted_block *dst)
{
    const axis_lanes axes[] = {create_axis_lanes(&grid[0], type),
                               create_axis_lanes(&grid[1], type)};
    const int32_t *points = (const int32_t *)polygon.points + 2 * first;
    const int32x2x2_t preceding =
        vld2_dup_s32(first ? points - 2 : points + 2 * ((size_t)polygon.count - 1));
    uint32x4_t marks = vdupq_n_u32(0);
    convert_points(
        (int32x4x2_t){{vdupq_lane_s32(preceding.val[0], 0), vdupq_lane_s32(preceding.val[1], 0)}},
        axes, type, dst, 0, &marks);
    /* Each vector is loaded one step ahead. */
    const size_t last = 4 * (vector_count - 1);
    int32x4x2_t bits = load_padded_points(&polygon, first + last);
    if (last > 0) {
        const int32x4x2_t last_bits = bits;
        bits = vld2q_s32(points);
        for (size_t i = 4; i < last; i += 4) {
            const int32x4x2_t current = bits;
            bits = vld2q_s32(points + 2 * i);
            convert_points(current, axes, type, dst, i, &marks);
        }
        convert_points(bits, axes, type, dst, last, &marks);
        bits = last_bits;
    }
    convert_points(bits, axes, type, dst, last + 4, &marks);
    const uint32x2_t halves = vget_low_u32(marks) & vget_high_u32(marks);
    const uint32_t fractions = ~(halves[0] & halves[1]) >> (31 - vector_count);
    return fractions | fractions >> 1;
}

FVI_INLINE void load_coordinates(const converted_block *block, size_t index, fixed dst[2])
{
    FVI_EACH (axis, 2) {
        float32x4_t steps =
            vmulq_n_f32(vld1q_f32(block->reals[axis] + index), 1 << FLOAT_UNIT_BITS);
        float32x4_t fractions = vsubq_f32(steps, vcvtq_f32_s32(vcvtq_s32_f32(steps)));
        dst[axis] = (fixed){vld1q_s32(block->integers[axis] + index),
                            vcvtq_n_s32_f32(fractions, FVI_FRACTION_BITS)};
    }
}

/* ---- Vertices ---- */

/* c, u and v of four edges, or C, U and V of four vertices. */
typedef struct {
    fixed values[3];
} edge_terms;

/* The first sum of each order. */
enum { FIRST_ORDER = 1, SECOND_ORDER = 3, THIRD_ORDER = 6, SUM_COUNT = FVI_POLYGON_SUM_COUNT };

typedef struct {
    edge_terms last_edges;
    fvi_fixed_sum *sums;
} moment_state;

/* Returns the terms of the vertices where the edges from `a` to `b` start. */
FVI_INLINE edge_terms advance_edges(edge_terms *last_edges, const fixed a[2], const fixed b[2],
                                    bool has_fractions)
{
    const fixed crosses = compute_crosses(a, b, has_fractions);
    edge_terms vertices;
    FVI_EACH (k, 3) {
        fixed *last = &last_edges->values[k];
        fixed terms =
            k ? multiply_terms(crosses, add_values(a[k / 2], b[k / 2]), has_fractions) : crosses;
        vertices.values[k] = add_values(terms, (fixed){vextq_s32(last->high, terms.high, 3),
                                                       vextq_s32(last->low, terms.low, 3)});
        *last = terms;
    }
    return vertices;
}

FVI_INLINE void add_middle_orders(int64x2_t sums[SUM_COUNT], const edge_terms *terms,
                                  const fixed point[2], bool has_fractions)
{
    FVI_EACH (axis, 2) {
        fixed weights = multiply_terms(terms->values[0], point[axis], has_fractions);
        accumulate_terms(&sums[FIRST_ORDER + axis], terms->values[1 + axis]);
        weights = add_values(weights, terms->values[1 + axis]);
        FVI_EACH (other, 2)
            if (other >= axis)
                accumulate_products(&sums[SECOND_ORDER + axis + other], weights, point[other],
                                    has_fractions);
    }
}

FVI_INLINE void add_third_order(int64x2_t sums[4], const edge_terms *terms, const fixed point[2],
                                bool has_fractions)
{
    fixed mixed[2];
    FVI_EACH (axis, 2) {
        const fixed moments = terms->values[1 + axis];
        const fixed squares = multiply_terms(moments, point[axis], has_fractions);
        mixed[axis] = multiply_terms(moments, point[1 - axis], has_fractions);
        accumulate_products(&sums[3 * axis], squares, point[axis], has_fractions);
    }
    FVI_EACH (axis, 2)
        accumulate_products(&sums[1 + axis],
                            add_values(add_values(mixed[0], mixed[1]), mixed[axis]), point[axis],
                            has_fractions);
}

/* The terms of a vector's vertices, between passes. */
typedef int32_t stored_terms[3][2][4];

/* Adds to the sums from `first_sum` to before `end_sum`, for the vectors from `first` to before
 * `end`. The pass with sum 0 computes the vertices' terms, and any other reads them from `buffer`.
 */
FVI_INLINE void run_pass(moment_state *state, const converted_block *block, size_t first,
                         size_t end, stored_terms *buffer, size_t first_sum, size_t end_sum,
                         bool has_fractions)
{
    edge_terms last_edges = state->last_edges;
    int64x2_t sums[SUM_COUNT] = {0};
    size_t i = first;
    do {
        fixed a[2], b[2];
        load_coordinates(block, 4 * i + 3, a);
        load_coordinates(block, 4 * i + 4, b);
        edge_terms terms;
        if (first_sum == 0) {
            terms = advance_edges(&last_edges, a, b, has_fractions);
            accumulate_terms(&sums[0], last_edges.values[0]);
        }
        FVI_EACH (k, 3) {
            if (first_sum > 0) {
                terms.values[k] = (fixed){vld1q_s32(buffer[i][k][0]), vld1q_s32(buffer[i][k][1])};
            } else if (end_sum < SUM_COUNT) {
                vst1q_s32(buffer[i][k][0], terms.values[k].high);
                vst1q_s32(buffer[i][k][1], terms.values[k].low);
            }
        }
        /* The compiler removes those whose sums are outside the pass. */
        add_middle_orders(sums, &terms, a, has_fractions);
        add_third_order(sums + THIRD_ORDER, &terms, a, has_fractions);
    } while (++i < end);
    if (first_sum == 0)
        state->last_edges = last_edges;
    fvi_fixed_sum *totals = state->sums;
    FVI_EACH (k, SUM_COUNT) {
        if (k >= first_sum && k < end_sum) {
            int64x2_t words =
                vpaddq_s64(vshrq_n_s64(sums[k], FVI_FRACTION_BITS), sums[k] & FVI_FRACTION_MASK);
            vst1q_s64(totals[k].words, vld1q_s64(totals[k].words) + words);
        }
    }
}

/* One pass would spill on Armv7. */
FVI_INLINE void add_vectors(moment_state *state, const converted_block *block, size_t first,
                            size_t end, bool has_fractions)
{
    if (FVI_HAS_32_VECTORS) {
        run_pass(state, block, first, end, NULL, 0, SUM_COUNT, has_fractions);
        return;
    }
    stored_terms buffer[BLOCK_VECTORS];
    run_pass(state, block, first, end, buffer, 0, FIRST_ORDER, has_fractions);
    run_pass(state, block, first, end, buffer, FIRST_ORDER, THIRD_ORDER, has_fractions);
    run_pass(state, block, first, end, buffer, THIRD_ORDER, SUM_COUNT, has_fractions);
}

FVI_SCHEDULE_LATE
FVI_ARMV7_SCHEDULE_LATE
static FVI_NOINLINE void add_whole_vectors(moment_state *state, const converted_block *block,
                                           size_t first, size_t end)
{
    add_vectors(state, block, first, end, false);
}

FVI_SCHEDULE_LATE
FVI_ARMV7_SCHEDULE_LATE
static FVI_NOINLINE void add_fractional_vectors(moment_state *state, const converted_block *block,
                                                size_t first, size_t end)
{
    add_vectors(state, block, first, end, true);
}

static void sum_vertices(const fv_polygon *polygon, const fvi_grid_axis axes[2],
                         fvi_fixed_sum sums[SUM_COUNT])
{
    moment_state state;
    state.sums = sums;
    FVI_EACH (k, 3)
        state.last_edges.values[k] = (fixed){vdupq_n_s32(0), vdupq_n_s32(0)};
    FVI_EACH (k, SUM_COUNT)
        vst1q_s64(sums[k].words, vdupq_n_s64(0));
    converted_block block;
    /* There is always a repeat of the last point, which adds the terms of its incoming edge. */
    const size_t total_vectors = (size_t)polygon->count / 4 + 1;
    for (size_t vector = 0; vector < total_vectors; vector += BLOCK_VECTORS) {
        const size_t count = (size_t)fvi_min((int)(total_vectors - vector), BLOCK_VECTORS);
        const uint32_t marks =
            polygon->type == FV_S32
                ? convert_block(*polygon, axes, 4 * vector, count, FV_S32, &block)
                : convert_block(*polygon, axes, 4 * vector, count, FV_F32, &block);
        for (size_t first = 0, end; first < count; first = end) {
            const bool has_fractions = marks >> first & 1;
            const uint32_t run_ends = (has_fractions ? ~marks : marks) | 1u << count;
            end = first + (size_t)__builtin_ctz(run_ends >> first);
            (has_fractions ? add_fractional_vectors : add_whole_vectors)(&state, &block, first,
                                                                         end);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_fixed_moments, neon, .run = sum_vertices);
