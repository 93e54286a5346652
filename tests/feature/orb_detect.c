/* Tests of fv_orb(). */
#include "tests/feature/keypoints.h"
#include "tests/feature/stored_descriptors.h"

typedef struct {
    fv_keypoints keypoints;
    fv_descriptors descriptors;
    fv_orb_options options;
} orb_params;
_Static_assert(offsetof(orb_params, keypoints) == 0, "keypoints.h reads the first member");

static void generate_case(trial *t)
{
    orb_params *params = GET_PARAMS(t, orb_params);
    int capacity = RANDOM_CHOICE(t, 1, 9, 60, 900);
    add_input(t, t->width, t->height, FV_U8, 1);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    add_keypoints(t, capacity);
    add_raw_output(t, 8 * (size_t)capacity, FV_U32);
    add_raw_output(t, FV_MAX_LEVELS, FV_S32);
    params->options.levels = random_int(t, 1, 5);
    params->options.threshold = random_int(t, 0, 40);
    params->options.margin = random_int(t, 0, 12);
    params->options.ratio = random_real(t, 1.01, 2);
}

static fv_status call_orb_detect(fv_context *fv, trial *t)
{
    orb_params *params = GET_PARAMS(t, orb_params);
    fv_keypoints *keypoints = init_keypoints(t);
    fv_descriptors *descriptors = &params->descriptors;
    *descriptors = (fv_descriptors){t->out[2].data, keypoints->capacity};
    return fv_orb(fv, &t->in[0], get_mask(t), keypoints, descriptors, t->out[3].data,
                  params->options);
}

static bool is_inside_margin(const trial *t, const fv_image *level, const fv_keypoint *point)
{
    return fminf(fminf(point->x, level->width - 1 - point->x),
                 fminf(point->y, level->height - 1 - point->y)) >=
           GET_PARAMS(t, orb_params)->options.margin;
}

/* A level's keypoints are FAST corners in its mask, with what the separate operations give them.
 * There are `quota` of them, or all if the level has fewer. */
static void verify_level(fv_context *fv, const trial *t, const fv_image *level, int first,
                         int count, int quota)
{
    const fv_keypoint *listed = (fv_keypoint *)t->out[0].data + first;
    fv_image response = make_filled_image(level->width, level->height, FV_F32, 1, 0);
    fv_image mask = make_filled_image(level->width, level->height, FV_U8, 1, 1);
    fv_keypoints corners = allocate_keypoints(level->width * level->height);
    if (get_mask(t))
        assert_ok(fv, fv_resize(fv, get_mask(t), &mask, FV_NEAREST));
    assert_ok(fv, fv_fast(fv, level, &mask, &corners, GET_PARAMS(t, orb_params)->options.threshold,
                          true));
    int corner_count = 0;
    for (int i = 0; i < corners.count; i++)
        corner_count += is_inside_margin(t, level, &corners.items[i]);
    assert_int_equal(count, fmin(corner_count, quota));
    if (count == 0)
        return;
    fv_keypoints level_keypoints = allocate_keypoints(count);
    fv_descriptors descriptors = {allocate_test_memory((size_t)count * sizeof(fv_descriptor)),
                                  count};
    assert_ok(fv, fv_corner_response(fv, level, &response, fv_harris(7, 0.04),
                                     fv_border_of(FV_BORDER_REFLECT)));
    for (; level_keypoints.count < count; level_keypoints.count++) {
        fv_keypoint *point = &level_keypoints.items[level_keypoints.count];
        *point = listed[level_keypoints.count];
        point->x = roundf((point->x + 0.5f) * level->width / t->width - 0.5f);
        point->y = roundf((point->y + 0.5f) * level->height / t->height - 0.5f);
        assert_non_null(
            bsearch(point, corners.items, (size_t)corners.count, sizeof *point, compare_positions));
        assert_true(is_inside_margin(t, level, point));
        assert_float_equal(point->score, get_element(&response, (int)point->x, (int)point->y, 0),
                           1e-6);
        assert_true(level_keypoints.count == 0 || compare_scores(point - 1, point) < 0);
    }
    assert_ok(fv, fv_orb_orient(fv, level, &level_keypoints));
    assert_ok(fv, fv_orb_describe(fv, level, &level_keypoints, &descriptors, NULL));
    for (int i = 0; i < count; i++)
        assert_true(level_keypoints.items[i].angle == listed[i].angle);
    assert_memory_equal(descriptors.items, (fv_descriptor *)t->out[2].data + first,
                        (size_t)count * sizeof(fv_descriptor));
}

static void verify_orb_detect(const trial *t)
{
    const orb_params *params = GET_PARAMS(t, orb_params);
    fv_context *fv = fv_create(NULL);
    fv_pyramid pyramid =
        fv_wrap_pyramid(allocate_test_memory((size_t)t->width * (size_t)t->height * 5), &t->in[0],
                        FV_U8, params->options.levels, params->options.ratio, 0);
    assert_ok(fv, fv_resized_pyramid(fv, &t->in[0], &pyramid, fv_border_constant(0)));
    /* The capacity is divided among the levels that exceed the margins, by width + height. */
    int total = 0, remaining_capacity = t->out[0].width / 4, remaining_weight = 0;
    int weights[FV_MAX_LEVELS] = {0};
    for (int i = 0; i < pyramid.count; i++) {
        const fv_image *level = &pyramid.levels[i];
        if (fmin(level->width, level->height) > 2 * params->options.margin)
            weights[i] = level->width + level->height;
        remaining_weight += weights[i];
    }
    for (int i = 0; i < pyramid.count; i++) {
        int count = (int)get_element(&t->out[3], i, 0, 0);
        int quota = weights[i]
                        ? (int)lround((double)remaining_capacity * weights[i] / remaining_weight)
                        : 0;
        verify_level(fv, t, &pyramid.levels[i], total, count, quota);
        remaining_capacity -= quota;
        remaining_weight -= weights[i];
        total += count;
    }
    fv_destroy(fv);
    assert_int_equal(get_element(&t->out[1], 0, 0, 0), total);
}

static void a_rotated_and_downscaled_image_is_matched(fv_context *fv)
{
    enum { COUNT = 200 };
    fv_image photo = load_test_image("camera.png", 1);
    fv_image views[2] = {fv_crop(&photo, 120, 60, 280, 280),
                         make_filled_image(280, 280, FV_U8, 1, 0)};
    const double matrix[6] = {0.78, -1.04, 176, 1.04, 0.78, -115};
    assert_ok(fv, fv_warp_affine(fv, &views[0], &views[1], matrix, FV_BILINEAR,
                                 fv_border_of(FV_BORDER_REPLICATE)));
    fv_keypoints keypoints[2];
    fv_descriptors descriptors[2];
    for (int i = 0; i < 2; i++) {
        keypoints[i] = allocate_keypoints(COUNT);
        descriptors[i] =
            (fv_descriptors){allocate_test_memory(COUNT * sizeof(fv_descriptor)), COUNT};
        assert_ok(fv, fv_orb(fv, &views[i], NULL, &keypoints[i], &descriptors[i], NULL,
                             fv_orb_defaults()));
        assert_in_range(descriptors[i].count, COUNT - 10, COUNT);
    }
    fv_matches matches = {allocate_test_memory(COUNT * sizeof(fv_match)), COUNT};
    assert_ok(fv, fv_match_hamming(fv, &descriptors[1], &descriptors[0], &matches,
                                   (fv_match_checks){0.9, true}));
    int correct_count = 0;
    for (int i = 0; i < matches.count; i++) {
        fv_keypoint a = keypoints[1].items[matches.items[i].query],
                    b = keypoints[0].items[matches.items[i].candidate];
        correct_count += hypot(matrix[0] * a.x + matrix[1] * a.y + matrix[2] - b.x,
                               matrix[3] * a.x + matrix[4] * a.y + matrix[5] - b.y) < 4;
    }
    assert_in_range(correct_count, 60, COUNT);
    assert_true(correct_count > 0.9 * matches.count);
}

/* The blur's rounding has changed since, by about two bits per descriptor. */
static void descriptors_of_version_0_1_still_match(fv_context *fv)
{
    enum { STORED_COUNT = COUNT(stored_features) };
    fv_descriptor stored[STORED_COUNT], current[STORED_COUNT];
    fv_match items[STORED_COUNT];
    for (int i = 0; i < STORED_COUNT; i++)
        stored[i] = stored_features[i].descriptor;
    fv_image photo = load_test_image("camera.png", 1);
    fv_keypoints keypoints = allocate_keypoints(STORED_COUNT);
    fv_descriptors queries = {stored, STORED_COUNT, STORED_COUNT},
                   candidates = {current, STORED_COUNT};
    fv_matches matches = {items, STORED_COUNT};
    assert_ok(fv, fv_orb(fv, &photo, NULL, &keypoints, &candidates, NULL, fv_orb_defaults()));
    assert_ok(fv, fv_match_hamming(fv, &queries, &candidates, &matches,
                                   (fv_match_checks){0.8, true, 16}));
    assert_int_equal(matches.count, STORED_COUNT);
    int total_distance = 0;
    for (int i = 0; i < STORED_COUNT; i++) {
        fv_keypoint point = keypoints.items[items[i].candidate];
        assert_true(hypotf(point.x - stored_features[i].position.x,
                           point.y - stored_features[i].position.y) < 0.01f);
        total_distance += items[i].distance;
    }
    assert_true(total_distance <= 4 * STORED_COUNT);
}

TEST_SUITE
{
    static const operation operations[] = {{"orb", generate_case, call_orb_detect, NULL,
                                            NO_WINDOWS | COST_BY_INPUT, verify_orb_detect,
                                            collect_keypoints, 20, 90, 70}};
    static const unit_test unit_tests[] = {{"descriptors_of_version_0_1_still_match",
                                            descriptors_of_version_0_1_still_match, .once = true},
                                           UNIT_TEST(a_rotated_and_downscaled_image_is_matched)};
    REGISTER_TESTS(operations, unit_tests);
}
