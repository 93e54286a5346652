/* Four edges or points at a time, with the formulas and ranges of the reference's header. */
#include "reference/shape/float_edges.h"
#include "kernels/shape/points.h"

/* ---- Area ---- */

/* The high and the low integers, each plus the bits of its bias. */
FVI_INLINE uint32x4x2_t split_coordinates(float32x4_t values, float unit)
{
    float32x4_t bias = vdupq_n_f32(FVI_ROUNDING_BIAS * unit), biased = vaddq_f32(values, bias);
    float32x4_t remainder = vsubq_f32(values, vsubq_f32(biased, bias));
    return (uint32x4x2_t){
        {(uint32x4_t)biased, (uint32x4_t)vaddq_f32(remainder, vmulq_n_f32(bias, 0x1p-23f))}};
}

/* Returns the first edge that is left. */
FVI_INLINE int sum_typed_trapezoids(const void *points, int first, int end, fv_point unit,
                                    int64_t sums[3], fv_type type)
{
    float32x4x2_t point = fvi_load_float_points(points, first, type);
    uint32x4x2_t x = split_coordinates(vdupq_lane_f32(vget_low_f32(point.val[0]), 0), unit.x);
    uint32x4x2_t y = split_coordinates(vdupq_lane_f32(vget_low_f32(point.val[1]), 0), unit.y);
    const uint32x4x2_t zero = split_coordinates(vdupq_n_f32(0), unit.x);
    int64x2_t totals[3] = {{0}};
    for (; first + 4 <= end; first += 4) {
        point = fvi_load_float_points(points, first + 1, type);
        uint32x4x2_t next_x = split_coordinates(point.val[0], unit.x);
        uint32x4x2_t next_y = split_coordinates(point.val[1], unit.y);
        int32x4_t widths[2], heights[2];
        FVI_EACH (k, 2) {
            widths[k] = (int32x4_t)(vextq_u32(x.val[k], next_x.val[k], 3) + next_x.val[k] -
                                    2 * zero.val[k]);
            heights[k] = (int32x4_t)(next_y.val[k] - vextq_u32(y.val[k], next_y.val[k], 3));
        }
        FVI_EACH (k, 4)
            totals[k / 2 + k % 2] =
                fvi_add_products(totals[k / 2 + k % 2], widths[k / 2], heights[k % 2]);
        x = next_x;
        y = next_y;
    }
    FVI_EACH (k, 3)
        sums[k] += vaddvq_s64(totals[k]);
    return first;
}

FVI_ARMV7_SCHEDULE_LATE
static void sum_trapezoids(const fv_polygon *polygon, int first, int end, fv_point unit,
                           int64_t sums[3])
{
    if (end - first >= 4)
        first = polygon->type == FV_S32
                    ? sum_typed_trapezoids(polygon->points, first, end, unit, sums, FV_S32)
                    : sum_typed_trapezoids(polygon->points, first, end, unit, sums, FV_F32);
    fvi_sum_trapezoids_scalar.run(polygon, first, end, unit, sums);
}

FVI_DEFINE_VARIANT(fvi_sum_trapezoids, neon, .run = sum_trapezoids);

/* ---- Length ---- */

/* dx² + dy² of four normalised edges: rounded, and exactly as `integer_square` + `remainder`. */
typedef struct {
    float32x4_t square, remainder;
    uint32x4_t integer_square;
    int32x4_t weight;
} squared_edges;

FVI_INLINE squared_edges square_edges(float32x4x2_t a, float32x4x2_t b, float unit)
{
    float32x4_t sides[2], errors[2], squares[2], remainders[2];
    uint32x4_t power_bits = (uint32x4_t)vdupq_n_f32(unit), integers[2];
    FVI_EACH (axis, 2) {
        sides[axis] = vsubq_f32(b.val[axis], a.val[axis]);
        float32x4_t minus_a = vsubq_f32(sides[axis], b.val[axis]);
        errors[axis] = vsubq_f32(vsubq_f32(b.val[axis], vsubq_f32(sides[axis], minus_a)),
                                 vaddq_f32(a.val[axis], minus_a));
        power_bits = vmaxq_u32(power_bits, (uint32x4_t)sides[axis] & FVI_EXPONENT_MASK);
    }
    float32x4_t scale = (float32x4_t)(FVI_NORMALIZING_BITS - power_bits);
    FVI_EACH (axis, 2) {
        float32x4_t side = vmulq_f32(sides[axis], scale);
        integers[axis] = (uint32x4_t)vcvtq_s32_f32(side);
        float32x4_t truncated = vcvtq_f32_s32((int32x4_t)integers[axis]);
        float32x4_t fraction =
            vaddq_f32(vsubq_f32(side, truncated), vmulq_f32(errors[axis], scale));
        squares[axis] = vmulq_f32(side, side);
        remainders[axis] = vmulq_f32(fraction, vaddq_f32(side, truncated));
    }
    return (squared_edges){vaddq_f32(squares[0], squares[1]),
                           vaddq_f32(remainders[0], remainders[1]),
                           integers[0] * integers[0] + integers[1] * integers[1],
                           vcvtq_s32_f32(vmulq_n_f32((float32x4_t)power_bits, 1 / unit))};
}

FVI_INLINE float32x4_t compute_inverse_roots(float32x4_t square)
{
    float32x4_t y = (float32x4_t)(FVI_ROOT_ESTIMATE_BITS - ((uint32x4_t)square >> 1));
    FVI_EACH (i, 2)
        y = vmulq_f32(
            vmulq_n_f32(y, fvi_root_steps[i].gain),
            vsubq_f32(vdupq_n_f32(fvi_root_steps[i].offset), vmulq_f32(vmulq_f32(square, y), y)));
    return y;
}

FVI_INLINE void add_roots(int64x2_t totals[2], squared_edges edges)
{
    float32x4_t y = compute_inverse_roots(edges.square);
    uint32x4_t root = vcvtq_u32_f32(vmulq_f32(edges.square, y));
    float32x4_t residual =
        vaddq_f32(vcvtq_f32_s32((int32x4_t)(edges.integer_square - root * root)), edges.remainder);
    totals[0] = fvi_add_products(totals[0], edges.weight, (int32x4_t)root);
    totals[1] =
        fvi_add_products(totals[1], edges.weight, vcvtq_n_s32_f32(vmulq_f32(residual, y), 19));
}

/* Where registers allow, roots are one iteration behind the squares, since each is a long chain.
 * The last vector ends at the last edge, and its repeated edges get a weight of 0. */
FVI_ARMV7_SCHEDULE_LATE
static void sum_lengths(const fv_polygon *source, int first, int end, fv_point unit,
                        int64_t sums[3])
{
    const fv_polygon polygon = *source;
    int64x2_t totals[2] = {{0}};
    squared_edges previous = {0};
    for (; first < end; first += 4) {
        int index = fvi_min(first, end - 4);
        squared_edges edges =
            square_edges(fvi_load_float_points(polygon.points, index, polygon.type),
                         fvi_load_float_points(polygon.points, index + 1, polygon.type), unit.x);
        if (index < first)
            edges.weight &= (int32x4_t){0, 1, 2, 3} >= first - index;
        if (FVI_HAS_32_VECTORS) {
            add_roots(totals, previous);
            previous = edges;
        } else {
            add_roots(totals, edges);
        }
    }
    if (FVI_HAS_32_VECTORS)
        add_roots(totals, previous);
    FVI_EACH (k, 2)
        sums[k] += vaddvq_s64(totals[k]);
}

FVI_DEFINE_VARIANT(fvi_sum_lengths, neon, .run = sum_lengths);

/* ---- Points on a grid ---- */

static bool snap_points(const fv_point *points, int count, float scale, fv_int_point *dst)
{
    uint32x4_t is_exact = vdupq_n_u32(UINT32_MAX);
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        FVI_EACH (half, 2) {
            float32x4_t scaled = vmulq_n_f32(vld1q_f32(&points[i + 2 * half].x), scale);
            int32x4_t integers = vcvtq_s32_f32(scaled);
            is_exact &= vceqq_f32(vcvtq_f32_s32(integers), scaled);
            vst1q_s32(&dst[i + 2 * half].x, integers);
        }
    }
    return !fvi_has_set_lane(~is_exact) &&
           fvi_snap_points_scalar.run(points + i, count - i, scale, dst + i);
}

FVI_DEFINE_VARIANT(fvi_snap_points, neon, .run = snap_points);
