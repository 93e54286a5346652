/* What both Hough transforms share. */
#pragma once

#include <fovea/hough.h>

#include "reference/analysis/hough.h"
#include "src/common/list.h"

typedef struct {
    fvi_list_shape list;
    fv_hough_options options;
    int max_rho; /* in steps: no pixel's rho has a larger magnitude */
    const fvi_hough_cells_variant *compute_cells;
    const fvi_find_full_cell_variant *find_full_cell; /* for lines */
} fvi_hough_params;

/* Validates the arguments and fills `params`, apart from its kernels. */
bool fvi_check_hough(fv_context *fv, const fv_image *edges, const char *list_name, const void *list,
                     size_t item_bytes, const fv_hough_options *options, fvi_hough_params *params);

double fvi_get_hough_theta(const fvi_hough_params *params, int angle);

/* The normal of this angle's lines, divided by rho_step. */
fv_point fvi_get_hough_normal(const fvi_hough_params *params, int angle);

/* Writes 65536·y + x for each non-zero pixel of a row, and returns their count. */
size_t fvi_collect_edge_points(const uint8_t *row, int width, int y, uint32_t *points);
