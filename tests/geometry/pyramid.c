/* Gaussian, resized and Laplacian pyramids. */
#include "tests/harness/harness.h"

static fv_pyramid allocate_pyramid(const fv_image *like, fv_type type, int count, double ratio,
                                   int padding)
{
    fv_pyramid shape = fv_wrap_pyramid(NULL, like, type, count, ratio, padding);
    return fv_wrap_pyramid(allocate_test_memory(fv_pyramid_bytes(&shape)), like, type, count, ratio,
                           padding);
}

static fv_image make_blank_image(const fv_image *like, fv_type type)
{
    return make_filled_image(like->width, like->height, type, like->channels, 0);
}

static void assert_levels(fv_context *fv, fv_image level, const fv_pyramid *pyramid, bool halves,
                          fv_border border)
{
    int margin = pyramid->padding;
    for (int i = 0; i < pyramid->count; i++) {
        fv_image inner = fv_pyramid_level(pyramid, i), next = make_blank_image(&inner, FV_U8);
        fv_image padded = make_blank_image(&pyramid->levels[i], FV_U8);
        assert_ok(fv, halves && i ? fv_pyramid_down(fv, &level, &next, border)
                                  : fv_resize(fv, &level, &next, FV_BILINEAR));
        level = next;
        assert_ok(
            fv, fv_pad(fv, &level, &padded, (fv_padding){margin, margin, margin, margin}, border));
        assert_same_image(&pyramid->levels[i], &padded);
    }
}

static void levels_equal_single_steps(fv_context *fv)
{
    for (int k = 0; k < 24; k++) {
        bool halves = k % 2;
        fv_image src = make_noise_image(1 + 7 * k, 150 - 6 * k, FV_U8, 1 + k / 2 % 4, (uint64_t)k);
        fv_pyramid pyramid =
            allocate_pyramid(&src, FV_U8, 1 + k * 5 % 16, halves ? 2 : 1.2, k % 3 ? 1 + k : 0);
        fv_border border = {(fv_border_mode)(k / 6), {1, 2, 3, 4}};
        use_test_workers(fv, 1 + k % 5);
        assert_ok(fv,
                  (halves ? fv_gaussian_pyramid : fv_resized_pyramid)(fv, &src, &pyramid, border));
        assert_levels(fv, src, &pyramid, halves, border);
    }
}

static void level_sizes_match_orb(fv_context *fv)
{
    fv_image src = make_filled_image(640, 480, FV_U8, 1, 0);
    fv_pyramid pyramid = allocate_pyramid(&src, FV_U8, 8, 1.2, 19);
    fv_image last = fv_pyramid_level(&pyramid, 7), missing = fv_pyramid_level(&pyramid, 8);
    assert_true(last.width == 179 && last.height == 134);
    assert_rejected(fv, FV_ERROR_NULL, "src", fv_copy(fv, &missing, &last));
    assert_rejected(fv, FV_ERROR_SHAPE, "level 1 of pyramid is 533x400, not 320x240",
                    fv_gaussian_pyramid(fv, &src, &pyramid, fv_border_constant(0)));
    pyramid = fv_wrap_pyramid(src.data, &src, FV_U8, 2, NAN, 0);
    assert_int_equal(fv_pyramid_bytes(&pyramid), 0);
    assert_rejected(fv, FV_ERROR_SHAPE, "ratio above 1",
                    fv_resized_pyramid(fv, &src, &pyramid, fv_border_constant(0)));
}

static void level_zero_may_be_the_source(fv_context *fv)
{
    fv_image src = make_noise_image(70, 41, FV_U8, 1, 1);
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    for (int count = 1; count <= 3; count++) {
        fv_pyramid pyramid = allocate_pyramid(&src, FV_U8, count, 2, 0);
        pyramid.levels[0] = src;
        assert_ok(fv, fv_gaussian_pyramid(fv, &src, &pyramid, border));
        assert_levels(fv, src, &pyramid, true, border);
    }
    fv_pyramid pyramid = allocate_pyramid(&src, FV_U8, 3, 2, 0);
    pyramid.levels[2].data = src.data;
    assert_rejected(fv, FV_ERROR_OVERLAP, "overlaps",
                    fv_gaussian_pyramid(fv, &src, &pyramid, border));
}

static void records_into_a_pipeline(fv_context *fv)
{
    fv_image src = make_noise_image(90, 77, FV_U8, 1, 1), input = src;
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    fv_pyramid pyramid = allocate_pyramid(&src, FV_U8, 5, 1.2, 4);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_pipeline_input(pipeline, &input);
    fv_resized_pyramid(fv_pipeline_recorder(pipeline), &input, &pyramid, border);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    fv_pipeline_destroy(pipeline);
    assert_levels(fv, src, &pyramid, false, border);
}

static void a_laplacian_pyramid_collapses_exactly(fv_context *fv)
{
    for (int k = 0; k < 12; k++) {
        fv_image src = make_noise_image(1 + 13 * k, 133 - 12 * k, FV_U8, 1 + k % 4, (uint64_t)k);
        fv_image collapsed = make_blank_image(&src, FV_U8);
        fv_pyramid pyramid = allocate_pyramid(&src, FV_S16, 1 + k * 3 % 16, 2, 0);
        fv_border border = fv_border_of((fv_border_mode)(k / 3));
        use_test_workers(fv, 1 + k % 3);
        assert_ok(fv, fv_laplacian_pyramid(fv, &src, &pyramid, border));
        assert_ok(fv, fv_collapse_pyramid(fv, &pyramid, &collapsed, border));
        assert_same_image(&collapsed, &src);
    }
}

static void a_constant_has_no_detail(fv_context *fv)
{
    fv_image src = make_filled_image(37, 22, FV_U8, 3, 77);
    fv_pyramid pyramid = allocate_pyramid(&src, FV_S16, 3, 2, 0);
    assert_ok(fv, fv_laplacian_pyramid(fv, &src, &pyramid, fv_border_of(FV_BORDER_REFLECT)));
    assert_elements(&pyramid.levels[0], 0);
    assert_elements(&pyramid.levels[1], 0);
    assert_elements(&pyramid.levels[2], 77);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(levels_equal_single_steps),
        UNIT_TEST(level_sizes_match_orb),
        UNIT_TEST(level_zero_may_be_the_source),
        UNIT_TEST(records_into_a_pipeline),
        UNIT_TEST(a_laplacian_pyramid_collapses_exactly),
        UNIT_TEST(a_constant_has_no_detail),
    };
    REGISTER_UNIT_TESTS(unit_tests);
}
