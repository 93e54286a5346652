/* Operations on lists size their scratch by capacity, so a rising count allocates nothing. */
#include "tests/harness/internal.h"

enum { CAPACITY = 300 };

enum { ORIENT, DESCRIBE, REFINE, TRACK, MATCH, OPERATION_COUNT };

static fv_status run_operation(fv_context *fv, int index, const fv_image *image, int count)
{
    fv_keypoints points = {.items = allocate_test_memory(CAPACITY * sizeof(fv_keypoint)),
                           .capacity = CAPACITY,
                           .count = count};
    fv_descriptors descriptors = {.items = allocate_test_memory(CAPACITY * sizeof(fv_descriptor)),
                                  .capacity = CAPACITY,
                                  .count = count};
    fv_tracks tracks = {.items = allocate_test_memory(CAPACITY * sizeof(fv_track)),
                        .capacity = CAPACITY};
    fv_matches matches = {.items = allocate_test_memory(CAPACITY * sizeof(fv_match)),
                          .capacity = CAPACITY};
    for (int i = 0; i < count; i++) {
        points.items[i] = (fv_keypoint){.x = (float)(i % 100), .y = (float)(i % 70)};
        descriptors.items[i] = (fv_descriptor){{(uint32_t)i}};
    }
    switch (index) {
    case ORIENT: return fv_orb_orient(fv, image, &points);
    case DESCRIBE: return fv_orb_describe(fv, image, &points, &descriptors, NULL);
    case REFINE:
        return fv_refine_corners(fv, image, &points, (fv_refinement){.radius = 3, .iterations = 2});
    case TRACK:
        return fv_track_points(fv, image, image, &points, &tracks,
                               (fv_track_options){.window = 7, .levels = 3, .iterations = 2});
    default:
        return fv_match_hamming(fv, &descriptors, &descriptors, &matches, (fv_match_checks){0});
    }
}

static void a_rising_count_allocates_nothing(fv_context *)
{
    fv_image image = make_noise_image(100, 70, FV_U8, 1, 1);
    for (int i = 0; i < 2 * OPERATION_COUNT; i++) {
        int allocation_count = 0;
        fv_context *fv =
            fv_create(&(fv_options){.allocator = make_counting_allocator(&allocation_count)});
        use_serial_workers(fv, i % 2 ? 4 : 1);
        assert_ok(fv, run_operation(fv, i / 2, &image, 0));
        int expected = allocation_count;
        assert_ok(fv, run_operation(fv, i / 2, &image, 1));
        assert_ok(fv, run_operation(fv, i / 2, &image, CAPACITY));
        assert_int_equal(allocation_count, expected);
        fv_destroy(fv);
    }
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        {"a_rising_count_allocates_nothing", a_rising_count_allocates_nothing, .once = true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
