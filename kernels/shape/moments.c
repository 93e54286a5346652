/* The sums behind the moments of images and of integer polygons. */
#include "reference/shape/moments.h"
#include "kernels/shape/points.h"

FVI_INLINE uint32x4_t add_pairs(uint32x4_t a, uint32x4_t b)
{
    uint32x4x2_t lanes = vuzpq_u32(a, b);
    return vaddq_u32(lanes.val[0], lanes.val[1]);
}

/* Σ pixel·xᵖ for x up to 31. A lane sums four pixels: pixel·x reaches 255·(7 + 15 + 23 + 31), which
 * fits 16 bits, and the higher powers take 32. */
static void sum_blocks(const uint8_t *src, uint32_t *sums, size_t block_count, uint8_t limit)
{
    uint8x8_t columns[4];
    uint16x8_t squares[4];
    FVI_EACH (i, 4) {
        columns[i] = vadd_u8(vcreate_u8(0x0706050403020100), vdup_n_u8((uint8_t)(8 * i)));
        squares[i] = vmull_u8(columns[i], columns[i]);
    }
    for (size_t block = 0; block < block_count; block++, src += FVI_MOMENT_BLOCK, sums += 4) {
        uint16x8_t zeroth = vdupq_n_u16(0), first = zeroth;
        uint32x4_t second = vdupq_n_u32(0), third = second;
        FVI_EACH (i, 4) {
            uint8x8_t pixels = vmin_u8(vld1_u8(src + 8 * i), vdup_n_u8(limit));
            uint16x8_t wide = vmovl_u8(pixels), product = vmull_u8(pixels, columns[i]);
            zeroth = vaddq_u16(zeroth, wide);
            first = vaddq_u16(first, product);
            second = vmlal_u16(second, vget_low_u16(wide), vget_low_u16(squares[i]));
            third = vmlal_u16(third, vget_low_u16(product), vget_low_u16(squares[i]));
            second = vmlal_high_u16(second, wide, squares[i]);
            third = vmlal_high_u16(third, product, squares[i]);
        }
        vst1q_u32(sums, add_pairs(add_pairs(vpaddlq_u16(zeroth), vpaddlq_u16(first)),
                                  add_pairs(second, third)));
    }
}

FVI_DEFINE_VARIANT(fvi_block_moments, neon, .run = sum_blocks);

/* With |a|, |b| ≤ 812 on each axis, the cross product is within 2·812², and its product with a + b
 * within 4·812³ < 2³¹. Every term is then one product of 32-bit lanes, or the sum of two. */
static void sum_edges(const fv_int_point *points, int edge_count, fv_int_point origin,
                      int64_t sums[16])
{
    int64x2_t totals[16];
    FVI_EACH (k, 16)
        totals[k] = vdupq_n_s64(0);
    const int32x4x2_t center = {{vdupq_n_s32(origin.x), vdupq_n_s32(origin.y)}};
    int i = 0;
    for (; i + 4 <= edge_count; i += 4) {
        int32x4x2_t a = fvi_subtract_points(fvi_load_points(points, i), center);
        int32x4x2_t b = fvi_subtract_points(fvi_load_points(points, i + 1), center);
        int32x4_t ax = a.val[0], ay = a.val[1], bx = b.val[0], by = b.val[1];
        int32x4_t cross = vmlsq_s32(vmulq_s32(ax, by), ay, bx);
        int32x4_t sum_x = vaddq_s32(ax, bx), sum_y = vaddq_s32(ay, by);
        int32x4_t xx = vmlaq_s32(vmulq_s32(ax, ax), bx, bx),
                  yy = vmlaq_s32(vmulq_s32(ay, ay), by, by);
        int32x4_t xy = vmlaq_s32(vmulq_s32(ax, ay), bx, by), twice_xy = vaddq_s32(xy, xy);
        int32x4_t u = vmulq_s32(cross, sum_x), v = vmulq_s32(cross, sum_y);
        totals[0] = vpadalq_s32(totals[0], cross);
        totals[4] = vpadalq_s32(totals[4], u);
        totals[1] = vpadalq_s32(totals[1], v);
        totals[8] = fvi_add_products(totals[8], cross, vmlaq_s32(xx, ax, bx));
        totals[5] = fvi_add_products(totals[5], cross, vmlaq_s32(xy, sum_x, sum_y));
        totals[2] = fvi_add_products(totals[2], cross, vmlaq_s32(yy, ay, by));
        totals[12] = fvi_add_products(totals[12], u, xx);
        totals[9] = fvi_add_products(fvi_add_products(totals[9], v, xx), u, twice_xy);
        totals[6] = fvi_add_products(fvi_add_products(totals[6], u, yy), v, twice_xy);
        totals[3] = fvi_add_products(totals[3], v, yy);
    }
    FVI_EACH (k, 16)
        if (k / 4 + k % 4 < 4)
            sums[k] += vaddvq_s64(totals[k]);
    fvi_edge_moments_scalar.run(points + i, edge_count - i, origin, sums);
}

FVI_DEFINE_VARIANT(fvi_edge_moments, neon, .run = sum_edges);
