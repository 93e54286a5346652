/* Nearest and bilinear remap with F32 maps. */
#include "tests/geometry/sampling.h"

#include <sys/mman.h>

static void generate_case(trial *t)
{
    generate_sampling(t);
    bool has_planes = random_index(t, 3);
    const fv_image *map_x = add_input(t, t->width, t->height, FV_F32, has_planes ? 1 : 2);
    const fv_image *map_y = has_planes ? add_input(t, t->width, t->height, FV_F32, 1) : NULL;
    generate_maps(t, map_x, map_y);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    return fv_remap(fv, &t->in[0], &t->out[0], &t->in[1], t->inputs == 3 ? &t->in[2] : NULL,
                    GET_PARAMS(t, sampling_params)->interpolation, t->border);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    return compute_expected_sample(
        &t->in[0], &t->border, GET_PARAMS(t, sampling_params)->interpolation,
        get_element(&t->in[1], x, y, 0),
        t->inputs == 3 ? get_element(&t->in[2], x, y, 0) : get_element(&t->in[1], x, y, 1), c);
}

/* Samples the first row of `src` at the positions in `map_x`. */
static fv_image remap_row(fv_context *fv, fv_image src, fv_image map_x,
                          fv_interpolation interpolation, fv_border border)
{
    fv_image map_y = make_filled_image(map_x.width, 1, FV_F32, 1, 0);
    fv_image dst = make_filled_image(map_x.width, 1, src.type, 1, 7);
    assert_ok(fv, fv_remap(fv, &src, &dst, &map_x, &map_y, interpolation, border));
    return dst;
}

static void keeps_fine_fractions(fv_context *fv)
{
    fv_border zero = fv_border_constant(0);
    fv_image dst =
        remap_row(fv, ROW(FV_U8, 0, 255), ROW(FV_F32, 1.0 / 64, 3.0 / 64, 0.5), FV_BILINEAR, zero);
    assert_elements(&dst, 4, 12, 128);
    dst = remap_row(fv, ROW(FV_U16, 0, 65535), ROW(FV_F32, 0x1p-16, 0x3p-16, 1 - 0x1p-16),
                    FV_BILINEAR, zero);
    assert_elements(&dst, 1, 3, 65534);
}

static void keeps_the_last_column(fv_context *fv)
{
    fv_image dst = remap_row(fv, ROW(FV_U8, 10, 20, 30), ROW(FV_F32, 2, 2.5, 3), FV_BILINEAR,
                             fv_border_constant(100));
    assert_elements(&dst, 30, 65, 100);
}

static void nearest_ties_round_up(fv_context *fv)
{
    fv_image dst = remap_row(fv, ROW(FV_U8, 10, 20, 30),
                             ROW(FV_F32, -0.50000006, -0.5, 0.49999997, 0.5, 1.5, 2.5), FV_NEAREST,
                             fv_border_constant(100));
    assert_elements(&dst, 100, 10, 10, 20, 30, 100);
}

/* Long runs of interior pixels, with ties and near ties, between single pixels that are not. */
static void nearest_runs_stop_at_each_outside_pixel(fv_context *fv)
{
    enum { WIDTH = 333, HEIGHT = 12 };
    static const double fractions[] = {0, 0.5, 0.49999997, 0.25}, outside[] = {NAN, -0.5, 36.5};
    fv_border border = fv_border_constant(255);
    for (int channels = 1; channels <= 4; channels++) {
        fv_image src = make_filled_image(37, 5, FV_U8, channels, 0),
                 map = make_filled_image(WIDTH, HEIGHT, FV_F32, 2, 0),
                 dst = make_filled_image(WIDTH, HEIGHT, FV_U8, channels, 0);
        for (int i = 0; i < 37 * 5 * channels; i++)
            set_element(&src, i / channels % 37, i / channels / 37, i % channels, i % 251);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            double x = i % 107 ? i * 7 % 34 + fractions[i / 3 % 4] : outside[i / 107 % 3];
            set_element(&map, i % WIDTH, i / WIDTH, 0, x);
            set_element(&map, i % WIDTH, i / WIDTH, 1, i % 4 + fractions[i / 5 % 4]);
        }
        assert_ok(fv, fv_remap(fv, &src, &dst, &map, NULL, FV_NEAREST, border));
        for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
            int x = i / channels % WIDTH, y = i / channels / WIDTH;
            assert_true(get_element(&dst, x, y, i % channels) ==
                        compute_expected_sample(&src, &border, FV_NEAREST,
                                                get_element(&map, x, y, 0),
                                                get_element(&map, x, y, 1), i % channels));
        }
    }
}

static void nan_gives_the_constant_in_every_mode(fv_context *fv)
{
    fv_border border = {FV_BORDER_REPLICATE, {99}};
    fv_image dst = remap_row(fv, ROW(FV_U8, 10, 20, 30), ROW(FV_F32, NAN, INFINITY, -INFINITY),
                             FV_BILINEAR, border);
    assert_elements(&dst, 99, 30, 10);
}

static void infinite_neighbors_without_weight_do_not_spread(fv_context *fv)
{
    fv_image dst = remap_row(fv, ROW(FV_F32, 1.5, 2.5), ROW(FV_F32, 0, 1), FV_BILINEAR,
                             fv_border_constant(INFINITY));
    assert_elements(&dst, 1.5, 2.5);
}

static void is_unbiased_on_a_test_image(fv_context *fv)
{
    fv_image full_image = load_test_image("camera.png", 1),
             src = fv_crop(&full_image, 150, 100, 200, 150);
    fv_image map = make_filled_image(192, 128, FV_F32, 2, 0),
             dst = make_filled_image(192, 128, FV_U8, 1, 0);
    for (int i = 0; i < 192 * 128; i++) {
        int x = i % 192, y = i / 192;
        set_element(&map, x, y, 0, 1.0137 * x + 0.0313 * y);
        set_element(&map, x, y, 1, 0.0571 * x + 0.9871 * y);
    }
    fv_border border = fv_border_constant(0);
    assert_ok(fv, fv_remap(fv, &src, &dst, &map, NULL, FV_BILINEAR, border));
    double sum = 0;
    for (int i = 0; i < 192 * 128; i++) {
        int x = i % 192, y = i / 192;
        sum += get_element(&dst, x, y, 0) - compute_expected_sample(&src, &border, FV_BILINEAR,
                                                                    get_element(&map, x, y, 0),
                                                                    get_element(&map, x, y, 1), 0);
    }
    assert_true(fabs(sum) / (192 * 128) < 0.02);
}

/* Strides too long for 16-bit lanes, and then for 32-bit ones. Only the rows are ever touched. */
static void supports_large_strides(fv_context *fv)
{
    const ptrdiff_t strides_bytes[] = {40000, sizeof(void *) > 4 ? 1200000000 : 3000000};
    for (int k = 0; k < 4; k++) {
        int channels = k < 2 ? 1 : 3;
        size_t bytes = 3 * (size_t)strides_bytes[k % 2];
        void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        assert_ptr_not_equal(memory, MAP_FAILED);
        fv_image src = fv_wrap(memory, 40, 3, strides_bytes[k % 2], FV_U8, channels);
        for (int y = 0; y < 3; y++)
            memset(fv_image_row(&src, y), 10 * y, 40 * (size_t)channels);
        fv_image map = make_filled_image(64, 1, FV_F32, 2, 1.5);
        fv_image dst = make_filled_image(64, 1, FV_U8, channels, 0);
        assert_ok(fv, fv_remap(fv, &src, &dst, &map, NULL, FV_BILINEAR, fv_border_constant(0)));
        assert_elements(&dst, 15);
        munmap(memory, bytes);
    }
}

static void rejects_bad_arguments(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 2), dst = ROW(FV_U8, 9, 9), map = ROW(FV_F32, 0, 0);
    fv_image pairs = make_filled_image(2, 1, FV_F32, 2, 0);
    fv_border zero = fv_border_constant(0);
    assert_rejected(fv, FV_ERROR_RANGE, "interpolation",
                    fv_remap(fv, &src, &dst, &map, &map, FV_AREA, zero));
    assert_rejected(fv, FV_ERROR_NULL, "map_y",
                    fv_remap(fv, &src, &dst, &map, NULL, FV_NEAREST, zero));
    assert_rejected(fv, FV_ERROR_SHAPE, "map_y must be null",
                    fv_remap(fv, &src, &dst, &pairs, &map, FV_NEAREST, zero));
    assert_rejected(fv, FV_ERROR_OVERLAP, "src",
                    fv_remap(fv, &dst, &dst, &map, &map, FV_NEAREST, zero));
    assert_elements(&dst, 9);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"remap", generate_case, call_operation, compute_expected, .trials = 250, .max_height = 8},
        {"remap_long_rows", generate_case, call_operation, compute_expected, .trials = 20,
         .max_width = 1200, .max_height = 3},
    };
    static const unit_test unit_tests[] = {
        UNIT_TEST(keeps_fine_fractions),
        UNIT_TEST(keeps_the_last_column),
        UNIT_TEST(nearest_ties_round_up),
        UNIT_TEST(nearest_runs_stop_at_each_outside_pixel),
        UNIT_TEST(nan_gives_the_constant_in_every_mode),
        UNIT_TEST(infinite_neighbors_without_weight_do_not_spread),
        UNIT_TEST(is_unbiased_on_a_test_image),
        UNIT_TEST(supports_large_strides),
        UNIT_TEST(rejects_bad_arguments),
    };
    REGISTER_TESTS(operations, unit_tests);
}
