/* Crops, aliases, declarations and windows of recorded images. */
#include "tests/harness/harness.h"

#include <pthread.h>

#define REPLICATE fv_border_of(FV_BORDER_REPLICATE)

/* Inverts the input, and copies a crop of that into a crop of the output. */
static void crops_move_and_follow_rebinding(fv_context *fv)
{
    fv_image src = fv_wrap(NULL, 5, 1, 0, FV_U8, 1), inverted = {0},
             canvas = ROW(FV_U8, 0, 0, 0, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_slot input = fv_pipeline_input(pipeline, &src);
    fv_image region = fv_crop(&src, 0, 0, 4, 1);
    fv_not(fv_pipeline_recorder(pipeline), &region, &inverted);
    fv_image patch = fv_crop(&inverted, 1, 0, 2, 1), overlay = fv_crop(&canvas, 2, 0, 2, 1);
    fv_copy(fv_pipeline_recorder(pipeline), &patch, &overlay);
    fv_slot output = fv_pipeline_output(pipeline, &canvas);
    const fv_slot crops[] = {fv_pipeline_crop(pipeline, &region),
                             fv_pipeline_crop(pipeline, &patch),
                             fv_pipeline_crop(pipeline, &overlay)};
    assert_ok(fv, fv_pipeline_finish(pipeline));
    fv_image frame = ROW(FV_U8, 254, 253, 252, 251, 250), other_canvas = ROW(FV_U8, 9, 9, 9, 9);
    assert_ok(fv, fv_pipeline_bind(pipeline, input, &frame));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&canvas, 0, 0, 2, 3);
    assert_ok(fv, fv_pipeline_bind(pipeline, output, &other_canvas));
    for (int i = 0; i < COUNT(crops); i++)
        assert_ok(fv, fv_pipeline_move_crop(pipeline, crops[i], i == 1 ? 2 : 1, 0));
    assert_rejected(fv, FV_ERROR_RANGE, "x is 3", fv_pipeline_move_crop(pipeline, crops[2], 3, 0));
    assert_rejected(fv, FV_ERROR_PIPELINE, "not a crop",
                    fv_pipeline_move_crop(pipeline, input, 0, 0));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&other_canvas, 9, 4, 5, 9);
    fv_pipeline_destroy(pipeline);
}

static void a_frame_crop_moves_on_the_chroma_grid(fv_context *fv)
{
    fv_image bytes = make_noise_image(16, 18, FV_U8, 1, 1);
    fv_image actual = make_filled_image(4, 4, FV_U8, 3, 0),
             expected = make_filled_image(4, 4, FV_U8, 3, 1);
    fv_frame frame = fv_wrap_frame(bytes.data, 16, 12, 0, FV_NV12, FV_BT601, FV_FULL_RANGE), crop;
    fv_frame recorded = fv_image_frame(&actual, FV_RGB), direct = fv_image_frame(&expected, FV_RGB);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_pipeline_input_frame(pipeline, &frame);
    assert_ok(fv, fv_crop_frame(fv, &frame, &crop, 2, 0, 4, 4));
    fv_convert_frame(fv_pipeline_recorder(pipeline), &crop, &recorded);
    fv_slot slot = fv_pipeline_crop_frame(pipeline, &crop);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_move_crop(pipeline, slot, 12, 6));
    assert_rejected(fv, FV_ERROR_RANGE, "y is 5", fv_pipeline_move_crop(pipeline, slot, 0, 5));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_ok(fv, fv_crop_frame(fv, &frame, &crop, 12, 6, 4, 4));
    assert_ok(fv, fv_convert_frame(fv, &crop, &direct));
    assert_same_image(&actual, &expected);
    fv_pipeline_destroy(pipeline);
}

/* The image is written twice, and summed in between through another view. */
static void an_alias_sees_each_update(fv_context *fv)
{
    for (int is_planned = 0; is_planned < 2; is_planned++) {
        fv_image src = ROW(FV_U8, 1, 2, 3), image = ROW(FV_U8, 0, 0, 0);
        fv_image alias = fv_crop(&image, 1, 0, 2, 1),
                 summed = is_planned ? alias : ROW(FV_U8, 0, 0);
        double sum = 0;
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        fv_context *record = fv_pipeline_recorder(pipeline);
        fv_slot slot = is_planned ? -1 : fv_pipeline_input(pipeline, &summed);
        fv_add(record, &src, fv_operand_constant(5), &image);
        fv_sum(record, &summed, NULL, &sum);
        fv_add(record, &image, fv_operand_constant(1), &image);
        assert_ok(fv, fv_pipeline_finish(pipeline));
        if (is_planned) {
            assert_ok(fv, fv_pipeline_run(pipeline));
            assert_true(sum == 15);
            assert_elements(&image, 7, 8, 9);
        } else {
            assert_ok(fv, fv_pipeline_bind(pipeline, slot, &alias));
            assert_rejected(fv, FV_ERROR_OVERLAP, "src of stage 2 (fv_sum)",
                            fv_pipeline_run(pipeline));
            assert_elements(&image, 0);
        }
        fv_pipeline_destroy(pipeline);
    }
}

static void an_input_is_declared_once_and_first(fv_context *fv)
{
    for (int is_late = 0; is_late < 2; is_late++) {
        fv_image src = ROW(FV_U8, 1), dst = ROW(FV_U8, 0);
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        if (!is_late)
            fv_pipeline_input(pipeline, &src);
        fv_copy(fv_pipeline_recorder(pipeline), &src, &dst);
        assert_true(fv_pipeline_input(pipeline, &src) < 0);
        assert_rejected(fv, FV_ERROR_PIPELINE,
                        is_late ? "after its first use, for src of stage 1" : "already declared",
                        fv_pipeline_finish(pipeline));
        fv_pipeline_destroy(pipeline);
    }
}

/* An image of one strip has no halo at any strip boundary. */
static void windows_of_a_short_image_have_halos(fv_context *fv)
{
    fv_image src = make_noise_image(20, 30, FV_U8, 1, 1),
             image = make_filled_image(20, 30, FV_U8, 1, 3);
    fv_image median = make_filled_image(20, 30, FV_U8, 1, 3),
             lower = fv_crop(&image, 0, 15, 20, 15);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_gaussian(fv_pipeline_recorder(pipeline), &src, &image, 5, 0, REPLICATE);
    fv_median(fv_pipeline_recorder(pipeline), &image, &median, 5, REPLICATE);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_use_window(fv, &(fv_window){0, 15}));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&lower, 3);
    assert_rejected(fv, FV_ERROR_OVERLAP, "filters in place",
                    fv_box(fv, &src, &src, 7, 7, REPLICATE));
    fv_pipeline_destroy(pipeline);
}

static void *run_bad_windows(void *pipeline)
{
    bool is_rejected = true;
    for (int i = 0; i < 100; i++)
        is_rejected &= fv_pipeline_run_window(pipeline, 0, (fv_window){0, 99}) == FV_ERROR_RANGE;
    return is_rejected ? pipeline : NULL;
}

/* ThreadSanitizer checks the message. */
static void concurrent_windows_may_fail(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1), dst = ROW(FV_U8, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_copy(fv_pipeline_recorder(pipeline), &src, &dst);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, run_bad_windows, pipeline), 0);
    assert_non_null(run_bad_windows(pipeline));
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
    assert_non_null(strstr(fv_error(fv), "window is rows 0 to 99"));
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(crops_move_and_follow_rebinding),
                                           UNIT_TEST(a_frame_crop_moves_on_the_chroma_grid),
                                           UNIT_TEST(an_alias_sees_each_update),
                                           UNIT_TEST(an_input_is_declared_once_and_first),
                                           UNIT_TEST(windows_of_a_short_image_have_halos),
                                           UNIT_TEST(concurrent_windows_may_fail)};
    REGISTER_UNIT_TESTS(unit_tests);
}
