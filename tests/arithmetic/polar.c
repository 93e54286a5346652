/* Tests of gradient magnitude and phase. */
#include "tests/harness/harness.h"

typedef struct {
    int norm, range;
} polar_params;

/* A random right shift of each pair covers every order of magnitude. */
static void add_gradients(trial *t)
{
    fv_type type = RANDOM_CHOICE(t, FV_S16, FV_S16, FV_S32, FV_F32);
    int channels = RANDOM_CHOICE(t, 1, 1, 2, 3, 4);
    const fv_image *gx = add_input(t, t->width, t->height, type, channels);
    const fv_image *gy = add_input(t, t->width, t->height, type, channels);
    for (int x = 0; x < t->width && x < 200; x++) {
        int shift =
            type == FV_F32 ? random_index(t, 180) - 90 : random_index(t, type == FV_S16 ? 16 : 32);
        set_element(gx, x, 0, 0, ldexp(get_element(gx, x, 0, 0), -shift));
        set_element(gy, x, 0, 0, ldexp(get_element(gy, x, 0, 0), -shift));
    }
}

static void add_magnitude(trial *t)
{
    polar_params *params = GET_PARAMS(t, polar_params);
    fv_type type = t->in[0].type;
    params->norm = random_int(t, FV_L1, FV_L2);
    t->tolerance[t->outputs] = params->norm == FV_L2 && type != FV_F32;
    t->relative_tolerance[t->outputs] = params->norm == FV_L2 && type != FV_S16 ? 0x1p-22 : 0;
    add_output(t, t->width, t->height, type, t->in[0].channels);
}

static void add_phase(trial *t)
{
    polar_params *params = GET_PARAMS(t, polar_params);
    params->range = random_int(t, FV_PHASE_SIGNED, FV_PHASE_UNSIGNED);
    t->tolerance[t->outputs] = 1;
    t->period[t->outputs] = params->range == FV_PHASE_SIGNED ? 256 : 0;
    add_output(t, t->width, t->height, FV_U8, t->in[0].channels);
}

static void generate_magnitude(trial *t)
{
    add_gradients(t);
    add_magnitude(t);
}

static void generate_phase(trial *t)
{
    add_gradients(t);
    add_phase(t);
}

static void generate_magnitude_phase(trial *t)
{
    generate_magnitude(t);
    add_phase(t);
}

static fv_status call_magnitude(fv_context *fv, trial *t)
{
    const polar_params *params = GET_PARAMS(t, polar_params);
    return fv_magnitude(fv, &t->in[0], &t->in[1], &t->out[0], (fv_norm)params->norm);
}

static fv_status call_phase(fv_context *fv, trial *t)
{
    const polar_params *params = GET_PARAMS(t, polar_params);
    return fv_phase(fv, &t->in[0], &t->in[1], &t->out[0], (fv_phase_range)params->range);
}

static fv_status call_magnitude_phase(fv_context *fv, trial *t)
{
    const polar_params *params = GET_PARAMS(t, polar_params);
    return fv_magnitude_phase(fv, &t->in[0], &t->in[1], &t->out[0], &t->out[1],
                              (fv_norm)params->norm, (fv_phase_range)params->range);
}

static double compute_angle(double gx, double gy, int range)
{
    double turns = atan2(gy + 0.0, gx + 0.0) / (2 * M_PI);
    return range == FV_PHASE_SIGNED ? 256 * turns : 360 * turns + (turns < 0 ? 180 : 0);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const polar_params *params = GET_PARAMS(t, polar_params);
    double gx = get_element(&t->in[0], x, y, c), gy = get_element(&t->in[1], x, y, c);
    if (t->out[output].type == FV_U8)
        return compute_angle(gx, gy, params->range);
    return params->norm == FV_L1 ? fabs(gx) + fabs(gy) : hypot(gx, gy);
}

static void the_minimum_gradient_saturates(fv_context *fv)
{
    fv_image gradient = ROW(FV_S16, -32768), magnitude = ROW(FV_S16, 0), phase = ROW(FV_U8, 0);
    assert_ok(fv, fv_magnitude_phase(fv, &gradient, &gradient, &magnitude, &phase, FV_L2,
                                     FV_PHASE_SIGNED));
    assert_elements(&magnitude, 32767);
    assert_elements(&phase, 160);
}

static void axes_and_diagonals_are_exact(fv_context *fv)
{
    static const fv_type types[] = {FV_S16, FV_S32, FV_F32};
    for (int i = 0; i < COUNT(types); i++) {
        fv_image gx = ROW(types[i], -0.0, 7, 7, 0, -7, -7, -7, 0, 7);
        fv_image gy = ROW(types[i], 0, 0, 7, 7, 7, 0, -7, -7, -7);
        fv_image phase = make_filled_image(9, 1, FV_U8, 1, 1);
        assert_ok(fv, fv_phase(fv, &gx, &gy, &phase, FV_PHASE_SIGNED));
        assert_elements(&phase, 0, 0, 32, 64, 96, 128, 160, 192, 224);
        assert_ok(fv, fv_phase(fv, &gx, &gy, &phase, FV_PHASE_UNSIGNED));
        assert_elements(&phase, 0, 0, 45, 90, 135, 180, 45, 90, 135);
    }
}

/* The result depends only on the sum of squares, so one axis covers every integer root. */
static void integer_roots_are_exact(fv_context *fv)
{
    fv_image gx = make_filled_image(32768, 1, FV_S16, 1, 0),
             gy = make_filled_image(32768, 1, FV_S16, 1, 0);
    for (int x = 0; x < gx.width; x++)
        set_element(&gx, x, 0, 0, x);
    assert_ok(fv, fv_magnitude(fv, &gx, &gy, &gy, FV_L2));
    assert_same_image(&gx, &gy);
}

/* The phase depends only on the normalised high bytes. The gradients of maximum and minimum
 * slope with each pair of high bytes bound all others. */
static void every_phase_is_within_one(fv_context *fv)
{
    fv_image gx = make_filled_image(512, 128, FV_S32, 1, 0),
             gy = make_filled_image(512, 128, FV_S32, 1, 0);
    fv_image phase = make_filled_image(512, 128, FV_U8, 1, 0);
    for (int i = 0; i < 512 * 128; i++) {
        int x = i % 512, y = i / 512;
        set_element(&gx, x, y, 0, (128 + y) * 65536 + x % 2 * 65535);
        set_element(&gy, x, y, 0, (x >> 1) * 65536 + (1 - x % 2) * 65535);
    }
    for (int range = FV_PHASE_SIGNED; range <= FV_PHASE_UNSIGNED; range++) {
        assert_ok(fv, fv_phase(fv, &gx, &gy, &phase, (fv_phase_range)range));
        for (int i = 0; i < 512 * 128; i++) {
            double exact = compute_angle(get_element(&gx, i % 512, i / 512, 0),
                                         get_element(&gy, i % 512, i / 512, 0), range);
            assert_true(fabs(get_element(&phase, i % 512, i / 512, 0) - exact) < 1.5);
        }
    }
}

static void a_photograph_shows_no_bias(fv_context *fv)
{
    fv_image photo = load_test_image("chelsea.png", 1);
    fv_image src = fv_crop(&photo, 100, 50, 200, 150);
    trial t = {0};
    *GET_PARAMS(&t, polar_params) = (polar_params){FV_L2, FV_PHASE_UNSIGNED};
    t.in[0] = make_filled_image(200, 150, FV_S16, 1, 0);
    t.in[1] = make_filled_image(200, 150, FV_S16, 1, 0);
    t.out[0] = make_filled_image(200, 150, FV_S16, 1, 0);
    t.out[1] = make_filled_image(200, 150, FV_U8, 1, 0);
    assert_ok(fv, fv_sobel(fv, &src, &t.in[0], &t.in[1], 3, fv_border_of(FV_BORDER_REPLICATE)));
    assert_ok(fv, call_magnitude_phase(fv, &t));
    for (int output = 0; output < 2; output++) {
        double error = 0;
        for (int i = 0; i < 200 * 150; i++)
            error += get_element(&t.out[output], i % 200, i / 200, 0) -
                     compute_expected(&t, output, i % 200, i / 200, 0);
        assert_true(fabs(error) < 0.1 * 200 * 150);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"magnitude", generate_magnitude, call_magnitude, compute_expected, IN_PLACE},
        {"phase", generate_phase, call_phase, compute_expected},
        {"magnitude_phase", generate_magnitude_phase, call_magnitude_phase, compute_expected,
         IN_PLACE},
    };
    static const unit_test unit_tests[] = {
        UNIT_TEST(the_minimum_gradient_saturates), UNIT_TEST(axes_and_diagonals_are_exact),
        UNIT_TEST(integer_roots_are_exact), UNIT_TEST(every_phase_is_within_one),
        UNIT_TEST(a_photograph_shows_no_bias)};
    REGISTER_TESTS(operations, unit_tests);
}
