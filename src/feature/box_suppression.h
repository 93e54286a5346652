/* Greedy suppression among boxes that lie on regular grids, one for each scale. */
#pragma once

#include "src/common/operation.h"

#include <fovea/hog.h>

typedef struct {
    int count, size, end; /* of boxes; of each, and of the image, in its pixels */
    double step;
} fvi_box_axis;

typedef struct {
    fvi_box_axis x, y;
    int first; /* the index of its first score; the rest follow row by row */
} fvi_box_grid;

/* Records a stage that lists the boxes whose scores are above `threshold`, as fv_hog_detect() says.
 * `scores` has one dimension, and is not read if there is no grid. */
void fvi_record_box_suppression(fv_context *fv, const fv_tensor *scores, const fvi_box_grid *grids,
                                int grid_count, double threshold, double overlap,
                                fv_detections *detections);
