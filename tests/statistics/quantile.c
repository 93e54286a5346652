/* Tests of fv_percentile() and fv_otsu(). */
#include "tests/harness/harness.h"

typedef struct {
    double percent;
} percentile_params;

static void generate_case(trial *t)
{
    fv_image *counts = add_raw_input(t, (size_t)t->width, FV_U32);
    for (int i = 0; i < t->width; i++)
        set_element(counts, i, 0, 0, random_index(t, 3) ? random_index(t, 100000) : 0);
    add_raw_output(t, 1, FV_S32);
    GET_PARAMS(t, percentile_params)->percent = random_real(t, 0, 100);
}

static fv_status call_percentile(fv_context *fv, trial *t)
{
    return fv_percentile(fv, t->in[0].data, t->width, t->out[0].data,
                         GET_PARAMS(t, percentile_params)->percent);
}

static fv_status call_otsu(fv_context *fv, trial *t)
{
    return fv_otsu(fv, t->in[0].data, t->width, t->out[0].data);
}

static double compute_moment(const trial *t, int first_bin, int end_bin, int power)
{
    double sum = 0;
    for (int i = first_bin; i < end_bin; i++)
        sum += pow(i, power) * get_element(&t->in[0], i, 0, 0);
    return sum;
}

static void verify_percentile(const trial *t)
{
    const percentile_params *params = GET_PARAMS(t, percentile_params);
    int bin = *(const int *)t->out[0].data;
    double total = compute_moment(t, 0, t->width, 0), before = compute_moment(t, 0, bin, 0);
    assert_true(compute_moment(t, 0, bin + 1, 0) * 100 >= total * params->percent);
    assert_true(before == 0 || before * 100 < total * params->percent);
    assert_true(total == 0 ? bin == 0 : get_element(&t->in[0], bin, 0, 0) > 0);
}

static double compute_scatter(const trial *t, int first_bin, int end_bin)
{
    return compute_moment(t, first_bin, end_bin, 2) -
           pow(compute_moment(t, first_bin, end_bin, 1), 2) /
               fmax(compute_moment(t, first_bin, end_bin, 0), 1);
}

/* Maximising the variance between classes minimises the variance within them. */
static void verify_otsu(const trial *t)
{
    int split = *(const int *)t->out[0].data + 1;
    double min_scatter = compute_scatter(t, 0, split) + compute_scatter(t, split, t->width);
    for (int other = 1; other < t->width; other++)
        assert_true(min_scatter <=
                    compute_scatter(t, 0, other) + compute_scatter(t, other, t->width) + 1e-3);
}

static void a_pipeline_selects_bins_from_its_histogram(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 10, 12, 11, 200, 210, 10, 220);
    uint32_t counts[256];
    int median, threshold;
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *recorder = fv_pipeline_recorder(pipeline);
    fv_histogram(recorder, &src, NULL, counts, (fv_bins){256, 0, 256});
    fv_percentile(recorder, counts, 256, &median, 50);
    fv_otsu(recorder, counts, 256, &threshold);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    set_element(&src, 1, 0, 0, 14);
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_int_equal(median, 14);
    assert_int_equal(threshold, 14);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    enum { FLAGS = NO_WINDOWS | NO_VECTOR_ROWS | COST_BY_INPUT };
    static const operation operations[] = {
        {"percentile", generate_case, call_percentile, NULL, FLAGS, verify_percentile},
        {"otsu", generate_case, call_otsu, NULL, FLAGS, verify_otsu, .max_width = 40}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_pipeline_selects_bins_from_its_histogram)};
    REGISTER_TESTS(operations, unit_tests);
}
