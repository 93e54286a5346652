/* Remap with fixed-point maps. */
#include "tests/harness/harness.h"

static void generate_remap(trial *t)
{
    int channels = 1 + random_index(t, 4);
    add_input(t, 23, 9, FV_U8, channels);
    const fv_image *pixels = add_input(t, t->width, t->height, FV_S16, 2);
    if (random_index(t, 3))
        add_input(t, t->width, t->height, FV_U16, 1);
    add_output(t, t->width, t->height, FV_U8, channels);
    generate_border(t, FV_U8, true);
    t->tolerance[0] = 1;
    /* Odd rows keep the full range of coordinates. */
    for (int y = 0; y < pixels->height; y += 2)
        for (int i = 0; i < 2 * pixels->width; i++)
            set_element(pixels, i / 2, y, i % 2, fmod(get_element(pixels, i / 2, y, i % 2), 24));
}

static fv_status call_remap(fv_context *fv, trial *t)
{
    return fv_remap_fixed(fv, &t->in[0], &t->out[0], &t->in[1], t->inputs > 2 ? &t->in[2] : NULL,
                          FV_BILINEAR, t->border);
}

static double compute_expected_remap(const trial *t, int output, int x, int y, int channel)
{
    int bits = t->inputs > 2 ? (int)get_element(&t->in[2], x, y, 0) : 0;
    int left = (int)get_element(&t->in[1], x, y, 0), top = (int)get_element(&t->in[1], x, y, 1);
    int fraction_x = bits % 32, fraction_y = bits / 32 % 32;
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (i % 2 ? fraction_x : 32 - fraction_x) * (i / 2 ? fraction_y : 32 - fraction_y) *
               get_border_element(&t->in[output], &t->border, left + i % 2, top + i / 2, channel);
    return sum / 1024;
}

static void fractions_must_match_pixels(fv_context *fv)
{
    fv_image src = make_filled_image(4, 4, FV_U8, 1, 0), dst = make_filled_image(3, 2, FV_U8, 1, 0);
    fv_image pixels = make_filled_image(3, 2, FV_S16, 2, 0);
    fv_image fractions = make_filled_image(3, 1, FV_U16, 1, 0);
    assert_rejected(
        fv, FV_ERROR_SHAPE, "fractions",
        fv_remap_fixed(fv, &src, &dst, &pixels, &fractions, FV_BILINEAR, fv_border_constant(0)));
}

TEST_SUITE
{
    static const operation operations[] = {{"remap_fixed", generate_remap, call_remap,
                                            compute_expected_remap, .flags = COST_BY_INPUT,
                                            .trials = 20}};
    static const unit_test unit_tests[] = {UNIT_TEST(fractions_must_match_pixels)};
    REGISTER_TESTS(operations, unit_tests);
}
