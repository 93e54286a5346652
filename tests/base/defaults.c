/* The version, status names, and that operations accept every default options struct. */
#include "tests/harness/harness.h"

static void reports_version_and_status_names(fv_context *)
{
    assert_int_equal(fv_get_version(), FV_VERSION);
    assert_true(FV_VERSION > FV_MAKE_VERSION(0, 1, 99));
    assert_string_equal(fv_get_status_name(FV_OK), "FV_OK");
    assert_string_equal(fv_get_status_name(FV_ERROR_PIPELINE), "FV_ERROR_PIPELINE");
    assert_string_equal(fv_get_status_name((fv_status)(FV_ERROR_SYSTEM + 1)), "unknown status");
}

static void accepts_default_options(fv_context *fv)
{
    fv_image gray = make_noise_image(64, 64, FV_U8, 1, 1),
             dst = make_filled_image(64, 64, FV_U8, 1, 0);
    fv_keypoint items[8];
    fv_keypoints corners = {items, COUNT(items)};
    assert_ok(
        fv, fv_adaptive_threshold(fv, &gray, &dst, fv_adaptive_defaults(), fv_border_constant(0)));
    assert_ok(fv, fv_good_features(fv, &gray, NULL, &corners, fv_shi_tomasi(3),
                                   fv_corner_limit_defaults()));
    assert_int_equal(corners.count, COUNT(items));
    assert_ok(fv, fv_refine_corners(fv, &gray, &corners, fv_refinement_defaults()));

    float values[3];
    fv_image white = make_filled_image(4, 4, FV_U8, 3, 255);
    fv_frame frame = fv_image_frame(&white, FV_RGB);
    fv_tensor tensor = fv_wrap_tensor(values, FV_F32, 3, (const int[]){3, 1, 1});
    assert_ok(fv, fv_frame_to_tensor(fv, &frame, &tensor, NULL, fv_network_input_defaults()));
    assert_float_equal(values[0], 1, 1e-6);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(reports_version_and_status_names),
                                           UNIT_TEST(accepts_default_options)};
    REGISTER_UNIT_TESTS(unit_tests);
}
