/* NEON kernels of Canny; see reference/feature/canny.h. An L1 strength is at most 24480, which
 * fits S16, and an L2 strength is under 2²⁹, which fits S32. */
#include "reference/feature/canny.h"
#include "kernels/feature/bits.h"

/* The strengths of a block: one vector of l1, or two of l2. */
typedef uint16x8x2_t block_strengths;

FVI_INLINE block_strengths compute_strengths(const int16_t *gx, const int16_t *gy, fv_norm norm)
{
    int16x8_t x = vld1q_s16(gx), y = vld1q_s16(gy);
    if (norm == FV_L1)
        return (block_strengths){{(uint16x8_t)vaddq_s16(vabsq_s16(x), vabsq_s16(y))}};
    int16x4_t x_low = vget_low_s16(x), y_low = vget_low_s16(y);
    return (block_strengths){{(uint16x8_t)vmlal_s16(vmull_s16(x_low, x_low), y_low, y_low),
                              (uint16x8_t)vmlal_high_s16(vmull_high_s16(x, x), y, y)}};
}

/* Lanes whose maximum is above `low` if a strength is. For l2, that is 0 or all ones. */
FVI_INLINE uint16x8_t summarize_strengths(block_strengths block, uint32_t low, fv_norm norm)
{
    if (norm == FV_L1)
        return block.val[0];
    return (uint16x8_t)vcgtq_u32(vmaxq_u32((uint32x4_t)block.val[0], (uint32x4_t)block.val[1]),
                                 vdupq_n_u32(low));
}

FVI_INLINE void measure_strengths(const int16_t *gx, const int16_t *gy, void *strengths,
                                  uint8_t *flags, size_t count, uint32_t low, fv_norm norm)
{
    uint16_t *dst = strengths;
    uint16_t summary_low = norm == FV_L1 ? (uint16_t)low : 0;
    size_t x = 0;
    for (; x + 64 <= count; x += 64) {
        block_strengths block[8];
        uint16x8_t maxima[8];
        FVI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            block[i] = compute_strengths(gx + x + 8 * i, gy + x + 8 * i, norm);
            maxima[i] = summarize_strengths(block[i], low, norm);
        }
        FVI_UNROLL
        for (size_t i = 0; i < 7; i++) /* a reduction tree, stored as a circular queue */
            maxima[i] = vpmaxq_u16(maxima[2 * i & 7], maxima[(2 * i + 1) & 7]);
        FVI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            if (norm == FV_L2)
                fvi_store_halves(dst + 2 * (x + 8 * i), block[i]);
            else if (i % 2 == 0)
                fvi_store_halves(dst + x + 8 * i,
                                 (uint16x8x2_t){{block[i].val[0], block[i + 1].val[0]}});
        }
        vst1_u8(flags + x / 8, vmovn_u16(vcgtq_u16(maxima[6], vdupq_n_u16(summary_low))));
    }
    for (; x < count; x += 8) {
        size_t start = fvi_min_size(x, count - 8);
        block_strengths block = compute_strengths(gx + start, gy + start, norm);
        if (norm == FV_L2)
            fvi_store_halves(dst + 2 * start, block);
        else
            vst1q_u16(dst + start, block.val[0]);
        flags[x / 8] =
            vmaxvq_u16(summarize_strengths(block, low, norm)) > summary_low ? UINT8_MAX : 0;
    }
}

FVI_SCHEDULE_LATE
static void measure_l1_neon(const int16_t *gx, const int16_t *gy, void *strengths, uint8_t *flags,
                            size_t count, uint32_t low)
{
    FVI_ASSERT(count >= 8);
    measure_strengths(gx, gy, strengths, flags, count, low, FV_L1);
}

FVI_DEFINE_VARIANT(fvi_canny_measure_l1, neon, .run = measure_l1_neon, .vector_width = 8);

static void measure_l2_neon(const int16_t *gx, const int16_t *gy, void *strengths, uint8_t *flags,
                            size_t count, uint32_t low)
{
    FVI_ASSERT(count >= 8);
    measure_strengths(gx, gy, strengths, flags, count, low, FV_L2);
}

FVI_DEFINE_VARIANT(fvi_canny_measure_l2, neon, .run = measure_l2_neon, .vector_width = 8);

/* Masks of a gradient's direction. `horizontal` takes precedence over `vertical`, and both over
 * `antidiagonal`. */
typedef struct {
    uint16x8_t horizontal, vertical, antidiagonal;
} direction_masks;

FVI_INLINE direction_masks classify_direction(int16x8_t gx, int16x8_t gy)
{
    int16x8_t abs_gx = vabsq_s16(gx), abs_gy = vabsq_s16(gy);
    int16x8_t excess = vsubq_s16(abs_gy, vqdmulhq_n_s16(abs_gx, FVI_TAN_22_5_Q15));
    return (direction_masks){vcleq_s16(excess, vdupq_n_s16(0)),
                             vcgtq_s16(excess, vaddq_s16(abs_gx, abs_gx)),
                             vcltq_s16(veorq_s16(gx, gy), vdupq_n_s16(0))};
}

typedef struct {
    const int16_t *gx, *gy;
    const uint16_t *above, *current, *below;
    uint16x8_t low, high; /* in lanes of a strength's size */
} thinning_rows;

typedef struct {
    uint16x8_t candidate, is_above_high;
} suppression_masks;

/* One vector of strengths, at 16-bit offset `offset`, with masks in lanes of the same size. */
FVI_INLINE suppression_masks classify_lanes(const thinning_rows *thinning, size_t offset,
                                            direction_masks directions, fv_norm norm)
{
    ptrdiff_t lane_step = norm == FV_L1 ? 1 : 2;
    const uint16_t *above = thinning->above + offset, *current = thinning->current + offset,
                   *below = thinning->below + offset;
    uint16x8_t before = vbslq_u16(directions.antidiagonal, vld1q_u16(above + lane_step),
                                  vld1q_u16(above - lane_step));
    uint16x8_t after = vbslq_u16(directions.antidiagonal, vld1q_u16(below - lane_step),
                                 vld1q_u16(below + lane_step));
    before = vbslq_u16(directions.horizontal, vld1q_u16(current - lane_step),
                       vbslq_u16(directions.vertical, vld1q_u16(above), before));
    after = vbslq_u16(directions.horizontal, vld1q_u16(current + lane_step),
                      vbslq_u16(directions.vertical, vld1q_u16(below), after));
    uint16x8_t center = vld1q_u16(current),
               is_axial = vorrq_u16(directions.horizontal,
                                    directions.vertical); /* −1, so that a tie passes */
    if (norm == FV_L1) {
        int16x8_t max_neighbor = vmaxq_s16(vmaxq_s16((int16x8_t)before, (int16x8_t)thinning->low),
                                           (int16x8_t)vaddq_u16(after, is_axial));
        return (suppression_masks){vcgtq_s16((int16x8_t)center, max_neighbor),
                                   vcgtq_u16(center, thinning->high)};
    }
    int32x4_t max_neighbor = vmaxq_s32(vmaxq_s32((int32x4_t)before, (int32x4_t)thinning->low),
                                       vaddq_s32((int32x4_t)after, (int32x4_t)is_axial));
    return (suppression_masks){(uint16x8_t)vcgtq_s32((int32x4_t)center, max_neighbor),
                               (uint16x8_t)vcgtq_s32((int32x4_t)center, (int32x4_t)thinning->high)};
}

FVI_INLINE suppression_masks classify_block(const thinning_rows *thinning, size_t x, fv_norm norm)
{
    direction_masks directions =
        classify_direction(vld1q_s16(thinning->gx + x), vld1q_s16(thinning->gy + x));
    if (norm == FV_L1)
        return classify_lanes(thinning, x, directions, norm);
    direction_masks left = {vzip1q_u16(directions.horizontal, directions.horizontal),
                            vzip1q_u16(directions.vertical, directions.vertical),
                            vzip1q_u16(directions.antidiagonal, directions.antidiagonal)};
    direction_masks right = {vzip2q_u16(directions.horizontal, directions.horizontal),
                             vzip2q_u16(directions.vertical, directions.vertical),
                             vzip2q_u16(directions.antidiagonal, directions.antidiagonal)};
    suppression_masks left_masks = classify_lanes(thinning, 2 * x, left, norm),
                      right_masks = classify_lanes(thinning, 2 * x + 8, right, norm);
    return (suppression_masks){vuzp1q_u16(left_masks.candidate, right_masks.candidate),
                               vuzp1q_u16(left_masks.is_above_high, right_masks.is_above_high)};
}

/* The bits of a block: candidates in the low byte of each lane, and strong ones in the high. */
FVI_INLINE uint16x8_t compute_block_bits(const thinning_rows *thinning, size_t x, fv_norm norm)
{
    const uint16x8_t low_byte = {1, 2, 4, 8, 16, 32, 64, 128},
                     both_bytes = vsliq_n_u16(low_byte, low_byte, 8);
    suppression_masks masks = classify_block(thinning, x, norm);
    return vandq_u16(masks.candidate, vbslq_u16(masks.is_above_high, both_bytes, low_byte));
}

FVI_INLINE void thin_edges(const fvi_canny_rows *rows, const fvi_sparse *blocks, size_t count,
                           const fvi_canny_limits *limits, fv_norm norm)
{
    uint32_t lane_multiplier = norm == FV_L1 ? 0x10001 : 1;
    const thinning_rows thinning = {rows->gx,
                                    rows->gy,
                                    rows->strengths[0],
                                    rows->strengths[1],
                                    rows->strengths[2],
                                    (uint16x8_t)vdupq_n_u32(limits->low * lane_multiplier),
                                    (uint16x8_t)vdupq_n_u32(limits->high * lane_multiplier)};
    uint8_t *candidates = rows->candidates, *strong = rows->strong;
    size_t last = count - FVI_CANNY_BLOCK;
    for (const uint16_t *entry = blocks->indices, *end = entry + blocks->count; entry < end;
         entry += 4) {
        size_t block[4];
        uint16x8_t lanes[4];
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++) {
            block[i] = entry[i];
            lanes[i] =
                compute_block_bits(&thinning, fvi_min_size(block[i] * FVI_CANNY_BLOCK, last), norm);
        }
        uint16x8_t sums =
            vpaddq_u16(vpaddq_u16(lanes[0], lanes[1]), vpaddq_u16(lanes[2], lanes[3]));
        uint64_t bits = ((uint64x2_t)vpaddq_u16(sums, sums))[0];
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++) {
            candidates[block[i]] = (uint8_t)(bits >> 16 * i);
            strong[block[i]] = (uint8_t)(bits >> (16 * i + 8));
        }
    }
    size_t overlap = -last % 8, last_block = (last + 7) / 8;
    candidates[last_block] >>= overlap;
    strong[last_block] >>= overlap;
}

FVI_SCHEDULE_LATE
static void thin_l1_neon(const fvi_canny_rows *rows, const fvi_sparse *blocks, size_t count,
                         const fvi_canny_limits *limits)
{
    FVI_ASSERT(count >= 8);
    thin_edges(rows, blocks, count, limits, FV_L1);
}

FVI_DEFINE_VARIANT(fvi_canny_thin_l1, neon, .run = thin_l1_neon, .vector_width = 8);

static void thin_l2_neon(const fvi_canny_rows *rows, const fvi_sparse *blocks, size_t count,
                         const fvi_canny_limits *limits)
{
    FVI_ASSERT(count >= 8);
    thin_edges(rows, blocks, count, limits, FV_L2);
}

FVI_DEFINE_VARIANT(fvi_canny_thin_l2, neon, .run = thin_l2_neon, .vector_width = 8);

/* The pixels of bytes 2·pair and 2·pair + 1. */
FVI_INLINE uint8x16_t expand_pair(uint8x16_t bits, size_t pair)
{
    uint8x16_t index =
        vcombine_u8(vdup_n_u8((uint8_t)(2 * pair)), vdup_n_u8((uint8_t)(2 * pair + 1)));
    return vtstq_u8(vqtbl1q_u8(bits, index), fvi_get_lane_bits());
}

static void expand_bits_neon(const uint8_t *src, uint8_t *dst, size_t count)
{
    FVI_ASSERT(count >= 16);
    size_t x = 0;
    for (; x + 64 <= count; x += 64) {
        uint8x16_t bits = vld1q_u8(src + x / 8);
        uint8x16_t pixels[4];
        FVI_EACH (i, 4)
            pixels[i] = expand_pair(bits, i);
        fvi_store_vectors(dst + x, pixels, 4);
    }
    for (; x < count; x += 16) {
        size_t start = fvi_min_size(x, count - 16);
        uint32_t bits;
        memcpy(&bits, src + start / 8, sizeof bits);
        vst1q_u8(dst + start, expand_pair((uint8x16_t)vdupq_n_u32(bits >> start % 8), 0));
    }
}

FVI_DEFINE_VARIANT(fvi_canny_expand, neon, .run = expand_bits_neon, .vector_width = 16);
