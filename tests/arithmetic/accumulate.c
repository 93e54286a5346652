/* Tests of accumulation. */
#include "tests/harness/harness.h"

typedef struct {
    int shift;
    double alpha;
} accumulate_params;

static void add_images(trial *t, fv_type type)
{
    int channels = 1 + random_index(t, 4);
    add_input(t, t->width, t->height, FV_U8, channels);
    add_updated(t, t->width, t->height, type, channels);
}

static void generate_plain(trial *t)
{
    add_images(t, RANDOM_CHOICE(t, FV_S16, FV_F32));
}

static fv_status call_plain(fv_context *fv, trial *t)
{
    return fv_accumulate(fv, &t->in[0], &t->out[0]);
}

static double compute_expected_plain(const trial *t, int output, int x, int y, int c)
{
    return get_element(&t->before[output], x, y, c) + get_element(&t->in[0], x, y, c);
}

static void generate_squared(trial *t)
{
    accumulate_params *params = GET_PARAMS(t, accumulate_params);
    add_images(t, RANDOM_CHOICE(t, FV_S16, FV_F32));
    params->shift = random_int(t, 0, 15);
}

static fv_status call_squared(fv_context *fv, trial *t)
{
    const accumulate_params *params = GET_PARAMS(t, accumulate_params);
    return fv_accumulate_squared(fv, &t->in[0], &t->out[0], params->shift);
}

static double compute_expected_squared(const trial *t, int output, int x, int y, int c)
{
    const accumulate_params *params = GET_PARAMS(t, accumulate_params);
    double src = get_element(&t->in[0], x, y, c);
    return get_element(&t->before[output], x, y, c) + floor(ldexp(src * src, -params->shift));
}

static void generate_weighted(trial *t)
{
    accumulate_params *params = GET_PARAMS(t, accumulate_params);
    add_images(t, RANDOM_CHOICE(t, FV_U8, FV_U16, FV_F32));
    double alpha = params->alpha = random_real(t, 0, 1);
    t->tolerance[0] = alpha == 0 || alpha == 1 ? 0 : t->out[0].type == FV_F32 ? 2e-4 : 1;
}

static fv_status call_weighted(fv_context *fv, trial *t)
{
    const accumulate_params *params = GET_PARAMS(t, accumulate_params);
    return fv_accumulate_weighted(fv, &t->in[0], &t->out[0], params->alpha);
}

static double compute_expected_weighted(const trial *t, int output, int x, int y, int c)
{
    const accumulate_params *params = GET_PARAMS(t, accumulate_params);
    double src = get_element(&t->in[0], x, y, c) * (t->out[0].type == FV_U16 ? 256 : 1);
    return (1 - params->alpha) * get_element(&t->before[output], x, y, c) + params->alpha * src;
}

static void squares_saturate(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 255, 255), acc = ROW(FV_S16, -32768, 0);
    assert_ok(fv, fv_accumulate_squared(fv, &src, &acc, 0));
    assert_elements(&acc, 32257, 32767);
}

static void the_tail_is_accumulated_once(fv_context *fv)
{
    for (int width = 17; width < 140; width += 16) {
        fv_image src = make_filled_image(width, 1, FV_U8, 1, 5);
        fv_image acc = make_filled_image(width, 1, FV_S16, 1, 10);
        assert_ok(fv, fv_accumulate(fv, &src, &acc));
        assert_elements(&acc, 15);
    }
}

static void ties_round_up_in_body_and_tail(fv_context *fv)
{
    for (int width = 19; width < 140; width += 64) {
        fv_image src = make_filled_image(width, 1, FV_U8, 1, 0),
                 acc = make_filled_image(width, 1, FV_U8, 1, 0);
        for (int x = 0; x < width; x++) {
            set_element(&acc, x, 0, 0, x % 4);
            set_element(&src, x, 0, 0, x % 4 + 1);
        }
        assert_ok(fv, fv_accumulate_weighted(fv, &src, &acc, 0.5));
        assert_same_image(&acc, &src);
    }
}

static void errors_name_the_argument(fv_context *fv)
{
    fv_image src = make_filled_image(4, 2, FV_U8, 3, 1),
             acc = make_filled_image(4, 2, FV_S16, 1, 7);
    assert_rejected(fv, FV_ERROR_SHAPE, "fv_accumulate: acc has 1 channel, not 3",
                    fv_accumulate(fv, &src, &acc));
    assert_rejected(fv, FV_ERROR_TYPE, "acc is S16, not U8, U16 or F32",
                    fv_accumulate_weighted(fv, &src, &acc, 0.5));
    assert_rejected(fv, FV_ERROR_RANGE, "alpha is nan",
                    fv_accumulate_weighted(fv, &src, &src, NAN));
    assert_rejected(fv, FV_ERROR_NULL, "acc is null", fv_accumulate(fv, &src, NULL));
    assert_elements(&acc, 7);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"accumulate", generate_plain, call_plain, .compute_expected = compute_expected_plain},
        {"accumulate_squared", generate_squared, call_squared,
         .compute_expected = compute_expected_squared},
        {"accumulate_weighted", generate_weighted, call_weighted,
         .compute_expected = compute_expected_weighted},
    };
    static const unit_test unit_tests[] = {
        UNIT_TEST(squares_saturate), UNIT_TEST(the_tail_is_accumulated_once),
        UNIT_TEST(ties_round_up_in_body_and_tail), UNIT_TEST(errors_name_the_argument)};
    REGISTER_TESTS(operations, unit_tests);
}
