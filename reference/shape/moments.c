#include "reference/shape/moments.h"

static void sum_blocks(const uint8_t *src, uint32_t *sums, size_t block_count, uint8_t limit)
{
    for (size_t block = 0; block < block_count; block++, src += FVI_MOMENT_BLOCK, sums += 4) {
        memset(sums, 0, 4 * sizeof *sums);
        for (uint32_t x = 0; x < FVI_MOMENT_BLOCK; x++)
            for (uint32_t p = 0, term = (uint32_t)fvi_min(src[x], limit); p < 4; p++, term *= x)
                sums[p] += term;
    }
}

FVI_DEFINE_VARIANT(fvi_block_moments, scalar, .run = sum_blocks);

static void sum_edges(const fv_int_point *points, int edge_count, fv_int_point origin,
                      int64_t sums[16])
{
    for (int i = 0; i < edge_count; i++) {
        fv_int_point a = {points[i].x - origin.x, points[i].y - origin.y};
        fv_int_point b = {points[i + 1].x - origin.x, points[i + 1].y - origin.y};
        FVI_ADD_EDGE_MOMENTS(int, int64_t, a, b, sums);
    }
}

FVI_DEFINE_VARIANT(fvi_edge_moments, scalar, .run = sum_edges);
