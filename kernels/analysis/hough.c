/* cell = offset + round(x·cos + y·sin). |rho| is below 2²⁰ steps, so adding 1.5·2²³ rounds it. */
#include "reference/analysis/hough.h"
#include "kernels/neon.h"

/* `side_count` is 2 with the mirror images, and otherwise 1. */
FVI_INLINE void compute_sides(const fvi_hough_vectors *vectors, float x, float y, uint32_t *cells,
                              size_t count, size_t side_count)
{
    fvi_hough_vectors src = *vectors;
    for (const float *end = src.x + count; src.x < end; src.x += 16, src.y += 16) {
        float32x4_t rhos[8];
        FVI_EACH (v, 4) {
            float32x4_t x_term = vmulq_n_f32(vld1q_f32(src.x + 4 * v), x),
                        y_term = vmulq_n_f32(vld1q_f32(src.y + 4 * v), y);
            FVI_EACH (side, side_count)
                rhos[v * side_count + side] =
                    side ? vsubq_f32(y_term, x_term) : vaddq_f32(y_term, x_term);
        }
        uint32x4_t results[8];
        FVI_EACH (v, 4 * side_count)
            results[v] =
                vaddq_u32(vld1q_u32(src.offsets + 4 * v),
                          (uint32x4_t)vaddq_f32(rhos[v], vdupq_n_f32(FVI_ROUNDING_ADDEND)));
        FVI_EACH (v, 4 * side_count)
            vst1q_u32(cells + 4 * v, results[v]);
        src.offsets += 16 * side_count;
        cells += 16 * side_count;
    }
}

static void compute_cells(const fvi_hough_vectors *vectors, float x, float y, uint32_t *cells,
                          size_t count)
{
    compute_sides(vectors, x, y, cells, count, 1);
}
FVI_DEFINE_VARIANT(fvi_hough_cells, neon, .run = compute_cells);

static void compute_mirrored_cells(const fvi_hough_vectors *vectors, float x, float y,
                                   uint32_t *cells, size_t count)
{
    compute_sides(vectors, x, y, cells, count, 2);
}
FVI_DEFINE_VARIANT(fvi_mirrored_hough_cells, neon, .run = compute_mirrored_cells);

static size_t find_full_cell(const uint32_t *votes, size_t first, size_t end, uint32_t min_votes)
{
    for (; first + 16 <= end; first += 16) {
        uint32x4_t maxima[2];
        FVI_EACH (v, 2)
            maxima[v] =
                vmaxq_u32(vld1q_u32(votes + first + 8 * v), vld1q_u32(votes + first + 8 * v + 4));
        if (fvi_has_set_lane(vcgeq_u32(vmaxq_u32(maxima[0], maxima[1]), vdupq_n_u32(min_votes))))
            break;
    }
    return fvi_find_full_cell_scalar.run(votes, first, end, min_votes);
}
FVI_DEFINE_VARIANT(fvi_find_full_cell, neon, .run = find_full_cell);
