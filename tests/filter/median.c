/* Tests of median filters. */
#include "tests/filter/neighborhood.h"

typedef struct {
    shape_params filter;
    bool is_shaped;
} median_params;

_Static_assert(offsetof(median_params, filter) == 0, "neighborhood.h accesses it at offset 0");

static void generate_square(trial *t)
{
    median_params *params = GET_PARAMS(t, median_params);
    int size = has_slow_oracle(t) ? 3 : RANDOM_CHOICE(t, 1, 3, 3, 5, 5, 7, 7, 9, 13);
    fv_type type = size == 3 || size == 5 ? RANDOM_CHOICE(t, FV_U8, FV_U16) : FV_U8;
    add_filter_images(t, type, type);
    params->filter.window.width = params->filter.window.height = random_int(t, size, size);
}

/* Grey 5×5 has a kernel for in-order cores, which random sizes and channel counts rarely select. */
static void generate_gray_5(trial *t)
{
    median_params *params = GET_PARAMS(t, median_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    generate_border(t, FV_U8, false);
    params->filter.window.width = params->filter.window.height = 5;
}

static void generate_shaped(trial *t)
{
    median_params *params = GET_PARAMS(t, median_params);
    params->is_shaped = true;
    add_filter_images(t, FV_U8, FV_U8);
    generate_shape(t, 9);
}

static fv_status call_median(fv_context *fv, trial *t)
{
    const median_params *params = GET_PARAMS(t, median_params);
    if (params->is_shaped)
        return fv_median_under(fv, &t->in[0], &t->out[0], get_shape(t), t->border);
    return fv_median(fv, &t->in[0], &t->out[0], params->filter.window.width, t->border);
}

/* Returns the actual value if it has the median's rank in the window, and otherwise a different
 * value. */
static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const median_params *params = GET_PARAMS(t, median_params);
    double actual = get_element(&t->out[output], x, y, c);
    int count = 0, less_count = 0, equal_count = 0;
    for (int i = 0; i < params->filter.window.width * params->filter.window.height; i++) {
        if (params->is_shaped && !get_shape(t).mask[i])
            continue;
        double value = get_window_element(t, x, y, c, i % params->filter.window.width,
                                          i / params->filter.window.width);
        count++;
        less_count += value < actual;
        equal_count += value == actual;
    }
    return less_count <= count / 2 && count / 2 < less_count + equal_count ? actual
           : actual                                                        ? actual - 1
                                                                           : 1;
}

static void works_in_place(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 0, 255, 0, 255, 0);
    assert_ok(fv, fv_median(fv, &image, &image, 3, fv_border_of(FV_BORDER_REPLICATE)));
    assert_elements(&image, 0, 0, 255, 0, 0);
}

static void the_largest_window_does_not_overflow(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 10, 10, 200, 200, 200);
    assert_ok(fv, fv_median(fv, &image, &image, 255, fv_border_of(FV_BORDER_REPLICATE)));
    assert_elements(&image, 10, 10, 200, 200, 200);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"median", generate_square, call_median, compute_expected, IN_PLACE, .max_width = 100},
        {"median_5_gray", generate_gray_5, call_median, compute_expected, IN_PLACE, .trials = 12,
         .max_width = 140},
        {"median_under", generate_shaped, call_median, compute_expected, IN_PLACE, .trials = 32,
         .max_width = 140, .max_height = 12}};
    static const unit_test unit_tests[] = {UNIT_TEST(works_in_place),
                                           UNIT_TEST(the_largest_window_does_not_overflow)};
    REGISTER_TESTS(operations, unit_tests);
}
