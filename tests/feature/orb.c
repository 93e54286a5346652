/* Tests of ORB angles and descriptors. */
#include "tests/harness/harness.h"

enum { POINTS = 12 };

typedef struct {
    fv_keypoints keypoints;
    fv_descriptors descriptors;
} orb_params;

static void generate_points(trial *t, fv_keypoint *points)
{
    for (int i = 0; i < POINTS; i++) {
        points[i].x = (float)random_real(t, -1, t->width);
        points[i].y = (float)random_real(t, -1, t->height);
        points[i].score = 1;
        points[i].angle = (float)random_real(t, -90, 450);
    }
}

static bool is_inside_image(const trial *t, fv_keypoint point)
{
    return point.x >= -0.5 && point.x < t->width - 0.5 && point.y >= -0.5 &&
           point.y < t->height - 0.5;
}

static double get_relative_pixel(const fv_image *image, fv_keypoint point, double x, double y)
{
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    return get_border_element(image, &border, (int)(floor(point.x + 0.5) + floor(x + 0.5)),
                              (int)(floor(point.y + 0.5) + floor(y + 0.5)), 0);
}

static void generate_orient(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    generate_points(t, add_raw_output(t, 4 * POINTS, FV_U32)->data);
}

static fv_status call_orient(fv_context *fv, trial *t)
{
    fv_keypoints *list = &GET_PARAMS(t, orb_params)->keypoints;
    *list = (fv_keypoints){t->out[0].data, POINTS, POINTS};
    return fv_orb_orient(fv, &t->in[0], list);
}

/* The disc is symmetric about its diagonals. */
static void verify_angles(const trial *t)
{
    for (int i = 0; i < POINTS; i++) {
        fv_keypoint point = ((fv_keypoint *)t->out[0].data)[i];
        double moment_x = 0, moment_y = 0;
        for (int k = 0; is_inside_image(t, point) && k < 31 * 31; k++) {
            int x = k % 31 - 15, y = k / 31 - 15;
            double min_offset = fmin(fabs((double)x), fabs((double)y)),
                   max_offset = fmax(fabs((double)x), fabs((double)y));
            if (max_offset <= round(sqrt(225 - min_offset * min_offset))) {
                moment_x += x * get_relative_pixel(&t->in[0], point, x, y);
                moment_y += y * get_relative_pixel(&t->in[0], point, x, y);
            }
        }
        assert_true(point.angle >= 0 && point.angle < 360 && point.score == 1);
        assert_true(fabs(remainder(point.angle - atan2(moment_y, moment_x) * 180 / M_PI, 360)) <
                    1e-4);
    }
}

static void generate_describe(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    generate_points(t, add_raw_input(t, 4 * POINTS, FV_F32)->data);
    int8_t *offsets =
        random_index(t, 2) ? add_raw_input(t, sizeof(fv_orb_pattern), FV_S8)->data : NULL;
    for (size_t i = 0; offsets && i < sizeof(fv_orb_pattern); i++)
        offsets[i] = (int8_t)(i == 999 ? random_int(t, -15, 15)
                              : i < 99 ? RANDOM_CHOICE(t, -15, 15)
                                       : random_index(t, 31) - 15);
    add_raw_output(t, 8 * POINTS, FV_U32);
}

static fv_status call_describe(fv_context *fv, trial *t)
{
    orb_params *params = GET_PARAMS(t, orb_params);
    fv_keypoints *points = &params->keypoints;
    fv_descriptors *descriptors = &params->descriptors;
    *points = (fv_keypoints){t->in[1].data, POINTS, POINTS};
    *descriptors = (fv_descriptors){t->out[0].data, POINTS};
    return fv_orb_describe(fv, &t->in[0], points, descriptors, t->in[2].data);
}

/* NaN if rounding could go either way. */
static double get_rotated_sample(const fv_image *image, fv_keypoint point, const int8_t *offset)
{
    double radians = point.angle * M_PI / 180;
    double x = offset[0] * cos(radians) - offset[1] * sin(radians),
           y = offset[0] * sin(radians) + offset[1] * cos(radians);
    return fmax(fabs(remainder(x, 1)), fabs(remainder(y, 1))) > 0.498
               ? NAN
               : get_relative_pixel(image, point, x, y);
}

static void verify_bits(const trial *t)
{
    const fv_orb_pattern *pattern = t->inputs > 2 ? t->in[2].data : fv_orb_default_pattern();
    fv_image blurred = make_filled_image(t->width, t->height, FV_U8, 1, 0);
    fv_context *fv = fv_create(NULL);
    assert_ok(fv, fv_gaussian(fv, &t->in[0], &blurred, 7, 2, fv_border_of(FV_BORDER_REFLECT)));
    fv_destroy(fv);
    for (int i = 0; i < POINTS * 256; i++) {
        fv_keypoint point = ((fv_keypoint *)t->in[1].data)[i / 256];
        const int8_t *pair = pattern->pairs[i % 256];
        double difference = is_inside_image(t, point)
                                ? get_rotated_sample(&blurred, point, pair + 2) -
                                      get_rotated_sample(&blurred, point, pair)
                                : 0;
        if (!isnan(difference))
            assert_int_equal(((uint8_t *)t->out[0].data)[i / 8] >> i % 8 & 1, difference > 0);
    }
}

static void angle_follows_the_gradient_of_a_ramp(fv_context *fv)
{
    fv_image src = make_filled_image(41, 41, FV_U8, 1, 0);
    for (int i = 0; i < 41 * 41; i++)
        set_element(&src, i % 41, i / 41, 0, 100 + i % 41 - floor(i / 41.0));
    fv_keypoint points[] = {{20, 20}, {NAN, 20, 0, 9}};
    fv_descriptor bits[2];
    fv_keypoints list = {points, 2, 2};
    fv_descriptors descriptors = {bits, 1};
    assert_ok(fv, fv_orb_orient(fv, &src, &list));
    assert_true(points[0].angle == 315 && points[1].angle == 0);
    assert_rejected(fv, FV_ERROR_RANGE, "descriptors.capacity",
                    fv_orb_describe(fv, &src, &list, &descriptors, NULL));
    descriptors.capacity = 2;
    fv_orb_pattern pattern = {{{-5, 0, 5, 0}, {5, 0, -5, 0}, [255] = {0, 0, 9, 1}}};
    assert_ok(fv, fv_orb_describe(fv, &src, &list, &descriptors, &pattern));
    assert_int_equal(descriptors.count, 2);
    assert_memory_equal(bits, ((fv_descriptor[2]){{{1, [7] = 1u << 31}}}), sizeof bits);
    assert_ok(fv, fv_orb_describe(fv, &src, &(fv_keypoints){0}, &descriptors, NULL));
    assert_int_equal(descriptors.count, 0);
    pattern.pairs[77][3] = 16;
    assert_rejected(fv, FV_ERROR_RANGE, "pattern",
                    fv_orb_describe(fv, &src, &list, &descriptors, &pattern));
}

static void a_pipeline_rebinds_the_pattern(fv_context *fv)
{
    fv_image src = make_noise_image(50, 50, FV_U8, 1, 1);
    fv_descriptor expected, actual;
    fv_keypoints points = {&(fv_keypoint){25, 25, 1, 30}, 1, 1};
    fv_descriptors descriptors = {&expected, 1};
    assert_ok(fv, fv_orb_describe(fv, &src, &points, &descriptors, fv_get_rublee_orb_pattern()));
    descriptors.items = &actual;
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_orb_describe(fv_pipeline_recorder(pipeline), &src, &points, &descriptors,
                    fv_orb_default_pattern());
    fv_slot slot = fv_pipeline_value(pipeline, fv_orb_default_pattern());
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, fv_get_rublee_orb_pattern()));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_memory_equal(&actual, &expected, sizeof actual);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"orb_orient", generate_orient, call_orient, NULL, NO_WINDOWS | COST_BY_INPUT,
         verify_angles, NULL, 24, 100, 90},
        {"orb_describe", generate_describe, call_describe, NULL, NO_WINDOWS | COST_BY_INPUT,
         verify_bits, NULL, 24, 100, 90}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_pipeline_rebinds_the_pattern),
                                           UNIT_TEST(angle_follows_the_gradient_of_a_ramp)};
    REGISTER_TESTS(operations, unit_tests);
}
