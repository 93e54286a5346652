/* The turns at four points at a time: the sign of a × b, for the edges a and b that meet there. */
#include "kernels/shape/points.h"
#include "reference/shape/polygon.h"

/* The members of fvi_turns, in each lane. */
typedef struct {
    uint32x4_t right, left, reversals, half_turn_counts;
} turn_lanes;

FVI_INLINE bool has_both_turns(const turn_lanes *lanes)
{
    return fvi_has_set_lane(lanes->right) && fvi_has_set_lane(lanes->left);
}

/* Adds the lanes to `turns`, and then the points from `first` that the lanes did not cover. */
FVI_INLINE fvi_turns finish_turns(fvi_turns turns, const turn_lanes *lanes,
                                  const fv_polygon *polygon, int first)
{
    turns.turns_right |= fvi_has_set_lane(lanes->right);
    turns.turns_left |= fvi_has_set_lane(lanes->left);
    turns.has_reversal |= fvi_has_set_lane(lanes->reversals);
    turns.half_turn_count += (int)vaddvq_u32(lanes->half_turn_counts);
    fvi_add_turns(&turns, polygon, first, polygon->count - 1);
    return turns;
}

/* fvi_is_forward() holds if 2¹⁶·x + y is positive, which fits since both are within ±32767. */
FVI_INLINE uint32x4_t find_forward_edges(int32x4x2_t edges)
{
    return vcgtq_s32(vmlaq_n_s32(edges.val[1], edges.val[0], 1 << 16), vdupq_n_s32(0));
}

/* Cross and dot products of such edges are within 2·32767² < 2³¹, so the lanes are exact. */
static fvi_turns find_integer_turns(const fv_polygon *polygon)
{
    const int32x4_t zero = vdupq_n_s32(0);
    turn_lanes lanes = {0};
    int i = 1;
    for (; i + 4 < polygon->count && !(i % 16 == 5 && has_both_turns(&lanes)); i += 4) {
        int32x4x2_t middle = fvi_load_points(polygon->points, i);
        int32x4x2_t a = fvi_subtract_points(middle, fvi_load_points(polygon->points, i - 1));
        int32x4x2_t b = fvi_subtract_points(fvi_load_points(polygon->points, i + 1), middle);
        int32x4_t cross = vmlsq_s32(vmulq_s32(a.val[0], b.val[1]), a.val[1], b.val[0]);
        int32x4_t dot = vmlaq_s32(vmulq_s32(a.val[0], b.val[0]), a.val[1], b.val[1]);
        lanes.right |= vcgtq_s32(cross, zero);
        lanes.left |= vcltq_s32(cross, zero);
        lanes.reversals |= vceqq_s32(cross, zero) & vcleq_s32(dot, zero);
        lanes.half_turn_counts -= find_forward_edges(a) ^ find_forward_edges(b);
    }
    return finish_turns((fvi_turns){0}, &lanes, polygon, i);
}

FVI_DEFINE_VARIANT(fvi_find_integer_turns, neon, .run = find_integer_turns);

/* fvi_is_forward() of the edges from the four points at `index`, by their exact keys. */
FVI_INLINE uint32x4_t compare_point_keys(const fv_polygon *polygon, int index)
{
    int32x4x2_t start = fvi_load_points(polygon->points, index),
                end = fvi_load_points(polygon->points, index + 1);
    FVI_EACH (axis, 2) {
        start.val[axis] = fvi_convert_to_keys(start.val[axis], polygon->type);
        end.val[axis] = fvi_convert_to_keys(end.val[axis], polygon->type);
    }
    return vbslq_u32(vceqq_s32(end.val[0], start.val[0]), vcgtq_s32(end.val[1], start.val[1]),
                     vcgtq_s32(end.val[0], start.val[0]));
}

/* Each product in a × b has three roundings of 2⁻²⁴, and subnormals that Armv7 flushes add under
 * 2⁻⁹⁰. Four points go to the reference's code if any a × b is within that margin of 0. */
static fvi_turns find_float_turns(const fv_polygon *source)
{
    const fv_polygon polygon = *source;
    fvi_turns turns = {0};
    turn_lanes lanes = {0};
    int i = 1;
    for (; i + 4 < polygon.count && !(i % 16 == 5 && has_both_turns(&lanes)); i += 4) {
        float32x4x2_t points[3];
        FVI_EACH (k, 3)
            points[k] = fvi_load_offsets(&polygon, i - 1 + (int)k, (fv_point){0});
        float32x4_t products[2];
        FVI_EACH (axis, 2)
            products[axis] = vmulq_f32(vsubq_f32(points[1].val[axis], points[0].val[axis]),
                                       vsubq_f32(points[2].val[1 - axis], points[1].val[1 - axis]));
        float32x4_t cross = vsubq_f32(products[0], products[1]);
        float32x4_t margin = vaddq_f32(
            vmulq_n_f32(vaddq_f32(vabsq_f32(products[0]), vabsq_f32(products[1])), 0x1p-21f),
            vdupq_n_f32(0x1p-90f));
        if (fvi_has_set_lane(vcleq_u32((uint32x4_t)vabsq_f32(cross), (uint32x4_t)margin))) {
            fvi_add_turns(&turns, source, i, i + 4);
            continue;
        }
        lanes.right |= vcgtq_s32((int32x4_t)cross, vdupq_n_s32(0));
        lanes.left |= vcltq_s32((int32x4_t)cross, vdupq_n_s32(0));
        lanes.half_turn_counts -=
            compare_point_keys(&polygon, i - 1) ^ compare_point_keys(&polygon, i);
    }
    return finish_turns(turns, &lanes, source, i);
}

FVI_DEFINE_VARIANT(fvi_find_float_turns, neon, .run = find_float_turns);
