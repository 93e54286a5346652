/* Canny's hysteresis: a flood fill over rows of bits, in one raster scan with a stack of words
 * to revisit. */
#include "src/feature/hysteresis.h"

#include "reference/kernel.h"

typedef struct {
    uint64_t *candidates, *edges;
    ptrdiff_t pitch;
    uint32_t *stack, *top; /* words to visit again, each at most once */
    uint8_t *is_queued;
} flood_fill;

FVI_INLINE uint64_t dilate_bits(uint64_t bits)
{
    return bits | bits << 1 | bits >> 1;
}

FVI_INLINE uint64_t get_pending_bits(const flood_fill *fill, ptrdiff_t word)
{
    return fill->candidates[word] & ~fill->edges[word];
}

FVI_INLINE uint64_t or_three_rows(const flood_fill *fill, ptrdiff_t word)
{
    return fill->edges[word - fill->pitch] | fill->edges[word] | fill->edges[word + fill->pitch];
}

/* The runs of `pending` that hold a seed. Carry propagation fills towards the high bits, and a
 * logarithmic shift sequence towards the low bits. */
FVI_INLINE uint64_t fill_runs(uint64_t seeds, uint64_t pending)
{
    uint64_t filled = (pending & ~(pending + seeds)) | seeds;
    FVI_UNROLL
    for (int step = 1; step < 64; step *= 2) {
        filled |= pending & filled >> step;
        pending &= pending >> step;
    }
    return filled;
}

/* Words beyond `scanned` are still to be scanned, so they need no queue entry. */
FVI_INLINE void enqueue_word(flood_fill *fill, ptrdiff_t word, uint64_t adjacent_bits,
                             ptrdiff_t scanned)
{
    if (word <= scanned && (adjacent_bits & get_pending_bits(fill, word)) &&
        !fill->is_queued[word]) {
        fill->is_queued[word] = true;
        *fill->top++ = (uint32_t)word;
    }
}

FVI_INLINE void visit_word(flood_fill *fill, ptrdiff_t word, ptrdiff_t scanned)
{
    uint64_t pending = get_pending_bits(fill, word);
    if (!pending)
        return;
    uint64_t seeds =
        pending & (dilate_bits(or_three_rows(fill, word)) | or_three_rows(fill, word - 1) >> 63 |
                   or_three_rows(fill, word + 1) << 63);
    if (!seeds)
        return;
    uint64_t new_edges = fill_runs(seeds, pending);
    fill->edges[word] |= new_edges;
    enqueue_word(fill, word - fill->pitch, dilate_bits(new_edges), scanned);
    enqueue_word(fill, word + fill->pitch, dilate_bits(new_edges), scanned);
    if (!(new_edges << 63 | new_edges >> 63))
        return;
    for (ptrdiff_t neighbor = word - fill->pitch; neighbor <= word + fill->pitch;
         neighbor += fill->pitch) {
        enqueue_word(fill, neighbor - 1, new_edges << 63, scanned);
        enqueue_word(fill, neighbor + 1, new_edges >> 63, scanned);
    }
}

void fvi_apply_hysteresis(fvi_edge_bits bits, void *scratch)
{
    size_t words = bits.pitch * bits.rows;
    flood_fill fill = {bits.candidates, bits.edges, (ptrdiff_t)bits.pitch,
                       scratch,         scratch,    (uint8_t *)((uint32_t *)scratch + words)};
    memset(fill.is_queued, 0, words);
    for (ptrdiff_t first = 0; first < (ptrdiff_t)words; first += fill.pitch) {
        ptrdiff_t last = first + fill.pitch - 1;
        for (ptrdiff_t word = first; word < last; word++)
            visit_word(&fill, word, word);
        while (fill.top > fill.stack) {
            ptrdiff_t word = (ptrdiff_t)*--fill.top;
            fill.is_queued[word] = false;
            visit_word(&fill, word, last);
        }
    }
}
