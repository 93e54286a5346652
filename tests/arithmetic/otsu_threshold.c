/* Tests of fv_threshold_otsu(). */
#include "tests/harness/harness.h"

static void generate_otsu(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    add_raw_output(t, 1, FV_S32);
    *GET_PARAMS(t, fv_threshold_mode) =
        (fv_threshold_mode)random_int(t, FV_BINARY, FV_BINARY_INVERSE);
}

static fv_status call_otsu(fv_context *fv, trial *t)
{
    return fv_threshold_otsu(fv, t->in, t->out, t->out[1].data, 200,
                             *GET_PARAMS(t, fv_threshold_mode));
}

/* The variance between the pixels up to `threshold` and the rest, times the squared pixel count. */
static double compute_class_variance(const fv_image *src, int threshold)
{
    double counts[2] = {0}, sums[2] = {0};
    for (int i = 0; i < src->width * src->height; i++) {
        double value = get_element(src, i % src->width, i / src->width, 0);
        counts[value > threshold]++;
        sums[value > threshold] += value;
    }
    double mean_difference = counts[0] && counts[1] ? sums[1] / counts[1] - sums[0] / counts[0] : 0;
    return counts[0] * counts[1] * mean_difference * mean_difference;
}

static double compute_expected_mask(const trial *t, int output, int x, int y, int)
{
    double threshold = get_element(&t->out[1], 0, 0, 0);
    if (output == 1)
        return NAN; /* verify_threshold() checks it */
    return (get_element(t->in, x, y, 0) > threshold) ==
                   (*GET_PARAMS(t, fv_threshold_mode) == FV_BINARY)
               ? 200
               : 0;
}

static void verify_threshold(const trial *t)
{
    double variance = compute_class_variance(t->in, (int)get_element(&t->out[1], 0, 0, 0));
    for (int threshold = 0; threshold < 256; threshold += 3)
        assert_true(compute_class_variance(t->in, threshold) <= variance * (1 + 1e-12));
}

TEST_SUITE
{
    static const operation operations[] = {{"threshold_otsu", generate_otsu, call_otsu,
                                            compute_expected_mask, IN_PLACE | NO_WINDOWS,
                                            verify_threshold, .trials = 16}};
    register_tests(operations, COUNT(operations), NULL, 0);
}
