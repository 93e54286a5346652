/* Selects the winners of semi-global matching. Totals fit a byte; 8 pixels share a reduction. */
#include "kernels/stereo/stereo_sgm.h"

/* Pixels in a block whose vectors stay in registers. */
enum { BLOCK_PIXELS = 8 };

/* Lane i of the result is the maximum of vectors[i]. */
FVI_INLINE uint8x8_t reduce_block(uint8x16_t vectors[BLOCK_PIXELS])
{
    FVI_EACH (i, 4)
        vectors[i] = vpmaxq_u8(vectors[2 * i], vectors[2 * i + 1]);
    FVI_EACH (i, 2)
        vectors[i] = vpmaxq_u8(vectors[2 * i], vectors[2 * i + 1]);
    vectors[0] = vpmaxq_u8(vectors[0], vectors[1]);
    return vget_low_u8(vpmaxq_u8(vectors[0], vectors[0]));
}

/* The maxima of a block's pixels, which are `stride` bytes apart, over their first `count` vectors.
 */
FVI_INLINE uint8x8_t find_maxima(const uint8_t *src, size_t stride, size_t count)
{
    uint8x16_t maxima[BLOCK_PIXELS];
    FVI_EACH (i, BLOCK_PIXELS)
        maxima[i] = vld1q_u8(src + i * stride);
    _Pragma("GCC unroll 3") for (size_t v = 1; v < count; v++) FVI_EACH (i, BLOCK_PIXELS)
        maxima[i] = vmaxq_u8(maxima[i], vld1q_u8(src + i * stride + 16 * v));
    return reduce_block(maxima);
}

/* The first index at which each pixel has its maximum. Complements make the first the largest. */
FVI_INLINE uint8x8_t find_indices(const uint8_t *totals, const uint8_t *maxima, size_t count)
{
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint8x16_t complements = ~(lanes * (uint8_t)count + (uint8_t)(count - 1)),
               targets[BLOCK_PIXELS], matches[BLOCK_PIXELS];
    FVI_EACH (i, BLOCK_PIXELS) {
        targets[i] = vld1q_dup_u8(maxima + i);
        matches[i] =
            complements & vceqq_u8(vld1q_u8(totals + 16 * (count * (i + 1) - 1)), targets[i]);
    }
    _Pragma("GCC unroll 3") for (size_t v = count - 1; v > 0; v--)
    {
        complements += 1;
        FVI_EACH (i, BLOCK_PIXELS)
            matches[i] = vbslq_u8(vceqq_u8(vld1q_u8(totals + 16 * (count * i + v - 1)), targets[i]),
                                  complements, matches[i]);
    }
    return ~reduce_block(matches);
}

/* The positions in a pixel's totals of an index, and of its neighbours as fvi_winners has them. */
typedef struct {
    uint8_t previous, center, next, padding;
} index_positions;

static void locate_indices(index_positions *positions, size_t count)
{
    size_t last = 16 * count - 1;
    uint8_t previous = count > 1 ? 16 : 1, center = 0; /* index 0 has index 1 on both sides */
    for (size_t i = 1; i <= last + 1; i++) {
        uint8_t next = i <= last ? (uint8_t)(i % count * 16 + i / count) : previous;
        positions[i - 1] = (index_positions){previous, center, next};
        previous = center;
        center = next;
    }
}

enum { CHUNK_PIXELS = 64 };

typedef struct {
    uint8_t maxima[CHUNK_PIXELS], indices[CHUNK_PIXELS], previous[CHUNK_PIXELS], next[CHUNK_PIXELS],
        competitors[CHUNK_PIXELS];
} peak_chunk;

/* Saves each peak's neighbours, and zeroes all three, so that the next maximum is its competitor.
 */
FVI_INLINE void remove_peaks(uint8_t *totals, size_t stride, const index_positions *table,
                             peak_chunk *chunk, size_t pixel_count)
{
    _Pragma("GCC unroll 4") for (size_t x = 0; x < pixel_count; x++, totals += stride)
    {
        const index_positions *entry = &table[chunk->indices[x]];
        size_t before = entry->previous, center = entry->center, after = entry->next;
        uint8_t previous = totals[before], next = totals[after];
        totals[before] = totals[center] = totals[after] = 0;
        chunk->previous[x] = previous;
        chunk->next[x] = next;
    }
}

/* A winner is unique if 100·(total − competitor) > cost·ratio. Both sides are at most 25500. */
FVI_INLINE void store_winners(const fvi_sgm_row *row, const peak_chunk *chunk, size_t i,
                              uint16_t *peaks, const fvi_winners *winners, size_t x)
{
    uint8x16_t max_total = vdupq_n_u8((uint8_t)fvi_get_max_total(row));
    uint8x16_t totals = vld1q_u8(chunk->maxima + i), indices = vld1q_u8(chunk->indices + i);
    uint16x8x2_t margins = fvi_multiply_bytes_wide(totals - vld1q_u8(chunk->competitors + i),
                                                   vdupq_n_u8(100)),
                 limits = fvi_multiply_bytes_wide(max_total - totals,
                                                  vdupq_n_u8((uint8_t)row->uniqueness_ratio)),
                 words = fvi_widen_u8(indices);
    FVI_EACH (half, 2) {
        words.val[half] |= vcleq_u16(margins.val[half], limits.val[half]) &
                           vdupq_n_u16(row->uniqueness_ratio ? FVI_REJECTED_INDEX : 0);
        vst1q_u8((uint8_t *)(peaks + x + 8 * half), vzipq_u8(indices, totals).val[half]);
    }
    fvi_store_halves(winners->index + x, words);
    fvi_store_halves(winners->cost + x, fvi_subtract_wide(max_total, totals));
    fvi_store_halves(winners->previous_cost + x,
                     fvi_subtract_wide(max_total, vld1q_u8(chunk->previous + i)));
    fvi_store_halves(winners->next_cost + x,
                     fvi_subtract_wide(max_total, vld1q_u8(chunk->next + i)));
}

FVI_INLINE void select_vectors(fvi_sgm_row row, const index_positions *positions, uint16_t *peaks,
                               fvi_winners winners, size_t count)
{
    size_t stride = 16 * count;
    for (size_t x = 0; x < row.count; x += CHUNK_PIXELS) {
        size_t pixel_count = fvi_min_size(fvi_round_up(row.count - x, 16), CHUNK_PIXELS);
        uint8_t *totals = row.totals + x * stride;
        peak_chunk chunk;
        for (size_t i = 0; i < pixel_count; i += BLOCK_PIXELS)
            vst1_u8(chunk.maxima + i, find_maxima(row.similarities + (x + i) * stride, stride, 1));
        /* A pixel beyond the row may have no match, and still needs a valid index. */
        for (size_t i = 0; i < pixel_count; i += BLOCK_PIXELS)
            vst1_u8(chunk.indices + i,
                    vmin_u8(find_indices(totals + i * stride, chunk.maxima + i, count),
                            vdup_n_u8((uint8_t)(stride - 1))));
        remove_peaks(totals, stride, positions, &chunk, pixel_count);
        for (size_t i = 0; i < pixel_count; i += BLOCK_PIXELS)
            vst1_u8(chunk.competitors + i, find_maxima(totals + i * stride, stride, count));
        for (size_t i = 0; i < pixel_count; i += 16)
            store_winners(&row, &chunk, i, peaks, &winners, x + i);
    }
}

static void select_peaks(const fvi_sgm_row *row, uint16_t *peaks, const fvi_winners *winners)
{
    index_positions positions[16 * FVI_MAX_SGM_VECTORS];
    locate_indices(positions, row->index_count / 16);
    if (row->index_count == 64)
        select_vectors(*row, positions, peaks, *winners, 4);
    else
        select_vectors(*row, positions, peaks, *winners, row->index_count / 16);
}
FVI_DEFINE_VARIANT(fvi_sgm_select, neon, .run = select_peaks);
