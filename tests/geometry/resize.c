/* Nearest, bilinear and area resizing. */
#include "tests/color/frames.h"
#include "tests/geometry/resizing.h"

#include <float.h>

typedef struct {
    fv_interpolation interpolation;
    fv_frame frames[2]; /* source and destination */
} resize_params;

static void add_images(trial *t, fv_type type, fv_interpolation interpolation)
{
    int channels = RANDOM_CHOICE(t, 1, 1, 2, 3, 4);
    bool halves = random_index(t, 8) == 0 && t->width < 999 && t->height < 999;
    int width = halves ? 2 * t->width : generate_source_side(t, t->width, t->height > 999 ? 2 : 32);
    int height = halves ? 2 * t->height : generate_source_side(t, t->height, width > 400 ? 1 : 4);
    add_input(t, width, height, type, channels);
    add_output(t, t->width, t->height, type, channels);
    GET_PARAMS(t, resize_params)->interpolation = interpolation;
    t->tolerance[0] = interpolation == FV_NEAREST ? 0 : type == FV_F32 ? 2e-3 : 1;
}

static void generate_nearest(trial *t)
{
    add_images(t, RANDOM_CHOICE(t, FV_U8, FV_U8, FV_S16, FV_F32), FV_NEAREST);
}

static void generate_bilinear(trial *t)
{
    add_images(t, RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U16, FV_F32), FV_BILINEAR);
}

static void generate_wide_bilinear(trial *t)
{
    add_images(t, RANDOM_CHOICE(t, FV_U16, FV_F32), FV_BILINEAR);
}

static void generate_area(trial *t)
{
    add_images(t, RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_F32), FV_AREA);
}

/* U8 heights in a ratio of small integers, for which rows share products or have exact weights. */
static void generate_rational(trial *t)
{
    static const int ratios[][2] = {{2, 3}, {1, 2}, {1, 3}, {1, 4}, {6, 5},   {4, 5},
                                    {3, 2}, {3, 1}, {7, 2}, {5, 1}, {40, 13}, {7, 1}};
    const int *ratio = ratios[random_index(t, COUNT(ratios))];
    int channels = RANDOM_CHOICE(t, 1, 1, 3);
    int factor = (int)clamp(1 + (double)t->height / ratio[1], 1, FV_MAX_SIDE / 40.0);
    int width = (int)clamp((double)t->width * ratio[0] / ratio[1], 1, FV_MAX_SIDE);
    add_input(t, width, factor * ratio[0], FV_U8, channels);
    t->height = factor * ratio[1];
    add_output(t, t->width, t->height, FV_U8, channels);
    GET_PARAMS(t, resize_params)->interpolation =
        ratio[0] < 3 * ratio[1] / 2 ? FV_BILINEAR : FV_AREA;
    t->tolerance[0] = 1;
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    return fv_resize(fv, &t->in[0], &t->out[0], GET_PARAMS(t, resize_params)->interpolation);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    return compute_expected_resize(&t->in[output], t->width, t->height,
                                   GET_PARAMS(t, resize_params)->interpolation, x, y, c);
}

static void generate_aligned(trial *t)
{
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_F32);
    add_images(t, type, RANDOM_CHOICE(t, FV_NEAREST, FV_BILINEAR));
}

static fv_status call_aligned(fv_context *fv, trial *t)
{
    return fv_resize_aligned(fv, &t->in[0], &t->out[0],
                             GET_PARAMS(t, resize_params)->interpolation);
}

static double compute_expected_aligned(const trial *t, int output, int x, int y, int c)
{
    const fv_image *src = &t->in[output];
    double u = x * (src->width - 1.0) / fmax(t->width - 1, 1);
    double v = y * (src->height - 1.0) / fmax(t->height - 1, 1);
    return GET_PARAMS(t, resize_params)->interpolation == FV_NEAREST
               ? get_element(src, (int)(u + 0.5), (int)(v + 0.5), c)
               : blend_within(src, (fv_rect){0, 0, src->width, src->height}, u, v, c);
}

static void generate_frame_case(trial *t)
{
    int width = generate_source_side(t, t->width, t->height > 999 ? 2 : 8);
    int height = generate_source_side(t, t->height, width > 400 ? 1 : 4);
    GET_PARAMS(t, resize_params)->interpolation =
        RANDOM_CHOICE(t, FV_NEAREST, FV_BILINEAR, FV_AREA);
    fv_frame *frames = GET_PARAMS(t, resize_params)->frames;
    frames[0] = frames[1] =
        generate_frame(t, RANDOM_CHOICE(t, FV_BGR, FV_NV12, FV_YV12, FV_YUYV, FV_UYVY, FV_I444,
                                        FV_NV61, FV_I422, FV_NV24, FV_YVYU));
    add_frame(t, &frames[0], width, height, add_input);
    add_frame(t, &frames[1], t->width, t->height, add_output);
    for (int i = 0; i < FV_MAX_PLANES; i++)
        t->tolerance[i] = GET_PARAMS(t, resize_params)->interpolation != FV_NEAREST;
}

static fv_status call_frame(fv_context *fv, trial *t)
{
    const fv_frame *frames = GET_PARAMS(t, resize_params)->frames;
    fv_frame src = attach_planes(frames[0], t->in), dst = attach_planes(frames[1], t->out);
    fv_status status = fv_resize_frame(fv, &src, &dst, GET_PARAMS(t, resize_params)->interpolation);
    memcpy(t->out, dst.planes, (size_t)t->outputs * sizeof *t->out);
    return status;
}

static double compute_expected_frame(const trial *t, int output, int x, int y, int c)
{
    const fv_frame *frames = GET_PARAMS(t, resize_params)->frames;
    fv_image src = t->in[output];
    int width = t->out[output].width;
    if (is_packed(frames->format) && c % 2 == (frames->format == FV_UYVY)) {
        src = fv_wrap(src.data, frames->width, src.height, src.stride_bytes, FV_U8, 2);
        width = t->width;
        x = (int)fmin(2 * x + (c > 1), width - 1);
        c %= 2;
    }
    return compute_expected_resize(&src, width, t->out[output].height,
                                   GET_PARAMS(t, resize_params)->interpolation, x, y, c);
}

static void nearest_does_not_drift(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 10, 20, 30, 40, 50, 60, 70), dst = ROW(FV_U8, 0, 0, 0);
    assert_ok(fv, fv_resize(fv, &src, &dst, FV_NEAREST));
    assert_elements(&dst, 20, 40, 60);
}

static void constants_are_preserved(fv_context *fv)
{
    const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    const int sizes[][4] = {{64, 1000, 63, 999}, {70, 600, 9, 2}, {70, 256, 40, 1}, {9, 5, 50, 21}};
    for (int i = 0; i < COUNT(sizes); i++) {
        for (int k = 0; k < (i ? 9 : 3); k++) {
            double value = i == 0 ? 77 : k >= 6 ? (double)0.3f : get_type_max(types[k / 3]);
            fv_image src = make_filled_image(sizes[i][0], sizes[i][1], types[k / 3], 3, value);
            fv_image dst = make_filled_image(sizes[i][2], sizes[i][3], types[k / 3], 3, 0);
            assert_ok(fv, fv_resize(fv, &src, &dst, k % 3));
            assert_elements(&dst, value);
        }
    }
}

static void halving_does_not_overflow(fv_context *fv)
{
    for (int k = 0; k < 8; k++) {
        fv_type type = k % 2 ? FV_F32 : FV_U16;
        double max_value = k % 2 ? FLT_MAX : UINT16_MAX;
        fv_image src = make_filled_image(70, 4, type, 1 + k / 2, max_value),
                 dst = make_filled_image(35, 2, type, 1 + k / 2, 0);
        assert_ok(fv, fv_resize(fv, &src, &dst, FV_BILINEAR));
        assert_elements(&dst, max_value);
    }
}

static void skipped_pixels_do_not_spread(fv_context *fv)
{
    for (int channels = 1; channels <= 4; channels++) {
        fv_image src = make_filled_image(33, 3, FV_F32, channels, 0),
                 dst = make_filled_image(11, 1, FV_F32, channels, 0);
        for (int y = 0; y < 3; y++)
            for (int i = 0; i < 33 * channels; i++)
                ((float *)fv_image_row(&src, y))[i] = y == 1 && i / channels % 3 == 1 ? 7 : NAN;
        assert_ok(fv, fv_resize(fv, &src, &dst, FV_BILINEAR));
        assert_elements(&dst, 7);
    }
}

static void a_crop_keeps_its_surroundings(fv_context *fv)
{
    fv_image src = make_filled_image(40, 9, FV_U8, 1, 1),
             buffer = make_filled_image(64, 6, FV_U8, 1, 0);
    fv_image crop = fv_crop(&buffer, 5, 2, 17, 2);
    assert_ok(fv, fv_resize(fv, &src, &crop, FV_BILINEAR));
    int changed_count = 0;
    for (int i = 0; i < 64 * 6; i++)
        changed_count += ((uint8_t *)buffer.data)[i];
    assert_int_equal(changed_count, 34);
}

static void nan_does_not_spread_in_area_resize(fv_context *fv)
{
    fv_image src = make_filled_image(36, 3, FV_F32, 1, 2),
             dst = make_filled_image(12, 1, FV_F32, 1, 0);
    ((float *)src.data)[3] = NAN;
    assert_ok(fv, fv_resize(fv, &src, &dst, FV_AREA));
    assert_true(get_element(&dst, 0, 0, 0) == 2 && isnan(get_element(&dst, 1, 0, 0)) &&
                get_element(&dst, 2, 0, 0) == 2);
}

/* Stripes of black and white maximise the error that the weights cause, at each kind of ratio. */
static void stripes_are_within_one(fv_context *fv)
{
    const int sizes[][4] = {{21, 513, 20, 512},  {33, 300, 17, 271}, {40, 411, 31, 280},
                            {1270, 301, 20, 61}, {30, 1270, 17, 5},  {1400, 9, 20, 20}};
    for (int i = 0; i < COUNT(sizes); i++) {
        const int *size = sizes[i];
        fv_image src = make_filled_image(size[0], size[1], FV_U8, 1, 0),
                 dst = make_filled_image(size[2], size[3], FV_U8, 1, 0);
        for (int k = 0; k < size[0] * size[1]; k++)
            ((uint8_t *)src.data)[k] = (uint8_t)(k / size[0] % 2 ? 255 : k % size[0] % 7);
        assert_ok(fv, fv_resize(fv, &src, &dst, FV_AREA));
        for (int k = 0; k < size[2] * size[3]; k++) {
            int x = k % size[2], y = k / size[2];
            assert_true(fabs(get_element(&dst, x, y, 0) -
                             compute_expected_resize(&src, size[2], size[3], FV_AREA, x, y, 0)) <
                        1.3);
        }
    }
}

static void a_test_image_has_no_bias(fv_context *fv)
{
    fv_image full_image = load_test_image("camera.png", 1),
             src = fv_crop(&full_image, 150, 100, 200, 150);
    fv_image dst = make_filled_image(73, 61, FV_U8, 1, 0);
    for (fv_interpolation interpolation = FV_BILINEAR; interpolation <= FV_AREA; interpolation++) {
        assert_ok(fv, fv_resize(fv, &src, &dst, interpolation));
        double sum = 0;
        for (int i = 0; i < 73 * 61; i++)
            sum += get_element(&dst, i % 73, i / 73, 0) -
                   compute_expected_resize(&src, 73, 61, interpolation, i % 73, i / 73, 0);
        assert_true(fabs(sum) < 0.03 * 73 * 61);
    }
}

/* An output is infinite exactly where the same resize of an impulse is not 0. */
static void infinities_stay_infinite(fv_context *fv)
{
    enum { WIDTH = 60, HEIGHT = 12 };
    static const int sizes[][2] = {{20, 4}, {12, 12},  {23, 5}, {30, 6},
                                   {45, 9}, {180, 36}, {3, 200}};
    for (int i = 0; i < 4 * COUNT(sizes); i++) {
        int width = sizes[i / 4][0], height = sizes[i / 4][1], channels = i & 2 ? 3 : 1;
        const double values[2] = {1, i % 3 ? INFINITY : -INFINITY};
        fv_image results[2];
        for (int k = 0; k < 2; k++) {
            fv_image src = make_filled_image(WIDTH, HEIGHT, FV_F32, channels, 0);
            for (int index = 0; index < WIDTH * HEIGHT; index += 7)
                set_element(&src, index % WIDTH, index / WIDTH, 0, values[k]);
            results[k] = make_filled_image(width, height, FV_F32, channels, 9);
            assert_ok(fv, fv_resize(fv, &src, &results[k], i & 1 ? FV_AREA : FV_BILINEAR));
        }
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                assert_true(get_element(&results[1], x, y, 0) ==
                            (get_element(&results[0], x, y, 0) ? values[1] : 0));
    }
}

/* Resizing is linear, so pixels of ±FLT_MAX give FLT_MAX times the result for pixels of ±1. */
static void extreme_floats_do_not_overflow(fv_context *fv)
{
    enum { WIDTH = 60, HEIGHT = 24 };
    static const int sizes[][2] = {{21, 5}, {12, 2}, {30, 12}, {45, 19}, {180, 50}, {3, 200}};
    for (int i = 0; i < 4 * COUNT(sizes); i++) {
        int width = sizes[i / 4][0], height = sizes[i / 4][1], channels = i & 2 ? 3 : 1;
        fv_image results[2];
        for (int k = 0; k < 2; k++) {
            fv_image src = make_filled_image(WIDTH, HEIGHT, FV_F32, channels, k ? FLT_MAX : 1);
            for (int index = 0; index < WIDTH * HEIGHT; index += 7)
                set_element(&src, index % WIDTH, index / WIDTH, 0, k ? -FLT_MAX : -1);
            results[k] = make_filled_image(width, height, FV_F32, channels, 9);
            assert_ok(fv, fv_resize(fv, &src, &results[k], i & 1 ? FV_AREA : FV_BILINEAR));
        }
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                assert_true(fabs(get_element(&results[1], x, y, 0) / FLT_MAX -
                                 get_element(&results[0], x, y, 0)) < 1e-6);
    }
}

static void area_narrows_a_wide_image_into_a_tall_one(fv_context *fv)
{
    enum { LONG_SIDE = 800, SHORT_SIDE = 8, RATIO = LONG_SIDE / SHORT_SIDE };
    static const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    for (int i = 0; i < COUNT(types); i++) {
        fv_image src = make_noise_image(LONG_SIDE, SHORT_SIDE, types[i], 2, 1);
        fv_image dst = make_filled_image(SHORT_SIDE, LONG_SIDE, types[i], 2, 0);
        assert_ok(fv, fv_resize(fv, &src, &dst, FV_AREA));
        for (int index = 0; index < SHORT_SIDE * LONG_SIDE; index += 3) {
            int x = index % SHORT_SIDE, y = index / SHORT_SIDE;
            double expected = 0;
            for (int k = 0; k < RATIO; k++)
                expected += get_element(&src, x * RATIO + k, y / RATIO, index % 2) / RATIO;
            assert_true(fabs(get_element(&dst, x, y, index % 2) - expected) <
                        (types[i] == FV_F32 ? 0.01 : 0.6));
        }
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"nearest", generate_nearest, call_operation, compute_expected, SIZED_BY_CALLER,
         .trials = 24, .max_width = 100},
        {"bilinear", generate_bilinear, call_operation, compute_expected, SIZED_BY_CALLER,
         .max_width = 100},
        {"wide_bilinear", generate_wide_bilinear, call_operation, compute_expected, SIZED_BY_CALLER,
         .max_width = 40, .max_height = 6},
        {"area", generate_area, call_operation, compute_expected, SIZED_BY_CALLER, .trials = 24,
         .max_width = 70},
        {"rational", generate_rational, call_operation, compute_expected, SIZED_BY_CALLER,
         .trials = 48, .max_width = 80, .max_height = 20},
        {"frame", generate_frame_case, call_frame, compute_expected_frame,
         SIZED_BY_CALLER | NO_WINDOWS, .max_width = 70},
        {"corners", generate_aligned, call_aligned, compute_expected_aligned, SIZED_BY_CALLER,
         .trials = 8, .max_width = 70}};
    static const unit_test unit_tests[] = {UNIT_TEST(nearest_does_not_drift),
                                           UNIT_TEST(constants_are_preserved),
                                           UNIT_TEST(infinities_stay_infinite),
                                           UNIT_TEST(extreme_floats_do_not_overflow),
                                           UNIT_TEST(area_narrows_a_wide_image_into_a_tall_one),
                                           UNIT_TEST(halving_does_not_overflow),
                                           UNIT_TEST(skipped_pixels_do_not_spread),
                                           UNIT_TEST(a_crop_keeps_its_surroundings),
                                           UNIT_TEST(nan_does_not_spread_in_area_resize),
                                           {"stripes_are_within_one", stripes_are_within_one, true},
                                           UNIT_TEST(a_test_image_has_no_bias)};
    REGISTER_TESTS(operations, unit_tests);
}
