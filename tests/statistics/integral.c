/* Tests of fv_integral(). */
#include "tests/harness/harness.h"

enum { SUMS, SQUARES, BOTH };

typedef struct {
    int outputs; /* SUMS, SQUARES or BOTH */
} integral_params;

static void generate_case(trial *t)
{
    integral_params *params = GET_PARAMS(t, integral_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    params->outputs = random_index(t, 3);
    for (int i = 0; i <= (params->outputs == BOTH); i++) {
        int margin = t->width < FV_MAX_SIDE && t->height < FV_MAX_SIDE && random_index(t, 2);
        bool is_u64 = random_index(t, 2) || t->width * t->height > 66051;
        add_output(t, t->width + margin, t->height + margin, is_u64 ? FV_U64 : FV_U32, 1);
    }
}

static fv_status call_integral(fv_context *fv, trial *t)
{
    integral_params *params = GET_PARAMS(t, integral_params);
    return fv_integral(fv, &t->in[0], params->outputs == SQUARES ? NULL : &t->out[0],
                       params->outputs == SUMS ? NULL : &t->out[t->outputs - 1]);
}

/* Every box of one pixel must hold that pixel, which by induction fixes every sum. */
static double compute_expected(const trial *t, int output, int x, int y, int channel)
{
    const fv_image *dst = &t->out[output];
    int margin = dst->width - t->width;
    if (x < margin || y < margin)
        return 0;
    double pixel = get_element(&t->in[0], x - margin, y - margin, channel);
    fv_border zero = fv_border_constant(0);
    return (output == 1 || GET_PARAMS(t, integral_params)->outputs == SQUARES ? pixel * pixel
                                                                              : pixel) +
           get_border_element(dst, &zero, x - 1, y, 0) +
           get_border_element(dst, &zero, x, y - 1, 0) -
           get_border_element(dst, &zero, x - 1, y - 1, 0);
}

static void u32_is_rejected_where_it_could_overflow(fv_context *fv)
{
    fv_image src = make_filled_image(257, 257, FV_U8, 1, 255),
             squares = make_filled_image(258, 258, FV_U32, 1, 0);
    assert_ok(fv, fv_integral(fv, &src, NULL, &squares));
    assert_true(get_element(&squares, 257, 257, 0) == 65025.0 * 257 * 257);
    src = make_filled_image(258, 257, FV_U8, 1, 255);
    squares = make_filled_image(259, 258, FV_U32, 1, 0);
    assert_rejected(fv, FV_ERROR_OVERFLOW, "squares could overflow U32",
                    fv_integral(fv, &src, NULL, &squares));

    fv_context *checker = fv_create_checker(NULL);
    fv_image large = fv_wrap(NULL, 7680, 4320, 0, FV_U8, 1), sums = {0}, is_u64 = {0};
    assert_rejected(checker, FV_ERROR_OVERFLOW, "use U64",
                    fv_integral(checker, &large, &sums, NULL));
    assert_ok(checker, fv_integral(checker, &large, NULL, &is_u64));
    assert_true(is_u64.type == FV_U64 && is_u64.width == 7681 && is_u64.height == 4321);
    fv_destroy(checker);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"integral", generate_case, call_integral, compute_expected, NO_WINDOWS | SIZED_BY_CALLER}};
    static const unit_test unit_tests[] = {UNIT_TEST(u32_is_rejected_where_it_could_overflow)};
    REGISTER_TESTS(operations, unit_tests);
}
