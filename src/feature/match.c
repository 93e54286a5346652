/* The entry point of brute-force matching by Hamming distance. */
#include "reference/feature/match.h"
#include "src/common/list.h"
#include "src/feature/top_k.h"

enum { QUERIES, CANDIDATES, MATCHES };
enum { INDEX_BITS = 26, DISTANCE_BITS = 9 };

typedef struct {
    fvi_list_shape lists[3];
    fv_match_checks checks;
    int limit;
    const fvi_hamming_variant *variant;
} match_params;
_Static_assert(offsetof(match_params, lists) == 0, "lists must be first in the stage's parameters");

static fvi_nearest find_nearest(const fvi_hamming_variant *variant, const fv_descriptor *query,
                                const fv_descriptors *list)
{
    fvi_nearest nearest = {0, FVI_NO_DISTANCE, FVI_NO_DISTANCE};
    for (int first = 0, count; first < list->count; first += count) {
        if (list->count - first < FVI_GET_VECTOR_WIDTH(variant))
            variant = FVI_GET_SCALAR_VARIANT(fvi_hamming_nearest);
        count = fvi_min(list->count - first, FVI_MAX_COUNT) & -FVI_GET_VECTOR_WIDTH(variant);
        variant->run(query, list->items + first, first, (size_t)count, &nearest);
    }
    return nearest;
}

static bool is_distinct(fvi_nearest nearest, fv_match_checks checks)
{
    return nearest.distance < (checks.distance_limit ? checks.distance_limit : FVI_NO_DISTANCE) &&
           (checks.ratio == 0 || nearest.second_distance == FVI_NO_DISTANCE ||
            nearest.distance < checks.ratio * nearest.second_distance);
}

/* Keys are complemented, so the greatest has the minimum distance, and then the lowest query
 * index. */
static void match_queries(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const match_params *params = stage->params;
    fv_match_checks checks = params->checks;
    const fv_descriptors *queries = fvi_get_argument(stage, QUERIES);
    const fv_descriptors *candidates = fvi_get_argument(stage, CANDIDATES);
    fv_window items = fvi_get_band_items(band, queries->count);
    for (int i = items.top; i < items.bottom; i++) {
        fvi_nearest nearest = find_nearest(params->variant, &queries->items[i], candidates);
        if (is_distinct(nearest, checks) &&
            (!checks.cross ||
             find_nearest(params->variant, &candidates->items[nearest.index], queries).index == i))
            fvi_top_k_insert(band->state, ~(((uint64_t)nearest.distance << INDEX_BITS | (uint64_t)i)
                                                << INDEX_BITS |
                                            (uint64_t)nearest.index));
    }
}

static void init_match_state(const fvi_stage *stage, void *state)
{
    const fv_matches *matches = fvi_get_argument(stage, MATCHES);
    fvi_top_k_init(
        state, (size_t)fvi_min(((const match_params *)stage->params)->limit, matches->capacity));
}

static void merge_matches(const fvi_stage *stage, fvi_worker_states states)
{
    fv_matches *matches = fvi_get_argument(stage, MATCHES);
    fvi_top_k *top_k = fvi_get_worker_state(states, 0);
    matches->found = 0;
    for (int i = 0; i < states.count; i++)
        matches->found += ((fvi_top_k *)fvi_get_worker_state(states, i))->total_count;
    for (int i = 1; i < states.count; i++)
        fvi_top_k_merge(top_k, fvi_get_worker_state(states, i), 0);
    /* Moving the distance to the bottom orders the keys by query. */
    for (size_t i = 0; i < top_k->count; i++)
        top_k->keys[i] =
            ~top_k->keys[i] << (64 - 2 * INDEX_BITS) | ~top_k->keys[i] >> 2 * INDEX_BITS;
    fvi_make_heap(top_k->keys, top_k->count);
    matches->count = (int)top_k->count;
    for (size_t i = 0; i < top_k->count; i++) {
        uint64_t key = fvi_pop_heap_min(top_k->keys, top_k->count - i);
        matches->items[i] = (fv_match){(int)(key >> (64 - INDEX_BITS)),
                                       (int)((key >> (64 - 2 * INDEX_BITS)) % FV_MAX_ITEMS),
                                       (int)(key % (1 << DISTANCE_BITS))};
    }
}

fv_status fv_match_hamming(fv_context *fv, const fv_descriptors *queries,
                           const fv_descriptors *candidates, fv_matches *matches,
                           fv_match_checks checks)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_list(fv, "queries", queries, true) ||
        !fvi_check_list(fv, "candidates", candidates, true) ||
        !fvi_check_list(fv, "matches", matches, false) ||
        !fvi_check_real(fv, "checks.ratio", checks.ratio, 0, 1) ||
        !fvi_check_int(fv, "checks.distance_limit", checks.distance_limit, 0, FVI_NO_DISTANCE))
        return fvi_get_status(fv);
    int max_count = queries->capacity;
    match_params params = {{{sizeof(fv_descriptor), queries->capacity},
                            {sizeof(fv_descriptor), candidates->capacity},
                            {sizeof(fv_match), matches->capacity}},
                           checks,
                           fvi_min(max_count, matches->capacity),
                           FVI_SELECT(fv, fvi_hamming_nearest)};
    const fvi_argument lists[] = {fvi_make_list_argument("queries", FVI_READ, queries),
                                  fvi_make_list_argument("candidates", FVI_READ, candidates),
                                  fvi_make_list_argument("matches", FVI_WRITTEN, matches)};
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.arguments = lists,
                              .argument_count = 3,
                              .width = 1,
                              .row_cost = 2 * (size_t)candidates->capacity + 1,
                              .height = fvi_max(max_count, 1),
                              .state_bytes = fvi_get_top_k_bytes((size_t)params.limit),
                              .init_state = init_match_state,
                              .merge_states = merge_matches,
                              .iterate = match_queries,
                              FVI_PARAMS(params)});
}
