/* Tests of the raw pipeline and its statistics. */
#include "tests/harness/harness.h"

typedef struct {
    fv_raw_options options;
    fv_format format;
    bool has_shading, has_statistics;
    int width;
    uint16_t curve[9];
} raw_params;

static void generate_raw(trial *t)
{
    raw_params *params = GET_PARAMS(t, raw_params);
    fv_raw_options *options = &params->options;
    *options = fv_raw_defaults();
    int width = params->width = (int)fmax(t->width, 2), height = (int)fmax(t->height, 2);
    bool is_packed = random_index(t, 2) && width < 30000;
    int bits = options->bits = is_packed ? 8 + 2 * random_index(t, 4) : 8 + random_index(t, 9);
    int group = bits == 8 ? 1 : bits == 12 ? 2 : 4;
    options->width = width;
    options->order = random_int(t, FV_RGGB, FV_BGGR);
    options->method = random_index(t, 4);
    for (int i = 0; i < 9; i++) {
        options->black[i % 4] = random_int(t, 0, 1 << (bits - 3));
        options->gains[i % 3] = random_real(t, 0.5, 2);
        options->matrix[i] = i % 4 ? random_real(t, -0.7, 0.2) : random_real(t, 0.8, 2.5);
        params->curve[i] = (uint16_t)(8000 * i + random_index(t, 1500));
    }
    options->gamma = random_index(t, 3) ? random_real(t, 0.25, 4) : 1;
    options->curve_size = random_index(t, 3) ? 0 : 2 + random_index(t, 8);
    options->zone_columns = random_int(t, 1, 16);
    options->zone_rows = random_int(t, 1, 16);
    fv_image *src = add_input(t, is_packed ? (width + group - 1) / group * group * bits / 8 : width,
                              height, is_packed ? FV_U8 : FV_U16, 1);
    for (int i = 0; !is_packed && i < width * height; i++)
        set_element(src, i % width, i / width, 0,
                    (int)get_element(src, i % width, i / width, 0) >> (16 - bits));
    params->has_shading = random_index(t, 2);
    if (params->has_shading) {
        int columns = 1 + random_index(t, 9), rows = 1 + random_index(t, 5);
        fv_image *grid = add_input(t, columns, rows, FV_F32, RANDOM_CHOICE(t, 1, 4));
        for (int i = 0; i < columns * rows * grid->channels; i++)
            set_element(grid, i % columns, i / columns % rows, i / columns / rows,
                        random_uniform(t, 0.5, 1.5));
    }
    params->format = RANDOM_CHOICE(t, FV_RGB, FV_RGB, FV_BGR, FV_GRAY);
    int shift = options->method == FV_DEMOSAIC_BINNING;
    add_output(t, width >> shift, height >> shift, RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16),
               params->format == FV_GRAY ? 1 : 3);
    t->tolerance[0] = 1;
}

static fv_status call_raw(fv_context *fv, trial *t)
{
    raw_params *params = GET_PARAMS(t, raw_params);
    fv_raw_options options = params->options;
    options.shading = params->has_shading ? &t->in[1] : NULL;
    options.curve = options.curve_size ? params->curve : NULL;
    return fv_develop_raw(fv, &t->in[0], &t->out[0], params->has_statistics ? t->out[1].data : NULL,
                          params->format, options);
}

static int get_site(const fv_raw_options *options, int x, int y)
{
    static const char *const patterns[] = {"0123", "1032", "2301", "3210"};
    return options->method == FV_DEMOSAIC_NONE
               ? 0
               : patterns[options->order - FV_RGGB][(y & 1) * 2 + (x & 1)] - '0';
}

static int get_color(const fv_raw_options *options, int x, int y)
{
    return "\0\1\1\2"[get_site(options, x, y)];
}

static int read_sample(const fv_image *src, int bits, int x, int y)
{
    if (src->type == FV_U16 || bits <= 8)
        return (int)get_element(src, x, y, 0);
    int group = bits == 12 ? 2 : 4, sample = 0;
    const uint8_t *bytes = (const uint8_t *)fv_image_row(src, y) + x / group * group * bits / 8;
    for (int k = 0; k < bits - 8; k++) {
        int bit = x % group * (bits - 8) + k;
        sample |= (bytes[group + bit / 8] >> bit % 8 & 1) << k;
    }
    return sample | bytes[x % group] << (bits - 8);
}

static double compute_sample(const trial *t, int x, int y)
{
    const raw_params *params = GET_PARAMS(t, raw_params);
    const fv_raw_options *options = &params->options;
    x = get_border_index(FV_BORDER_REFLECT, x, params->width);
    y = get_border_index(FV_BORDER_REFLECT, y, t->in[0].height);
    int site = get_site(options, x, y), black = options->black[site];
    double shading = !params->has_shading;
    for (int i = 0; params->has_shading && i < 4; i++) {
        const fv_image *grid = &t->in[1];
        double u = x * (grid->width - 1.0) / (params->width - 1),
               v = y * (grid->height - 1.0) / (t->in[0].height - 1);
        int column = (int)u + i % 2, row = (int)v + i / 2;
        if (column < grid->width && row < grid->height)
            shading += (1 - fabs(u - column)) * (1 - fabs(v - row)) *
                       get_element(grid, column, row, site % grid->channels);
    }
    return clamp(options->gains[get_color(options, x, y)] * shading *
                     (read_sample(&t->in[0], options->bits, x, y) - black) /
                     ((1 << options->bits) - 1 - black),
                 0, 1);
}

static double compute_directional_green(const trial *t, int x, int y)
{
    double center = compute_sample(t, x, y), sum = 0, total_weight = 0;
    if (get_color(&GET_PARAMS(t, raw_params)->options, x, y) == 1)
        return center;
    for (int dx = 0, dy = 1; dx < 2; dx++, dy--) {
        double before = compute_sample(t, x - dx, y - dy),
               after = compute_sample(t, x + dx, y + dy);
        double curvature = 2 * center - compute_sample(t, x - 2 * dx, y - 2 * dy) -
                           compute_sample(t, x + 2 * dx, y + 2 * dy);
        double weight = 1 / (pow(fabs(before - after) + fabs(curvature), 2) + 0x1p-14);
        sum += weight * ((before + after) / 2 + curvature / 4);
        total_weight += weight;
    }
    return sum / total_weight;
}

static double interpolate_color(const trial *t, int x, int y, int color)
{
    const fv_raw_options *options = &GET_PARAMS(t, raw_params)->options;
    bool is_binned = options->method == FV_DEMOSAIC_BINNING,
         is_edge_aware = options->method == FV_DEMOSAIC_EDGE_AWARE;
    if (options->method == FV_DEMOSAIC_NONE || (!is_binned && get_color(options, x, y) == color))
        return compute_sample(t, x, y);
    double green = is_edge_aware ? compute_directional_green(t, x, y) : 0, sum = 0, count = 0;
    for (int i = 0; i < (is_binned ? 4 : 9); i++) {
        int u = is_binned ? 2 * x + i % 2 : x + i % 3 - 1,
            v = is_binned ? 2 * y + i / 2 : y + i / 3 - 1;
        if (get_color(options, u, v) == color) {
            sum +=
                compute_sample(t, u, v) - (is_edge_aware ? compute_directional_green(t, u, v) : 0);
            count++;
        }
    }
    return green + sum / count;
}

static double apply_curve(const raw_params *params, double value)
{
    int segments = params->options.curve_size - 1;
    value = clamp(value, 0, 1);
    if (segments < 0)
        return pow(value, 1 / params->options.gamma);
    int i = (int)fmin(value * segments, segments - 1);
    return (params->curve[i] + (params->curve[i + 1] - params->curve[i]) * (value * segments - i)) /
           65535;
}

/* The curve's value that is nearest to the result, among inputs within 2⁻¹⁴ of the exact one. */
static double compute_expected_raw(const trial *t, int output, int x, int y, int c)
{
    const raw_params *params = GET_PARAMS(t, raw_params);
    const double *matrix = params->options.matrix;
    double linear = 0, max_value = get_type_max(t->out[output].type);
    for (int k = 0; k < 3; k++)
        linear += interpolate_color(t, x, y, k) *
                  (params->format == FV_GRAY
                       ? 0.2126 * matrix[k] + 0.7152 * matrix[3 + k] + 0.0722 * matrix[6 + k]
                       : matrix[3 * (params->format == FV_BGR ? 2 - c : c) + k]);
    return clamp(get_element(&t->out[0], x, y, c),
                 max_value * apply_curve(params, linear - 0x1p-14),
                 max_value * apply_curve(params, linear + 0x1p-14));
}

static void generate_statistics(trial *t)
{
    generate_raw(t);
    GET_PARAMS(t, raw_params)->has_statistics = true;
    add_raw_output(t, sizeof(fv_raw_statistics) / sizeof(uint64_t), FV_U64);
}

static void verify_statistics(const trial *t)
{
    const raw_params *params = GET_PARAMS(t, raw_params);
    const fv_raw_options *options = &params->options;
    const fv_raw_statistics *actual = t->out[1].data;
    double sums[FV_MAX_RAW_ZONES][3] = {0};
    /* The minimum and maximum counts of green samples in each bin, given their rounding. */
    uint32_t counts[FV_MAX_RAW_ZONES][3] = {0}, min_counts[256] = {0}, max_counts[256] = {0};
    int width = params->width, height = t->in[0].height;
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width;
        int color = options->method == FV_DEMOSAIC_NONE ? 1 : get_color(options, x, y);
        int zone = y / 2 * options->zone_rows / ((height + 1) / 2) * options->zone_columns +
                   x / 2 * options->zone_columns / ((width + 1) / 2);
        double sample = compute_sample(t, x, y);
        sums[zone][color] += 65535 * sample;
        counts[zone][color]++;
        min_counts[(int)fmin(256 * sample + 1e-3, 255)] += color == 1;
        max_counts[(int)clamp(256 * sample - 1e-3, 0, 255)] += color == 1;
    }
    assert_memory_equal(actual->counts, counts, sizeof counts);
    for (int zone = 0; zone < FV_MAX_RAW_ZONES; zone++)
        for (int c = 0; c < 3; c++)
            assert_true(fabs((double)actual->sums[zone][c] - sums[zone][c]) <=
                        1.1 * counts[zone][c]);
    for (uint32_t bin = 0, low = 0, high = 0, total = 0; bin < 256; bin++) {
        low += min_counts[bin];
        high += max_counts[bin];
        total += actual->histogram[bin];
        assert_true(low <= total && total <= high);
    }
}

static void a_frame_is_converted_from_rgb(fv_context *fv)
{
    fv_image src = make_noise_image(71, 37, FV_U16, 1, 1),
             rgb = make_filled_image(71, 37, FV_U8, 3, 0);
    fv_raw_options options = fv_raw_defaults();
    options.order = FV_GBRG;
    options.bits = 16;
    fv_raw_statistics *statistics = allocate_test_memory(2 * sizeof *statistics);
    fv_frame frames[2], rendered = fv_image_frame(&rgb, FV_RGB);
    for (int i = 0; i < 2; i++)
        frames[i] = fv_wrap_frame(allocate_test_memory(72 * 57), 71, 37, 0, FV_NV12, FV_BT709,
                                  FV_LIMITED_RANGE);
    assert_ok(fv, fv_develop_raw_frame(fv, &src, &rendered, &statistics[0], options));
    assert_ok(fv, fv_convert_frame(fv, &rendered, &frames[0]));
    use_serial_workers(fv, 3);
    assert_ok(fv, fv_develop_raw_frame(fv, &src, &frames[1], &statistics[1], options));
    for (int plane = 0; plane < 2; plane++)
        assert_same_image(&frames[0].planes[plane], &frames[1].planes[plane]);
    assert_memory_equal(&statistics[0], &statistics[1], sizeof *statistics);
}

static void bad_packing_is_rejected(fv_context *fv)
{
    fv_image src = make_filled_image(8, 2, FV_U8, 1, 0), dst = make_filled_image(4, 2, FV_U8, 3, 7);
    fv_raw_options options = fv_raw_defaults();
    options.order = FV_RGGB;
    options.bits = 10;
    assert_rejected(fv, FV_ERROR_SHAPE, "groups of 5",
                    fv_develop_raw(fv, &src, &dst, NULL, FV_RGB, options));
    options.width = 5;
    assert_rejected(fv, FV_ERROR_RANGE, "options.width",
                    fv_develop_raw(fv, &src, &dst, NULL, FV_RGB, options));
    options.bits = 11;
    assert_rejected(fv, FV_ERROR_RANGE, "options.bits",
                    fv_develop_raw(fv, &src, &dst, NULL, FV_RGB, options));
    assert_elements(&dst, 7);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"develop_raw", generate_raw, call_raw, compute_expected_raw, .trials = 50, .max_width = 75,
         .max_height = 12},
        {"raw_statistics", generate_statistics, call_raw, NULL, NO_WINDOWS, verify_statistics,
         .trials = 12, .max_width = 75, .max_height = 12}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_frame_is_converted_from_rgb),
                                           UNIT_TEST(bad_packing_is_rejected)};
    REGISTER_TESTS(operations, unit_tests);
}
