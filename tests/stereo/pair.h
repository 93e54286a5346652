/* What the tests of both matchers share. */
#pragma once

#include "tests/harness/harness.h"

#include <stdlib.h>

/* Adds a pair and its output. Most right images are the left one, shifted, with some noise. */
static inline void add_stereo_pair(trial *t)
{
    fv_image *left = add_input(t, t->width, t->height, FV_U8, 1);
    fv_image *right = add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_S16, 1);
    int shift = random_index(t, 40) - 8;
    for (int y = 0; shift >= 0 && y < t->height; y++)
        for (int x = 0; x + shift + y < t->width; x++)
            set_element(right, x, y, 0,
                        get_element(left, x + shift + y, y, 0) + random_index(t, 5));
}

static inline int get_clamped_pixel(const fv_image *image, int x, int y)
{
    return (int)get_element(image, (int)clamp(x, 0, image->width - 1),
                            (int)clamp(y, 0, image->height - 1), 0);
}

/* The last minimum. */
static inline int find_best_disparity(const int *costs, int count)
{
    int best = 0;
    for (int d = 0; d < count; d++)
        best = costs[d] <= costs[best] ? d : best;
    return best;
}

/* In 1/16 pixel from the first disparity, or −16 if the best is not unique. */
static inline int compute_disparity(const int *costs, int count, int uniqueness_ratio)
{
    int best = find_best_disparity(costs, count);
    for (int d = 0; uniqueness_ratio && d < count; d++)
        if (abs(d - best) > 1 && 100 * costs[d] <= costs[best] * (100 + uniqueness_ratio))
            return -16;
    if (best == 0 || best == count - 1)
        return 16 * best;
    double below = costs[best - 1], above = costs[best + 1];
    return 16 * best + (int)round(8 * (below - above) / (fmax(below, above) - costs[best]));
}
