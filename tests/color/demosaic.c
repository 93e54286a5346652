/* Tests of fv_demosaic(). */
#include "tests/harness/harness.h"

typedef struct {
    fv_mosaic mosaic;
    fv_format format;
} demosaic_params;

static void generate_case(trial *t)
{
    demosaic_params *params = GET_PARAMS(t, demosaic_params);
    fv_mosaic *mosaic = &params->mosaic;
    int kind = random_index(t, 4), width = (int)fmax(t->width, 2), height = (int)fmax(t->height, 2);
    *mosaic = (fv_mosaic){.bits = kind < 2 ? 8 : kind == 2 ? 10 : 10 + random_index(t, 7)};
    mosaic->order = random_int(t, FV_RGGB, FV_BGGR);
    mosaic->black = kind ? random_int(t, 0, random_index(t, 8) ? 64 : (1 << mosaic->bits) - 2) : 0;
    for (int c = 0; kind && c < 3; c++)
        mosaic->gains[c] =
            random_index(t, 8) ? random_real(t, 0.5, 3) : random_real(t, 1.0 / 256, 256);
    params->format = RANDOM_CHOICE(t, FV_RGB, FV_BGR, FV_RGBA, FV_BGRA);
    width = kind == 2 ? (width / 5 + (width < 5)) * 4 : width;
    fv_image *src =
        add_input(t, kind == 2 ? width / 4 * 5 : width, height, kind == 3 ? FV_U16 : FV_U8, 1);
    for (int y = 0; kind == 3 && y < height; y++)
        for (int x = 0; x < width; x++)
            set_element(src, x, y, 0, (int)get_element(src, x, y, 0) >> (16 - mosaic->bits));
    add_output(t, width, height, FV_U8, params->format >= FV_RGBA ? 4 : 3);
    t->tolerance[0] = 1;
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const demosaic_params *params = GET_PARAMS(t, demosaic_params);
    return fv_demosaic(fv, &t->in[0], &t->out[0], params->mosaic, params->format);
}

static int get_bayer_color(fv_bayer_order order, int x, int y)
{
    static const char *const patterns[] = {"0112", "1021", "1201", "2110"};
    return patterns[order - FV_RGGB][(y & 1) * 2 + (x & 1)] - '0';
}

static double compute_normalized_sample(const fv_image *src, const fv_mosaic *mosaic, int x, int y)
{
    double sample = get_element(src, x, y, 0),
           gain = mosaic->gains[get_bayer_color(mosaic->order, x, y)];
    if (src->type == FV_U8 && mosaic->bits == 10)
        sample = 4 * get_element(src, x + x / 4, y, 0) +
                 ((int)get_element(src, x / 4 * 5 + 4, y, 0) >> x % 4 * 2 & 3);
    double range = (1 << mosaic->bits) - 1 - mosaic->black;
    return clamp(255 * (gain ? gain : 1) * (sample - mosaic->black) / range, 0, 255);
}

/* The sample itself, or the mean of its neighbours that have the colour. */
static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const demosaic_params *params = GET_PARAMS(t, demosaic_params);
    const fv_mosaic *mosaic = &params->mosaic;
    int color = params->format == FV_BGR || params->format == FV_BGRA ? 2 - c : c, count = 0;
    if (c == 3 || get_bayer_color(mosaic->order, x, y) == color)
        return c == 3 ? 255 : compute_normalized_sample(&t->in[0], mosaic, x, y);
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        int u = get_border_index(FV_BORDER_REFLECT, x + i % 3 - 1, t->out[output].width);
        int v = get_border_index(FV_BORDER_REFLECT, y + i / 3 - 1, t->out[output].height);
        if (get_bayer_color(mosaic->order, u, v) == color) {
            sum += compute_normalized_sample(&t->in[0], mosaic, u, v);
            count++;
        }
    }
    return sum / count;
}

static void a_uniform_color_is_exact_at_the_edges(fv_context *fv)
{
    fv_image src = make_filled_image(37, 7, FV_U8, 1, 0),
             dst = make_filled_image(37, 7, FV_U8, 3, 0);
    for (fv_bayer_order order = FV_RGGB; order <= FV_BGGR; order++) {
        for (int i = 0; i < 37 * 7; i++)
            set_element(&src, i % 37, i / 37, 0,
                        (const double[]){200, 100, 30}[get_bayer_color(order, i % 37, i / 37)]);
        assert_ok(fv, fv_demosaic(fv, &src, &dst, (fv_mosaic){order}, FV_RGB));
        assert_elements(&dst, 200, 100, 30);
    }
    assert_rejected(fv, FV_ERROR_SHAPE, "groups of 5",
                    fv_demosaic(fv, &src, &dst, (fv_mosaic){FV_RGGB, 10}, FV_RGB));
    assert_rejected(fv, FV_ERROR_RANGE, "order",
                    fv_demosaic(fv, &src, &dst, (fv_mosaic){0}, FV_RGB));
}

TEST_SUITE
{
    static const operation operations[] = {{"demosaic", generate_case, call_operation,
                                            compute_expected, .trials = 60, .max_width = 100,
                                            .max_height = 14}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_uniform_color_is_exact_at_the_edges)};
    REGISTER_TESTS(operations, unit_tests);
}
