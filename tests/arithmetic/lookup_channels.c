/* Tests of fv_lookup_channels(). */
#include "tests/harness/harness.h"

typedef struct {
    int count, channels;
} lookup_params;

static void generate_case(trial *t)
{
    lookup_params *params = GET_PARAMS(t, lookup_params);
    fv_type type = (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16);
    params->channels = 1 + random_index(t, 4);
    params->count =
        type == FV_U8 ? RANDOM_CHOICE(t, 1, 100, 256) : RANDOM_CHOICE(t, 3, 1000, 65536);
    add_input(t, t->width, t->height, type,
              type == FV_U8 && random_index(t, 2) ? params->channels : 1);
    add_raw_input(t, (size_t)params->count * (size_t)params->channels, FV_U8);
    add_output(t, t->width, t->height, FV_U8, params->channels);
}

static fv_status call_lookup(fv_context *fv, trial *t)
{
    const lookup_params *params = GET_PARAMS(t, lookup_params);
    return fv_lookup_channels(fv, &t->in[0], &t->out[0], t->in[1].data, params->count,
                              params->channels);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const lookup_params *params = GET_PARAMS(t, lookup_params);
    int index = (int)fmin(get_element(&t->in[0], x, y, c % t->in[0].channels), params->count - 1);
    return ((const uint8_t *)t->in[1].data)[index * params->channels + c];
}

static void rejects_a_source_with_other_channels(fv_context *fv)
{
    const uint8_t table[3] = {1, 2, 3};
    fv_image src = make_filled_image(2, 1, FV_U8, 2, 9), dst = make_filled_image(2, 1, FV_U8, 3, 7);
    assert_rejected(fv, FV_ERROR_SHAPE, "src", fv_lookup_channels(fv, &src, &dst, table, 1, 3));
    assert_elements(&dst, 7);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"lookup_channels", generate_case, call_lookup, compute_expected, IN_PLACE}};
    static const unit_test unit_tests[] = {UNIT_TEST(rejects_a_source_with_other_channels)};
    REGISTER_TESTS(operations, unit_tests);
}
