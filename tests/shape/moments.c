#include "tests/harness/harness.h"

static void generate_case(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    add_raw_output(t, sizeof(fv_moments) / sizeof(uint64_t), FV_U64);
    *GET_PARAMS(t, int) = random_index(t, 2);
}

static fv_status call_moments(fv_context *fv, trial *t)
{
    return fv_image_moments(fv, &t->in[0], t->out[0].data, *GET_PARAMS(t, int));
}

static double sum_powers(const trial *t, int p, int q, double origin_x, double origin_y)
{
    double sum = 0;
    for (int y = 0; y < t->height; y++)
        for (int x = 0; x < t->width; x++)
            sum += fmin(get_element(&t->in[0], x, y, 0), *GET_PARAMS(t, int) ? 1 : 255) *
                   pow(x - origin_x, p) * pow(y - origin_y, q);
    return sum;
}

static void verify_moments(const trial *t)
{
    const fv_moments *moments = t->out[0].data;
    for (int p = 0; p < 4; p++) {
        for (int q = 0; p + q < 4; q++) {
            double raw = sum_powers(t, p, q, 0, 0), tolerance = 1e-11 * raw + 1e-9;
            assert_true(fabs(moments->raw[p][q] - raw) <= tolerance);
            assert_true(fabs(moments->central[p][q] - sum_powers(t, p, q, moments->center_x,
                                                                 moments->center_y)) <= tolerance);
        }
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"image_moments", generate_case, call_moments, NULL, NO_WINDOWS, verify_moments, NULL, 16}};
    register_tests(operations, COUNT(operations), NULL, 0);
}
