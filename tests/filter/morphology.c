/* Tests of dilation, erosion, opening and closing. */
#include "tests/filter/neighborhood.h"

typedef struct {
    shape_params filter;
    bool is_max, is_reflected;
} morphology_params;

_Static_assert(offsetof(morphology_params, filter) == 0, "neighborhood.h accesses it at offset 0");

static void generate_morphology(trial *t, int max_side)
{
    morphology_params *params = GET_PARAMS(t, morphology_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16);
    add_filter_images(t, type, type);
    generate_shape(t, max_side);
    params->is_max = random_index(t, 2);
}

static void generate_dilation(trial *t)
{
    generate_morphology(t, 19);
}

/* The 3x3 cross has kernels of its own, which random shapes rarely select. */
static void generate_cross_case(trial *t)
{
    morphology_params *params = GET_PARAMS(t, morphology_params);
    generate_morphology(t, 3);
    fv_shape *shape = &params->filter.shape;
    shape->kind = FV_CROSS;
    shape->width = shape->height = params->filter.window.width = params->filter.window.height = 3;
    memcpy(params->filter.mask, (const uint8_t[]){0, 1, 0, 1, 1, 1, 0, 1, 0}, 9);
}

static void generate_opening(trial *t)
{
    generate_morphology(t, 8);
}

static fv_status call_dilate_or_erode(fv_context *fv, trial *t)
{
    const morphology_params *params = GET_PARAMS(t, morphology_params);
    return (params->is_max ? fv_dilate : fv_erode)(fv, &t->in[0], &t->out[0], get_shape(t),
                                                   t->border);
}

static fv_status call_open_or_close(fv_context *fv, trial *t)
{
    const morphology_params *params = GET_PARAMS(t, morphology_params);
    return (params->is_max ? fv_close : fv_open)(fv, &t->in[0], &t->out[0], get_shape(t),
                                                 t->border);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    const morphology_params *params = GET_PARAMS(t, morphology_params);
    fv_shape shape = get_shape(t);
    double sign = params->is_max ? 1 : -1, extremum = -INFINITY;
    int direction = params->is_reflected ? -1 : 1;
    for (int i = 0; i < shape.width * shape.height; i++) {
        int dx = i % shape.width - shape.width / 2, dy = i / shape.width - shape.height / 2;
        if (shape.mask[i])
            extremum =
                fmax(extremum, sign * get_border_element(&t->in[0], &t->border, x + direction * dx,
                                                         y + direction * dy, c));
    }
    return sign * extremum;
}

static fv_image compute_expected_image(const trial *t)
{
    fv_image image = make_filled_image(t->width, t->height, t->in[0].type, t->in[0].channels, 0);
    for (int i = 0; i < t->width * t->height; i++)
        for (int c = 0; c < image.channels; c++)
            set_element(&image, i % t->width, i / t->width, c,
                        compute_expected(t, 0, i % t->width, i / t->width, c));
    return image;
}

static void verify_open_or_close(const trial *t)
{
    const morphology_params *params = GET_PARAMS(t, morphology_params);
    trial second = *t;
    second.in[0] = compute_expected_image(t);
    GET_PARAMS(&second, morphology_params)->is_max = !params->is_max;
    GET_PARAMS(&second, morphology_params)->is_reflected = true;
    fv_image expected = compute_expected_image(&second);
    assert_same_image(&t->out[0], &expected);
}

static void opening_and_closing_shift_nothing(fv_context *fv)
{
    static const uint8_t corner[9] = {1, 1, 0, 1};
    static const fv_shape shapes[] = {{FV_RECTANGLE, 2, 2}, {FV_RECTANGLE, 10, 6},
                                      {FV_RECTANGLE, 4, 8}, {FV_DISC, 6, 4},
                                      {FV_CROSS, 4, 4},     {FV_MASK, 3, 3, corner}};
    fv_image src = make_noise_image(90, 40, FV_U8, 1, 1);
    fv_image opened = make_filled_image(90, 40, FV_U8, 1, 0),
             closed = make_filled_image(90, 40, FV_U8, 1, 0);
    for (int i = 0; i < COUNT(shapes); i++) {
        assert_ok(fv, fv_open(fv, &src, &opened, shapes[i], fv_border_of(FV_BORDER_REPLICATE)));
        assert_ok(fv, fv_close(fv, &src, &closed, shapes[i], fv_border_of(FV_BORDER_REPLICATE)));
        for (int y = 5; y < 35; y++)
            for (int x = 5; x < 85; x++)
                assert_true(get_element(&opened, x, y, 0) <= get_element(&src, x, y, 0) &&
                            get_element(&closed, x, y, 0) >= get_element(&src, x, y, 0));
    }
}

static void nothing_is_read_outside_a_crop(fv_context *fv)
{
    fv_image parent = make_filled_image(80, 9, FV_U8, 1, 200), crop = fv_crop(&parent, 30, 3, 3, 3);
    for (int i = 0; i < 9; i++)
        set_element(&crop, i % 3, i / 3, 0, 0);
    for (int size = 3; size <= 5; size += 2) {
        assert_ok(fv, fv_dilate(fv, &crop, &crop, fv_shape_of(FV_RECTANGLE, size),
                                fv_border_of(FV_BORDER_REPLICATE)));
        assert_elements(&crop, 0);
    }
}

static void a_huge_rectangle_has_the_exact_extent(fv_context *fv)
{
    fv_image image = make_filled_image(1100, 2, FV_U8, 1, 0);
    set_element(&image, 550, 0, 0, 9);
    assert_ok(
        fv, fv_dilate(fv, &image, &image, fv_shape_of(FV_RECTANGLE, 1023), fv_border_constant(0)));
    for (int x = 0; x < 1100; x++)
        assert_int_equal(get_element(&image, x, 1, 0), x >= 550 - 511 && x <= 550 + 511 ? 9 : 0);
    fv_shape empty = {FV_MASK, 1, 1, (const uint8_t[]){0}};
    assert_rejected(fv, FV_ERROR_RANGE, "mask is all 0",
                    fv_erode(fv, &image, &image, empty, fv_border_constant(0)));
}

TEST_SUITE
{
    static const operation operations[] = {{"dilate_and_erode", generate_dilation,
                                            call_dilate_or_erode, compute_expected, IN_PLACE,
                                            .trials = 60},
                                           {"cross_3", generate_cross_case, call_dilate_or_erode,
                                            compute_expected, IN_PLACE, .trials = 20},
                                           {"open_and_close", generate_opening, call_open_or_close,
                                            NULL, IN_PLACE, verify_open_or_close, .trials = 40}};
    static const unit_test unit_tests[] = {UNIT_TEST(opening_and_closing_shift_nothing),
                                           UNIT_TEST(nothing_is_read_outside_a_crop),
                                           UNIT_TEST(a_huge_rectangle_has_the_exact_extent)};
    REGISTER_TESTS(operations, unit_tests);
}
