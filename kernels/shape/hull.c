/* Four points at a time, in 32-bit integer lanes. Halving sums and differences cannot overflow, and
 * the complement reverses their order. */
#include "reference/shape/hull.h"
#include "kernels/shape/points.h"

static void find_corner_points(const fv_polygon *source, int indices[4])
{
    const fv_polygon polygon = *source;
    if (polygon.count < 4) {
        fvi_find_corner_points_scalar.run(source, indices);
        return;
    }
    const uint32x4_t lanes = {0, 1, 2, 3};
    int32x4_t best[4];
    uint32x4_t best_indices[4];
    FVI_EACH (corner, 4) {
        best[corner] = vdupq_n_s32(INT32_MIN);
        best_indices[corner] = lanes;
    }
    for (int next = 0; next < polygon.count; next += 4) {
        int first = fvi_min(next, polygon.count - 4);
        int32x4x2_t points = fvi_load_points(polygon.points, first);
        if (polygon.type == FV_F32)
            FVI_EACH (axis, 2)
                points.val[axis] = vcvtq_n_s32_f32((float32x4_t)points.val[axis], 8);
        int32x4_t sum = vhaddq_s32(points.val[0], points.val[1]);
        int32x4_t difference = vhsubq_s32(points.val[0], points.val[1]);
        const int32x4_t scores[] = {vmvnq_s32(sum), difference, vmvnq_s32(difference), sum};
        uint32x4_t index = vaddq_u32(lanes, vdupq_n_u32((uint32_t)first));
        FVI_EACH (corner, 4) {
            best_indices[corner] =
                vbslq_u32(vcgtq_s32(scores[corner], best[corner]), index, best_indices[corner]);
            best[corner] = vmaxq_s32(best[corner], scores[corner]);
        }
    }
    FVI_EACH (corner, 4)
        indices[corner] = (int)vminvq_u32(vornq_u32(
            best_indices[corner], vceqq_s32(best[corner], vdupq_n_s32(vmaxvq_s32(best[corner])))));
}

FVI_DEFINE_VARIANT(fvi_find_corner_points, neon, .run = find_corner_points);

FVI_INLINE uint32x4_t find_outer_lanes(int32x4_t keys, const fvi_key_box *inner, int axis)
{
    return vorrq_u32(vcleq_s32(keys, vdupq_n_s32(inner->low[axis])),
                     vcgeq_s32(keys, vdupq_n_s32(inner->high[axis])));
}

static int list_outer_points(const fv_polygon *source, fvi_key_box inner, uint64_t *keys)
{
    const fv_polygon polygon = *source;
    int count = 0, i = 0;
    for (; i + 4 <= polygon.count; i += 4) {
        int32x4x2_t points = fvi_load_points(polygon.points, i);
        int32x4_t x = fvi_convert_to_keys(points.val[0], polygon.type);
        int32x4_t y = fvi_convert_to_keys(points.val[1], polygon.type);
        uint32x4_t is_outer =
            vorrq_u32(find_outer_lanes(x, &inner, 0), find_outer_lanes(y, &inner, 1));
        if (!fvi_has_set_lane(is_outer))
            continue;
        FVI_EACH (lane, 4) {
            keys[count] = fvi_make_point_key(x[lane], y[lane]);
            count += (int)(is_outer[lane] & 1);
        }
    }
    const fv_polygon tail = {(const fv_int_point *)polygon.points + i, polygon.count - i,
                             polygon.type};
    return count + fvi_list_outer_points_scalar.run(&tail, inner, keys + count);
}

FVI_DEFINE_VARIANT(fvi_list_outer_points, neon, .run = list_outer_points);
