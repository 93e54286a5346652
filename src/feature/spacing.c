/* Greedy selection of corners with a minimum spacing, through a grid of linked lists. */
#include "src/feature/spacing.h"

#include <math.h>

enum { MIN_CELL_SHIFT = 3 };

fvi_spacing fvi_plan_spacing(int width, int height, double spacing, int max_count)
{
    fvi_spacing plan = {width,
                        height,
                        max_count ? max_count : INT_MAX,
                        fvi_max((int)ceil(spacing) - 1, 0),
                        (int64_t)ceil(spacing * spacing),
                        MIN_CELL_SHIFT};
    while (1 << plan.cell_shift < 2 * plan.radius)
        plan.cell_shift++;
    plan.columns = (width >> plan.cell_shift) + 1;
    plan.scratch_bytes =
        (size_t)plan.columns * (size_t)((height >> plan.cell_shift) + 1) * sizeof(uint32_t);
    return plan;
}

/* A cell holds a link: 0, or 1 + the index of a selected key, whose score is replaced by the next.
 */
FVI_INLINE bool has_close_neighbor(const fvi_spacing *plan, const uint32_t *cells,
                                   const uint64_t *keys, int x, int y)
{
    int left = fvi_max(x - plan->radius, 0) >> plan->cell_shift,
        right = fvi_min(x + plan->radius, plan->width) >> plan->cell_shift;
    int top = fvi_max(y - plan->radius, 0) >> plan->cell_shift,
        bottom = fvi_min(y + plan->radius, plan->height) >> plan->cell_shift;
    for (int row = top; row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            for (uint32_t link = cells[row * plan->columns + column]; link;
                 link = fvi_get_key_score(keys[link - 1])) {
                int64_t dx = fvi_get_key_x(keys[link - 1]) - x,
                        dy = fvi_get_key_y(keys[link - 1]) - y;
                if (dx * dx + dy * dy < plan->min_distance_squared)
                    return true;
            }
        }
    }
    return false;
}

/* Few of the keys are usually needed, so they are complemented and popped from a heap instead of
 * sorted. Selected keys are stored in the slots that popping frees. */
void fvi_select_spaced_corners(const fvi_spacing *plan, fvi_top_k *top_k, uint64_t min_key,
                               void *scratch, fv_keypoints *list)
{
    uint64_t *keys = top_k->keys;
    uint32_t *cells = memset(scratch, 0, plan->scratch_bytes);
    size_t count = 0;
    for (size_t i = 0, total_count = top_k->count; i < total_count; i++) {
        uint64_t key = keys[i];
        keys[count] = ~key;
        count += key >= min_key;
    }
    fvi_make_heap(keys, count);
    int found = 0;
    for (; count && found < plan->max_count; count--) {
        uint64_t key = ~fvi_pop_heap_min(keys, count);
        int x = fvi_get_key_x(key), y = fvi_get_key_y(key);
        if (plan->radius && has_close_neighbor(plan, cells, keys, x, y))
            continue;
        uint32_t *cell = &cells[(y >> plan->cell_shift) * plan->columns + (x >> plan->cell_shift)];
        keys[count - 1] = fvi_make_key(*cell, x, y);
        *cell = (uint32_t)count;
        if (found < list->capacity)
            list->items[found] =
                (fv_keypoint){(float)x, (float)y, fvi_bitcast_to_f32(fvi_get_key_score(key)), 0};
        found++;
    }
    list->found = found;
    list->count = fvi_min(found, list->capacity);
}
