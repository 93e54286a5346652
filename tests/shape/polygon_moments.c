#include "tests/harness/harness.h"

/* Small integers have exact sums. Their multiples are too large for those, as a whole or in every
 * section, or are off their grid: all points, or only one in a later block. */
static void moments_scale_with_the_points(fv_context *fv)
{
    enum { SIDE = 600, SHORT_COUNT = 24, LONG_COUNT = 1500 };
    static const float scales[] = {5, 4099, 3.0f / 1024, 1.0f / 128};
    fv_int_point *points = allocate_test_memory(2 * LONG_COUNT * sizeof *points);
    fv_int_point *integers = points + LONG_COUNT;
    fv_point *floats = allocate_test_memory(LONG_COUNT * sizeof *floats);
    trial random = {.random = 3};
    for (int count = 3; count <= LONG_COUNT; count += count < SHORT_COUNT ? 1 : 493) {
        for (int n = 0; n < count; n++)
            points[n] =
                (fv_int_point){n * SIDE / count / 2 * 2 - 98,
                               2 * random_index(&random, count > SHORT_COUNT ? 99 : SIDE / 2)};
        points[count - 2].x++;
        fv_moments expected, actual;
        assert_ok(fv, fv_polygon_moments(fv, fv_wrap_int_points(points, count), &expected));
        for (size_t i = 0; i < COUNT(scales); i++) {
            for (int n = 0; n < count; n++) {
                floats[n] =
                    (fv_point){(float)points[n].x * scales[i], (float)points[n].y * scales[i]};
                integers[n] = (fv_int_point){(int)floats[n].x, (int)floats[n].y};
            }
            fv_polygon polygon =
                scales[i] > 1 ? fv_wrap_int_points(integers, count) : fv_wrap_points(floats, count);
            assert_ok(fv, fv_polygon_moments(fv, polygon, &actual));
            for (int p = 0; p < 4; p++)
                for (int q = 0; p + q < 4; q++)
                    assert_true(fabs(actual.raw[p][q] / pow(scales[i], p + q + 2) -
                                     expected.raw[p][q]) <= 0x1p-50 * pow(SIDE, p + q + 2));
        }
    }
}

/* Returns the moments, after comparing their bytes with those of the scalar path. */
static fv_moments compare_with_scalar(fv_context *fv, fv_polygon polygon)
{
    fv_context *scalar = fv_create(NULL);
    fv_restrict_features(scalar, 0);
    fv_moments expected, actual;
    assert_ok(scalar, fv_polygon_moments(scalar, polygon, &expected));
    fv_destroy(scalar);
    assert_ok(fv, fv_polygon_moments(fv, polygon, &actual));
    assert_memory_equal(&actual, &expected, sizeof actual);
    return actual;
}

/* A few points are near an axis and have fractions, at any index of a vector or a block. */
static void variants_agree_at_every_magnitude(fv_context *fv)
{
    trial random = {.random = 7};
    for (int count = 3; count < 260; count++) {
        fv_point *floats = allocate_test_memory((size_t)count * sizeof *floats);
        fv_int_point *integers = allocate_test_memory((size_t)count * sizeof *integers);
        const int exponents[] = {random_index(&random, 250) - 150, random_index(&random, 40) - 30};
        for (int i = 0; i < 2 * count; i++) {
            int value = random_index(&random, 1 << 24) + (count / 3 % 5 - 2) * (3 << 23);
            if (count / 3 % 5 == 2 && random_index(&random, 2))
                value = -value;
            int exponent = exponents[(count + i) % 2];
            if (count % 3 == 0 && random_index(&random, 30) == 0)
                exponent -= random_index(&random, 50);
            *(i % 2 ? &floats[i / 2].y : &floats[i / 2].x) = ldexpf((float)value, exponent);
            *(i % 2 ? &integers[i / 2].y : &integers[i / 2].x) =
                (int32_t)((uint32_t)value * 2654435761u) >> (count + i % 2) % 7;
        }
        compare_with_scalar(fv, fv_wrap_points(floats, count));
        compare_with_scalar(fv, fv_wrap_int_points(integers, count));
    }
}

/* Laps of the extent's corners give the largest sums. */
static void laps_of_a_square_do_not_overflow(fv_context *fv)
{
    enum { LAP_COUNT = 100, POINT_COUNT = 4 * LAP_COUNT };
    static const int half_sides[] = {(1 << 23) - 9, (1 << 23) - 1, INT32_MAX - 4096, INT32_MAX};
    fv_int_point *points = allocate_test_memory(POINT_COUNT * sizeof *points);
    for (size_t k = 0; k < COUNT(half_sides); k++) {
        const int half = half_sides[k];
        for (int i = 0; i < POINT_COUNT; i++)
            points[i] = (fv_int_point){(i + 1) & 2 ? half : -half, i & 2 ? half : -half};
        const fv_moments moments = compare_with_scalar(fv, fv_wrap_int_points(points, POINT_COUNT));
        const double area = 4.0 * half * half * LAP_COUNT, inertia = area * half * half / 3;
        assert_true(fabs(moments.raw[0][0] - area) <= 0x1p-50 * area);
        assert_true(fabs(moments.raw[2][0] - inertia) <= 0x1p-50 * inertia);
        assert_true(fabs(moments.raw[0][2] - inertia) <= 0x1p-50 * inertia);
    }
}

static void collinear_floats_have_no_mass(fv_context *fv)
{
    enum { MAX_COUNT = 200 };
    static const fv_point directions[] = {{3, 5}, {-7, 1}, {1, 0}, {0, 1}, {0, 0}};
    fv_point *points = allocate_test_memory(MAX_COUNT * sizeof *points);
    trial random = {.random = 9};
    for (int count = 3; count <= MAX_COUNT; count++) {
        const fv_point direction = directions[count % COUNT(directions)];
        for (int i = 0; i < count; i++) {
            float distance = ldexpf((float)(random_index(&random, 1 << 21) - (1 << 20)),
                                    -10 - random_index(&random, 40));
            points[i] = (fv_point){direction.x * distance, direction.y * distance};
        }
        const fv_moments moments = compare_with_scalar(fv, fv_wrap_points(points, count));
        assert_memory_equal(&moments, &(fv_moments){0}, sizeof moments);
    }
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        {"moments_scale_with_the_points", moments_scale_with_the_points, true},
        {"variants_agree_at_every_magnitude", variants_agree_at_every_magnitude, true},
        {"laps_of_a_square_do_not_overflow", laps_of_a_square_do_not_overflow, true},
        {"collinear_floats_have_no_mass", collinear_floats_have_no_mass, true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
