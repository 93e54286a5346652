#include "tests/harness/harness.h"

enum { FOREGROUND, MODEL };
enum { WEIGHT, MEAN, VARIANCE };

static const double field_scales[] = {32768, 128, 256};

static int16_t *get_field(const fv_image *model, int x, int y, int mode, int field)
{
    /* The vectors of a block that precede the field's plane, are in it, and precede the field. */
    static const int layout[3][3][3] = {{{0, 4, 0}, {0, 4, 1}, {0, 4, 2}},
                                        {{0, 4, 3}, {5, 2, 0}, {5, 2, 1}},
                                        {{4, 1, 0}, {7, 2, 0}, {7, 2, 1}}};
    const int *vectors = layout[mode][field];
    int index = (model->width / 6 * vectors[0] + x / 8 * vectors[1] + vectors[2]) * 8 + x % 8;
    return (int16_t *)fv_image_row(model, y) + index;
}

static void generate_case(trial *t)
{
    fv_background_options *options = GET_PARAMS(t, fv_background_options);
    const fv_image *frame = add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    fv_image *model = add_updated(t, (t->width + 7) / 8 * 6, t->height, FV_U64, 3);
    /* Weights of at most 0.6, 0.3 and 0.1, in order, and means near the pixel. In two rows
     * of three, most blocks of eight pixels match their first or their second mode. */
    for (int i = 0; i < t->width * t->height * 3; i++) {
        int mode = i % 3, x = i / 3 % t->width, y = i / 3 / t->width;
        static const double weights[] = {0.6, 0.3, 0.1, 0};
        double spread = mode < 2 && mode == y % 3 && random_index(t, 20) ? 3 : 45;
        *get_field(model, x, y, mode, WEIGHT) =
            (int16_t)(mode == 2 && x / 16 % 2
                          ? 0
                          : 32767 * random_uniform(t, weights[mode + 1], weights[mode]));
        *get_field(model, x, y, mode, MEAN) =
            (int16_t)(128 * clamp(get_element(frame, x, y, 0) + random_uniform(t, -spread, spread),
                                  0, 255));
        *get_field(model, x, y, mode, VARIANCE) = (int16_t)(256 * random_uniform(t, 4, 75));
    }
    *options = fv_background_defaults();
    options->learning_rate = random_real(t, 0, random_index(t, 2) ? 1 : 0.01);
    options->threshold = random_real(t, 0, 40);
    options->match_threshold = random_real(t, 0, 12);
    options->background_ratio = random_real(t, 0.5, 0.99);
}

static fv_status call_background(fv_context *fv, trial *t)
{
    return fv_subtract_background(fv, &t->in[0], &t->out[MODEL], &t->out[FOREGROUND],
                                  *GET_PARAMS(t, fv_background_options));
}

static double read_field(const fv_image *model, int x, int y, int mode, int field)
{
    return *get_field(model, x, y, mode, field) / field_scales[field];
}

/* Zivkovic's equations. Pixels within rounding of a decision are skipped. */
static void verify_pixel(const trial *t, int x, int y)
{
    const fv_background_options *options = GET_PARAMS(t, fv_background_options);
    double pixel = get_element(&t->in[0], x, y, 0), alpha = options->learning_rate, total = 0,
           preceding = 0;
    double expected[3] = {alpha, pixel, options->initial_variance},
           tolerances[3] = {2e-4, 0.01, 0.02};
    bool is_background = false, is_matched = false;
    for (int mode = 0; mode < 3; mode++)
        total += read_field(&t->before[MODEL], x, y, mode, WEIGHT);
    for (int mode = 0; mode < 3; mode++) {
        double weight = read_field(&t->before[MODEL], x, y, mode, WEIGHT),
               mean = read_field(&t->before[MODEL], x, y, mode, MEAN);
        double variance = read_field(&t->before[MODEL], x, y, mode, VARIANCE),
               squared = pow(pixel - mean, 2);
        if (fabs(squared - options->threshold * variance) < 1 ||
            fabs(squared - options->match_threshold * variance) < 1 ||
            fabs(preceding - options->background_ratio * total) < 1e-4)
            return;
        is_background |= preceding < options->background_ratio * total &&
                         squared < options->threshold * variance;
        preceding += weight;
        if (!is_matched && squared < options->match_threshold * variance) {
            is_matched = true;
            expected[WEIGHT] = fmax(weight * (1 - alpha) - 0.05 * alpha, 0) + alpha;
            double rate = alpha / expected[WEIGHT],
                   rate_error = 0.065 * rate + 2e-4 / expected[WEIGHT];
            expected[MEAN] = mean + rate * (pixel - mean);
            expected[VARIANCE] = clamp(variance + rate * (squared - variance),
                                       options->min_variance, options->max_variance);
            tolerances[MEAN] += rate_error * fabs(pixel - mean);
            tolerances[VARIANCE] += rate_error * fabs(squared - variance) + 0.05 * rate;
        }
    }
    assert_int_equal((int)get_element(&t->out[FOREGROUND], x, y, 0), is_background ? 0 : 255);
    bool has_expected_mode = alpha == 0;
    for (int mode = 0; mode < 3; mode++) {
        bool is_equal = true;
        for (int field = 0; field < 3; field++)
            is_equal &= fabs(read_field(&t->out[MODEL], x, y, mode, field) - expected[field]) <=
                        tolerances[field];
        has_expected_mode |= is_equal;
    }
    assert_true(has_expected_mode);
}

static void verify_update(const trial *t)
{
    for (int i = 0; i < t->width * t->height; i++)
        verify_pixel(t, i % t->width, i / t->width);
    if (GET_PARAMS(t, fv_background_options)->learning_rate == 0)
        assert_same_image(&t->out[MODEL], &t->before[MODEL]);
}

static void two_alternating_values_become_background(fv_context *fv)
{
    fv_image frames[] = {ROW(FV_U8, 0, 100), ROW(FV_U8, 255, 140)}, foreground = ROW(FV_U8, 1, 1);
    fv_image shape = fv_get_background_model_shape(2, 1), other = ROW(FV_U8, 128, 101);
    fv_image model = make_filled_image(shape.width, shape.height, shape.type, shape.channels, 0);
    for (int i = 0; i < 900; i++) {
        assert_ok(fv, fv_subtract_background(fv, &frames[i % 2], &model, &foreground,
                                             fv_background_defaults()));
        assert_elements(&foreground, i < 2 ? 255 : 0);
    }
    assert_ok(fv,
              fv_subtract_background(fv, &other, &model, &foreground, fv_background_defaults()));
    assert_elements(&foreground, 255, 0);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"subtract_background", generate_case, call_background, NULL, NO_WINDOWS, verify_update}};
    static const unit_test unit_tests[] = {UNIT_TEST(two_alternating_values_become_background)};
    REGISTER_TESTS(operations, unit_tests);
}
