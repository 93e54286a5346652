/* Evaluating an fv_map_source. */
#pragma once

#include "src/geometry/lens.h"

typedef struct {
    fv_map_source source;
    fvi_camera camera;
    bool has_homography; /* other than the identity */
} fvi_checked_source;

bool fvi_check_map_source(fv_context *fv, const fv_map_source *source, fvi_checked_source *checked);

/* False if it refers to images that have no pixels. */
bool fvi_can_evaluate(const fvi_checked_source *checked);

/* A plane's samples among the luma pixels. On a halved axis each is centered between two pixels,
 * unless it is left-sited. All zeros is the luma grid. */
typedef struct {
    uint8_t shift_x, shift_y;
    bool is_left_sited;
} fvi_sample_grid;

/* The positions of `count` samples from (x, y) rightwards. Both are on `grid`. */
void fvi_evaluate_source(const fvi_checked_source *checked, fvi_sample_grid grid, int x, int y,
                         int count, double (*points)[2]);
