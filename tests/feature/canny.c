/* Tests of fv_canny(). */
#include "tests/feature/sobel.h"

enum { CANDIDATE = 1, EDGE = 255 };

typedef struct {
    int size, norm;
    double low, high;
} canny_params;

static void generate_case(trial *t)
{
    canny_params *params = GET_PARAMS(t, canny_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    params->size = RANDOM_CHOICE(t, 3, 3, 5, 7);
    params->norm = random_int(t, FV_L1, FV_L2);
    double max_value = RANDOM_CHOICE(t, 60, 400, 1200) * pow(13, (params->size - 3) / 2.0);
    params->low = random_real(t, 0, max_value / 2);
    params->high = random_real(t, 0, max_value);
}

static fv_status call_canny(fv_context *fv, trial *t)
{
    canny_params *params = GET_PARAMS(t, canny_params);
    return fv_canny(fv, &t->in[0], &t->out[0], params->low, params->high, params->size,
                    (fv_norm)params->norm);
}

/* Squared for L2, and 0 outside the image. */
static double get_strength(const fv_image *gradients, int x, int y, fv_norm norm)
{
    const fv_border zero = fv_border_constant(0);
    double gx = get_border_element(gradients, &zero, x, y, 0),
           gy = get_border_element(gradients, &zero, x, y, 1);
    return norm == FV_L1 ? fabs(gx) + fabs(gy) : gx * gx + gy * gy;
}

static bool is_local_maximum(const fv_image *gradients, int x, int y, fv_norm norm)
{
    double gx = get_element(gradients, x, y, 0), gy = get_element(gradients, x, y, 1),
           center = get_strength(gradients, x, y, norm);
    double tangent = 13573 / 32768.0;
    int dy = fabs(gy) >= fabs(gx) * tangent;
    int dx = !dy ? 1 : fabs(gy) > fabs(gx) * (tangent + 2) ? 0 : gx * gy < 0 ? -1 : 1;
    double before = get_strength(gradients, x - dx, y - dy, norm);
    double after = get_strength(gradients, x + dx, y + dy, norm);
    return center > before && (dx && dy ? center > after : center >= after);
}

/* Hysteresis by repeated forward and backward passes, until no pixel changes. */
static void grow_edges(const fv_image *edges)
{
    const fv_border zero = fv_border_constant(0);
    int pixels = edges->width * edges->height;
    uint8_t *marks = edges->data;
    for (bool changed = true; changed;) {
        changed = false;
        for (int step = 1 - pixels; step < pixels; step++) {
            int i = step < 0 ? -step : step, x = i % edges->width, y = i / edges->width;
            for (int n = 0; n < 9 && marks[i] == CANDIDATE; n++) {
                if (get_border_element(edges, &zero, x + n % 3 - 1, y + n / 3 - 1, 0) == EDGE) {
                    marks[i] = EDGE;
                    changed = true;
                }
            }
        }
    }
    for (int i = 0; i < pixels; i++)
        marks[i] = marks[i] == EDGE ? EDGE : 0;
}

static fv_image compute_expected_edges(const fv_image *src, double low, double high, int size,
                                       fv_norm norm)
{
    const fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    double unit = size == 7 ? 16 : 1;
    fv_image gradients = compute_sobel(src, size, unit, &border),
             edges = make_filled_image(src->width, src->height, FV_U8, 1, 0);
    low = pow(low / unit, norm);
    high = pow(high / unit, norm);
    for (int y = 0; y < src->height; y++)
        for (int x = 0; x < src->width; x++)
            if (get_strength(&gradients, x, y, norm) > low &&
                is_local_maximum(&gradients, x, y, norm))
                set_element(&edges, x, y, 0,
                            get_strength(&gradients, x, y, norm) > high ? EDGE : CANDIDATE);
    grow_edges(&edges);
    return edges;
}

static void verify_canny(const trial *t)
{
    const canny_params *params = GET_PARAMS(t, canny_params);
    double a = params->low, b = params->high;
    fv_image expected = compute_expected_edges(&t->in[0], fmin(a, b), fmax(a, b), params->size,
                                               (fv_norm)params->norm);
    assert_same_image(&t->out[0], &expected);
}

static void the_steepest_step_does_not_overflow(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 0, 0, 0, 0, 0, 0, 0, 0, 128, 255, 255, 255, 255, 255, 255, 255, 255);
    fv_image edges = make_filled_image(17, 1, FV_U8, 1, 9);
    for (fv_norm norm = FV_L1; norm <= FV_L2; norm++) {
        assert_ok(fv, fv_canny(fv, &src, &edges, 100, 163199, 7, norm));
        assert_elements(&edges, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0);
        assert_ok(fv, fv_canny(fv, &src, &edges, 100, 163200, 7, norm));
        assert_elements(&edges, 0);
    }
}

/* The thresholds give long chains of weak candidates from few strong pixels. */
static void follows_edges_of_a_photograph(fv_context *fv)
{
    fv_image full_image = load_test_image("camera.png", 1),
             src = fv_crop(&full_image, 150, 60, 259, 150);
    fv_image edges = make_filled_image(src.width, src.height, FV_U8, 1, 9),
             expected = compute_expected_edges(&src, 8, 700, 3, FV_L1);
    assert_ok(fv, fv_canny(fv, &src, &edges, 8, 700, 3, FV_L1));
    assert_same_image(&edges, &expected);
}

static void bad_parameters_are_rejected(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 2), edges = ROW(FV_U8, 9, 9);
    assert_rejected(fv, FV_ERROR_RANGE, "low", fv_canny(fv, &src, &edges, NAN, 1, 3, FV_L1));
    assert_rejected(fv, FV_ERROR_RANGE, "size", fv_canny(fv, &src, &edges, 0, 1, 9, FV_L1));
    assert_elements(&edges, 9);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"canny", generate_case, call_canny, NULL, IN_PLACE | NO_WINDOWS, verify_canny}};
    static const unit_test unit_tests[] = {UNIT_TEST(the_steepest_step_does_not_overflow),
                                           UNIT_TEST(follows_edges_of_a_photograph),
                                           UNIT_TEST(bad_parameters_are_rejected)};
    REGISTER_TESTS(operations, unit_tests);
}
