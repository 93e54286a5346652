/* The domain and the inverse of the lens models. tests/cli/test_warp.py compares them with OpenCV.
 */
#include "tests/harness/harness.h"

enum { CALIBRATION_COUNT = 2000, POINT_COUNT = 24, FOCAL_LENGTH = 600 };

static fv_calibration generate_calibration(trial *t, fv_lens lens, int coefficient_count)
{
    static const double pinhole_ranges[] = {0.6, 0.5,  0.01,  0.01, 0.3,   0.6, 0.4,
                                            0.2, 0.01, 0.003, 0.01, 0.003, 0.1, 0.1};
    static const double fisheye_ranges[] = {0.4, 0.6, 0.6, 0.3};
    fv_calibration calibration = {lens, {FOCAL_LENGTH, 0, 960, 0, FOCAL_LENGTH, 540, 0, 0, 1}};
    const double *ranges = lens == FV_PINHOLE ? pinhole_ranges : fisheye_ranges;
    for (int i = 0; i < coefficient_count; i++)
        calibration.distortion[i] = random_uniform(t, -ranges[i], ranges[i]);
    return calibration;
}

/* The model before tilt, in OpenCV's form. For a fisheye, `radius` is the ray's angle. */
static void evaluate_model(const fv_calibration *calibration, double radius, double azimuth,
                           double distorted[2])
{
    const double *k = calibration->distortion;
    double x = radius * cos(azimuth), y = radius * sin(azimuth), u = radius * radius;
    if (calibration->lens == FV_FISHEYE) {
        double gain = 1 + u * (k[0] + u * (k[1] + u * (k[2] + u * k[3])));
        distorted[0] = x * gain;
        distorted[1] = y * gain;
        return;
    }
    double gain =
        (1 + u * (k[0] + u * (k[1] + u * k[4]))) / (1 + u * (k[5] + u * (k[6] + u * k[7])));
    distorted[0] = x * gain + 2 * k[2] * x * y + k[3] * (u + 2 * x * x) + k[8] * u + k[9] * u * u;
    distorted[1] = y * gain + k[2] * (u + 2 * y * y) + 2 * k[3] * x * y + k[10] * u + k[11] * u * u;
}

/* Samples the model in four directions, and stops where its slope leaves the range in which F32
 * coordinates determine a ray to 0.01 pixel. */
static double find_well_conditioned_radius(const fv_calibration *calibration)
{
    const double step = 0.02;
    int count = calibration->lens == FV_FISHEYE ? 60 : 100;
    for (int direction = 0; direction < 4; direction++) {
        double previous = 0;
        for (int i = 1; i <= count; i++) {
            double distorted[2];
            evaluate_model(calibration, i * step, direction * M_PI_2, distorted);
            double radius = distorted[direction % 2] * (direction < 2 ? 1 : -1);
            if (!(radius - previous > 0.15 * step && radius - previous < 4 * step))
                count = i - 2;
            previous = radius;
        }
    }
    return count * step;
}

static void assert_near(const float actual[2], const float expected[2], int calibration_index)
{
    if (!(hypotf(actual[0] - expected[0], actual[1] - expected[1]) < 0.01))
        fail_msg("calibration %d: (%.4f, %.4f), expected (%.4f, %.4f)", calibration_index,
                 actual[0], actual[1], expected[0], expected[1]);
}

static void random_calibrations_round_trip(fv_context *fv)
{
    static const int coefficient_counts[] = {4, 4, 5, 8, 12, 14};
    trial t = {.random = 1};
    for (int n = 0; n < CALIBRATION_COUNT; n++) {
        fv_lens lens = n % 6 ? FV_PINHOLE : FV_FISHEYE;
        fv_calibration calibration = generate_calibration(&t, lens, coefficient_counts[n % 6]);
        double max_radius = find_well_conditioned_radius(&calibration);
        float ideal[POINT_COUNT][2], expected[POINT_COUNT][2], actual[POINT_COUNT][2];
        for (int i = 0; i < POINT_COUNT; i++) {
            double radius = max_radius * i / (POINT_COUNT - 1),
                   azimuth = random_uniform(&t, 0, 2 * M_PI);
            double tangent = lens == FV_FISHEYE ? tan(radius) : radius, distorted[2];
            evaluate_model(&calibration, radius, azimuth, distorted);
            ideal[i][0] = (float)(960 + FOCAL_LENGTH * tangent * cos(azimuth));
            ideal[i][1] = (float)(540 + FOCAL_LENGTH * tangent * sin(azimuth));
            expected[i][0] = (float)(960 + FOCAL_LENGTH * distorted[0]);
            expected[i][1] = (float)(540 + FOCAL_LENGTH * distorted[1]);
        }
        assert_ok(fv, fv_distort_points(fv, *ideal, POINT_COUNT, *actual, &calibration));
        for (int i = 0; coefficient_counts[n % 6] < 14 && i < POINT_COUNT; i++)
            assert_near(actual[i], expected[i], n);
        assert_ok(fv, fv_undistort_points(fv, *actual, POINT_COUNT, *actual, &calibration));
        for (int i = 0; i < POINT_COUNT; i++)
            assert_near(actual[i], ideal[i], n);
    }
}

/* Near the end of the domain the inverse is ill-conditioned, so this compares distorted points. */
static void every_distorted_point_has_an_inverse(fv_context *fv)
{
    trial t = {.random = 2};
    int valid_count = 0;
    for (int n = 0; n < CALIBRATION_COUNT; n++) {
        fv_calibration calibration =
            generate_calibration(&t, n % 2 ? FV_PINHOLE : FV_FISHEYE, n % 2 ? 12 : 4);
        float expected[POINT_COUNT][2], actual[POINT_COUNT][2];
        for (int i = 0; i < 2 * POINT_COUNT; i++)
            expected[i / 2][i % 2] = (float)((i % 2 ? 540 : 960) + random_uniform(&t, -900, 900));
        assert_ok(fv, fv_distort_points(fv, *expected, POINT_COUNT, *expected, &calibration));
        assert_ok(fv, fv_undistort_points(fv, *expected, POINT_COUNT, *actual, &calibration));
        assert_ok(fv, fv_distort_points(fv, *actual, POINT_COUNT, *actual, &calibration));
        for (int i = 0; i < POINT_COUNT; i++) {
            if (hypotf(expected[i][0] - 960, expected[i][1] - 540) < 4000) {
                assert_near(actual[i], expected[i], n);
                valid_count++;
            }
        }
    }
    assert_true(valid_count > CALIBRATION_COUNT * POINT_COUNT / 3);
}

static void the_domain_ends_at_the_first_maximum_or_pole(fv_context *fv)
{
    static const struct {
        fv_calibration calibration;
        float limit, unreachable;
    } cases[] = {/* This one increases again from r = 1.68. */
                 {{FV_PINHOLE, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {-0.4, 0.06}}, 1.0879f, 1},
                 {{FV_PINHOLE, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {[5] = -0.25}}, 2, INFINITY},
                 {{FV_FISHEYE, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {-1.0 / 3}}, 1.5574f, 0.67f}};
    for (int i = 0; i < COUNT(cases); i++) {
        float points[4] = {cases[i].limit - 0.001f, 0, 0, cases[i].limit + 0.001f};
        assert_ok(fv, fv_distort_points(fv, points, 2, points, &cases[i].calibration));
        assert_true(points[0] > 0 && isnan(points[2]) && isnan(points[3]));
        points[0] = cases[i].unreachable;
        assert_ok(fv, fv_undistort_points(fv, points, 1, points, &cases[i].calibration));
        assert_true(isnan(points[0]) && isnan(points[1]));
    }
}

static void fisheye_rays_extend_beyond_90_degrees(fv_context *fv)
{
    const double degree = M_PI / 180, c = cos(80 * degree), s = sin(80 * degree);
    const fv_calibration calibration = {FV_FISHEYE,
                                        {300, 0, 640, 0, 300, 640, 0, 0, 1},
                                        {0},
                                        {c, 0, -s, 0, 1, 0, s, 0, c},
                                        {200, 0, 200, 0, 200, 200, 0, 0, 1}};
    for (int angle = 10; angle <= 150; angle += 5) {
        const float source[2] = {(float)(640 + 300 * angle * degree), 640};
        const float ideal[2] = {(float)(200 + 200 * tan((angle - 80) * degree)), 200};
        float actual[2];
        assert_ok(fv, fv_undistort_points(fv, source, 1, actual, &calibration));
        assert_near(actual, ideal, angle);
        assert_ok(fv, fv_distort_points(fv, ideal, 1, actual, &calibration));
        assert_near(actual, source, angle);
    }
}

static void rejects_a_tilt_of_over_90_degrees(fv_context *fv)
{
    const fv_calibration calibration = {FV_PINHOLE, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {[13] = 2}};
    float point[2] = {0, 0};
    assert_rejected(fv, FV_ERROR_RANGE, "tilt angles 0 and 2",
                    fv_distort_points(fv, point, 1, point, &calibration));
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        {"random_calibrations_round_trip", random_calibrations_round_trip, .once = true},
        {"every_distorted_point_has_an_inverse", every_distorted_point_has_an_inverse,
         .once = true},
        UNIT_TEST(the_domain_ends_at_the_first_maximum_or_pole),
        UNIT_TEST(fisheye_rays_extend_beyond_90_degrees),
        UNIT_TEST(rejects_a_tilt_of_over_90_degrees)};
    REGISTER_UNIT_TESTS(unit_tests);
}
