/* NEON kernels of FAST-9. A bound from the four compass pixels rejects most blocks of eight, and
 * the others are scored two at a time. Every value is a pixel or a saturated difference of two,
 * so lanes are bytes. */
#include "reference/feature/fast.h"
#include "kernels/feature/bits.h"

typedef struct {
    const uint8_t *row[2 * FVI_FAST_RADIUS + 1];
} source_rows;

/* At least the contrast, since an arc includes one of any two opposite pixels. */
FVI_INLINE uint8x16_t compute_compass_bound(const source_rows *rows, size_t x)
{
    const uint8_t *middle = rows->row[3] + x;
    uint8x16_t north = vld1q_u8(rows->row[0] + x), south = vld1q_u8(rows->row[6] + x);
    uint8x16_t west = vld1q_u8(middle - 3), east = vld1q_u8(middle + 3), center = vld1q_u8(middle);
    uint8x16_t bright = vminq_u8(vmaxq_u8(north, south), vmaxq_u8(west, east));
    uint8x16_t dark = vmaxq_u8(vminq_u8(north, south), vminq_u8(west, east));
    return vmaxq_u8(vqsubq_u8(bright, center), vqsubq_u8(center, dark));
}

/* The same for a vector that may pass the end of the row, where its lanes are 0. */
FVI_INLINE uint8x16_t compute_tail_bound(const source_rows *rows, size_t x, size_t count)
{
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    size_t start = fvi_min_size(x, count - 16);
    return vqtbl1q_u8(compute_compass_bound(rows, start), lanes + (uint8_t)(x - start));
}

/* Returns false only if no block is flagged. */
FVI_INLINE bool flag_blocks(const source_rows *rows, size_t count, uint8x16_t threshold,
                            uint8_t *flags)
{
    size_t x = 0;
    for (; x + 64 <= count; x += 64) {
        uint8x16_t maxima = vpmaxq_u8(
            vpmaxq_u8(compute_compass_bound(rows, x), compute_compass_bound(rows, x + 16)),
            vpmaxq_u8(compute_compass_bound(rows, x + 32), compute_compass_bound(rows, x + 48)));
        vst1_u8(flags + x / 8, vget_low_u8(vcgtq_u8(vpmaxq_u8(maxima, maxima), threshold)));
    }
    if (x == count)
        return true;
    uint8x16_t first_maxima = vpmaxq_u8(compute_tail_bound(rows, x, count),
                                        compute_tail_bound(rows, x + 16, count)),
               second_maxima = vdupq_n_u8(0);
    if (x + 32 < count)
        second_maxima = vpmaxq_u8(compute_tail_bound(rows, x + 32, count),
                                  compute_tail_bound(rows, x + 48, count));
    uint8x16_t maxima = vpmaxq_u8(first_maxima, second_maxima);
    uint8x8_t is_above = vget_low_u8(vcgtq_u8(vpmaxq_u8(maxima, maxima), threshold));
    vst1_u8(flags + x / 8, is_above);
    return x || vget_lane_u64((uint64x1_t)is_above, 0);
}

FVI_INLINE uint8x16_t load_blocks(const uint8_t *row, size_t first, size_t second)
{
    return vcombine_u8(vld1_u8(row + first), vld1_u8(row + second));
}

/* The maximum of the sixteen arcs' minima, in 43 operations. The four arcs that start at
 * positions `start` to start + 3 share start + 3 to start + 8, and differ only in their ends. */
FVI_INLINE uint8x16_t find_brightest_arc(const uint8x16_t circle[16])
{
    uint8x16_t pairs[8], arc_maxima[4];
    FVI_UNROLL
    for (int i = 0; i < 8; i++)
        pairs[i] = vminq_u8(circle[2 * i + 1], circle[(2 * i + 2) & 15]);
    FVI_UNROLL
    for (int i = 0; i < 8; i += 2) {
        int start = 2 * i;
        uint8x16_t first_ends =
            vminq_u8(pairs[i], vmaxq_u8(circle[start], circle[(start + 9) & 15]));
        uint8x16_t second_ends =
            vminq_u8(pairs[(i + 4) & 7], vmaxq_u8(circle[start + 2], circle[(start + 11) & 15]));
        uint8x16_t shared =
            vminq_u8(vminq_u8(pairs[i + 1], pairs[(i + 2) & 7]), pairs[(i + 3) & 7]);
        arc_maxima[i / 2] = vminq_u8(shared, vmaxq_u8(first_ends, second_ends));
    }
    return vmaxq_u8(vmaxq_u8(arc_maxima[0], arc_maxima[1]), vmaxq_u8(arc_maxima[2], arc_maxima[3]));
}

/* With a bright arc, every opposite pair has a pixel above the centre. With a dark arc, one pair
 * has none. So the minimum of the pairs' maxima gives each lane's only possible sign, and dark
 * lanes are inverted. */
FVI_INLINE uint8x16_t compute_contrast(const source_rows *rows, size_t first, size_t second)
{
    uint8x16_t center = load_blocks(rows->row[3], first, second), circle[16], brighter[8];
    FVI_UNROLL
    for (int i = 0; i < 16; i++)
        circle[i] = load_blocks(rows->row[3 + fvi_get_circle_x(i + 4)] + fvi_get_circle_x(i), first,
                                second);
    FVI_UNROLL
    for (int i = 0; i < 8; i++)
        brighter[i] = vmaxq_u8(circle[i], circle[i + 8]);
    FVI_UNROLL
    for (int i = 0; i < 7; i++) /* a reduction tree, stored as a circular queue */
        brighter[i] = vminq_u8(brighter[2 * i & 7], brighter[(2 * i + 1) & 7]);
    uint8x16_t is_dark = vcltq_u8(brighter[6], center);
    FVI_UNROLL
    for (int i = 0; i < 16; i++)
        circle[i] = veorq_u8(circle[i], is_dark);
    return vqsubq_u8(find_brightest_arc(circle), veorq_u8(center, is_dark));
}

static void compute_contrasts_neon(const uint8_t *const *src, uint8_t *contrasts,
                                   fvi_sparse *blocks, size_t count, uint8_t threshold,
                                   uint8_t *flags)
{
    FVI_ASSERT(count >= 16);
    uint8x16_t thresholds = vdupq_n_u8(threshold);
    size_t last = count - FVI_FAST_BLOCK, kept_count = 0;
    source_rows rows;
    FVI_UNROLL
    for (int y = 0; y < 7; y++)
        rows.row[y] = src[y - 3];
    blocks->count = 0;
    if (!flag_blocks(&rows, count, thresholds, flags))
        return;
    fvi_list_flags(blocks, flags, (count + FVI_FAST_BLOCK - 1) / FVI_FAST_BLOCK);
    for (size_t i = 0, listed_count = blocks->count; i < listed_count; i += 2) {
        size_t first_block = blocks->indices[i], second_block = blocks->indices[i + 1];
        size_t first = fvi_min_size(first_block * 8, last),
               second = fvi_min_size(second_block * 8, last);
        uint8x16_t contrast = compute_contrast(&rows, first, second);
        contrast = vandq_u8(contrast, vcgtq_u8(contrast, thresholds));
        uint64_t low = ((uint64x2_t)contrast)[0], high = ((uint64x2_t)contrast)[1];
        memcpy(contrasts + first, &low, sizeof low);
        memcpy(contrasts + second, &high, sizeof high);
        blocks->indices[kept_count] = (uint16_t)first_block;
        kept_count += low != 0;
        blocks->indices[kept_count] = (uint16_t)second_block;
        kept_count += (high != 0) & (first_block != second_block);
    }
    blocks->count = kept_count;
}

FVI_DEFINE_VARIANT(fvi_fast_contrast, neon, .run = compute_contrasts_neon, .vector_width = 16);

FVI_INLINE uint8x8_t find_max_of_three(const uint8_t *middle)
{
    return vmax_u8(vmax_u8(vld1_u8(middle - 1), vld1_u8(middle + 1)), vld1_u8(middle));
}

static void find_peaks_neon(const uint8_t *above, const uint8_t *current, const uint8_t *below,
                            const fvi_sparse *blocks, fvi_sparse *columns,
                            fv_fast_suppression suppression)
{
    uint8x8_t suppress_mask = vdup_n_u8(suppression == FV_SUPPRESS_NONE ? 0 : UINT8_MAX);
    uint8x8_t tie_margin = vdup_n_u8(suppression == FV_KEEP_LAST_TIE);
    uint16_t *end = columns->indices;
    for (size_t i = 0, count = blocks->count; i < count; i++) {
        size_t x = (size_t)blocks->indices[i] * FVI_FAST_BLOCK;
        uint8x8_t before = vmax_u8(find_max_of_three(above + x), vld1_u8(current + x - 1));
        uint8x8_t after = vmax_u8(find_max_of_three(below + x), vld1_u8(current + x + 1));
        uint8x8_t max_neighbor = vmax_u8(vqsub_u8(before, tie_margin), after);
        uint8x8_t is_peak = vcgt_u8(vld1_u8(current + x), vand_u8(max_neighbor, suppress_mask));
        end = fvi_list_lanes(end, is_peak, x);
    }
    columns->count = (size_t)(end - columns->indices);
}

FVI_DEFINE_VARIANT(fvi_fast_peaks, neon, .run = find_peaks_neon);
