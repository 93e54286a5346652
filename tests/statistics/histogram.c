/* Tests of fv_histogram(). */
#include "tests/harness/harness.h"

typedef struct {
    double low, high;
} histogram_params;

static void generate_case(trial *t)
{
    histogram_params *params = GET_PARAMS(t, histogram_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_S16, FV_F32);
    double type_end = type == FV_F32 ? 1000 : get_type_max(type) + 1,
           type_min = type == FV_F32 ? -type_end : get_type_min(type);
    int bin_count = RANDOM_CHOICE(t, 1, 10, 256, 1000);
    add_input(t, t->width, t->height, type, 1);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    add_raw_output(t, (size_t)bin_count, FV_U32);
    params->low = random_index(t, 2) ? type_min : random_real(t, type_min - 10, type_end / 2);
    params->high = random_index(t, 2) ? type_end : random_real(t, type_end / 2 + 1, type_end + 10);
}

static fv_status call_histogram(fv_context *fv, trial *t)
{
    histogram_params *params = GET_PARAMS(t, histogram_params);
    return fv_histogram(fv, &t->in[0], t->inputs > 1 ? &t->in[1] : NULL, t->out[0].data,
                        (fv_bins){t->out[0].width, params->low, params->high});
}

static void verify_histogram(const trial *t)
{
    const histogram_params *params = GET_PARAMS(t, histogram_params);
    int bin_count = t->out[0].width;
    fv_image expected = make_filled_image(bin_count, 1, FV_U32, 1, 0);
    for (int y = 0; y < t->height; y++) {
        for (int x = 0; x < t->width; x++) {
            double value = get_element(&t->in[0], x, y, 0), low = params->low, high = params->high;
            if (value >= low && value < high && (t->inputs == 1 || get_element(&t->in[1], x, y, 0)))
                ((uint32_t *)expected.data)[(int)((value - low) * bin_count / (high - low))]++;
        }
    }
    assert_same_image(&t->out[0], &expected);
}

static void an_edge_belongs_to_the_upper_bin(fv_context *fv)
{
    static const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    for (int i = 0; i < COUNT(types); i++) {
        fv_image src = ROW(types[i], 0, 25, 26, 255, 128, 127, 128, 128);
        fv_image counts = make_filled_image(10, 1, FV_U32, 1, 9);
        assert_ok(fv, fv_histogram(fv, &src, NULL, counts.data, (fv_bins){10, 0, 256}));
        assert_elements(&counts, 2, 1, 0, 0, 1, 3, 0, 0, 0, 1);
    }
}

static void non_finite_values_are_excluded(fv_context *fv)
{
    fv_image src = ROW(FV_F32, NAN, INFINITY, -INFINITY, 1, 0, 0.5, -1e-9, NAN, 0.25);
    fv_image counts = ROW(FV_U32, 9, 9);
    assert_ok(fv, fv_histogram(fv, &src, NULL, counts.data, (fv_bins){2, 0, 1}));
    assert_elements(&counts, 2, 1);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"histogram", generate_case, call_histogram, NULL, NO_WINDOWS, verify_histogram}};
    static const unit_test unit_tests[] = {UNIT_TEST(an_edge_belongs_to_the_upper_bin),
                                           UNIT_TEST(non_finite_values_are_excluded)};
    REGISTER_TESTS(operations, unit_tests);
}
