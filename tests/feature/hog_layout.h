/* A trial's HOG layout. */
#pragma once

#include "tests/harness/harness.h"

typedef struct {
    fv_hog_layout layout;
    fv_hog_search search;
    fv_detections detections;
} hog_params;

/* Valid even with fuzzed parameters, since it sizes the images; the unit tests try invalid ones. An
 * extreme size gets a layout that its rows can hold. */
static inline void generate_layout(trial *t)
{
    hog_params *params = GET_PARAMS(t, hog_params);
    bool is_extreme = t->width > 1000 || t->height > 1000;
    params->layout.cell_size = is_extreme ? 8 : RANDOM_CHOICE(t, 2, 3, 4, 6, 8, 8, 11, 16, 32);
    params->layout.bins = is_extreme ? 7 : RANDOM_CHOICE(t, 4, 5, 9, 9, 10, 18, 36);
    params->layout.range = random_index(t, 2);
    params->layout.block_cells =
        is_extreme ? 1 : 1 + random_index(t, params->layout.cell_size > 11 ? 2 : 4);
    params->layout.block_step = 1 + random_index(t, params->layout.block_cells);
    params->layout.norm = random_index(t, 3);
    params->layout.clip = random_real(t, 0, 0.5);
    int min_side = params->layout.cell_size * params->layout.block_cells;
    t->width += t->width < min_side ? min_side : 0;
    t->height += t->height < min_side ? min_side : 0;
}

static inline fv_hog_layout get_layout(const trial *t)
{
    return GET_PARAMS(t, hog_params)->layout;
}

static inline int count_block_values(const trial *t)
{
    const hog_params *params = GET_PARAMS(t, hog_params);
    return params->layout.block_cells * params->layout.block_cells * params->layout.bins;
}

static inline int count_blocks(const trial *t, int pixels)
{
    const hog_params *params = GET_PARAMS(t, hog_params);
    int remainder = pixels / params->layout.cell_size - params->layout.block_cells;
    return remainder < 0 ? 0 : remainder / params->layout.block_step + 1;
}
