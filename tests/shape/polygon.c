#include "tests/harness/harness.h"

enum { MAX_POINTS = 24 };

#define assert_near(actual, expected) assert_true(fabs((double)(actual) - (expected)) < 1e-3)

static void a_concave_polygon_is_measured(fv_context *fv)
{
    const fv_int_point points[] = {{1, 2}, {9, 2}, {9, 8}, {5, 5}, {1, 8}};
    fv_polygon polygon = fv_wrap_int_points(points, COUNT(points));
    double value;
    bool is_convex;
    fv_rect bounds;
    fv_moments moments;
    assert_ok(fv, fv_polygon_area(fv, polygon, &value));
    assert_near(value, 36);
    assert_ok(fv, fv_polygon_perimeter(fv, polygon, &value, true));
    assert_near(value, 30);
    assert_ok(fv, fv_polygon_perimeter(fv, polygon, &value, false));
    assert_near(value, 24);
    assert_ok(fv, fv_polygon_bounds(fv, polygon, &bounds));
    assert_true(bounds.x == 1 && bounds.y == 2 && bounds.width == 9 && bounds.height == 7);
    assert_ok(fv, fv_polygon_signed_distance(fv, polygon, &value, (fv_point){5, 10}));
    assert_near(value, -4);
    assert_ok(fv, fv_polygon_signed_distance(fv, polygon, &value, (fv_point){5, 3}));
    assert_near(value, 1);
    assert_ok(fv, fv_polygon_is_convex(fv, polygon, &is_convex));
    assert_false(is_convex);
    assert_ok(fv, fv_polygon_moments(fv, polygon, &moments));
    assert_near(moments.center_y, (48.0 * 5 - 12 * 7) / 36);
    assert_near(moments.central[2][0], 256 - 32);
    assert_near(moments.central[3][0], 0);
    assert_near(moments.central[2][1],
                256 * (5 - moments.center_y) - 32 * (7.4 - moments.center_y));
    const fv_point star[] = {{0, -9}, {5, 7}, {-8, -3}, {8, -3}, {-5, 7}};
    assert_ok(fv, fv_polygon_is_convex(fv, fv_wrap_points(star, 5), &is_convex));
    assert_false(is_convex);
    assert_rejected(fv, FV_ERROR_RANGE, "point 0",
                    fv_polygon_area(fv, fv_wrap_points(&(fv_point){0, NAN}, 1), &value));
}

static double get_distance(fv_context *fv, const fv_point *points, int count, fv_point point)
{
    double distance;
    assert_ok(fv, fv_polygon_signed_distance(fv, fv_wrap_points(points, count), &distance, point));
    return distance;
}

/* Over the directions of all pairs of points. */
static double search_min_area(const fv_point *points, int count)
{
    double best = INFINITY;
    for (int pair = 0; pair < count * count; pair++) {
        fv_point a = points[pair / count], b = points[pair % count];
        double angle = atan2((double)b.y - a.y, (double)b.x - a.x), c = cos(angle), s = sin(angle);
        double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
        for (int i = 0; i < 2 * count; i++) {
            fv_point point = points[i / 2];
            double projection = i % 2 ? c * point.x + s * point.y : c * point.y - s * point.x;
            low[i % 2] = fmin(low[i % 2], projection);
            high[i % 2] = fmax(high[i % 2], projection);
        }
        best = fmin(best, (high[0] - low[0]) * (high[1] - low[1]));
    }
    return count ? best : 0;
}

/* Small grids give empty, single, repeated and collinear sets. */
static void enclosing_shapes_hold_every_point(fv_context *fv)
{
    trial random = {.random = 7};
    for (int i = 0; i < 150; i++) {
        fv_point points[MAX_POINTS], hull_items[MAX_POINTS], kept_items[MAX_POINTS], corners[4];
        int count = i % MAX_POINTS, side = 1 + i % 7 * 2;
        for (int n = 0; n < count; n++) {
            points[n].x = (float)random_index(&random, side) - 3;
            points[n].y = i % 5 ? (float)random_index(&random, side) : points[n].x / 2;
        }
        fv_polygon polygon = fv_wrap_points(points, count);
        fv_vertices hull = {hull_items, MAX_POINTS}, kept = {kept_items, MAX_POINTS};
        fv_rotated_rect rect;
        fv_circle circle;
        bool is_convex;
        assert_ok(fv, fv_convex_hull(fv, polygon, &hull));
        assert_ok(fv, fv_polygon_is_convex(fv, fv_wrap_points(hull_items, hull.count), &is_convex));
        assert_int_equal(is_convex, hull.count > 2);
        assert_ok(fv, fv_simplify_polygon(fv, polygon, &kept, 2, i % 2));
        assert_ok(fv, fv_enclosing_circle(fv, polygon, &circle));
        assert_ok(fv, fv_min_area_rect(fv, polygon, &rect));
        assert_near(rect.width * rect.height, search_min_area(points, count));
        assert_true(rect.angle >= 0 && rect.angle < 90);
        fv_rotated_rect_corners(rect, corners);
        fv_point touching[MAX_POINTS], touching_hull[MAX_POINTS];
        int touching_count = 0;
        for (int n = 0; n < count; n++) {
            double distance =
                hypot((double)points[n].x - circle.center.x, (double)points[n].y - circle.center.y);
            assert_true(distance <= circle.radius + 1e-9);
            if (distance > circle.radius - 1e-4)
                touching[touching_count++] = points[n];
            assert_true(get_distance(fv, hull_items, hull.count, points[n]) >= 0);
            assert_true(get_distance(fv, corners, 4, points[n]) > -1e-4);
            assert_true(fabs(get_distance(fv, kept_items, kept.count, points[n])) <= 2 + 1e-9);
        }
        /* A circle is minimal if the points on it surround its centre. */
        hull.items = touching_hull;
        assert_ok(fv, fv_convex_hull(fv, fv_wrap_points(touching, touching_count), &hull));
        assert_true(!count || get_distance(fv, touching_hull, hull.count, circle.center) > -1e-4);
    }
}

static void simplification_keeps_corners_and_zigzags(fv_context *fv)
{
    enum { ZIGZAG_POINTS = 20000 };
    const fv_int_point square[] = {{5, 0}, {9, 0}, {9, 5}, {9, 9}, {4, 8}, {0, 9}, {0, 0}};
    fv_vertices kept = {0};
    assert_ok(fv,
              fv_simplify_polygon(fv, fv_wrap_int_points(square, COUNT(square)), &kept, 1.5, true));
    assert_int_equal(kept.found, 4);
    assert_ok(fv, fv_convex_hull(fv, fv_wrap_int_points(square, COUNT(square)), &kept));
    assert_int_equal(kept.found, 4);
    fv_int_point *zigzag = allocate_test_memory(ZIGZAG_POINTS * sizeof *zigzag);
    for (int i = 0; i < ZIGZAG_POINTS; i++)
        zigzag[i] = (fv_int_point){8 * i, i % 2 ? i + 9 : -i - 9};
    assert_ok(fv,
              fv_simplify_polygon(fv, fv_wrap_int_points(zigzag, ZIGZAG_POINTS), &kept, 1, false));
    assert_int_equal(kept.found, ZIGZAG_POINTS);
}

/* Every point is almost on the circle, far from the origin. Winding twice is not convex. */
static void regular_polygons_are_convex_and_fit_their_circle(fv_context *fv)
{
    enum { MAX_COUNT = 301 };
    for (int count = 7; count <= MAX_COUNT; count += 42) {
        for (int winding_count = 1; winding_count <= 2; winding_count++) {
            fv_point points[MAX_COUNT];
            for (int i = 0; i < count; i++) {
                double angle = 2 * M_PI * winding_count * i / count;
                points[i] = (fv_point){(float)(9000.3 + 70 * cos(angle)),
                                       (float)(-5000.6 + 70 * sin(angle))};
            }
            bool is_convex;
            fv_circle circle;
            assert_ok(fv, fv_polygon_is_convex(fv, fv_wrap_points(points, count), &is_convex));
            assert_int_equal(is_convex, winding_count == 1);
            assert_ok(fv, fv_enclosing_circle(fv, fv_wrap_points(points, count), &circle));
            assert_true(fabs(circle.radius - 70.0) < 2e-3);
            assert_true(hypot(circle.center.x - 9000.3, circle.center.y + 5000.6) < 2e-3);
        }
    }
}

enum { MAX_CHAIN_POINTS = 700 };

/* Compared as bytes, so it starts as zeros. */
typedef struct {
    double area, perimeter, distances[3];
    fv_moments moments;
    fv_rect bounds;
    fv_point hull[MAX_CHAIN_POINTS], simplified[MAX_CHAIN_POINTS];
    fv_circle circle;
    fv_rotated_rect rect;
    bool is_convex;
} measures;

static void measure_polygon(fv_context *fv, fv_polygon polygon, const fv_point targets[3],
                            double tolerance, measures *result)
{
    memset(result, 0, sizeof *result);
    assert_ok(fv, fv_polygon_area(fv, polygon, &result->area));
    assert_ok(fv, fv_polygon_perimeter(fv, polygon, &result->perimeter, polygon.count % 2));
    for (int i = 0; i < 3; i++)
        assert_ok(fv, fv_polygon_signed_distance(fv, polygon, &result->distances[i], targets[i]));
    assert_ok(fv, fv_polygon_moments(fv, polygon, &result->moments));
    assert_ok(fv, fv_polygon_bounds(fv, polygon, &result->bounds));
    assert_ok(fv, fv_polygon_is_convex(fv, polygon, &result->is_convex));
    assert_ok(fv, fv_enclosing_circle(fv, polygon, &result->circle));
    assert_ok(fv, fv_min_area_rect(fv, polygon, &result->rect));
    assert_ok(fv, fv_convex_hull(fv, polygon, &(fv_vertices){result->hull, MAX_CHAIN_POINTS}));
    assert_ok(fv,
              fv_simplify_polygon(fv, polygon, &(fv_vertices){result->simplified, MAX_CHAIN_POINTS},
                                  tolerance, polygon.count % 3));
}

/* A walk of horizontal, vertical and diagonal steps, a cloud, the corners of a square, or a convex
 * arc that may repeat points. */
static fv_int_point generate_point(trial *random, int kind, int index, int side,
                                   fv_int_point previous)
{
    int x = random_index(random, side + 1), y = random_index(random, side + 1);
    switch (kind) {
    case 0:
        return (fv_int_point){previous.x + (x % 3 - 1) * (1 + x % 5),
                              previous.y + (y % 3 - 1) * (1 + x % 5)};
    case 1: return (fv_int_point){x - side / 2, y - side / 2};
    case 2: return (fv_int_point){(index + 1) / 2 % 2 * side, index / 2 % 2 * side};
    default: x = (int)fmin(index, 150) - index / (side + 1); return (fv_int_point){x, x * x};
    }
}

/* Integer points take the integer kernels up to each one's limit, and the same points as floats
 * take those of float edges. Floats with fractions, down to subnormal ones, test the selecting
 * kernels.
 */
static void point_types_and_variants_agree(fv_context *fv)
{
    static const int sides[] = {9, 300, 1624, 1625, 32767, 32768, 1 << 22};
    static const float scales[] = {0.37f, 1e-3f, 1e-19f, 1e-42f};
    fv_context *scalar = fv_create(NULL);
    fv_restrict_features(scalar, 0);
    measures *results = allocate_test_memory(3 * sizeof *results);
    trial random = {.random = 11};
    for (int i = 0; i < 168; i++) {
        int count = i % 6 ? 1 + random_index(&random, 40) : MAX_CHAIN_POINTS - i;
        fv_int_point *integers = allocate_test_memory((size_t)count * sizeof *integers),
                     point = {-5, 8};
        fv_point *floats = allocate_test_memory((size_t)count * sizeof *floats);
        for (int n = 0; n < count; n++) {
            point = integers[n] = generate_point(&random, i / 6 % 4, n, sides[i / 24], point);
            floats[n] = (fv_point){(float)point.x, (float)point.y};
        }
        const fv_point targets[] = {floats[count / 2], {1.5f, 7}, {-3e30f, floats[0].y}};
        measure_polygon(fv, fv_wrap_int_points(integers, count), targets, i % 5, &results[0]);
        measure_polygon(scalar, fv_wrap_int_points(integers, count), targets, i % 5, &results[1]);
        assert_memory_equal(&results[0], &results[1], sizeof *results);

        measure_polygon(fv, fv_wrap_points(floats, count), targets, i % 5, &results[2]);
        assert_true(fabs(results[2].perimeter - results[0].perimeter) <=
                    1e-12 * results[0].perimeter);
        double radius = fmax(results[0].bounds.width, results[0].bounds.height) + 999;
        for (int p = 0; p < 4; p++)
            for (int q = 0; p + q < 4; q++)
                assert_true(fabs(results[2].moments.raw[p][q] - results[0].moments.raw[p][q]) <=
                            1e-12 * pow(radius, p + q + 2));
        results[2].perimeter = results[0].perimeter;
        results[2].moments = results[0].moments;
        assert_memory_equal(&results[0], &results[2], sizeof *results);

        float scale = scales[i % 5 % 4];
        for (int n = 0; n < count; n++)
            floats[n] = (fv_point){floats[n].x * scale, floats[n].y * scale};
        const fv_point scaled_targets[] = {floats[0], {scale, 7 * scale}, {0, 0}};
        measure_polygon(fv, fv_wrap_points(floats, count), scaled_targets, scale, &results[0]);
        measure_polygon(scalar, fv_wrap_points(floats, count), scaled_targets, scale, &results[1]);
        assert_memory_equal(&results[0], &results[1], sizeof *results);
    }
    fv_destroy(scalar);
}

/* Against sums of doubles, on chains that are longer than a block of edges. Coordinates have every
 * magnitude, so that differences are inexact, or lie far from the origin, or on a grid. */
static void float_measures_are_accurate(fv_context *fv)
{
    trial random = {.random = 5};
    for (int i = 0; i < 60; i++) {
        int count = i < 8 ? 4095 + i * i : 5 + random_index(&random, 30);
        fv_point *points = allocate_test_memory((size_t)count * sizeof *points);
        float max_magnitude = 0;
        for (int k = 0; k < 2 * count; k++) {
            float value = (float)(random_index(&random, 1 << 24) - (1 << 23));
            const float values[] = {value / 8191, ldexpf(value, -random_index(&random, 50)),
                                    30000 + value / 0x1p22f, roundf(value / 0x1p15f) / 2 - 9};
            *(k % 2 ? &points[k / 2].y : &points[k / 2].x) = values[i % 4];
            max_magnitude = fmaxf(max_magnitude, fabsf(values[i % 4]));
        }
        double expected_area = 0, expected_perimeter = 0, expected_moment = 0, area, perimeter;
        for (int k = 0; k < count; k++) {
            fv_point a = points[k], b = points[(k + 1) % count];
            double ax = (double)a.x - points[0].x, bx = (double)b.x - points[0].x;
            double height = (double)b.y - a.y;
            expected_area += (ax + bx) * height / 2;
            expected_moment += (ax * ax + ax * bx + bx * bx) * height / 6;
            expected_perimeter += hypot(bx - ax, height);
        }
        fv_polygon polygon = fv_wrap_points(points, count);
        fv_moments moments;
        assert_ok(fv, fv_polygon_area(fv, polygon, &area));
        assert_ok(fv, fv_polygon_perimeter(fv, polygon, &perimeter, true));
        assert_ok(fv, fv_polygon_moments(fv, polygon, &moments));
        assert_true(fabs(perimeter - expected_perimeter) <= 0x1p-40 * expected_perimeter);
        double tolerance = 0x1p-44 * max_magnitude * perimeter;
        assert_true(fabs(area - fabs(expected_area)) <= (i % 4 < 2 ? tolerance : 0));
        assert_true(fabs(moments.raw[0][0] - area) <= tolerance);
        expected_moment += expected_area * points[0].x;
        assert_true(fabs(moments.raw[1][0] - (expected_area < 0 ? -1 : 1) * expected_moment) <=
                    tolerance * max_magnitude);
    }
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(a_concave_polygon_is_measured),
        {"regular_polygons_are_convex_and_fit_their_circle",
         regular_polygons_are_convex_and_fit_their_circle, true},
        {"point_types_and_variants_agree", point_types_and_variants_agree, true},
        {"float_measures_are_accurate", float_measures_are_accurate, true},
        {"enclosing_shapes_hold_every_point", enclosing_shapes_hold_every_point, true},
        {"simplification_keeps_corners_and_zigzags", simplification_keeps_corners_and_zigzags,
         true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
