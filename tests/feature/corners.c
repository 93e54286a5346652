/* Tests of fv_good_features(). The expected corners are selected from a full image of responses,
 * which structure.c tests. */
#include "tests/feature/cornerness.h"
#include "tests/feature/keypoints.h"

static void generate_case(trial *t)
{
    corner_params *params = GET_PARAMS(t, corner_params);
    add_detector_views(t);
    generate_cornerness(t);
    params->limits.count = random_int(t, 0, RANDOM_CHOICE(t, 5, 200));
    params->limits.quality = random_real(t, 0, random_index(t, 2) ? 0.1 : 1);
    params->limits.spacing = random_real(t, 0, RANDOM_CHOICE(t, 3, 12, 90));
    params->limits.threshold = random_index(t, 2) ? 0 : random_real(t, 0, 0.02);
}

static fv_corner_limits get_limits(const trial *t)
{
    return GET_PARAMS(t, corner_params)->limits;
}

static fv_status call_corners(fv_context *fv, trial *t)
{
    return fv_good_features(fv, &t->in[0], get_mask(t), init_keypoints(t), get_cornerness(t),
                            get_limits(t));
}

static fv_keypoints find_peaks(const fv_image *responses, const fv_image *mask,
                               fv_corner_limits limits)
{
    fv_keypoints peaks = allocate_keypoints(responses->width * responses->height);
    double maximum = 0;
    for (int y = 0; y < responses->height; y++)
        for (int x = 0; x < responses->width; x++)
            if (!mask || get_element(mask, x, y, 0))
                maximum = fmax(maximum, get_element(responses, x, y, 0));
    for (int y = 1; y < responses->height - 1; y++) {
        for (int x = 1; x < responses->width - 1; x++) {
            double center = get_element(responses, x, y, 0);
            bool is_peak = center > (float)(maximum * limits.quality) &&
                           center > (float)limits.threshold &&
                           (!mask || get_element(mask, x, y, 0));
            for (int i = 0; is_peak && i < 9; i++) {
                double other = get_element(responses, x + i % 3 - 1, y + i / 3 - 1, 0);
                is_peak =
                    i < 4 && x + i % 3 > 1 && y + i / 3 > 1 ? center > other : center >= other;
            }
            if (is_peak)
                peaks.items[peaks.count++] = (fv_keypoint){(float)x, (float)y, (float)center, 0};
        }
    }
    return peaks;
}

static fv_keypoints compute_expected_corners(const fv_image *src, const fv_image *mask,
                                             fv_cornerness cornerness, fv_corner_limits limits)
{
    fv_context *fv = fv_create(NULL);
    fv_image responses = make_filled_image(src->width, src->height, FV_F32, 1, 0);
    assert_ok(fv,
              fv_corner_response(fv, src, &responses, cornerness, fv_border_of(FV_BORDER_REFLECT)));
    fv_destroy(fv);
    fv_keypoints peaks = find_peaks(&responses, mask, limits);
    fv_keypoint *items = peaks.items;
    qsort(items, (size_t)peaks.count, sizeof *items, compare_scores);
    int selected_count = 0;
    for (int i = 0; i < peaks.count && (!limits.count || selected_count < limits.count); i++) {
        bool is_spaced = true;
        for (int j = 0; is_spaced && j < selected_count; j++)
            is_spaced = hypot((double)items[i].x - items[j].x, (double)items[i].y - items[j].y) >=
                        limits.spacing;
        if (is_spaced)
            items[selected_count++] = items[i];
    }
    peaks.count = selected_count;
    return peaks;
}

static void verify_corners(const trial *t)
{
    fv_keypoints expected_corners =
        compute_expected_corners(&t->in[0], get_mask(t), get_cornerness(t), get_limits(t));
    int capacity = t->out[0].width / 4;
    assert_listed(t, expected_corners.items,
                  expected_corners.count < capacity ? expected_corners.count : capacity,
                  expected_corners.count);
}

/* Most of a photograph is below the quality threshold, and skipped. */
static void skipping_loses_no_corner(fv_context *fv)
{
    fv_image full_image = load_test_image("camera.png", 1),
             src = fv_crop(&full_image, 150, 60, 259, 150);
    fv_keypoints corners = allocate_keypoints(2000);
    for (int i = 0; i < 6; i++) {
        fv_cornerness cornerness =
            i % 2 ? fv_harris(2 + i / 2, 0.04 * (i - 1)) : fv_shi_tomasi(2 + i / 2);
        fv_corner_limits limits = {0, 0.01, 2};
        fv_keypoints expected_corners = compute_expected_corners(&src, NULL, cornerness, limits);
        assert_ok(fv, fv_good_features(fv, &src, NULL, &corners, cornerness, limits));
        assert_true(expected_corners.count > 20);
        assert_int_equal(corners.count, expected_corners.count);
        assert_memory_equal(corners.items, expected_corners.items,
                            (size_t)expected_corners.count * sizeof *expected_corners.items);
    }
}

static void ties_are_in_raster_order(fv_context *fv)
{
    fv_image src = make_filled_image(40, 20, FV_U8, 1, 0);
    fv_keypoints corners = allocate_keypoints(3);
    set_element(&src, 30, 5, 0, 200);
    set_element(&src, 22, 11, 0, 200);
    assert_ok(fv, fv_good_features(fv, &src, NULL, &corners, fv_shi_tomasi(3),
                                   (fv_corner_limits){0, 0.5, 10}));
    assert_true(corners.count == 2 && corners.items[0].x == 30 && corners.items[1].y == 11);
    assert_ok(fv, fv_good_features(fv, &src, NULL, &corners, fv_shi_tomasi(3),
                                   (fv_corner_limits){0, 0.5, 10.01}));
    assert_true(corners.count == 1 && corners.items[0].x == 30);
}

TEST_SUITE
{
    static const operation operations[] = {{"good_features", generate_case, call_corners, NULL,
                                            NO_WINDOWS, verify_corners, collect_keypoints, 100}};
    static const unit_test unit_tests[] = {UNIT_TEST(skipping_loses_no_corner),
                                           UNIT_TEST(ties_are_in_raster_order)};
    REGISTER_TESTS(operations, unit_tests);
}
