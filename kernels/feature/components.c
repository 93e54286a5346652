/* NEON run-length encoding of a mask row, through a row of bits, and its decoding to labels. */
#include "reference/feature/components.h"
#include "kernels/feature/bits.h"

FVI_INLINE uint8x16_t load_lane_bits(const uint8_t *src)
{
    uint8x16_t pixels = vld1q_u8(src);
    return vandq_u8(vtstq_u8(pixels, pixels), fvi_get_lane_bits());
}

/* Leaves the last word with zeros beyond the row, so every run ends. */
FVI_INLINE void pack_row(const uint8_t *src, size_t count, uint64_t *words)
{
    size_t x = 0;
    for (; x + 64 <= count; x += 64)
        *words++ = fvi_gather_bits(load_lane_bits(src + x), load_lane_bits(src + x + 16),
                                   load_lane_bits(src + x + 32), load_lane_bits(src + x + 48));
    uint64_t tail = 0;
    for (; x < count; x += 16) {
        size_t start = fvi_min_size(x, count - 16);
        uint8x16_t bits = load_lane_bits(src + start);
        tail |= (fvi_gather_bits(bits, bits, bits, bits) & 0xFFFF) >> (x - start) << x % 64;
    }
    *words = tail;
}

/* Starts and ends alternate, so a row's runs are the list of its transitions. */
static void find_runs_neon(const uint8_t *src, fvi_runs *runs, size_t count, uint64_t *words)
{
    FVI_ASSERT(count >= 16);
    uint64_t previous_bits = 0;
    uint8_t *next = (uint8_t *)runs->items;
    pack_row(src, count, words);
    for (size_t x = 0; x <= count; x += 64) {
        uint64_t bits = *words++, transitions = bits ^ (bits << 1 | previous_bits >> 63);
        previous_bits = bits;
        for (; transitions; transitions &= transitions - 1, next += sizeof(uint16_t))
            memcpy(next, &(uint16_t){(uint16_t)(x + (size_t)__builtin_ctzll(transitions))},
                   sizeof(uint16_t));
    }
    runs->count = (uint32_t)((size_t)(next - (uint8_t *)runs->items) / sizeof(fvi_run));
}

FVI_DEFINE_VARIANT(fvi_find_runs, neon, .run = find_runs_neon, .vector_width = 16);

enum { STORE_WIDTH = 16 };

/* Fills in units of STORE_WIDTH, and so may write up to STORE_WIDTH pixels beyond `end`. */
FVI_INLINE void fill_span(uint32_t *dst, const uint32_t *end, uint32_t label)
{
    uint32x4_t lanes = vdupq_n_u32(label);
    do {
        FVI_EACH (v, STORE_WIDTH / 4)
            vst1q_u32(dst + 4 * v, lanes);
        dst += STORE_WIDTH;
    } while (dst < end);
}

/* Each span overwrites the excess of the previous one. Most spans are shorter than STORE_WIDTH, so
 * their loops are well predicted. The row's last pixels go through the padded `tail`. */
static void fill_runs_neon(const fvi_runs *runs, const uint32_t *labels, uint32_t *dst,
                           size_t count)
{
    FVI_ASSERT(count >= STORE_WIDTH);
    const fvi_run *run = runs->items, *end = run + runs->count;
    const uint32_t *label = labels;
    uint32_t tail[2 * STORE_WIDTH];
    size_t x = 0, tail_start = count - STORE_WIDTH;
    for (; run < end && run->end <= tail_start; x = run++->end) {
        fill_span(dst + x, dst + run->start, 0);
        fill_span(dst + run->start, dst + run->end, *label++);
    }
    fill_span(dst + x, dst + tail_start, 0);
    fill_span(tail, tail, 0);
    if (run < end && run->start < tail_start)
        fill_span(dst + run->start, dst + tail_start, *label);
    for (; run < end; run++) {
        fill_span(tail + (run->start < tail_start ? 0 : run->start - tail_start), tail, *label++);
        fill_span(tail + (run->end - tail_start), tail, 0);
    }
    memcpy(dst + tail_start, tail, STORE_WIDTH * sizeof *dst);
}

FVI_DEFINE_VARIANT(fvi_fill_runs, neon, .run = fill_runs_neon, .vector_width = STORE_WIDTH);
