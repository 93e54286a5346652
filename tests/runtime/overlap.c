/* Views that share memory, and views whose address ranges only interleave. */
#include "tests/harness/harness.h"

enum { BYTES = 256 };

static fv_image random_view(trial *t, uint8_t *memory, int width, int height, bool *is_covered)
{
    int stride = width + random_index(t, 20),
        first = random_index(t, BYTES - stride * (height - 1) - width + 1);
    for (int i = 0; i < width * height; i++)
        is_covered[first + i / width * stride + i % width] = true;
    if (random_index(t, 2))
        return fv_wrap(memory + first, width, height, stride, FV_U8, 1);
    return fv_wrap(&memory[first + stride * (height - 1)], width, height, -stride, FV_U8, 1);
}

static void overlap_is_tested_byte_by_byte(fv_context *fv)
{
    uint8_t memory[BYTES] = {0};
    trial t = {.random = 1};
    int overlap_count = 0;
    for (int i = 0; i < 4000; i++) {
        bool is_read[BYTES] = {0}, is_written[BYTES] = {0}, has_overlap = false;
        int width = 1 + random_index(&t, 8), height = 1 + random_index(&t, 8);
        fv_image src = random_view(&t, memory, width, height, is_read);
        fv_image acc = random_view(&t, memory, width, height, is_written);
        for (int byte = 0; byte < BYTES; byte++)
            has_overlap |= is_read[byte] && is_written[byte];
        bool is_same_view =
            src.data == acc.data && (src.stride_bytes == acc.stride_bytes || height == 1);
        assert_int_equal(fv_accumulate_weighted(fv, &src, &acc, 0.5),
                         has_overlap && !is_same_view ? FV_ERROR_OVERLAP : FV_OK);
        overlap_count += has_overlap;
    }
    assert_in_range(overlap_count, 500, 3500);
}

static void two_outputs_must_not_alias(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 2), gradient = ROW(FV_S16, 7, 7), copy = gradient;
    assert_rejected(fv, FV_ERROR_OVERLAP, "gy overlaps gx",
                    fv_sobel(fv, &src, &gradient, &copy, 3, fv_border_constant(0)));
    assert_rejected(fv, FV_ERROR_OVERLAP, "counts overlaps src",
                    fv_histogram(fv, &gradient, NULL, gradient.data, (fv_bins){1, 0, 9}));
    assert_elements(&gradient, 7);
}

static void a_crop_must_be_inside_its_image(fv_context *fv)
{
    fv_image image = make_filled_image(8, 8, FV_U8, 1, 1);
    const fv_image crops[] = {
        fv_crop(&image, 1, 0, 8, 8), fv_crop(&image, -1, 0, 4, 4), fv_crop(&image, 0, 0, 0, 4),
        fv_crop(&image, 0, INT32_MAX, 4, INT32_MAX), fv_crop(NULL, 0, 0, 1, 1)};
    for (int i = 0; i < COUNT(crops); i++)
        assert_rejected(fv, FV_ERROR_SHAPE, "src is a crop that is not inside its image",
                        fv_accumulate_weighted(fv, &crops[i], &image, 0.5));
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(overlap_is_tested_byte_by_byte),
                                           UNIT_TEST(two_outputs_must_not_alias),
                                           UNIT_TEST(a_crop_must_be_inside_its_image)};
    REGISTER_UNIT_TESTS(unit_tests);
}
