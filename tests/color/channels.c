/* Tests of splitting, merging and extracting channels. */
#include "tests/harness/harness.h"

typedef struct {
    int channel_count, extracted_channel;
} channel_params;

static void generate_views(trial *t, bool splits, bool one_plane)
{
    channel_params *params = GET_PARAMS(t, channel_params);
    int channels = params->channel_count = 1 + random_index(t, 4);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_S16, FV_F32);
    t->is_scalar_only = channels == 1;
    (splits ? add_input : add_output)(t, t->width, t->height, type, channels);
    for (int c = 0; c < (one_plane ? 1 : channels); c++)
        (splits ? add_output : add_input)(t, t->width, t->height, type, 1);
}

static void generate_split(trial *t)
{
    generate_views(t, true, false);
}

static fv_status call_split(fv_context *fv, trial *t)
{
    return fv_split_channels(fv, &t->in[0], t->out);
}

static double compute_expected_transpose(const trial *t, int output, int x, int y, int c)
{
    return get_element(&t->in[c], x, y, output);
}

static void generate_merge(trial *t)
{
    generate_views(t, false, false);
}

static fv_status call_merge(fv_context *fv, trial *t)
{
    const channel_params *params = GET_PARAMS(t, channel_params);
    return fv_merge_channels(fv, t->in, params->channel_count, &t->out[0]);
}

static void generate_extract(trial *t)
{
    channel_params *params = GET_PARAMS(t, channel_params);
    generate_views(t, true, true);
    params->extracted_channel = random_int(t, 0, params->channel_count - 1);
}

static fv_status call_extract(fv_context *fv, trial *t)
{
    const channel_params *params = GET_PARAMS(t, channel_params);
    return fv_extract_channel(fv, &t->in[0], &t->out[0], params->extracted_channel);
}

static double compute_expected_channel(const trial *t, int output, int x, int y, int)
{
    const channel_params *params = GET_PARAMS(t, channel_params);
    return get_element(&t->in[output], x, y, params->extracted_channel);
}

static void rejects_a_missing_channel(fv_context *fv)
{
    fv_image src = make_filled_image(2, 2, FV_U8, 3, 1), dst = make_filled_image(2, 2, FV_U8, 1, 0);
    assert_rejected(fv, FV_ERROR_RANGE, "channel is 3", fv_extract_channel(fv, &src, &dst, 3));
}

TEST_SUITE
{
    static const operation operations[] = {
        {"split", generate_split, call_split, compute_expected_transpose, .max_height = 4},
        {"merge", generate_merge, call_merge, compute_expected_transpose, .max_height = 4},
        {"extract", generate_extract, call_extract, compute_expected_channel, .max_height = 4}};
    static const unit_test unit_tests[] = {UNIT_TEST(rejects_a_missing_channel)};
    REGISTER_TESTS(operations, unit_tests);
}
