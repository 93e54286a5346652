/* Tests of fv_match_nearest() and fv_match_nearby(). */
#include "tests/harness/harness.h"

#include <stdlib.h>

enum { MAX_COUNT = 200 };

/* Inputs 0 and 1 are descriptors. They are followed by nothing, a mask, or two lists of points. */
typedef struct {
    fv_matches matches;
    fv_descriptors descriptors[2];
    fv_keypoints points[2];
    int counts[2];
    fv_nearest_options options;
    double radius;
} nearest_params;

static void generate_lists(trial *t)
{
    nearest_params *params = GET_PARAMS(t, nearest_params);
    params->counts[0] = 1 + (t->height - 1) % 30;
    params->counts[1] = 1 + (t->width - 1) % MAX_COUNT;
    for (int list = 0; list < 2; list++) {
        fv_descriptor *items = add_raw_input(t, 8 * (size_t)params->counts[list], FV_U32)->data;
        for (int i = 0; i < params->counts[list]; i++) {
            memset(&items[i], RANDOM_CHOICE(t, 0, 255, 0x35), sizeof *items);
            int word = random_index(t, 8);
            items[i].words[word] ^= (uint32_t)random_index(t, 1024);
        }
    }
    int count = RANDOM_CHOICE(t, 1, 2, 5, FV_MAX_NEIGHBORS);
    params->options.count = random_int(t, count, count);
    params->options.distance_limit = random_index(t, 2) ? 0 : random_int(t, 0, 257);
    params->options.ratio = random_index(t, 2) ? 0 : random_real(t, 0.5, 1);
    add_raw_output(t, 3 * (size_t)count * (size_t)params->counts[0], FV_S32);
    add_raw_output(t, 1, FV_S32);
}

static void generate_nearest(trial *t)
{
    const nearest_params *params = GET_PARAMS(t, nearest_params);
    generate_lists(t);
    if (random_index(t, 2))
        add_mask(t, params->counts[1], params->counts[0]);
}

static void generate_nearby(trial *t)
{
    nearest_params *params = GET_PARAMS(t, nearest_params);
    generate_lists(t);
    int height = RANDOM_CHOICE(t, 1, 40);
    for (int list = 0; list < 2; list++) {
        fv_keypoint *points = add_raw_input(t, 4 * (size_t)params->counts[list], FV_F32)->data;
        for (int i = 0; i < params->counts[list]; i++) {
            points[i].x = random_index(t, 20) ? (float)(random_index(t, 60) - 20) : NAN;
            points[i].y = (float)random_index(t, height);
        }
    }
    params->radius = random_index(t, 2) ? RANDOM_CHOICE(t, 0, 5, 100) : random_real(t, 0, 30);
}

static fv_status call_match(fv_context *fv, trial *t)
{
    nearest_params *params = GET_PARAMS(t, nearest_params);
    params->matches = (fv_matches){t->out[0].data, t->out[0].width / 3};
    for (int i = 0; i < 2; i++) {
        params->descriptors[i] =
            (fv_descriptors){t->in[i].data, params->counts[i], params->counts[i]};
        params->points[i] = (fv_keypoints){t->in[2 + i].data, params->counts[i], params->counts[i]};
    }
    if (t->inputs == 4)
        return fv_match_nearby(fv, &params->descriptors[0], &params->points[0],
                               &params->descriptors[1], &params->points[1], &params->matches,
                               params->radius, params->options);
    return fv_match_nearest(fv, &params->descriptors[0], &params->descriptors[1],
                            t->inputs == 3 ? &t->in[2] : NULL, &params->matches, params->options);
}

static void collect_count(trial *t)
{
    set_element(&t->out[1], 0, 0, 0, GET_PARAMS(t, nearest_params)->matches.count);
}

static bool is_pair_allowed(const trial *t, int query, int candidate)
{
    if (t->inputs < 4)
        return t->inputs == 2 || get_element(&t->in[2], candidate, query, 0) != 0;
    fv_keypoint a = ((fv_keypoint *)t->in[2].data)[query],
                b = ((fv_keypoint *)t->in[3].data)[candidate];
    return sqrt(pow(a.x - b.x, 2) + pow(a.y - b.y, 2)) <= GET_PARAMS(t, nearest_params)->radius;
}

static int compare_matches(const void *first, const void *second)
{
    const fv_match *a = first, *b = second;
    return a->distance != b->distance ? a->distance - b->distance : a->candidate - b->candidate;
}

static void verify_matches(const trial *t)
{
    const nearest_params *params = GET_PARAMS(t, nearest_params);
    const uint8_t *queries = t->in[0].data, *candidates = t->in[1].data;
    int total = 0;
    for (int query = 0; query < params->counts[0]; query++) {
        fv_match pairs[MAX_COUNT];
        int count = 0;
        for (int candidate = 0; candidate < params->counts[1]; candidate++) {
            pairs[count] = (fv_match){query, candidate};
            for (int i = 0; i < 32; i++)
                pairs[count].distance +=
                    __builtin_popcount(queries[32 * query + i] ^ candidates[32 * candidate + i]);
            count += is_pair_allowed(t, query, candidate);
        }
        qsort(pairs, (size_t)count, sizeof *pairs, compare_matches);
        if (params->options.ratio > 0 && count > 1 &&
            pairs[0].distance >= params->options.ratio * pairs[1].distance)
            continue;
        for (int i = 0; i < count && i < params->options.count; i++)
            if (!params->options.distance_limit ||
                pairs[i].distance < params->options.distance_limit)
                assert_memory_equal((fv_match *)t->out[0].data + total++, &pairs[i], sizeof *pairs);
    }
    assert_elements(&t->out[1], total);
}

static void rejects_a_short_list_and_accepts_empty_ones(fv_context *fv)
{
    fv_descriptor descriptor = {{1}};
    fv_keypoint point = {0};
    fv_match items[2];
    fv_descriptors one = {&descriptor, 1, 1}, none = {0};
    fv_keypoints points = {&point, 1, 1}, no_points = {0};
    fv_matches matches = {items, 1, 1};
    assert_rejected(fv, FV_ERROR_RANGE, "matches.capacity",
                    fv_match_nearest(fv, &one, &none, NULL, &matches, fv_nearest_defaults()));
    matches.capacity = 2;
    assert_rejected(fv, FV_ERROR_SHAPE, "predictions",
                    fv_match_nearby(fv, &one, &no_points, &none, &no_points, &matches, 5,
                                    fv_nearest_defaults()));
    assert_ok(fv, fv_match_nearby(fv, &one, &points, &none, &no_points, &matches, 5,
                                  fv_nearest_defaults()));
    assert_int_equal(matches.count, 0);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"match_nearest", generate_nearest, call_match, NULL,
         NO_WINDOWS | COST_BY_INPUT | SIZED_BY_CALLER, verify_matches, collect_count},
        {"match_nearby", generate_nearby, call_match, NULL, NO_WINDOWS | COST_BY_INPUT,
         verify_matches, collect_count}};
    static const unit_test unit_tests[] = {UNIT_TEST(rejects_a_short_list_and_accepts_empty_ones)};
    REGISTER_TESTS(operations, unit_tests);
}
