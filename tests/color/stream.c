/* Tests of the streaming copies. tests/model/test_stream.py counts the loads. */
#include "tests/harness/harness.h"

static void generate_stream(trial *t)
{
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_F32);
    int channels = 1 + random_index(t, 4);
    add_input(t, t->width, t->height, type, channels);
    add_output(t, t->width, t->height, type, channels);
}

static fv_status call_stream(fv_context *fv, trial *t)
{
    return fv_stream_image(fv, &t->in[0], &t->out[0]);
}

static double compute_expected_copy(const trial *t, int output, int x, int y, int c)
{
    return get_element(&t->in[output], x, y, c);
}

static void every_plane_is_copied(fv_context *fv)
{
    fv_frame frames[2];
    for (int i = 0; i < 2; i++)
        frames[i] = fv_wrap_frame(make_noise_image(100, 12, FV_U8, 1, 1 + (uint64_t)i).data, 99, 7,
                                  0, FV_I420, FV_BT601, FV_FULL_RANGE);
    assert_ok(fv, fv_stream_frame(fv, &frames[0], &frames[1]));
    for (int plane = 0; plane < 3; plane++)
        assert_same_image(&frames[0].planes[plane], &frames[1].planes[plane]);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"stream_image", generate_stream, call_stream, compute_expected_copy, .trials = 20}};
    static const unit_test unit_tests[] = {UNIT_TEST(every_plane_is_copied)};
    REGISTER_TESTS(operations, unit_tests);
}
