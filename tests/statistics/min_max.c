/* Tests of fv_min_max(). */
#include "tests/statistics/masked.h"

static void generate_case(trial *t)
{
    generate_masked(t, 1);
    add_raw_output(t, sizeof(fv_extreme) / 8, FV_U64);
    add_raw_output(t, sizeof(fv_extreme) / 8, FV_U64);
}

static fv_status call_min_max(fv_context *fv, trial *t)
{
    return fv_min_max(fv, &t->in[0], get_mask(t), t->out[0].data, t->out[1].data);
}

static void assert_extreme(const fv_extreme *extreme, double value, int x, int y)
{
    assert_true(extreme->value == value);
    assert_int_equal(extreme->x, x);
    assert_int_equal(extreme->y, y);
}

static void verify_min_max(const trial *t)
{
    for (int is_max = 0; is_max < 2; is_max++) {
        fv_extreme expected = {0, -1, -1};
        for (int y = 0; y < t->height; y++) {
            for (int x = 0; x < t->width; x++) {
                double value = get_element(&t->in[0], x, y, 0);
                if (is_included(t, x, y) &&
                    (expected.x < 0 || (is_max ? value > expected.value : value < expected.value)))
                    expected = (fv_extreme){value, x, y};
            }
        }
        assert_extreme(t->out[is_max].data, expected.value, expected.x, expected.y);
    }
}

static void nan_and_masked_pixels_are_excluded(fv_context *fv)
{
    fv_image src = make_filled_image(70, 2, FV_F32, 1, NAN),
             mask = make_filled_image(70, 2, FV_U8, 1, 0);
    fv_extreme minimum, maximum;
    set_element(&src, 40, 1, 0, INFINITY);
    assert_ok(fv, fv_min_max(fv, &src, NULL, &minimum, &maximum));
    assert_extreme(&minimum, INFINITY, 40, 1);
    assert_extreme(&maximum, INFINITY, 40, 1);
    assert_ok(fv, fv_min_max(fv, &src, &mask, &minimum, &maximum));
    assert_extreme(&minimum, 0, -1, -1);
    assert_extreme(&maximum, 0, -1, -1);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"min_max", generate_case, call_min_max, NULL, NO_WINDOWS, verify_min_max}};
    static const unit_test unit_tests[] = {UNIT_TEST(nan_and_masked_pixels_are_excluded)};
    REGISTER_TESTS(operations, unit_tests);
}
