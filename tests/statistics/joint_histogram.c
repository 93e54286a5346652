/* Tests of two-channel histograms and back-projection. */
#include "tests/harness/harness.h"

typedef struct {
    fv_joint_bins bins;
    double scale;
} joint_params;

static fv_channel_bins generate_axis(trial *t, int channels)
{
    fv_channel_bins bins = {random_int(t, 0, channels - 1)};
    bins.low = random_index(t, 2) ? 0 : random_index(t, 100);
    bins.high = random_index(t, 2) ? 256 : 256 - random_index(t, 150);
    bins.count =
        random_index(t, 4) ? 1 + random_index(t, bins.high - bins.low) : bins.high - bins.low;
    return bins;
}

static size_t generate_bins(trial *t)
{
    fv_joint_bins *bins = &GET_PARAMS(t, joint_params)->bins;
    int channels = add_input(t, t->width, t->height, FV_U8, 1 + random_index(t, 4))->channels;
    bins->rows = generate_axis(t, channels);
    bins->columns = generate_axis(t, channels);
    return (size_t)bins->rows.count * (size_t)bins->columns.count;
}

/* −1 outside the bins. */
static int find_bin(const trial *t, int x, int y)
{
    const fv_joint_bins *bins = &GET_PARAMS(t, joint_params)->bins;
    int index = 0;
    for (int i = 0; i < 2; i++) {
        fv_channel_bins axis = i ? bins->columns : bins->rows;
        int value = (int)get_element(&t->in[0], x, y, axis.channel);
        if (value < axis.low || value >= axis.high)
            return -1;
        index = index * axis.count + (value - axis.low) * axis.count / (axis.high - axis.low);
    }
    return index;
}

static void generate_histogram(trial *t)
{
    size_t count = generate_bins(t);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    add_raw_output(t, count, FV_U32);
}

static fv_status call_histogram(fv_context *fv, trial *t)
{
    return fv_compute_joint_histogram(fv, &t->in[0], get_mask(t), t->out[0].data,
                                      GET_PARAMS(t, joint_params)->bins);
}

static void verify_histogram(const trial *t)
{
    size_t bytes = (size_t)t->out[0].width * sizeof(uint32_t);
    uint32_t *expected = memset(allocate_test_memory(bytes), 0, bytes);
    for (int y = 0; y < t->height; y++)
        for (int x = 0; x < t->width; x++)
            if (find_bin(t, x, y) >= 0 && (!get_mask(t) || get_element(get_mask(t), x, y, 0) != 0))
                expected[find_bin(t, x, y)]++;
    assert_memory_equal(t->out[0].data, expected, bytes);
}

static void generate_projection(trial *t)
{
    size_t count = generate_bins(t);
    uint32_t *counts = add_raw_input(t, count, FV_U32)->data;
    for (size_t i = 0; i < count; i++)
        counts[i] = (uint32_t)(i * 37 % 401);
    add_output(t, t->width, t->height, FV_U8, 1);
    GET_PARAMS(t, joint_params)->scale = random_real(t, 0, 2);
}

static fv_status call_projection(fv_context *fv, trial *t)
{
    const joint_params *params = GET_PARAMS(t, joint_params);
    return fv_back_project(fv, &t->in[0], &t->out[0], t->in[1].data, params->bins, params->scale);
}

static double compute_expected_projection(const trial *t, int, int x, int y, int)
{
    int bin = find_bin(t, x, y);
    return bin < 0 ? 0
                   : ((const uint32_t *)t->in[1].data)[bin] * GET_PARAMS(t, joint_params)->scale;
}

static void a_pipeline_projects_the_histogram_of_each_run(fv_context *fv)
{
    const fv_joint_bins bins = {{0, 2, 0, 256}, {0, 1, 0, 256}};
    uint32_t counts[2] = {0};
    fv_image src = ROW(FV_U8, 1, 2, 200), dst = ROW(FV_U8, 0, 0, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_compute_joint_histogram(fv_pipeline_recorder(pipeline), &src, NULL, counts, bins);
    fv_back_project(fv_pipeline_recorder(pipeline), &src, &dst, counts, bins, 10);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 20, 20, 10);
    fv_pipeline_destroy(pipeline);
}

static void an_error_names_the_field_of_bins(fv_context *fv)
{
    uint32_t count = 0;
    fv_image src = ROW(FV_U8, 1);
    const fv_joint_bins bins = {{0, 1, 0, 256}, {0, 1, 0, 257}};
    assert_rejected(fv, FV_ERROR_RANGE, "bins.columns.high",
                    fv_compute_joint_histogram(fv, &src, NULL, &count, bins));
}

TEST_SUITE
{
    static const operation operations[] = {
        {"joint_histogram", generate_histogram, call_histogram, NULL, NO_WINDOWS, verify_histogram},
        {"back_project", generate_projection, call_projection, compute_expected_projection,
         IN_PLACE}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(an_error_names_the_field_of_bins),
        UNIT_TEST(a_pipeline_projects_the_histogram_of_each_run)};
    REGISTER_TESTS(operations, unit_tests);
}
