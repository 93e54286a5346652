#include "reference/analysis/hough.h"

static void compute_cells(const fvi_hough_vectors *vectors, float x, float y, uint32_t *cells,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = vectors->offsets[i] +
                   fvi_bitcast_to_u32(vectors->x[i] * x + vectors->y[i] * y + FVI_ROUNDING_ADDEND);
}
FVI_DEFINE_VARIANT(fvi_hough_cells, scalar, .run = compute_cells);

static void compute_mirrored_cells(const fvi_hough_vectors *vectors, float x, float y,
                                   uint32_t *cells, size_t count)
{
    for (size_t i = 0; i < 2 * count; i += 4)
        compute_cells(&(fvi_hough_vectors){vectors->x + i / 8 * 4, vectors->y + i / 8 * 4,
                                           vectors->offsets + i},
                      i % 8 ? -x : x, y, cells + i, 4);
}
FVI_DEFINE_VARIANT(fvi_mirrored_hough_cells, scalar, .run = compute_mirrored_cells);

static size_t find_full_cell(const uint32_t *votes, size_t first, size_t end, uint32_t min_votes)
{
    while (first < end && votes[first] < min_votes)
        first++;
    return first;
}
FVI_DEFINE_VARIANT(fvi_find_full_cell, scalar, .run = find_full_cell);
