/* tests/cli compares the points with OpenCV's. */
#include "tests/harness/harness.h"

enum { CONTOURS, POINTS, COUNTS };

typedef struct {
    fv_contours contours;
    fv_int_points points;
    int mode, selection;
} contours_params;

static void generate_case(trial *t)
{
    contours_params *params = GET_PARAMS(t, contours_params);
    fv_image *src = add_input(t, t->width, t->height, FV_U8, 1);
    int fill_percent = RANDOM_CHOICE(t, 10, 45, 60, 90);
    for (int y = 0; y < t->height; y++)
        for (int x = 0; x < t->width; x++)
            set_element(src, x, y, 0, random_index(t, 100) < fill_percent);
    params->mode = random_int(t, FV_CONTOURS_EXTERNAL, FV_CONTOURS_TREE);
    params->selection = random_int(t, FV_CONTOUR_CORNERS, FV_CONTOUR_ALL_PIXELS);
    add_raw_output(t, 6 * (size_t)RANDOM_CHOICE(t, 3, 2500, 2500), FV_S32);
    add_raw_output(t, 2 * (size_t)RANDOM_CHOICE(t, 30, 10000, 10000), FV_S32);
    add_raw_output(t, 4, FV_S32);
}

static fv_status call_contours(fv_context *fv, trial *t)
{
    contours_params *params = GET_PARAMS(t, contours_params);
    params->contours = (fv_contours){t->out[CONTOURS].data, t->out[CONTOURS].width / 6};
    params->points = (fv_int_points){t->out[POINTS].data, t->out[POINTS].width / 2};
    return fv_find_contours(fv, &t->in[0], &params->contours, &params->points,
                            (fv_contour_mode)params->mode, (fv_contour_points)params->selection);
}

static void collect_counts(trial *t)
{
    const contours_params *params = GET_PARAMS(t, contours_params);
    const int counts[] = {params->contours.count, (int)params->contours.found, params->points.count,
                          (int)params->points.found};
    memcpy(t->out[COUNTS].data, counts, sizeof counts);
}

/* Filling all the contours restores the mask, and each lies within its parent. */
static void verify_contours(const trial *t)
{
    const contours_params *params = GET_PARAMS(t, contours_params);
    const int *counts = t->out[COUNTS].data;
    fv_contours contours = {t->out[CONTOURS].data, counts[0], counts[0]};
    fv_int_points points = {t->out[POINTS].data, counts[2], counts[2]};
    fv_context *fv = fv_create(NULL);
    for (int i = 0; i < contours.count; i++) {
        fv_contour contour = contours.items[i];
        fv_int_point first = points.items[contour.first_point];
        assert_true(get_element(&t->in[0], first.x, first.y, 0));
        if (contour.next_sibling >= 0)
            assert_int_equal(contours.items[contour.next_sibling].parent, contour.parent);
        if (contour.first_child >= 0)
            assert_int_equal(contours.items[contour.first_child].parent, i);
        if (contour.parent < 0) {
            assert_true(!contour.is_hole || params->mode == FV_CONTOURS_LIST);
            continue;
        }
        double distance;
        assert_ok(fv, fv_polygon_signed_distance(
                          fv, fv_contour_polygon(&contours, &points, contour.parent), &distance,
                          (fv_point){(float)first.x, (float)first.y}));
        assert_true(distance >= 0 && contour.is_hole != contours.items[contour.parent].is_hole);
    }
    if (counts[0] == counts[1] && params->mode != FV_CONTOURS_EXTERNAL) {
        fv_image mask = make_filled_image(t->width, t->height, FV_U8, 1, 0);
        assert_ok(fv, fv_draw_contours(fv, fv_image_canvas(&mask), &contours, &points, -1,
                                       fv_make_pen(1, 0, 0, FV_FILLED)));
        assert_same_image(&mask, &t->in[0]);
    }
    fv_destroy(fv);
}

static void small_lists_report_the_capacity_that_fits(fv_context *fv)
{
    fv_image ring = make_image(3, 3, FV_U8, 1, (const double[]){1, 1, 1, 1, 0, 1, 1, 1, 1});
    fv_contour items[2];
    fv_int_point corners[8];
    fv_contours contours = {items, 2};
    fv_int_points points = {corners, 7};
    assert_ok(
        fv, fv_find_contours(fv, &ring, &contours, &points, FV_CONTOURS_TREE, FV_CONTOUR_CORNERS));
    assert_true(contours.count == 1 && contours.found == 2 && points.count == 4 &&
                points.found == 8);
    points.capacity = 8;
    assert_ok(
        fv, fv_find_contours(fv, &ring, &contours, &points, FV_CONTOURS_TREE, FV_CONTOUR_CORNERS));
    const int expected[] = {0, 0, 0, 2, 2, 2, 2, 0, 0, 1, 1, 0, 2, 1, 1, 2};
    assert_memory_equal(corners, expected, sizeof expected);
    assert_true(items[1].is_hole && items[1].parent == 0);
}

TEST_SUITE
{
    static const operation operations[] = {{"contours", generate_case, call_contours, NULL,
                                            NO_WINDOWS, verify_contours, collect_counts}};
    static const unit_test unit_tests[] = {UNIT_TEST(small_lists_report_the_capacity_that_fits)};
    REGISTER_TESTS(operations, unit_tests);
}
