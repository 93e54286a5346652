/* An image of any pixel type, and half of the time a mask. */
#pragma once

#include "tests/harness/harness.h"

static inline const fv_image *generate_masked(trial *t, int channels)
{
    add_input(t, t->width, t->height, RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_S16, FV_F32),
              channels);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    return &t->in[0];
}

static inline bool is_included(const trial *t, int x, int y)
{
    return !get_mask(t) || get_element(get_mask(t), x, y, 0);
}
