/* Tests of the threshold, the range test and the adaptive threshold. */
#include "tests/harness/harness.h"

typedef struct {
    int mode;
    double threshold, value;
    double low[FV_MAX_CHANNELS], high[FV_MAX_CHANNELS];
    fv_adaptive_options adaptive;
} threshold_params;

/* Often a value of the image itself, and sometimes outside the type's range. */
static double generate_value(trial *t, int channel)
{
    fv_type type = t->in[0].type;
    if (random_index(t, 2) && !t->fuzz_parameters)
        return get_element(&t->in[0], 0, 0, channel);
    return random_real(t, fmax(get_type_min(type), -1000) - 2, fmin(get_type_max(type), 66000) + 2);
}

static void add_source(trial *t)
{
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U16, FV_S16, FV_F32);
    add_input(t, t->width, t->height, type, 1 + random_index(t, 4));
}

static void generate_threshold(trial *t)
{
    threshold_params *params = GET_PARAMS(t, threshold_params);
    add_source(t);
    add_output(t, t->width, t->height, t->in[0].type, t->in[0].channels);
    params->mode = random_int(t, FV_BINARY, FV_TO_ZERO_INVERSE);
    params->threshold = generate_value(t, 0);
    params->value = random_index(t, 2) ? 255 : generate_value(t, 0);
    t->relative_tolerance[0] = t->in[0].type == FV_F32 && params->mode == FV_TRUNCATE ? 0x1p-23 : 0;
}

static fv_status call_threshold(fv_context *fv, trial *t)
{
    const threshold_params *params = GET_PARAMS(t, threshold_params);
    return fv_threshold(fv, &t->in[0], &t->out[0], params->threshold, params->value,
                        (fv_threshold_mode)params->mode);
}

static double compute_expected_threshold(const trial *t, int output, int x, int y, int c)
{
    const threshold_params *params = GET_PARAMS(t, threshold_params);
    double source = get_element(&t->in[output], x, y, c), threshold = params->threshold,
           value = params->value;
    const double above[] = {value, 0, t->in[0].type == FV_F32 ? threshold : floor(threshold),
                            source, 0};
    const double below[] = {0, value, source, 0, source};
    return (source > threshold ? above : below)[params->mode];
}

static void generate_range(trial *t)
{
    threshold_params *params = GET_PARAMS(t, threshold_params);
    add_source(t);
    add_output(t, t->width, t->height, FV_U8, 1);
    for (int c = 0; c < t->in[0].channels; c++) {
        double first = generate_value(t, c), second = generate_value(t, c);
        params->low[c] = first < second ? first : second;
        params->high[c] = first < second ? second : first;
    }
}

static fv_status call_range(fv_context *fv, trial *t)
{
    const threshold_params *params = GET_PARAMS(t, threshold_params);
    return fv_threshold_range(fv, &t->in[0], &t->out[0], params->low, params->high);
}

static double compute_expected_range(const trial *t, int output, int x, int y, int c)
{
    const threshold_params *params = GET_PARAMS(t, threshold_params);
    for (; c < t->in[output].channels; c++)
        if (get_element(&t->in[0], x, y, c) < params->low[c] ||
            get_element(&t->in[0], x, y, c) > params->high[c])
            return 0;
    return 255;
}

static void generate_adaptive(trial *t)
{
    threshold_params *params = GET_PARAMS(t, threshold_params);
    add_input(t, t->width, t->height, FV_U8, RANDOM_CHOICE(t, 1, 1, 3));
    add_output(t, t->width, t->height, FV_U8, t->in[0].channels);
    generate_border(t, FV_U8, false);
    params->adaptive.size = 2 * random_int(t, 1, 4) + 1;
    params->adaptive.weights = random_int(t, FV_BOX_WEIGHTS, FV_GAUSSIAN_WEIGHTS);
    params->adaptive.inverse = random_index(t, 2);
    params->adaptive.offset = random_real(t, -20, 20);
}

static fv_status call_adaptive(fv_context *fv, trial *t)
{
    const threshold_params *params = GET_PARAMS(t, threshold_params);
    return fv_adaptive_threshold(fv, &t->in[0], &t->out[0], params->adaptive, t->border);
}

/* The mean is within 1, so pixels nearer the threshold are skipped. */
static double compute_expected_adaptive(const trial *t, int output, int x, int y, int c)
{
    const threshold_params *params = GET_PARAMS(t, threshold_params);
    int radius = params->adaptive.size / 2;
    double sigma = 0.3 * (radius - 1) + 0.8, sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            double weight =
                params->adaptive.weights ? exp(-(dx * dx + dy * dy) / (2 * sigma * sigma)) : 1;
            sum += weight * get_border_element(&t->in[output], &t->border, x + dx, y + dy, c);
            total += weight;
        }
    }
    double excess = get_element(&t->in[0], x, y, c) - sum / total + params->adaptive.offset;
    return fabs(excess) < 1.5 ? NAN : 255 * ((excess > 0) != params->adaptive.inverse);
}

static void a_flat_image_passes_only_with_a_positive_offset(fv_context *fv)
{
    static const double offsets[] = {-1, -0.5, 0, 0.5, 1};
    fv_image src = make_filled_image(20, 3, FV_U8, 1, 0),
             dst = make_filled_image(20, 3, FV_U8, 1, 9);
    for (int i = 0; i < COUNT(offsets); i++) {
        assert_ok(fv, fv_adaptive_threshold(fv, &src, &dst, (fv_adaptive_options){5, offsets[i]},
                                            fv_border_constant(0)));
        assert_elements(&dst, offsets[i] > 0 ? 255 : 0);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"threshold", generate_threshold, call_threshold, compute_expected_threshold, IN_PLACE,
         .trials = 100, .max_height = 6},
        {"threshold_range", generate_range, call_range, compute_expected_range, IN_PLACE,
         .trials = 60, .max_height = 6},
        {"adaptive_threshold", generate_adaptive, call_adaptive, compute_expected_adaptive,
         IN_PLACE, .trials = 16, .max_width = 80}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(a_flat_image_passes_only_with_a_positive_offset)};
    REGISTER_TESTS(operations, unit_tests);
}
