/* Rows of corner responses, from the top down, for a stage whose first inputs are gx and gy. */
#pragma once

#include "reference/feature/structure.h"
#include "src/common/operation.h"

#include <fovea/corners.h>

typedef struct {
    fvi_response_params config;
    const fvi_slide_moments_variant *slide;
    const fvi_flag_moments_variant *flag;
    const fvi_responses_variant *response;
    fv_border_mode border;
    int32_t outer_columns[FV_MAX_CORNER_BLOCK / 2]
                         [2]; /* source columns 1, 2… beyond the left and the right end */
    int radius_y;             /* the rows of gradients above and below a response that are read */
    double max_sum;           /* of a or of c */
    size_t sums_bytes;        /* of each of the three rows */
    size_t state_bytes;       /* at the start of a worker's state */
    /* Null unless fvi_prefer_direct_responses() has selected them. */
    const fvi_flag_squares_variant *flag_squares;
    const fvi_direct_responses_variant *direct_responses;
} fvi_structure;

bool fvi_check_cornerness(fv_context *fv, const fv_cornerness *cornerness);

/* Records the gradients of a composite operation, and returns the parameters for computing
 * responses from them. */
fvi_structure fvi_record_structure(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                                   const fv_cornerness *cornerness, fv_border border);

/* Selects the path that keeps no column sums, where it applies. It is for a reflected border and a
 * `min_response` of 0 or more. Its lists do not account for a row's first and last pixels. */
void fvi_prefer_direct_responses(fv_context *fv, fvi_structure *structure, int width);

FVI_INLINE size_t fvi_count_structure_blocks(int width)
{
    return ((size_t)width + FVI_STRUCTURE_BLOCK - 1) / FVI_STRUCTURE_BLOCK;
}

/* Writes row y's responses, and lists the blocks that may have one above `min_response`. A
 * `min_response` of 0 or more lets it skip the rest. Without `restart`, the last call was for the
 * row above. Returns the maximum of 0 and the responses written. */
float fvi_compute_response_row(const fvi_band *band, const fvi_structure *structure, int y,
                               bool restart, float min_response, float *responses,
                               fvi_sparse *blocks);
