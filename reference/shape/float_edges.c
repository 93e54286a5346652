#include "reference/shape/float_edges.h"

static fv_point get_point(const fv_polygon *polygon, int index)
{
    fvi_vector vertex = fvi_get_vertex(polygon, index);
    return (fv_point){(float)vertex.x, (float)vertex.y};
}

/* Sets parts[0] to the high integer of `value`, and parts[1] to the low one. */
static void split_coordinate(float value, float unit, int32_t parts[2])
{
    for (int k = 0; k < 2; k++, unit *= 0x1p-23f) {
        float bias = FVI_ROUNDING_BIAS * unit, biased = value + bias;
        parts[k] = (int32_t)(fvi_bitcast_to_u32(biased) - fvi_bitcast_to_u32(bias));
        value -= biased - bias;
    }
}

void fvi_add_trapezoid(const fv_polygon *polygon, int start, int end, fv_point unit,
                       int64_t sums[3])
{
    int32_t x[2][2], y[2][2];
    for (int i = 0; i < 2; i++) {
        fv_point point = get_point(polygon, i ? end : start);
        split_coordinate(point.x, unit.x, x[i]);
        split_coordinate(point.y, unit.y, y[i]);
    }
    for (int k = 0; k < 4; k++)
        sums[k / 2 + k % 2] += (int64_t)(x[0][k / 2] + x[1][k / 2]) * (y[1][k % 2] - y[0][k % 2]);
}

static void sum_trapezoids(const fv_polygon *polygon, int first, int end, fv_point unit,
                           int64_t sums[3])
{
    for (int i = first; i < end; i++)
        fvi_add_trapezoid(polygon, i, i + 1, unit, sums);
}

FVI_DEFINE_VARIANT(fvi_sum_trapezoids, scalar, .run = sum_trapezoids);

static void sum_lengths(const fv_polygon *polygon, int first, int end, fv_point unit,
                        int64_t sums[3])
{
    for (int i = first; i < end; i++) {
        fv_point start = get_point(polygon, i), finish = get_point(polygon, i + 1);
        const float a[2] = {start.x, start.y}, b[2] = {finish.x, finish.y};
        const float sides[2] = {b[0] - a[0], b[1] - a[1]};
        uint32_t power_bits = fvi_bitcast_to_u32(unit.x), integer_square = 0;
        for (int axis = 0; axis < 2; axis++)
            power_bits = (uint32_t)fvi_max(
                (int)power_bits, (int)(fvi_bitcast_to_u32(sides[axis]) & FVI_EXPONENT_MASK));
        float scale = fvi_bitcast_to_f32(FVI_NORMALIZING_BITS - power_bits);
        float squares[2], remainders[2];
        for (int axis = 0; axis < 2; axis++) {
            float side = sides[axis] * scale, truncated = (float)(int32_t)side;
            float minus_a = sides[axis] - b[axis];
            float error = (b[axis] - (sides[axis] - minus_a)) - (a[axis] + minus_a);
            squares[axis] = side * side;
            remainders[axis] = (side - truncated + error * scale) * (side + truncated);
            integer_square += (uint32_t)(int32_t)side * (uint32_t)(int32_t)side;
        }
        float square = squares[0] + squares[1];
        float y = fvi_bitcast_to_f32(FVI_ROOT_ESTIMATE_BITS - (fvi_bitcast_to_u32(square) >> 1));
        for (int k = 0; k < 2; k++)
            y = y * fvi_root_steps[k].gain * (fvi_root_steps[k].offset - square * y * y);
        uint32_t root = (uint32_t)(square * y);
        float residual =
            (float)(int32_t)(integer_square - root * root) + (remainders[0] + remainders[1]);
        int64_t weight = (int32_t)(fvi_bitcast_to_f32(power_bits) / unit.x);
        sums[0] += weight * root;
        sums[1] += weight * (int32_t)(residual * y * 0x1p19f);
    }
}

FVI_DEFINE_VARIANT(fvi_sum_lengths, scalar, .run = sum_lengths);

static bool snap_points(const fv_point *points, int count, float scale, fv_int_point *dst)
{
    for (int i = 0; i < count; i++) {
        float x = points[i].x * scale, y = points[i].y * scale;
        dst[i] = (fv_int_point){(int)x, (int)y};
        if ((float)dst[i].x != x || (float)dst[i].y != y)
            return false;
    }
    return true;
}

FVI_DEFINE_VARIANT(fvi_snap_points, scalar, .run = snap_points);
