#include "tests/harness/harness.h"

typedef struct {
    int invalid_value, max_area, max_difference;
} speckle_params;

static void generate_case(trial *t)
{
    speckle_params *params = GET_PARAMS(t, speckle_params);
    fv_image *src = add_input(t, t->width, t->height, FV_S16, 1);
    add_output(t, t->width, t->height, FV_S16, 1);
    t->is_scalar_only = t->width <= 8;
    int range = RANDOM_CHOICE(t, 0, 3, 8, 20);
    for (int i = 0; range && i < t->width * t->height; i++)
        set_element(src, i % t->width, i / t->width, 0, random_index(t, range) - 1);
    params->invalid_value = random_int(t, -1, 1);
    params->max_area = random_int(t, 0, 30);
    params->max_difference = random_int(t, 0, range ? 3 : 65535);
}

static fv_status call_speckles(fv_context *fv, trial *t)
{
    const speckle_params *params = GET_PARAMS(t, speckle_params);
    return fv_filter_speckles(fv, &t->in[0], &t->out[0], params->invalid_value, params->max_area,
                              params->max_difference);
}

/* Grows the pixel's region until it is larger than max_area. */
static double compute_expected(const trial *t, int output, int x, int y, int channel)
{
    (void)output;
    const speckle_params *params = GET_PARAMS(t, speckle_params);
    int region[40][2] = {{x, y}}, area = 1;
    for (int i = 0; i < area && area <= params->max_area; i++) {
        for (int n = 1; n < 9; n += 2) {
            int u = region[i][0] + n % 3 - 1, v = region[i][1] + n / 3 - 1;
            bool is_new = u >= 0 && u < t->width && v >= 0 && v < t->height &&
                          get_element(&t->in[0], u, v, 0) != params->invalid_value &&
                          fabs(get_element(&t->in[0], u, v, 0) -
                               get_element(&t->in[0], region[i][0], region[i][1], 0)) <=
                              params->max_difference;
            for (int j = 0; is_new && j < area; j++)
                is_new = region[j][0] != u || region[j][1] != v;
            region[area][0] = u;
            region[area][1] = v;
            area += is_new;
        }
    }
    return area <= params->max_area ? params->invalid_value : get_element(&t->in[0], x, y, channel);
}

static void a_gradient_is_one_region(fv_context *fv)
{
    fv_image image = ROW(FV_S16, 10, 12, 14, 17, -16, 17, 17);
    assert_ok(fv, fv_filter_speckles(fv, &image, &image, -16, 2, 2));
    assert_elements(&image, 10, 12, 14, -16, -16, -16, -16);
}

TEST_SUITE
{
    static const operation operations[] = {{"filter_speckles", generate_case, call_speckles,
                                            compute_expected, IN_PLACE | NO_WINDOWS,
                                            .max_width = 70}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_gradient_is_one_region)};
    REGISTER_TESTS(operations, unit_tests);
}
