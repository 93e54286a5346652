/* Tests of fv_sum() and fv_mean_stddev(). */
#include "tests/statistics/masked.h"

/* The harness stores doubles as raw U64. */
static void generate_sum(trial *t)
{
    add_raw_output(t, (size_t)generate_masked(t, RANDOM_CHOICE(t, 1, 1, 2, 3, 4))->channels,
                   FV_U64);
}

static void generate_mean(trial *t)
{
    generate_sum(t);
    add_raw_output(t, (size_t)t->in[0].channels, FV_U64);
}

static fv_status call_sum(fv_context *fv, trial *t)
{
    return fv_sum(fv, &t->in[0], get_mask(t), t->out[0].data);
}

static fv_status call_mean(fv_context *fv, trial *t)
{
    return fv_mean_stddev(fv, &t->in[0], get_mask(t), t->out[0].data, t->out[1].data);
}

static double sum_powers(const trial *t, int channel, double center, int power)
{
    double sum = 0;
    for (int y = 0; y < t->height; y++)
        for (int x = 0; x < t->width; x++)
            sum += is_included(t, x, y) ? pow(get_element(&t->in[0], x, y, channel) - center, power)
                                        : 0;
    return sum;
}

static void verify_sum(const trial *t)
{
    const double *sums_or_means = t->out[0].data, *stddevs = t->out[1].data;
    for (int c = 0; c < t->in[0].channels; c++) {
        double sum = sum_powers(t, c, 0, 1), pixel_count = fmax(sum_powers(t, c, 0, 0), 1);
        if (t->outputs == 1) {
            assert_true(fabs(sums_or_means[c] - sum) <= (t->in[0].type == FV_F32 ? 1e-6 : 0));
            continue;
        }
        assert_true(fabs(sums_or_means[c] - sum / pixel_count) < 1e-9);
        assert_true(fabs(stddevs[c] - sqrt(sum_powers(t, c, sum / pixel_count, 2) / pixel_count)) <
                    1e-7);
    }
}

static void sums_of_the_maximum_value_are_exact(fv_context *fv)
{
    static const fv_type types[] = {FV_U8, FV_U16, FV_S16};
    for (int i = 0; i < 2 * COUNT(types); i++) {
        double type_max = get_type_max(types[i / 2]), sum, mean, stddev;
        fv_image src = make_filled_image(1024, 300, types[i / 2], 1, type_max);
        fv_image mask = make_filled_image(1024, 300, FV_U8, 1, 1);
        assert_ok(fv, fv_sum(fv, &src, i % 2 ? &mask : NULL, &sum));
        assert_ok(fv, fv_mean_stddev(fv, &src, i % 2 ? &mask : NULL, &mean, &stddev));
        assert_true(sum == type_max * 1024 * 300 && mean == type_max && stddev == 0);
    }
}

static void stddev_is_exact_with_a_large_mean(fv_context *fv)
{
    fv_image src = ROW(FV_U16, 65535, 65534);
    double mean, stddev;
    assert_ok(fv, fv_mean_stddev(fv, &src, NULL, &mean, &stddev));
    assert_true(mean == 65534.5 && stddev == 0.5);
}

static void float_stddev_is_accurate_with_a_large_mean(fv_context *fv)
{
    enum { WIDTH = 203, HEIGHT = 50 };
    fv_image src = make_filled_image(WIDTH, HEIGHT, FV_F32, 3, 0);
    fv_image mask = make_filled_image(WIDTH, HEIGHT, FV_U8, 1, 1);
    const double offsets[3] = {1e6, -5e5, 0};
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        set_element(&src, i / 3 % WIDTH, i / 3 / WIDTH, i % 3, offsets[i % 3] + i / 3 % 2 * 0.0625);
    for (int pass = 0; pass < 2; pass++) {
        double means[3], stddevs[3];
        assert_ok(fv, fv_mean_stddev(fv, &src, pass ? &mask : NULL, means, stddevs));
        for (int c = 0; c < 3; c++)
            assert_true(means[c] == offsets[c] + 0.03125 && fabs(stddevs[c] - 0.03125) < 1e-12);
        for (int y = 0; y < HEIGHT; y++) { /* the masked pixels must not become pivots */
            set_element(&src, 0, y, 0, 1e30);
            set_element(&mask, 0, y, 0, 0);
        }
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"sum", generate_sum, call_sum, NULL, NO_WINDOWS, verify_sum},
        {"mean_stddev", generate_mean, call_mean, NULL, NO_WINDOWS, verify_sum}};
    static const unit_test unit_tests[] = {UNIT_TEST(sums_of_the_maximum_value_are_exact),
                                           UNIT_TEST(stddev_is_exact_with_a_large_mean),
                                           UNIT_TEST(float_stddev_is_accurate_with_a_large_mean)};
    REGISTER_TESTS(operations, unit_tests);
}
