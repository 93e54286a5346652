/* Tests of fv_apply_morphology(). */
#include "tests/filter/neighborhood.h"

typedef struct {
    shape_params shape;
    fv_morphology operation;
    int iterations;
} morphology_params;

_Static_assert(offsetof(morphology_params, shape) == 0, "neighborhood.h accesses it at offset 0");

static void generate_case(trial *t)
{
    morphology_params *params = GET_PARAMS(t, morphology_params);
    fv_type type = (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16);
    add_filter_images(t, type, type);
    generate_shape(t, 5);
    params->operation = (fv_morphology)random_int(t, FV_MORPH_ERODE, FV_MORPH_BLACK_HAT);
    params->iterations = 1 + random_index(t, 3);
}

static fv_status call_morphology(fv_context *fv, trial *t)
{
    const morphology_params *params = GET_PARAMS(t, morphology_params);
    return fv_apply_morphology(fv, &t->in[0], &t->out[0], params->operation, get_shape(t),
                               params->iterations, t->border);
}

/* `direction` is −1 for the reflected shape. */
static fv_image iterate_extremum(const trial *t, fv_image src, double (*select)(double, double),
                                 int direction)
{
    const morphology_params *params = GET_PARAMS(t, morphology_params);
    int width = params->shape.window.width, height = params->shape.window.height;
    for (int n = 0; n < params->iterations; n++) {
        fv_image dst = make_filled_image(src.width, src.height, src.type, src.channels, 0);
        for (int i = 0; i < src.width * src.height * src.channels; i++) {
            int c = i % src.channels, x = i / src.channels % src.width,
                y = i / src.channels / src.width;
            double extremum = NAN;
            for (int k = 0; k < width * height; k++)
                if (params->shape.mask[k])
                    extremum = select(
                        extremum, get_border_element(&src, &t->border,
                                                     x + direction * (k % width - width / 2),
                                                     y + direction * (k / width - height / 2), c));
            set_element(&dst, x, y, c, extremum);
        }
        src = dst;
    }
    return src;
}

static void verify_morphology(const trial *t)
{
    fv_morphology kind = GET_PARAMS(t, morphology_params)->operation;
    fv_image src = t->in[0], subtrahend = src;
    bool erodes_first = kind == FV_MORPH_ERODE || kind == FV_MORPH_OPEN || kind == FV_MORPH_TOP_HAT;
    fv_image result = iterate_extremum(t, src, erodes_first ? fmin : fmax, 1);
    if (kind == FV_MORPH_GRADIENT)
        subtrahend = iterate_extremum(t, src, fmin, 1);
    else if (kind >= FV_MORPH_OPEN)
        result = iterate_extremum(t, result, erodes_first ? fmax : fmin, -1);
    for (int i = 0; kind >= FV_MORPH_GRADIENT && i < src.width * src.height * src.channels; i++) {
        int c = i % src.channels, x = i / src.channels % src.width,
            y = i / src.channels / src.width;
        double difference = get_element(&result, x, y, c) - get_element(&subtrahend, x, y, c);
        set_element(&result, x, y, c, kind == FV_MORPH_TOP_HAT ? -difference : difference);
    }
    assert_same_image(&t->out[0], &result);
}

static void top_hat_keeps_only_a_narrow_peak(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 5, 5, 5, 90, 5, 5, 40, 40, 40);
    fv_shape shape = fv_shape_of(FV_RECTANGLE, 3);
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    assert_rejected(fv, FV_ERROR_RANGE, "iterations",
                    fv_apply_morphology(fv, &image, &image, FV_MORPH_TOP_HAT, shape, 0, border));
    assert_ok(fv, fv_apply_morphology(fv, &image, &image, FV_MORPH_TOP_HAT, shape, 1, border));
    assert_elements(&image, 0, 0, 0, 85, 0, 0, 0, 0, 0);
}

TEST_SUITE
{
    static const operation operations[] = {{"apply_morphology", generate_case, call_morphology,
                                            NULL, IN_PLACE, verify_morphology, .max_width = 70,
                                            .max_height = 16}};
    static const unit_test unit_tests[] = {UNIT_TEST(top_hat_keeps_only_a_narrow_peak)};
    REGISTER_TESTS(operations, unit_tests);
}
