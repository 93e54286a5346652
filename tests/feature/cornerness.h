/* A trial's fv_cornerness. */
#pragma once

#include "tests/harness/harness.h"

typedef struct {
    fv_keypoints list;
    fv_cornerness cornerness;
    fv_corner_limits limits;
} corner_params;
_Static_assert(offsetof(corner_params, list) == 0, "keypoints.h reads the first member");

static inline void generate_cornerness(trial *t)
{
    corner_params *params = GET_PARAMS(t, corner_params);
    params->cornerness.measure = random_int(t, FV_SHI_TOMASI, FV_HARRIS);
    params->cornerness.block =
        random_index(t, 2) ? 3 : random_int(t, 1, RANDOM_CHOICE(t, 8, FV_MAX_CORNER_BLOCK));
    params->cornerness.size = RANDOM_CHOICE(t, 3, 3, 5, 7);
    params->cornerness.k = random_index(t, 2) ? 0.04 : random_real(t, 0, 0.3);
}

static inline fv_cornerness get_cornerness(const trial *t)
{
    return GET_PARAMS(t, corner_params)->cornerness;
}
