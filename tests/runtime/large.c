/* The main operations at 7680x4320. The image repeats a small tile, so that far from its origin
 * each must give what it gives on that tile, and its scratch must not grow with the height. */
#include "tests/harness/harness.h"

enum { WIDTH = 7680, HEIGHT = 4320, TILE = 96, SMALL = 3 * TILE };

#define REFLECT fv_border_of(FV_BORDER_REFLECT)

static fv_status apply_gaussian(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fv_gaussian(fv, src, dst, 5, 0, REFLECT);
}

static fv_status apply_box(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fv_box(fv, src, dst, 15, 15, REFLECT);
}

static fv_status apply_opening(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fv_open(fv, src, dst, fv_shape_of(FV_RECTANGLE, 3), REFLECT);
}

static fv_status translate_image(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fv_warp_affine(fv, src, dst, (const double[]){1, 0, 2.25, 0, 1, -1.5}, FV_BILINEAR,
                          REFLECT);
}

static fv_status reduce_image(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fv_resize(fv, src, dst, FV_BILINEAR);
}

static fv_status rotate_180(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return fv_rotate(fv, src, dst, 180);
}

static const struct {
    fv_status (*call)(fv_context *fv, const fv_image *src, fv_image *dst);
    int reduction;
} jobs[] = {{apply_gaussian, 1}, {apply_box, 1},  {apply_opening, 1}, {translate_image, 1},
            {reduce_image, 3},   {rotate_180, 1}, {fv_equalize, 1}};

static size_t measure_scratch_bytes(int job, int height)
{
    fv_context *checker = fv_create_checker(NULL);
    int reduction = jobs[job].reduction;
    fv_image src = fv_wrap(NULL, WIDTH, height, 0, FV_U8, 1);
    fv_image dst = fv_wrap(NULL, WIDTH / reduction, height / reduction, 0, FV_U8, 1);
    assert_ok(checker, jobs[job].call(checker, &src, &dst));
    size_t bytes = fv_scratch_bytes(checker);
    fv_destroy(checker);
    return bytes;
}

static void scratch_is_a_few_rows(fv_context *)
{
    for (int job = 0; job < COUNT(jobs); job++) {
        size_t bytes = measure_scratch_bytes(job, HEIGHT);
        assert_in_range(bytes, 0, 64 * WIDTH);
        assert_in_range(bytes, 0, measure_scratch_bytes(job, HEIGHT / 10) + (size_t)8 * HEIGHT);
    }
}

static fv_image make_tiled_image(fv_context *fv, int width, int height)
{
    fv_image tile = make_noise_image(TILE, TILE, FV_U8, 1, 1),
             image = make_filled_image(width, height, FV_U8, 1, 0);
    fv_padding padding = {.bottom = height - TILE, .right = width - TILE};
    assert_ok(fv, fv_pad(fv, &tile, &image, padding, fv_border_of(FV_BORDER_WRAP)));
    return image;
}

static void the_bottom_right_corner_matches_the_tile(fv_context *fv)
{
    fv_image large = make_tiled_image(fv, WIDTH, HEIGHT),
             small = make_tiled_image(fv, SMALL, SMALL);
    fv_image large_result = make_filled_image(WIDTH, HEIGHT, FV_U8, 1, 0);
    for (int job = 0; job < COUNT(jobs); job++) {
        int reduction = jobs[job].reduction, side = SMALL / reduction,
            corner = 2 * TILE / reduction;
        fv_image actual = fv_crop(&large_result, 0, 0, WIDTH / reduction, HEIGHT / reduction);
        fv_image expected = make_filled_image(side, side, FV_U8, 1, 0);
        assert_ok(fv, jobs[job].call(fv, &large, &actual));
        assert_ok(fv, jobs[job].call(fv, &small, &expected));
        actual = fv_crop(&actual, actual.width - corner, actual.height - corner, corner, corner);
        expected = fv_crop(&expected, side - corner, side - corner, corner, corner);
        assert_same_image(&actual, &expected);
    }
    double large_sum, small_sum;
    assert_ok(fv, fv_sum(fv, &large, NULL, &large_sum));
    assert_ok(fv, fv_sum(fv, &small, NULL, &small_sum));
    assert_true(large_sum * SMALL * SMALL == small_sum * WIDTH * HEIGHT);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(scratch_is_a_few_rows),
                                           {"the_bottom_right_corner_matches_the_tile",
                                            the_bottom_right_corner_matches_the_tile,
                                            .once = true}};
    /* The second takes seconds, so it runs on each architecture's best vector path alone. */
    bool has_best_path = fv_cpu_features() & (sizeof(void *) == 8 ? FV_CPU_DOTPROD : FV_CPU_NEON);
    register_tests(NULL, 0, unit_tests, has_best_path ? 2 : 1);
}
