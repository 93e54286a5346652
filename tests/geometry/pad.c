/* Padding images. */
#include "tests/harness/harness.h"

typedef struct {
    int padding[4]; /* indexed by side */
} pad_params;

enum { TOP, BOTTOM, LEFT, RIGHT };

static void generate_case(trial *t)
{
    fv_type type = (fv_type)(random_index(t, 2) ? FV_U8 : FV_U8 + random_index(t, FV_U64));
    int channels = 1 + random_index(t, 4), sides[4];
    for (int side = TOP; side <= RIGHT; side++) {
        bool can_grow = (side < LEFT ? t->height : t->width) < FV_MAX_SIDE;
        int max_padding = !can_grow                     ? 0
                          : t->width + t->height > 1000 ? 2
                                                        : RANDOM_CHOICE(t, 3, 3, 40);
        int padding = random_int(t, 0, max_padding);
        GET_PARAMS(t, pad_params)->padding[side] = padding;
        sides[side] = padding >= 0 && padding <= max_padding ? padding : 0;
    }
    add_input(t, t->width, t->height, type, channels);
    add_output(t, t->width + sides[LEFT] + sides[RIGHT], t->height + sides[TOP] + sides[BOTTOM],
               type, channels);
    generate_border(t, type, true);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const int *sides = GET_PARAMS(t, pad_params)->padding;
    fv_padding padding = {sides[TOP], sides[BOTTOM], sides[LEFT], sides[RIGHT]};
    return fv_pad(fv, &t->in[0], &t->out[0], padding, t->border);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    return get_border_element(&t->in[output], &t->border,
                              x - GET_PARAMS(t, pad_params)->padding[LEFT],
                              y - GET_PARAMS(t, pad_params)->padding[TOP], c);
}

static void border_wider_than_the_image(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 2, 3), dst = make_filled_image(13, 1, FV_U8, 1, 0);
    assert_ok(fv, fv_pad(fv, &src, &dst, (fv_padding){.left = 5, .right = 5},
                         fv_border_of(FV_BORDER_REFLECT)));
    assert_elements(&dst, 2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2);
}

static void pads_an_image_inside_its_buffer(fv_context *fv)
{
    fv_padding padding = {7, 30, 19, 3};
    use_serial_workers(fv, 3);
    for (int mode = FV_BORDER_CONSTANT; mode <= FV_BORDER_WRAP; mode++) {
        fv_image buffer = make_noise_image(62, 57, FV_U8, 3, 1),
                 copy = make_filled_image(62, 57, FV_U8, 3, 0);
        fv_image middle = fv_crop(&buffer, 19, 7, 40, 20),
                 misaligned = fv_crop(&buffer, 18, 7, 40, 20);
        fv_border border = fv_border_of((fv_border_mode)mode);
        assert_ok(fv, fv_pad(fv, &middle, &copy, padding, border));
        assert_rejected(fv, FV_ERROR_OVERLAP, "dst overlaps src",
                        fv_pad(fv, &misaligned, &buffer, padding, border));
        assert_ok(fv, fv_pad(fv, &middle, &buffer, padding, border));
        assert_same_image(&buffer, &copy);
    }
}

static void rejects_an_output_past_the_limit(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 2), dst = ROW(FV_U8, 0);
    assert_rejected(fv, FV_ERROR_SHAPE, "dst would be 65536x1",
                    fv_pad(fv, &src, &dst, (fv_padding){.left = 65534}, fv_border_constant(0)));
    assert_rejected(fv, FV_ERROR_RANGE, "border value is 256",
                    fv_pad(fv, &src, &dst, (fv_padding){0}, fv_border_constant(256)));
}

TEST_SUITE
{
    static const operation operations[] = {
        {"pad", generate_case, call_operation, compute_expected, .trials = 80}};
    static const unit_test unit_tests[] = {UNIT_TEST(border_wider_than_the_image),
                                           UNIT_TEST(pads_an_image_inside_its_buffer),
                                           UNIT_TEST(rejects_an_output_past_the_limit)};
    REGISTER_TESTS(operations, unit_tests);
}
