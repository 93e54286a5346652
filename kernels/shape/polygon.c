/* Four points or edges at a time. Integer lanes are exact. Float lanes are a conservative
 * prefilter for the reference's double-precision code, so they never change a result. */
#include "reference/shape/polygon.h"
#include "kernels/shape/points.h"

/* The extremes of the points' bits, with x and y in alternate lanes. A negative float orders in
 * reverse as an integer, so the lowest of those is the unsigned maximum. */
FVI_INLINE fvi_key_box bound_typed_points(const int32_t *coordinates, int count, fv_type type)
{
    const int32_t *last = coordinates + 2 * ((size_t)count - 4);
    int32x4_t first = vld1q_s32(last), second = vld1q_s32(last + 4);
    int32x4_t low = vminq_s32(first, second), high = vmaxq_s32(first, second);
    uint32x4_t unsigned_high = vmaxq_u32((uint32x4_t)first, (uint32x4_t)second);
    for (; coordinates < last; coordinates += 8) {
        first = vld1q_s32(coordinates);
        second = vld1q_s32(coordinates + 4);
        low = vminq_s32(low, vminq_s32(first, second));
        high = vmaxq_s32(high, vmaxq_s32(first, second));
        unsigned_high = vmaxq_u32(unsigned_high, vmaxq_u32((uint32x4_t)first, (uint32x4_t)second));
    }
    if (type == FV_F32) {
        /* One of the two candidates for each extreme is right, and the other is within the box. */
        const int32x4_t low_keys = fvi_convert_to_keys(low, type);
        low = vminq_s32(low_keys, fvi_convert_to_keys((int32x4_t)unsigned_high, type));
        high = vmaxq_s32(low_keys, fvi_convert_to_keys(high, type));
    }
    fvi_key_box box;
    vst1_s32(box.low, vmin_s32(vget_low_s32(low), vget_high_s32(low)));
    vst1_s32(box.high, vmax_s32(vget_low_s32(high), vget_high_s32(high)));
    return box;
}

static fvi_key_box bound_points(const fv_polygon *polygon)
{
    if (polygon->count < 4)
        return fvi_bound_points_scalar.run(polygon);
    return polygon->type == FV_S32 ? bound_typed_points(polygon->points, polygon->count, FV_S32)
                                   : bound_typed_points(polygon->points, polygon->count, FV_F32);
}

FVI_DEFINE_VARIANT(fvi_bound_points, neon, .run = bound_points);

/* Σ a.x·b.y and Σ a.y·b.x, in alternate 64-bit lanes that wrap as the contract's sum does. */
static int64_t sum_crosses(const fv_int_point *points, int count)
{
    int64x2_t sums[2] = {vdupq_n_s64(0), vdupq_n_s64(0)};
    int i = 1;
    for (; i + 4 <= count; i += 4)
        FVI_EACH (k, 2)
            sums[k] = fvi_add_products(sums[k], vld1q_s32(&points[i - 1 + 2 * k].x),
                                       vrev64q_s32(vld1q_s32(&points[i + 2 * k].x)));
    uint64x2_t total = vaddq_u64((uint64x2_t)sums[0], (uint64x2_t)sums[1]);
    uint64_t sum = vgetq_lane_u64(total, 0) - vgetq_lane_u64(total, 1);
    for (; i < count; i++)
        sum += fvi_compute_integer_cross(points[i - 1], points[i]);
    return (int64_t)(sum + fvi_compute_integer_cross(points[count - 1], points[0]));
}

FVI_DEFINE_VARIANT(fvi_sum_crosses, neon, .run = sum_crosses);

/* The contract bounds both sums by 2³¹. */
static fvi_edge_steps count_edge_steps(const fv_int_point *points, int count)
{
    int32x4_t straight_sum = vdupq_n_s32(0), diagonal_sum = straight_sum, oblique = straight_sum;
    int i = 1;
    for (; i + 4 <= count; i += 4) {
        int32x4_t first = vabdq_s32(vld1q_s32(&points[i].x), vld1q_s32(&points[i - 1].x));
        int32x4_t second = vabdq_s32(vld1q_s32(&points[i + 2].x), vld1q_s32(&points[i + 1].x));
        int32x4x2_t sides = vuzpq_s32(first, second);
        int32x4_t straight = vabdq_s32(sides.val[0], sides.val[1]);
        int32x4_t diagonal = vminq_s32(sides.val[0], sides.val[1]);
        straight_sum = vaddq_s32(straight_sum, straight);
        diagonal_sum = vaddq_s32(diagonal_sum, diagonal);
        oblique = vorrq_s32(oblique, vminq_s32(straight, diagonal));
    }
    fvi_edge_steps steps = {vaddvq_s32(straight_sum), vaddvq_s32(diagonal_sum),
                            vmaxvq_s32(oblique) > 0};
    for (; i < count; i++)
        fvi_add_edge_steps(&steps, points[i - 1], points[i]);
    return steps;
}

FVI_DEFINE_VARIANT(fvi_count_edge_steps, neon, .run = count_edge_steps);

/* The signed distance from 0 to the interval between `a` and `b`. */
FVI_INLINE float32x4_t compute_gaps(float32x4_t a, float32x4_t b)
{
    return vmaxq_f32(vminq_f32(a, b), vminq_f32(vmaxq_f32(a, b), vdupq_n_f32(0)));
}

/* An edge matters only if it reaches the point's row, or if its bounding box is no farther than the
 * nearest vertex. Both squared distances are within 2⁻²¹ of the exact ones, relatively, so the
 * limit is raised by 2⁻¹⁸, and by 2⁻¹⁰⁰ for subnormals that Armv7 flushes to zero. */
static fvi_point_location locate_point(const fv_polygon *source, fv_point point)
{
    enum { CHUNK_EDGES = 256 };
    const fv_polygon polygon = *source;
    fvi_point_location location = {__builtin_inf(), false};
    uint32x4_t nearest = (uint32x4_t)vdupq_n_f32(__builtin_inff());
    int first = 1;
    for (int count; (count = fvi_min(polygon.count - first, CHUNK_EDGES) & ~3) > 0;
         first += count) {
        uint32_t lower_bounds[CHUNK_EDGES];
        for (int i = 0; i < count; i += 4) {
            float32x4x2_t a = fvi_load_offsets(&polygon, first + i - 1, point);
            float32x4x2_t b = fvi_load_offsets(&polygon, first + i, point);
            float32x4_t gap_y = compute_gaps(a.val[1], b.val[1]);
            nearest = vminq_u32(nearest, fvi_compute_squared_lengths(b.val[0], b.val[1]));
            vst1q_u32(lower_bounds + i, vbicq_u32(fvi_compute_squared_lengths(
                                                      compute_gaps(a.val[0], b.val[0]), gap_y),
                                                  vceqq_f32(gap_y, vdupq_n_f32(0))));
        }
        uint32_t limit = fvi_bitcast_to_u32(
            fvi_bitcast_to_f32(vminvq_u32(nearest)) * (1 + 0x1p-18f) + 0x1p-100f);
        for (int i = 0; i < count; i += 4) {
            if (!fvi_has_set_lane(vcleq_u32(vld1q_u32(lower_bounds + i), vdupq_n_u32(limit))))
                continue;
            for (int k = i; k < i + 4; k++)
                if (lower_bounds[k] <= limit)
                    fvi_add_edge_to_location(&location, source, first + k, point);
        }
    }
    for (; first < polygon.count; first++)
        fvi_add_edge_to_location(&location, source, first, point);
    fvi_add_edge_to_location(&location, source, 0, point);
    return location;
}

FVI_DEFINE_VARIANT(fvi_locate_point, neon, .run = locate_point);
