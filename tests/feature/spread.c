/* ORB with an even spread and a level for each keypoint. */
#include "tests/feature/keypoints.h"

typedef struct {
    fv_keypoints keypoints;
    fv_descriptors descriptors;
    fv_orb_options options;
} spread_params;
_Static_assert(offsetof(spread_params, keypoints) == 0, "keypoints.h reads the first member");

static void generate_case(trial *t)
{
    fv_orb_options *options = &GET_PARAMS(t, spread_params)->options;
    int capacity = RANDOM_CHOICE(t, 1, 9, 60);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_keypoints(t, capacity);
    add_raw_output(t, 8 * (size_t)capacity, FV_U32);
    add_raw_output(t, (size_t)capacity, FV_S32);
    *options =
        (fv_orb_options){.ratio = 1.3, .pattern = fv_get_rublee_orb_pattern(), .spread = true};
    options->levels = random_int(t, 1, 3);
    options->threshold = random_int(t, 10, 40);
    options->low_threshold = random_int(t, 0, 10);
    options->margin = random_int(t, 0, 8);
}

static fv_status call_orb(fv_context *fv, trial *t)
{
    spread_params *params = GET_PARAMS(t, spread_params);
    fv_keypoints *keypoints = init_keypoints(t);
    params->descriptors = (fv_descriptors){t->out[2].data, keypoints->capacity};
    return fv_find_orb_features(fv, &t->in[0], NULL, keypoints, &params->descriptors,
                                t->out[3].data, params->options);
}

/* The levels agree with the counts of fv_orb(), and those of level 0 are FAST corners. */
static void verify_levels(const trial *t)
{
    fv_orb_options options = GET_PARAMS(t, spread_params)->options;
    fv_keypoints keypoints = allocate_keypoints(t->out[3].width),
                 corners = allocate_keypoints(t->width * t->height);
    fv_descriptors descriptors = {allocate_test_memory(fv_image_bytes(&t->out[2])),
                                  keypoints.capacity};
    int counts[FV_MAX_LEVELS], index = 0;
    fv_context *fv = fv_create(NULL);
    assert_ok(fv, fv_orb(fv, &t->in[0], NULL, &keypoints, &descriptors, counts, options));
    assert_ok(fv, fv_fast(fv, &t->in[0], NULL, &corners, options.low_threshold, true));
    fv_destroy(fv);
    for (int level = 0; level < options.levels; level++) {
        for (int i = 0; i < counts[level]; i++, index++) {
            assert_int_equal(get_element(&t->out[3], index, 0, 0), level);
            assert_true(level > 0 ||
                        bsearch((fv_keypoint *)t->out[0].data + index, corners.items,
                                (size_t)corners.count, sizeof *corners.items, compare_positions));
        }
    }
    assert_int_equal(get_element(&t->out[1], 0, 0, 0), index);
}

static int count_occupied_cells(fv_context *fv, const fv_image *photo, bool spread)
{
    enum { CAPACITY = 150, CELL_SIDE = 32 };
    fv_keypoints keypoints = allocate_keypoints(CAPACITY);
    fv_descriptors descriptors = {allocate_test_memory(CAPACITY * sizeof(fv_descriptor)), CAPACITY};
    assert_ok(fv, fv_orb(fv, photo, NULL, &keypoints, &descriptors, NULL,
                         (fv_orb_options){1, 1.2, 20, 19, NULL, spread, 7}));
    assert_int_equal(keypoints.count, CAPACITY);
    bool is_occupied[16][16] = {0};
    int count = 0;
    for (int i = 0; i < CAPACITY; i++) {
        bool *cell = &is_occupied[(int)keypoints.items[i].y / CELL_SIDE]
                                 [(int)keypoints.items[i].x / CELL_SIDE];
        count += !*cell;
        *cell = true;
    }
    return count;
}

static void the_spread_doubles_the_area_with_keypoints(fv_context *fv)
{
    fv_image photo = load_test_image("camera.png", 1);
    assert_true(photo.width == 512 && photo.height == 512);
    assert_true(count_occupied_cells(fv, &photo, true) >
                2 * count_occupied_cells(fv, &photo, false));
}

TEST_SUITE
{
    static const operation operations[] = {{"orb_spread", generate_case, call_orb, NULL,
                                            NO_WINDOWS | COST_BY_INPUT, verify_levels,
                                            collect_keypoints, 12, 100, 70}};
    static const unit_test unit_tests[] = {{"the_spread_doubles_the_area_with_keypoints",
                                            the_spread_doubles_the_area_with_keypoints,
                                            .once = true}};
    REGISTER_TESTS(operations, unit_tests);
}
