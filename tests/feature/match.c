/* Tests of fv_match_hamming(). */
#include "tests/harness/harness.h"

#include <stdlib.h>

typedef struct {
    fv_matches matches;
    fv_descriptors lists[2];
    int counts[2]; /* of queries and of candidates */
    fv_match_checks checks;
} match_params;

/* Descriptors are near a few common ones, so that there are ties and close seconds. */
static void add_descriptors(trial *t, int count, int flip_count)
{
    fv_descriptor *items = add_raw_input(t, 8 * (size_t)(count + 1), FV_U32)->data;
    for (int i = 0; flip_count && i < count; i++) {
        memset(&items[i], RANDOM_CHOICE(t, 0, 255, 0x35, 0xC7), sizeof *items);
        for (int n = random_index(t, flip_count); n > 0; n--) {
            int bit = random_index(t, 256);
            items[i].words[bit / 32] ^= 1u << bit % 32;
        }
    }
}

static void generate_case(trial *t)
{
    match_params *params = GET_PARAMS(t, match_params);
    int flip_count = RANDOM_CHOICE(t, 0, 2, 9, 90);
    add_descriptors(t, params->counts[0] = (t->height - 1) % 300, flip_count);
    add_descriptors(t, params->counts[1] = (t->width - 1) % 300, flip_count);
    add_raw_output(t, 3 * (size_t)RANDOM_CHOICE(t, 1, 5, 300), FV_S32);
    add_raw_output(t, 2, FV_S32);
    params->checks.cross = random_index(t, 2);
    params->checks.distance_limit = random_index(t, 2) ? 0 : random_int(t, 0, 257);
    params->checks.ratio = random_index(t, 2) ? 0 : random_real(t, 0.5, 1);
}

static fv_status call_match(fv_context *fv, trial *t)
{
    match_params *params = GET_PARAMS(t, match_params);
    fv_matches *matches = &params->matches;
    fv_descriptors *lists = params->lists;
    *matches = (fv_matches){t->out[0].data, t->out[0].width / 3};
    for (int i = 0; i < 2; i++)
        lists[i] = (fv_descriptors){t->in[i].data, params->counts[i] + 1, params->counts[i]};
    return fv_match_hamming(fv, &lists[0], &lists[1], matches, params->checks);
}

static void collect_results(trial *t)
{
    const fv_matches *list = &GET_PARAMS(t, match_params)->matches;
    set_element(&t->out[1], 0, 0, 0, list->count);
    set_element(&t->out[1], 1, 0, 0, (double)list->found);
}

static int compute_distance(const trial *t, int query, int candidate)
{
    const uint8_t *a = t->in[0].data, *b = t->in[1].data;
    int sum = 0;
    for (int i = 0; i < 32; i++)
        for (int bits = a[32 * query + i] ^ b[32 * candidate + i]; bits; bits &= bits - 1)
            sum++;
    return sum;
}

static void verify_match(const trial *t)
{
    const match_params *params = GET_PARAMS(t, match_params);
    fv_match kept[300];
    int found = 0;
    for (int query = 0; query < params->counts[0] && params->counts[1]; query++) {
        fv_match nearest = {query, 0, compute_distance(t, query, 0)};
        for (int candidate = 1; candidate < params->counts[1]; candidate++)
            nearest = compute_distance(t, query, candidate) < nearest.distance
                          ? (fv_match){query, candidate, compute_distance(t, query, candidate)}
                          : nearest;
        bool is_accepted =
            !params->checks.distance_limit || nearest.distance < params->checks.distance_limit;
        for (int candidate = 0; params->checks.ratio > 0 && candidate < params->counts[1];
             candidate++)
            is_accepted &=
                candidate == nearest.candidate ||
                nearest.distance < params->checks.ratio * compute_distance(t, query, candidate);
        for (int other = 0; params->checks.cross && other < params->counts[0]; other++)
            is_accepted &=
                compute_distance(t, other, nearest.candidate) >= nearest.distance + (other < query);
        if (is_accepted)
            kept[found++] = nearest;
    }
    int count = 0;
    for (int i = 0; i < found; i++) {
        int closer_count = 0;
        for (int k = 0; k < found; k++)
            closer_count += kept[k].distance < kept[i].distance + (k < i);
        if (closer_count < t->out[0].width / 3)
            assert_memory_equal((fv_match *)t->out[0].data + count++, &kept[i], sizeof *kept);
    }
    assert_elements(&t->out[1], count, found);
}

static void a_long_list_is_searched_to_its_end(fv_context *fv)
{
    enum { LONG_COUNT = (1 << 18) + 21 };
    fv_descriptor *items =
        memset(allocate_test_memory(LONG_COUNT * sizeof *items), 255, LONG_COUNT * sizeof *items);
    fv_descriptor descriptors[3] = {{{7}}, {{0, 0xFF}}, {{0, 0, 0xFFF}}};
    fv_match found[3];
    const int indices[3] = {(1 << 18) - 1, (1 << 18) + 9, LONG_COUNT - 1};
    fv_descriptors queries = {descriptors, 3, 3}, candidates = {items, LONG_COUNT, LONG_COUNT};
    fv_matches matches = {found, 3};
    assert_ok(fv, fv_match_hamming(fv, &(fv_descriptors){&(fv_descriptor){{0}}, 1, 1},
                                   &(fv_descriptors){items, 8, 8}, &matches, (fv_match_checks){0}));
    assert_true(matches.count == 1 && found[0].distance == 256 && found[0].candidate == 0);
    for (int i = 0; i < 3; i++)
        items[indices[i]] = descriptors[i];
    assert_ok(fv,
              fv_match_hamming(fv, &queries, &candidates, &matches, (fv_match_checks){0.8, true}));
    assert_int_equal(matches.count, 3);
    for (int i = 0; i < 3; i++)
        assert_int_equal(found[i].candidate, indices[i]);
    matches.items = (fv_match *)items;
    assert_rejected(fv, FV_ERROR_OVERLAP, "candidates",
                    fv_match_hamming(fv, &queries, &candidates, &matches, (fv_match_checks){0}));
}

TEST_SUITE
{
    static const operation operations[] = {{"match_hamming", generate_case, call_match, NULL,
                                            NO_WINDOWS | COST_BY_INPUT, verify_match,
                                            collect_results, 40, 100, 40}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_long_list_is_searched_to_its_end)};
    REGISTER_TESTS(operations, unit_tests);
}
