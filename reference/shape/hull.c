#include "reference/shape/hull.h"

static int64_t quantize_coordinate(double value, fv_type type)
{
    value *= type == FV_F32 ? 256 : 1;
    return value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

static void find_corner_points(const fv_polygon *polygon, int indices[4])
{
    int64_t best[4] = {INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN};
    for (int i = 0; i < polygon->count; i++) {
        fvi_vector point = fvi_get_vertex(polygon, i);
        int64_t x = quantize_coordinate(point.x, polygon->type);
        int64_t y = quantize_coordinate(point.y, polygon->type);
        const int64_t scores[] = {-((x + y) >> 1), (x - y) >> 1, -((x - y) >> 1), (x + y) >> 1};
        for (int corner = 0; corner < 4; corner++) {
            if (scores[corner] > best[corner]) {
                best[corner] = scores[corner];
                indices[corner] = i;
            }
        }
    }
}

FVI_DEFINE_VARIANT(fvi_find_corner_points, scalar, .run = find_corner_points);

static int list_outer_points(const fv_polygon *polygon, fvi_key_box inner, uint64_t *keys)
{
    int count = 0;
    for (int i = 0; i < polygon->count; i++) {
        int32_t x = fvi_get_coordinate_key(polygon, i, 0),
                y = fvi_get_coordinate_key(polygon, i, 1);
        if (x <= inner.low[0] || x >= inner.high[0] || y <= inner.low[1] || y >= inner.high[1])
            keys[count++] = fvi_make_point_key(x, y);
    }
    return count;
}

FVI_DEFINE_VARIANT(fvi_list_outer_points, scalar, .run = list_outer_points);
