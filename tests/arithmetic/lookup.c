/* Tests of fv_lookup() and fv_lookup_s16(). */
#include "tests/harness/harness.h"

typedef struct {
    int offset;
} lookup_params;

static void generate_case(trial *t)
{
    lookup_params *params = GET_PARAMS(t, lookup_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_S16);
    int count = type == FV_U8 ? 256 : RANDOM_CHOICE(t, 1, 1000, 65536);
    add_input(t, t->width, t->height, type, 1 + random_index(t, 4));
    add_raw_input(t, (size_t)count, type);
    add_output(t, t->width, t->height, type, t->in[0].channels);
    params->offset = type == FV_U8 ? 0 : random_int(t, -32767, count + 32767);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const lookup_params *params = GET_PARAMS(t, lookup_params);
    if (t->in[1].type == FV_U8)
        return fv_lookup(fv, &t->in[0], &t->out[0], t->in[1].data);
    return fv_lookup_s16(fv, &t->in[0], &t->out[0], t->in[1].data, t->in[1].width, params->offset);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const lookup_params *params = GET_PARAMS(t, lookup_params);
    double index = get_element(&t->in[output], x, y, c) + params->offset;
    return get_element(&t->in[1], (int)clamp(index, 0, t->in[1].width - 1), 0, 0);
}

static void rejects_a_null_or_overlapping_table(fv_context *fv)
{
    fv_image src = make_filled_image(256, 1, FV_U8, 1, 1),
             dst = make_filled_image(256, 1, FV_U8, 1, 7);
    assert_rejected(fv, FV_ERROR_NULL, "table", fv_lookup(fv, &src, &dst, NULL));
    assert_rejected(fv, FV_ERROR_OVERLAP, "table", fv_lookup(fv, &src, &dst, dst.data));
    assert_elements(&dst, 7);
}

static void a_pipeline_copies_and_rebinds_the_table(fv_context *fv)
{
    uint8_t table[256] = {[1] = 10}, other[256] = {[1] = 20};
    fv_image src = ROW(FV_U8, 1), dst = ROW(FV_U8, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_lookup(fv_pipeline_recorder(pipeline), &src, &dst, table);
    table[1] = 99;
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 10);
    assert_ok(fv, fv_pipeline_bind_value(pipeline, fv_pipeline_value(pipeline, table), other));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 20);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"lookup", generate_case, call_operation, compute_expected, IN_PLACE}};
    static const unit_test unit_tests[] = {UNIT_TEST(rejects_a_null_or_overlapping_table),
                                           UNIT_TEST(a_pipeline_copies_and_rebinds_the_table)};
    REGISTER_TESTS(operations, unit_tests);
}
