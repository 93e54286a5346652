#include "reference/stereo/stereo_bm.h"

#include <stdlib.h>

static void prefilter_row(const uint8_t *const rows[3], uint8_t *dst, size_t count, int cap)
{
    for (size_t x = 0; x < count; x++) {
        int gradient = rows[0][x + 2] - rows[0][x] + 2 * (rows[1][x + 2] - rows[1][x]) +
                       rows[2][x + 2] - rows[2][x];
        dst[x] = (uint8_t)(fvi_clamp(gradient, -cap, cap) + cap);
    }
}
FVI_DEFINE_VARIANT(fvi_bm_prefilter, scalar, .run = prefilter_row);

static void update_costs(const fvi_bm_row *row, fvi_bm_pair entering, fvi_bm_pair leaving)
{
    const fvi_bm_row local_row = *row;
    size_t span = local_row.block_size - 1;
    for (size_t x = 0; x < local_row.count + span; x++)
        local_row.texture_columns[x] += abs(entering.left[x] - local_row.prefilter_cap) -
                                        abs(leaving.left[x] - local_row.prefilter_cap);
    for (size_t index = 0; index < 16 * local_row.group_count; index++) {
        uint16_t *costs = fvi_get_bm_cost(&local_row, 0, index);
        int sum = 0;
        for (size_t x = 0; x < local_row.count + span; x++) {
            local_row.deltas[x] =
                (int8_t)(fvi_min(abs(entering.left[x] - entering.right[x + index]),
                                 local_row.max_difference) -
                         fvi_min(abs(leaving.left[x] - leaving.right[x + index]),
                                 local_row.max_difference));
            sum += local_row.deltas[x];
            if (x >= span) {
                costs[16 * (x - span)] += sum;
                sum -= local_row.deltas[x - span];
            }
        }
    }
}
FVI_DEFINE_VARIANT(fvi_bm_update, scalar, .run = update_costs);

static void select_winners(const fvi_bm_row *row, const fvi_winners *winners)
{
    size_t index_count = 16 * row->group_count;
    for (size_t x = 0; x < row->count; x++) {
        size_t best = 0;
        for (size_t index = 1; index < index_count; index++)
            if (*fvi_get_bm_cost(row, x, index) < *fvi_get_bm_cost(row, x, best))
                best = index;
        winners->cost[x] = *fvi_get_bm_cost(row, x, best);
        fvi_set_bm_neighbors(row, winners, x, best);
        int texture = 0;
        for (size_t i = 0; i < row->block_size; i++)
            texture += row->texture_columns[x + i];
        bool is_valid = texture >= row->texture_threshold;
        uint32_t limit =
            fvi_get_uniqueness_limit(winners->cost[x], (uint32_t)row->uniqueness_ratio);
        for (size_t index = 0; row->uniqueness_ratio && index < index_count; index++)
            is_valid &= index + 1 - best <= 2 || *fvi_get_bm_cost(row, x, index) > limit;
        winners->index[x] = is_valid ? (uint16_t)best : FVI_REJECTED_INDEX;
    }
}
FVI_DEFINE_VARIANT(fvi_bm_select, scalar, .run = select_winners);
