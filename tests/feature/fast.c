/* Tests of the FAST detectors. */
#include "tests/feature/keypoints.h"

typedef struct {
    fv_keypoints list;
    int threshold;
    bool suppress, keeps_last_tie;
    fv_fast_cells cells;
} fast_params;
_Static_assert(offsetof(fast_params, list) == 0, "keypoints.h reads the first member");

static void generate_case(trial *t)
{
    fast_params *params = GET_PARAMS(t, fast_params);
    add_detector_views(t);
    params->threshold = random_int(t, 0, RANDOM_CHOICE(t, 10, 60, 255));
    params->suppress = random_index(t, 2);
}

static void generate_ties(trial *t)
{
    fast_params *params = GET_PARAMS(t, fast_params);
    generate_case(t);
    params->suppress = params->keeps_last_tie = true;
    for (int i = 0; i < t->width * t->height; i++) /* few values make many ties */
        ((uint8_t *)t->in[0].data)[i] &= 0xC0;
}

static void generate_grid(trial *t)
{
    fast_params *params = GET_PARAMS(t, fast_params);
    generate_case(t);
    params->suppress = true;
    params->cells.width = random_int(t, 4, 50);
    params->cells.height = random_int(t, 4, 30);
    params->cells.count = random_int(t, 1, 6);
    params->cells.low_threshold = random_int(t, 0, t->fuzz_parameters ? 9 : params->threshold);
}

static fv_status call_fast(fv_context *fv, trial *t)
{
    fast_params *params = GET_PARAMS(t, fast_params);
    if (params->keeps_last_tie)
        return fv_find_fast_corners(fv, &t->in[0], get_mask(t), init_keypoints(t),
                                    params->threshold, FV_KEEP_LAST_TIE);
    return fv_fast(fv, &t->in[0], get_mask(t), init_keypoints(t), params->threshold,
                   params->suppress);
}

static fv_status call_grid(fv_context *fv, trial *t)
{
    fast_params *params = GET_PARAMS(t, fast_params);
    return fv_fast_grid(fv, &t->in[0], get_mask(t), init_keypoints(t), params->threshold,
                        params->cells);
}

/* −1 where no threshold makes a corner. */
static int compute_score(const fv_image *src, int x, int y)
{
    static const int circle[16][2] = {{3, 0},  {3, 1},  {2, 2},  {1, 3},   {0, 3},   {-1, 3},
                                      {-2, 2}, {-3, 1}, {-3, 0}, {-3, -1}, {-2, -2}, {-1, -3},
                                      {0, -3}, {1, -3}, {2, -2}, {3, -1}};
    if (x < 3 || y < 3 || x >= src->width - 3 || y >= src->height - 3)
        return -1;
    int excess[16], max_contrast = 0;
    for (int i = 0; i < 16; i++)
        excess[i] = (int)(get_element(src, x + circle[i][0], y + circle[i][1], 0) -
                          get_element(src, x, y, 0));
    for (int arc = 0; arc < 32; arc++) {
        int min_value = 255;
        for (int i = 0; i < 9; i++) {
            int value = excess[(arc + i) % 16] * (arc < 16 ? 1 : -1);
            min_value = value < min_value ? value : min_value;
        }
        max_contrast = min_value > max_contrast ? min_value : max_contrast;
    }
    return max_contrast - 1;
}

static int find_corners(const trial *t, const fv_image *scores, fv_rect area, int threshold,
                        fv_keypoint *items)
{
    int count = 0;
    for (int y = area.y; y < area.y + area.height && y < t->height; y++) {
        for (int x = area.x; x < area.x + area.width && x < t->width; x++) {
            double score = get_element(scores, x, y, 0);
            bool is_corner =
                score >= threshold && (!get_mask(t) || get_element(get_mask(t), x, y, 0));
            for (int i = 0; is_corner && GET_PARAMS(t, fast_params)->suppress && i < 9; i++)
                is_corner = score + (i < 4 && GET_PARAMS(t, fast_params)->keeps_last_tie) >
                            (i == 4 ? 0 : get_element(scores, x + i % 3 - 1, y + i / 3 - 1, 0));
            if (is_corner)
                items[count++] = (fv_keypoint){(float)x, (float)y, (float)score, 0};
        }
    }
    return count;
}

static int keep_strongest(fv_keypoint *items, int count, int max_count)
{
    qsort(items, (size_t)count, sizeof *items, compare_scores);
    return count < max_count ? count : max_count;
}

static void verify_fast(const trial *t)
{
    const fast_params *params = GET_PARAMS(t, fast_params);
    fv_image scores = make_filled_image(t->width, t->height, FV_S16, 1, 0);
    for (int y = 0; y < t->height; y++)
        for (int x = 0; x < t->width; x++)
            set_element(&scores, x, y, 0, compute_score(&t->in[0], x, y));
    fv_keypoint *items = allocate_keypoints(t->width * t->height).items;
    bool has_grid = params->cells.count;
    fv_rect cell = {0, 0, has_grid ? params->cells.width : t->width,
                    has_grid ? params->cells.height : t->height};
    int found = 0;
    for (; cell.y < t->height; cell.y += cell.height) {
        for (cell.x = 0; cell.x < t->width; cell.x += cell.width) {
            int count = find_corners(t, &scores, cell, params->threshold, items + found);
            if (has_grid && !count)
                count = find_corners(t, &scores, cell, params->cells.low_threshold, items + found);
            found += has_grid ? keep_strongest(items + found, count, params->cells.count) : count;
        }
    }
    int count = keep_strongest(items, found, t->out[0].width / 4);
    qsort(items, (size_t)count, sizeof *items, compare_positions);
    assert_listed(t, items, count, found);
}

static void a_dot_is_a_corner_below_its_contrast(fv_context *fv)
{
    fv_image src = make_filled_image(40, 9, FV_U8, 1, 100);
    fv_keypoints corners = allocate_keypoints(4), counted = {0};
    set_element(&src, 36, 5, 0, 130);
    assert_ok(fv, fv_fast(fv, &src, NULL, &corners, 29, true));
    assert_int_equal(corners.count, 1);
    assert_memory_equal(corners.items, (&(fv_keypoint){36, 5, 29, 0}), sizeof(fv_keypoint));
    assert_ok(fv, fv_fast(fv, &src, NULL, &counted, 29, true));
    assert_true(counted.count == 0 && counted.found == 1);
    assert_ok(fv, fv_fast(fv, &src, NULL, &corners, 30, true));
    assert_int_equal(corners.found, 0);
}

static void bad_lists_are_rejected(fv_context *fv)
{
    fv_image src = make_filled_image(40, 9, FV_U8, 1, 100);
    assert_rejected(fv, FV_ERROR_NULL, "corners", fv_fast(fv, &src, NULL, NULL, 9, true));
    assert_rejected(fv, FV_ERROR_NULL, "corners.items is null",
                    fv_fast(fv, &src, NULL, &(fv_keypoints){NULL, 1}, 9, true));
    assert_rejected(fv, FV_ERROR_RANGE, "capacity",
                    fv_fast(fv, &src, NULL, &(fv_keypoints){NULL, -1}, 9, true));
    assert_rejected(fv, FV_ERROR_OVERLAP, "src",
                    fv_fast(fv, &src, NULL, &(fv_keypoints){src.data, 1}, 9, true));
}

TEST_SUITE
{
    static const operation operations[] = {{"fast", generate_case, call_fast, NULL, NO_WINDOWS,
                                            verify_fast, collect_keypoints, .max_height = 70},
                                           {"fast_ties", generate_ties, call_fast, NULL, NO_WINDOWS,
                                            verify_fast, collect_keypoints, .max_height = 70},
                                           {"fast_grid", generate_grid, call_grid, NULL, NO_WINDOWS,
                                            verify_fast, collect_keypoints, .max_height = 70}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_dot_is_a_corner_below_its_contrast),
                                           UNIT_TEST(bad_lists_are_rejected)};
    REGISTER_TESTS(operations, unit_tests);
}
