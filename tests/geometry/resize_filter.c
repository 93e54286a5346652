/* Resizing with options: every filter, alignment and type. */
#include "tests/geometry/filtering.h"
#include "tests/geometry/resizing.h"

static void generate_resize(trial *t)
{
    fv_resize_options *options = GET_PARAMS(t, fv_resize_options);
    options->interpolation = RANDOM_CHOICE(t, FV_NEAREST, FV_NEAREST_FLOOR, FV_BILINEAR, FV_AREA,
                                           FV_BICUBIC, FV_BICUBIC, FV_BICUBIC, FV_LANCZOS);
    bool is_nearest =
        options->interpolation == FV_NEAREST_FLOOR || options->interpolation == FV_NEAREST;
    options->alignment = is_nearest ? FV_ALIGN_TOP_LEFT : FV_ALIGN_CENTERS;
    options->antialias = !is_nearest && random_index(t, 2);
    if (!is_nearest && options->interpolation != FV_AREA && !options->antialias)
        options->alignment = random_index(t, 3);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U8, FV_U16, FV_S16, FV_F16, FV_F32);
    int channels = 1 + random_index(t, 4);
    int width = generate_source_side(t, t->width, 8),
        height = generate_source_side(t, t->height, 8);
    fv_image *src = add_input(t, width, height, type, channels);
    for (int i = 0; type == FV_F16 && i < width * height * channels; i++)
        set_element(src, i % width, i / width % height, i / width / height,
                    random_uniform(t, -1000, 1000));
    add_output(t, t->width, t->height, type, channels);
    t->tolerance[0] = is_nearest ? 0 : type == FV_F32 ? 3e-3 : 1;
}

/* U8 with four taps on each axis, tall enough for several jobs of the strip kernel. */
static void generate_cubic_resize(trial *t)
{
    *GET_PARAMS(t, fv_resize_options) =
        (fv_resize_options){.interpolation = FV_BICUBIC, .alignment = random_index(t, 3)};
    int channels = 1 + random_index(t, 4), width = generate_source_side(t, t->width, 2),
        height = generate_source_side(t, t->height, 2);
    add_input(t, width, height, FV_U8, channels);
    add_output(t, t->width, t->height, FV_U8, channels);
    t->tolerance[0] = 1;
}

static fv_status call_resize(fv_context *fv, trial *t)
{
    return fv_resize_with_options(fv, &t->in[0], &t->out[0], *GET_PARAMS(t, fv_resize_options));
}

enum { MAX_TAPS = 256 };

/* Lists the source samples of output `index` and their weights, and returns their count. */
static int list_taps(fv_resize_options options, int size, int count, int index,
                     int samples[MAX_TAPS], double weights[MAX_TAPS])
{
    double ratio = (double)size / count, total = 0;
    double position = options.alignment == FV_ALIGN_CENTERS ? (index + 0.5) * ratio - 0.5
                      : options.alignment == FV_ALIGN_TOP_LEFT
                          ? index * ratio
                          : index * (size - 1.0) / fmax(count - 1, 1);
    int radius = (int)(3 * ratio) + 5, tap_count = 0;
    for (int i = (int)position - radius; i <= (int)position + radius; i++) {
        double weight = evaluate_weight(options, i - position, ratio);
        if (weight == 0 || (options.antialias && (i < 0 || i >= size)))
            continue;
        assert_true(tap_count < MAX_TAPS);
        samples[tap_count] = (int)clamp(i, 0, size - 1);
        weights[tap_count++] = weight;
        total += weight;
    }
    for (int i = 0; i < tap_count; i++)
        weights[i] /= total;
    return tap_count;
}

static double compute_filtered(const fv_image *src, const fv_image *dst, fv_resize_options options,
                               int x, int y, int c)
{
    if (options.interpolation == FV_NEAREST_FLOOR)
        return get_element(src, (int)(x * (1 / ((double)dst->width / src->width))),
                           (int)(y * (1 / ((double)dst->height / src->height))), c);
    if (options.interpolation == FV_NEAREST)
        return get_element(src, (int)((int64_t)x * src->width / dst->width),
                           (int)((int64_t)y * src->height / dst->height), c);
    int columns[MAX_TAPS], rows[MAX_TAPS];
    double horizontal[MAX_TAPS], vertical[MAX_TAPS], sum = 0;
    int column_count = list_taps(options, src->width, dst->width, x, columns, horizontal),
        row_count = list_taps(options, src->height, dst->height, y, rows, vertical);
    for (int j = 0; j < row_count; j++)
        for (int i = 0; i < column_count; i++)
            sum += get_element(src, columns[i], rows[j], c) * horizontal[i] * vertical[j];
    return sum;
}

static double compute_expected_filtered(const trial *t, int output, int x, int y, int c)
{
    return compute_filtered(&t->in[0], &t->out[output], *GET_PARAMS(t, fv_resize_options), x, y, c);
}

/* Several chunks, and the order of passes for an output that is much narrower and taller. */
static void wide_sources_match_the_oracle(fv_context *fv)
{
    static const int sizes[][4] = {{700, 3, 1111, 2}, {1500, 4, 570, 3}, {300, 2, 9, 200}};
    for (int i = 0; i < 2 * COUNT(sizes); i++) {
        const int *size = sizes[i / 2];
        fv_resize_options options = {FV_BICUBIC, .antialias = i % 2};
        fv_image src = make_noise_image(size[0], size[1], FV_U8, 1, 5),
                 dst = make_filled_image(size[2], size[3], FV_U8, 1, 0);
        assert_ok(fv, fv_resize_with_options(fv, &src, &dst, options));
        for (int k = 0; k < size[2] * size[3]; k++) {
            int x = k % size[2], y = k / size[2];
            assert_true(fabs(get_element(&dst, x, y, 0) -
                             clamp(compute_filtered(&src, &dst, options, x, y, 0), 0, 255)) < 1);
        }
    }
}

/* These ratios have mirrored rows, which share products, also across the bands of several workers.
 * The narrowest sources are under one window wide, and the last skips rows. */
static void enlargements_are_within_one_at_maximum_contrast(fv_context *fv)
{
    static const int sizes[][4] = {
        {40, 50, 60, 75}, {20, 20, 40, 40}, {12, 24, 36, 72}, {4, 9, 40, 72}, {9, 200, 40, 11}};
    const fv_resize_options options = {FV_BICUBIC};
    for (int i = 0; i < 2 * COUNT(sizes); i++) {
        const int *size = sizes[i / 2];
        int channels = i % 2 ? 3 : 1;
        fv_image src = make_binary_noise_image(size[0], size[1], channels),
                 dst = make_filled_image(size[2], size[3], FV_U8, channels, 0);
        use_test_workers(fv, 1 + i % 3);
        assert_ok(fv, fv_resize_with_options(fv, &src, &dst, options));
        for (int k = 0; k < size[2] * size[3]; k++) {
            int x = k % size[2], y = k / size[2], c = k % channels;
            double exact = clamp(compute_filtered(&src, &dst, options, x, y, c), 0, 255);
            assert_true(fabs(get_element(&dst, x, y, c) - exact) < 0.75 + 0.5);
        }
    }
}

static void a_constant_image_stays_constant(fv_context *fv)
{
    for (int i = 0; i < 16; i++) {
        double value = i & 1 ? 255 : 77;
        fv_image src = make_filled_image(131, 23, FV_U8, 1, value),
                 dst = make_filled_image(i & 2 ? 41 : 200, 9, FV_U8, 1, 0);
        fv_resize_options options = {i & 4 ? FV_BICUBIC : FV_LANCZOS, .antialias = i & 8};
        assert_ok(fv, fv_resize_with_options(fv, &src, &dst, options));
        assert_elements(&dst, value);
    }
}

static void contradictory_options_are_rejected(fv_context *fv)
{
    fv_image src = make_filled_image(4, 4, FV_U8, 1, 1), dst = make_filled_image(2, 2, FV_U8, 1, 9);
    assert_rejected(
        fv, FV_ERROR_RANGE, "antialias",
        fv_resize_with_options(fv, &src, &dst, (fv_resize_options){FV_NEAREST, .antialias = true}));
    assert_rejected(
        fv, FV_ERROR_RANGE, "alignment",
        fv_resize_with_options(fv, &src, &dst, (fv_resize_options){FV_AREA, FV_ALIGN_CORNERS}));
    assert_elements(&dst, 9);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"resize_with_options", generate_resize, call_resize, compute_expected_filtered,
         SIZED_BY_CALLER, .trials = 90, .max_width = 50, .max_height = 11},
        {"resize_bicubic_u8", generate_cubic_resize, call_resize, compute_expected_filtered,
         SIZED_BY_CALLER, .trials = 24, .max_width = 70, .max_height = 90}};
    static const unit_test unit_tests[] = {
        {"wide_sources_match_the_oracle", wide_sources_match_the_oracle, true},
        {"enlargements_are_within_one_at_maximum_contrast",
         enlargements_are_within_one_at_maximum_contrast, true},
        UNIT_TEST(a_constant_image_stays_constant),
        UNIT_TEST(contradictory_options_are_rejected)};
    REGISTER_TESTS(operations, unit_tests);
}
