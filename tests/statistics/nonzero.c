/* Tests of fv_count_nonzero(). */
#include "tests/harness/harness.h"

static void generate_case(trial *t)
{
    fv_image *src =
        add_input(t, t->width, t->height, RANDOM_CHOICE(t, FV_U8, FV_U16, FV_S16, FV_F32), 1);
    for (int i = random_index(t, 300); i > 0; i--) {
        int x = random_index(t, t->width);
        set_element(src, x, random_index(t, t->height), 0, 0);
    }
    add_raw_output(t, 1, FV_U32);
}

static fv_status call_nonzero(fv_context *fv, trial *t)
{
    return fv_count_nonzero(fv, &t->in[0], t->out[0].data);
}

static double compute_expected(const trial *t, int, int x, int y, int channel)
{
    double count = 0;
    for (y = 0; y < t->height; y++)
        for (x = 0; x < t->width; x++)
            count += get_element(&t->in[0], x, y, channel) != 0;
    return count;
}

static void minus_zero_is_zero_and_nan_is_not(fv_context *fv)
{
    fv_image src = make_filled_image(300, 1, FV_F32, 1, -0.0);
    uint32_t count;
    set_element(&src, 5, 0, 0, NAN);
    set_element(&src, 6, 0, 0, 1e-42);
    assert_ok(fv, fv_count_nonzero(fv, &src, &count));
    assert_int_equal(count, 2);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"count_nonzero", generate_case, call_nonzero, compute_expected, NO_WINDOWS}};
    static const unit_test unit_tests[] = {UNIT_TEST(minus_zero_is_zero_and_nan_is_not)};
    REGISTER_TESTS(operations, unit_tests);
}
