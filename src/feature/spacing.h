/* Greedy selection by descending score, with a minimum distance between the selected positions. */
#pragma once

#include "src/feature/top_k.h"

#include <fovea/keypoint.h>

/* Selected positions are indexed in a grid of square cells, at least twice the spacing wide. */
typedef struct {
    int width, height, max_count;
    int radius;                   /* the maximum offset along an axis that is below the spacing */
    int64_t min_distance_squared; /* ⌈spacing²⌉ */
    int cell_shift, columns;
    size_t scratch_bytes;
} fvi_spacing;

/* `max_count` is 0 for no limit. */
fvi_spacing fvi_plan_spacing(int width, int height, double spacing, int max_count);

/* Lists from the keys of `top_k` that are at least `min_key`, whose scores are the bits of floats.
 * Overwrites the keys. */
void fvi_select_spaced_corners(const fvi_spacing *s, fvi_top_k *top_k, uint64_t min_key,
                               void *scratch, fv_keypoints *list);
