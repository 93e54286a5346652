/* Tests of HOG gradients, cells, blocks and descriptors. */
#include "tests/feature/hog_layout.h"

static void generate_gradients(trial *t)
{
    hog_params *params = GET_PARAMS(t, hog_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_S16, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    params->layout.range = random_int(t, 0, 1);
    t->tolerance[0] = t->tolerance[1] = 1;
    t->period[1] = params->layout.range ? 180 : 256;
}

static fv_status call_gradients(fv_context *fv, trial *t)
{
    return fv_hog_gradients(fv, &t->in[0], &t->out[0], &t->out[1],
                            GET_PARAMS(t, hog_params)->layout.range);
}

static double compute_expected_gradient(const trial *t, int output, int x, int y, int c)
{
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    double gx = get_border_element(t->in, &border, x + 1, y, c) -
                get_border_element(t->in, &border, x - 1, y, c);
    double gy = get_border_element(t->in, &border, x, y + 1, c) -
                get_border_element(t->in, &border, x, y - 1, c);
    return output ? atan2(gy, gx) / M_PI * (GET_PARAMS(t, hog_params)->layout.range ? 180 : 128)
                  : hypot(gx, gy);
}

static void generate_cells(trial *t)
{
    hog_params *params = GET_PARAMS(t, hog_params);
    generate_layout(t);
    int16_t *magnitudes = add_input(t, t->width, t->height, FV_S16, 1)->data;
    for (int i = 0, mask = RANDOM_CHOICE(t, -1, 511, 511); i < t->width * t->height; i++)
        magnitudes[i] &= mask;
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width / params->layout.cell_size * params->layout.bins,
               t->height / params->layout.cell_size, FV_F32, 1);
    t->relative_tolerance[0] = t->tolerance[0] = 1e-6;
}

static fv_status call_cells(fv_context *fv, trial *t)
{
    return fv_hog_cells(fv, &t->in[0], &t->in[1], &t->out[0], get_layout(t));
}

static double compute_expected_bin(const trial *t, int output, int x, int y, int c)
{
    const hog_params *params = GET_PARAMS(t, hog_params);
    int size = params->layout.cell_size, bins = params->layout.bins;
    double sum = output;
    for (int i = 0; i < size * size; i++) {
        int column = x / bins * size + i % size, row = y * size + i / size;
        double magnitude = get_element(&t->in[0], column, row, c);
        double position =
            get_element(&t->in[1], column, row, c) / (params->layout.range ? 180 : 256) * bins;
        sum += (magnitude < 0 ? 8191 : fmin(magnitude, 8191)) *
               fmax(1 - fabs(remainder(position - (x % bins + 0.5), bins)), 0);
    }
    return sum;
}

static void add_blocks(trial *t)
{
    add_output(t, count_blocks(t, t->width) * count_block_values(t), count_blocks(t, t->height),
               FV_F32, 1);
}

static void generate_blocks(trial *t)
{
    hog_params *params = GET_PARAMS(t, hog_params);
    generate_layout(t);
    fv_image *cells = add_input(t, t->width / params->layout.cell_size * params->layout.bins,
                                t->height / params->layout.cell_size, FV_F32, 1);
    /* NaN payloads and subnormal results are unspecified, so fuzzed inputs are small integers. */
    for (int i = 0; t->fuzz_parameters && i < cells->width * cells->height; i++)
        ((float *)cells->data)[i] = (float)random_index(t, 3);
    add_blocks(t);
    params->layout.clip =
        params->layout.clip > 0 && params->layout.clip < 1e-6 ? 0 : params->layout.clip;
    t->relative_tolerance[0] = 1e-5;
}

static fv_status call_blocks(fv_context *fv, trial *t)
{
    return fv_hog_blocks(fv, &t->in[0], &t->out[0], get_layout(t));
}

static double compute_expected_block(const trial *t, int output, int x, int y, int c)
{
    const hog_params *params = GET_PARAMS(t, hog_params);
    static double values[16 * 36], length, clipped;
    int count = count_block_values(t), run = params->layout.block_cells * params->layout.bins,
        step = params->layout.block_step;
    bool is_l1 = params->layout.norm == FV_HOG_L1;
    if (x % count == count - 1 || t->out[output].width * t->out[output].height > 50000) {
        length = clipped = 0; /* the harness goes from right to left, unless it samples */
        for (int i = 0; i < count; i++) {
            values[i] = get_element(t->in, x / count * step * params->layout.bins + i % run,
                                    y * step + i / run, c);
            length += is_l1 ? fabs(values[i]) : values[i] * values[i];
        }
        length = (is_l1 ? length : sqrt(length)) + count / 10.0;
        for (int i = 0; i < count; i++)
            clipped = hypot(clipped, fmin(values[i] / length, params->layout.clip));
    }
    double value = values[x % count] / length;
    return params->layout.norm == FV_HOG_L2_HYS
               ? fmin(value, params->layout.clip) / (clipped + 0.001)
               : value;
}

static void generate_descriptor(trial *t)
{
    generate_layout(t);
    GET_PARAMS(t, hog_params)->layout.clip = 0.2;
    add_input(t, t->width, t->height, FV_U8, 1);
    add_blocks(t);
}

static fv_status call_descriptor(fv_context *fv, trial *t)
{
    return fv_hog(fv, &t->in[0], &t->out[0], get_layout(t));
}

static void verify_descriptor(const trial *t)
{
    fv_hog_layout layout = get_layout(t);
    fv_image magnitude = make_filled_image(t->width, t->height, FV_S16, 1, 0);
    fv_image phase = make_filled_image(t->width, t->height, FV_U8, 1, 0);
    fv_image cells = make_filled_image(t->width / layout.cell_size * layout.bins,
                                       t->height / layout.cell_size, FV_F32, 1, 0);
    fv_image blocks = make_filled_image(t->out[0].width, t->out[0].height, FV_F32, 1, 0);
    fv_context *fv = fv_create(NULL);
    assert_ok(fv, fv_hog_gradients(fv, &t->in[0], &magnitude, &phase, layout.range));
    assert_ok(fv, fv_hog_cells(fv, &magnitude, &phase, &cells, layout));
    assert_ok(fv, fv_hog_blocks(fv, &cells, &blocks, layout));
    fv_destroy(fv);
    assert_same_image(&t->out[0], &blocks);
}

static void directions_are_interpolated_cyclically(fv_context *fv)
{
    fv_image magnitude = make_filled_image(8, 2, FV_S16, 1, 10),
             cells = make_filled_image(36, 1, FV_F32, 1, 7);
    fv_image phase = make_image(
        8, 2, FV_U8, 1,
        (const double[]){0, 0, 180, 180, 90, 90, 35, 35, 0, 0, 180, 180, 90, 90, 35, 35});
    fv_hog_layout layout = fv_hog_defaults();
    layout.cell_size = 2;
    assert_ok(fv, fv_hog_cells(fv, &magnitude, &phase, &cells, layout));
    static const double expected[4][9] = {{20, [8] = 20}, {20, [8] = 20}, {[4] = 40}, {0, 30, 10}};
    for (int i = 0; i < 36; i++)
        assert_float_equal(get_element(&cells, i, 0, 0), expected[i / 9][i % 9], 1e-5);
}

static void a_flat_window_has_3780_zeros(fv_context *fv)
{
    fv_image src = make_filled_image(64, 128, FV_U8, 1, 77),
             descriptor = make_filled_image(252, 15, FV_F32, 1, 1);
    assert_ok(fv, fv_hog(fv, &src, &descriptor, fv_hog_defaults()));
    assert_elements(&descriptor, 0);
}

static void bad_layouts_and_sizes_are_rejected(fv_context *fv)
{
    static const fv_hog_layout layouts[] = {
        {0, 9, 1, 2, 1},    {33, 9, 1, 2, 1},       {8, 3, 1, 2, 1}, {8, 37, 1, 2, 1},
        {8, 9, 2, 2, 1},    {8, 9, 1, 5, 1},        {8, 9, 1, 2, 0}, {8, 9, 1, 2, 3},
        {8, 9, 1, 2, 1, 3}, {8, 9, 1, 2, 1, 0, NAN}};
    fv_image src = make_filled_image(14576, 16, FV_U8, 1, 0),
             dst = make_filled_image(10, 2, FV_F32, 1, 0);
    for (int i = 0; i < COUNT(layouts); i++)
        assert_rejected(fv, FV_ERROR_RANGE, "layout.", fv_hog(fv, &src, &dst, layouts[i]));
    assert_rejected(fv, FV_ERROR_SHAPE, "65556 values", fv_hog(fv, &src, &dst, fv_hog_defaults()));
    src.height = 15;
    assert_rejected(fv, FV_ERROR_SHAPE, "too small", fv_hog(fv, &src, &dst, fv_hog_defaults()));
    assert_rejected(fv, FV_ERROR_SHAPE, "must be a multiple",
                    fv_hog_blocks(fv, &dst, &dst, fv_hog_defaults()));
}

TEST_SUITE
{
    static const operation operations[] = {
        {"hog_gradients", generate_gradients, call_gradients, compute_expected_gradient,
         .trials = 12},
        {"hog_cells", generate_cells, call_cells, compute_expected_bin, .trials = 24},
        {"hog_blocks", generate_blocks, call_blocks, compute_expected_block},
        {"hog", generate_descriptor, call_descriptor, NULL, 0, verify_descriptor, .trials = 16}};
    static const unit_test unit_tests[] = {UNIT_TEST(directions_are_interpolated_cyclically),
                                           UNIT_TEST(a_flat_window_has_3780_zeros),
                                           UNIT_TEST(bad_layouts_and_sizes_are_rejected)};
    REGISTER_TESTS(operations, unit_tests);
}
