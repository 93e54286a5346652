#include "tests/harness/harness.h"

typedef struct {
    int diameter;
    double sigma_color, sigma_space;
} bilateral_params;

static void generate_case(trial *t)
{
    bilateral_params *params = GET_PARAMS(t, bilateral_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U16);
    int channels = type == FV_U8 ? RANDOM_CHOICE(t, 1, 3) : 1;
    fv_image *src = add_input(t, t->width, t->height, type, channels);
    /* Low contrast with rare outliers mixes the blocks with and without large distances. */
    int range = type == FV_U8 ? RANDOM_CHOICE(t, 0, 12, 22, 64) : 0;
    for (int i = 0; range && i < t->width * t->height * channels; i++)
        if (random_index(t, 300))
            set_element(src, i / channels % t->width, i / channels / t->width, i % channels,
                        190 + random_index(t, range));
    add_output(t, t->width, t->height, type, channels);
    generate_border(t, type, false);
    t->tolerance[0] = 1;
    params->diameter = random_int(t, 0, random_index(t, 3) ? 5 : 9);
    params->sigma_color =
        random_real(t, 0.01, type == FV_U16 ? 40000 : RANDOM_CHOICE(t, 50, 50, 75, 300));
    params->sigma_space = random_real(t, 0.01, params->diameter ? 10 : 2);
}

/* Diameters on both sides of the limit of integer sums. */
static void generate_large_case(trial *t)
{
    generate_case(t);
    bilateral_params *params = GET_PARAMS(t, bilateral_params);
    params->diameter = t->is_sweep ? 7 : has_slow_oracle(t) ? 1 : random_int(t, 18, 21);
}

static fv_status call_bilateral(fv_context *fv, trial *t)
{
    const bilateral_params *params = GET_PARAMS(t, bilateral_params);
    return fv_bilateral(fv, &t->in[0], &t->out[0], params->diameter, params->sigma_color,
                        params->sigma_space, t->border);
}

static double compute_expected(const trial *t, int output, int x, int y, int channel)
{
    (void)output;
    const bilateral_params *params = GET_PARAMS(t, bilateral_params);
    const fv_image *src = &t->in[0];
    int radius = (int)fmax(
        params->diameter ? floor(params->diameter / 2.0) : rint(1.5 * params->sigma_space), 1);
    if (src->type == FV_U16 && !get_element(src, x, y, 0))
        return 0;
    double sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            double value = get_border_element(src, &t->border, x + dx, y + dy, channel),
                   distance = 0;
            if (dx * dx + dy * dy > radius * radius || (src->type == FV_U16 && !value))
                continue;
            for (int c = 0; c < src->channels; c++)
                distance += fabs(get_border_element(src, &t->border, x + dx, y + dy, c) -
                                 get_element(src, x, y, c));
            double weight = exp(-(dx * dx + dy * dy) / (2 * pow(params->sigma_space, 2)) -
                                pow(distance / params->sigma_color, 2) / 2);
            sum += weight * value;
            total += weight;
        }
    }
    return sum / total;
}

/* The rounding errors of the weights add up when all taps are equal. The diameters are the largest
 * of each method. */
static void isolated_pixels_are_within_1(fv_context *fv)
{
    const struct {
        int diameter, tap_count, min_sigma, max_sigma, sigma_step;
    } methods[] = {{5, 12, 40, 110, 1}, {19, 252, 50, 56, 5}, {21, 316, 55, 56, 1}};
    for (int i = 0; i < COUNT(methods); i++) {
        int spacing = methods[i].diameter / 2 + 1;
        fv_image src = make_filled_image(spacing * 256, 1, FV_U8, 1, 0),
                 dst = make_filled_image(spacing * 256, 1, FV_U8, 1, 0);
        for (int value = 0; value < 256; value++)
            set_element(&src, spacing * value, 0, 0, value);
        for (int sigma = methods[i].min_sigma; sigma < methods[i].max_sigma;
             sigma += methods[i].sigma_step) {
            assert_ok(fv, fv_bilateral(fv, &src, &dst, methods[i].diameter, sigma, 1e6,
                                       fv_border_constant(0)));
            for (int value = 0; value < 256; value++) {
                double total = 1 + methods[i].tap_count * exp(-0.5 * value * value / sigma / sigma);
                assert_true(fabs(get_element(&dst, spacing * value, 0, 0) - round(value / total)) <=
                            1);
            }
        }
    }
}

/* Taps on both sides of the centre make the mean small, so their rounding errors count in full. */
static void opposite_taps_are_within_1(fv_context *fv)
{
    fv_image src = make_filled_image(5 * 64, 5, FV_U8, 1, 0),
             dst = make_filled_image(5 * 64, 5, FV_U8, 1, 0);
    for (int sigma = 45; sigma <= 75; sigma += 3) {
        for (int center = 60; center < 128; center += 11) {
            for (int i = 0; i < 25 * 64; i++)
                set_element(&src, i / 25 * 5 + i % 5, i / 5 % 5, 0,
                            i % 25 == 12  ? center
                            : i % 25 < 12 ? 0
                                          : 255 - i / 25);
            assert_ok(fv, fv_bilateral(fv, &src, &dst, 5, sigma, 1e6, fv_border_constant(0)));
            for (int block = 0; block < 64; block++) {
                double high = 255 - block,
                       low_weight = 6 * exp(-0.5 * pow((double)center / sigma, 2)),
                       high_weight = 6 * exp(-0.5 * pow((high - center) / sigma, 2));
                double expected = (center + high * high_weight) / (1 + low_weight + high_weight);
                assert_true(fabs(get_element(&dst, 5 * block + 2, 2, 0) - round(expected)) <= 1);
            }
        }
    }
}

typedef struct {
    fv_image src, dst;
} image_pair;

static fv_status filter_with_sigma(fv_context *fv, const void *sigma_color, void *user)
{
    image_pair *images = user;
    return fv_bilateral(fv, &images->src, &images->dst, 5, *(const double *)sigma_color, 3,
                        fv_border_of(FV_BORDER_REFLECT));
}

/* The sigmas are on both sides of the limits of the table method. The width spans three tiles. */
static void variable_sigmas_give_the_direct_bytes(fv_context *fv)
{
    const double sigmas[] = {40, 200, 60, 10};
    for (int channels = 1; channels <= 3; channels += 2) {
        image_pair recorded = {make_noise_image(310, 11, FV_U8, channels, 1),
                               make_filled_image(310, 11, FV_U8, channels, 0)},
                   direct = {recorded.src, make_filled_image(310, 11, FV_U8, channels, 0)};
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        fv_pipeline_input(pipeline, &recorded.src);
        fv_slot slot =
            fv_pipeline_parameters(pipeline, filter_with_sigma, &recorded, sigmas, sizeof *sigmas);
        assert_ok(fv, fv_pipeline_finish(pipeline));
        for (int i = 0; i < COUNT(sigmas); i++) {
            assert_ok(fv, fv_pipeline_set_parameters(pipeline, slot, &sigmas[i], sizeof *sigmas));
            assert_ok(fv, fv_pipeline_run(pipeline));
            assert_ok(fv, filter_with_sigma(fv, &sigmas[i], &direct));
            assert_same_image(&recorded.dst, &direct.dst);
        }
        fv_pipeline_destroy(pipeline);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"bilateral", generate_case, call_bilateral, compute_expected, IN_PLACE, .trials = 50,
         .max_width = 200, .max_height = 10},
        {"large_bilateral", generate_large_case, call_bilateral, compute_expected,
         IN_PLACE | COST_BY_INPUT, .trials = 12, .max_width = 24, .max_height = 4}};
    static const unit_test unit_tests[] = {
        {"isolated_pixels_are_within_1", isolated_pixels_are_within_1, true},
        {"opposite_taps_are_within_1", opposite_taps_are_within_1, true},
        UNIT_TEST(variable_sigmas_give_the_direct_bytes)};
    REGISTER_TESTS(operations, unit_tests);
}
