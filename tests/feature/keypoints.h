/* For tests of detectors: a trial's list, which is the first member of its parameters, and expected
 * lists. */
#pragma once

#include "tests/harness/harness.h"

#include <stdlib.h>

/* Output 0 is the items, and output 1 the count and the number found. */
static inline void add_keypoints(trial *t, int capacity)
{
    add_raw_output(t, 4 * (size_t)capacity, FV_F32);
    add_raw_output(t, 2, FV_S32);
}

/* An image, half of the time a mask, and a list that may be too small. */
static inline void add_detector_views(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 1);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    add_keypoints(t, RANDOM_CHOICE(t, 1, 9, 60, 3000));
}

static inline fv_keypoints *init_keypoints(trial *t)
{
    fv_keypoints *list = GET_PARAMS(t, fv_keypoints);
    *list = (fv_keypoints){t->out[0].data, t->out[0].width / 4};
    return list;
}

static inline void collect_keypoints(trial *t)
{
    const fv_keypoints *list = GET_PARAMS(t, fv_keypoints);
    set_element(&t->out[1], 0, 0, 0, list->count);
    set_element(&t->out[1], 1, 0, 0, (double)list->found);
}

static inline fv_keypoints allocate_keypoints(int capacity)
{
    return (fv_keypoints){allocate_test_memory((size_t)capacity * sizeof(fv_keypoint)), capacity};
}

static inline int compare_positions(const void *first, const void *second)
{
    const fv_keypoint *a = first, *b = second;
    return (int)(a->y != b->y ? a->y - b->y : a->x - b->x);
}

static inline int compare_scores(const void *first, const void *second)
{
    const fv_keypoint *a = first, *b = second;
    return a->score == b->score ? compare_positions(a, b) : a->score > b->score ? -1 : 1;
}

static inline void assert_listed(const trial *t, const fv_keypoint *items, int count, int found)
{
    assert_elements(&t->out[1], count, found);
    assert_memory_equal(t->out[0].data, items, (size_t)count * sizeof *items);
}
