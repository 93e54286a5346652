/* One point's Lucas–Kanade search on one level of a pyramid. */
#pragma once

#include "reference/feature/track.h"

typedef struct {
    const fvi_patch_variant *gradients, *correlate, *residual;
    int window, iterations;
    float epsilon_squared;
    float min_eigenvalue;               /* of the sums over a window */
    const fvi_moments_variant *moments; /* null unless brightness is normalised */
    const fvi_relight_variant *relight;
} fvi_search;

/* Improves `flow`, the motion of the window around pixel (x, y) of `previous`. If it fails, `flow`
 * is the last estimate. `error` may be null. */
fv_track_status fvi_search_window(const fvi_search *search, fvi_patch *patch,
                                  const fv_image *previous, const fv_image *next, int x, int y,
                                  fv_point *flow, float *error);
