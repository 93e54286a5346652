#include "reference/stereo/stereo_sgm.h"

static void compute_census(const uint8_t *center, const uint8_t *const *samples, uint8_t *planes,
                           size_t count, uint8_t inversion)
{
    for (size_t plane = 0; plane < FVI_CENSUS_PLANES; plane++) {
        for (size_t x = 0; x < count; x++) {
            unsigned code = 0;
            for (size_t i = 0; i < 8; i++)
                code = 2 * code + (samples[8 * plane + i][x] < center[x]);
            planes[plane * count + x] = (uint8_t)(code ^ inversion);
        }
    }
}
FVI_DEFINE_VARIANT(fvi_census, scalar, .run = compute_census);

static void advance_path(const fvi_sgm_row *row, size_t x, uint8_t *state)
{
    size_t count = row->index_count;
    const uint8_t *similarities = row->similarities + x * count;
    uint8_t *totals = row->totals + x * count;
    int previous = 0, max_score = 0;
    for (size_t i = 0; i < count; i++) {
        int neighbor = fvi_max(previous, i + 1 < count ? state[i + 1] : 0);
        int score = similarities[i] + fvi_max(state[i], neighbor - row->small_penalty);
        previous = state[i];
        state[i] = (uint8_t)score;
        totals[i] += score;
        max_score = fvi_max(max_score, score);
    }
    for (size_t i = 0; i < count; i++)
        state[i] = (uint8_t)fvi_max(state[i] - max_score + row->large_penalty, 0);
}

static void aggregate_row(const fvi_sgm_row *row, bool is_warm_up)
{
    memset(row->totals, 0, row->count * row->index_count);
    for (size_t x = 0; x < row->count; x++) {
        for (size_t i = 0; i < row->index_count; i++) {
            unsigned equal_bits = 0;
            for (size_t plane = 0, offset = x; plane < FVI_CENSUS_PLANES;
                 plane++, offset += row->plane_bytes)
                equal_bits =
                    equal_bits << 8 | (row->census[0][offset] ^ row->census[1][offset + i]);
            row->similarities[x * row->index_count + i] = (uint8_t)__builtin_popcount(equal_bits);
        }
        advance_path(row, x, row->vertical + x * row->index_count);
    }
    for (int direction = 0; !is_warm_up && direction < 2; direction++) {
        uint8_t state[256];
        memset(state, row->large_penalty, sizeof state);
        for (size_t x = 0; x < row->count; x++)
            advance_path(row, direction ? row->count - 1 - x : x, state);
    }
}
FVI_DEFINE_VARIANT(fvi_sgm_aggregate, scalar, .run = aggregate_row);

static void select_peaks(const fvi_sgm_row *row, uint16_t *peaks, const fvi_winners *winners)
{
    int max_total = fvi_get_max_total(row);
    for (size_t x = 0; x < row->count; x++) {
        const uint8_t *totals = row->totals + x * row->index_count;
        size_t best = 0;
        int second = 0;
        for (size_t i = 1; i < row->index_count; i++)
            best = totals[i] > totals[best] ? i : best;
        for (size_t i = 0; i < row->index_count; i++)
            second = i + 1 - best > 2 ? fvi_max(second, totals[i]) : second;
        peaks[x] = (uint16_t)(256 * (size_t)totals[best] + best);
        winners->cost[x] = (uint16_t)(max_total - totals[best]);
        winners->previous_cost[x] = (uint16_t)(max_total - totals[best ? best - 1 : 1]);
        winners->next_cost[x] =
            (uint16_t)(max_total - totals[best + 1 < row->index_count ? best + 1 : best - 1]);
        bool is_unique = !row->uniqueness_ratio ||
                         100 * (totals[best] - second) > winners->cost[x] * row->uniqueness_ratio;
        winners->index[x] = is_unique ? (uint16_t)best : FVI_REJECTED_INDEX;
    }
}
FVI_DEFINE_VARIANT(fvi_sgm_select, scalar, .run = select_peaks);
