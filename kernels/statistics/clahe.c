/* CLAHE of U8: gathers each pixel's quad of table entries, and blends it bilinearly.
 * reference/statistics/clahe.h gives the formula and its range. */
#include "reference/statistics/clahe.h"
#include "kernels/neon.h"

static void interleave_tables_neon(const uint8_t *const tables[4], uint8_t *quads)
{
    const uint8_t *a = tables[0], *b = tables[1], *c = tables[2], *d = tables[3];
    for (size_t i = 0; i < 256; i += 16) {
        uint8x16x4_t tiles = {{vld1q_u8(a + i), vld1q_u8(b + i), vld1q_u8(c + i), vld1q_u8(d + i)}};
        vst4q_u8(quads + 4 * i, tiles);
    }
}

FVI_DEFINE_VARIANT(fvi_clahe_interleave, neon, .run = interleave_tables_neon);

/* NEON has no gather, so this is integer code. One load fetches a word of pixels, and all its
 * quads are loaded before any is stored. */
static void gather_quads_neon(const uint8_t *src, const uint32_t *table, uint32_t *quads,
                              size_t count)
{
    const uint8_t *end = src + count;
    for (; end - src >= 16; src += 16, quads += 16) {
        uintptr_t words[16 / sizeof(uintptr_t)];
        memcpy(words, src, sizeof words);
        FVI_UNROLL
        for (size_t w = 0; w < 16 / sizeof *words; w++) {
            uint32_t entries[sizeof *words];
            FVI_UNROLL
            for (size_t i = 0; i < sizeof *words; i++)
                entries[i] = table[words[w] >> 8 * i & 255];
            FVI_UNROLL
            for (size_t i = 0; i < sizeof *words; i++)
                quads[w * sizeof *words + i] = entries[i];
        }
    }
    while (src < end)
        *quads++ = table[*src++];
}

FVI_DEFINE_VARIANT(fvi_clahe_gather, neon, .run = gather_quads_neon);

/* Sixteen pixels that are gathered between the operations of a blend. Ignored unless `is_active`.
 */
typedef struct {
    const uint32_t *table;
    uint32_t *quads;
    uintptr_t words[16 / sizeof(uintptr_t)];
    bool is_active;
} gather_job;

typedef struct {
    size_t step;
    const uint32_t *addresses[16];
    uint32_t entries[16];
} gather_progress;

/* Step k extracts pixel k, loads the quad of the one before, and stores earlier pairs. */
FVI_INLINE void advance_gather(const gather_job *job, gather_progress *progress)
{
    size_t k = progress->step++, word_bytes = sizeof *job->words;
    if (!job->is_active)
        return;
    if (k < 16)
        progress->addresses[k] =
            job->table + (job->words[k / word_bytes] >> k % word_bytes * 8 & 255);
    if (k - 1 < 16)
        progress->entries[k - 1] = *progress->addresses[k - 1];
    if (k - 4 < 16 && k % 2 == 0) {
        job->quads[k - 4] = progress->entries[k - 4];
        job->quads[k - 3] = progress->entries[k - 3];
    }
}

/* sums = 256·left + (right − left)·weight. The partial sums wrap, but the result is at most
 * 255·256. sums[i] is half i % 2 of the upper (i < 2) or lower tiles. One step of `job` follows
 * each vector operation. */
FVI_INLINE int16x8x2_t blend_quads(uint8x16x4_t tiles, uint8x16_t weights, int16x8_t lower_q15,
                                   const gather_job *job)
{
    gather_progress progress;
    progress.step = 0;
    uint8x16_t zero = vdupq_n_u8(0);
    uint16x8_t sums[4];
    int16x8_t deltas[2];
    FVI_EACH (i, 4) {
        advance_gather(job, &progress);
        uint8x16_t left = tiles.val[i / 2 * 2];
        sums[i] = (uint16x8_t)(i % 2 ? vzip2q_u8(zero, left) : vzip1q_u8(zero, left));
    }
    FVI_EACH (i, 4) {
        advance_gather(job, &progress);
        uint8x16_t right = tiles.val[i / 2 * 2 + 1];
        sums[i] = i % 2 ? vmlal_high_u8(sums[i], right, weights)
                        : vmlal_u8(sums[i], vget_low_u8(right), vget_low_u8(weights));
    }
    FVI_EACH (i, 4) {
        advance_gather(job, &progress);
        uint8x16_t left = tiles.val[i / 2 * 2];
        sums[i] = i % 2 ? vmlsl_high_u8(sums[i], left, weights)
                        : vmlsl_u8(sums[i], vget_low_u8(left), vget_low_u8(weights));
    }
    FVI_EACH (half, 2) {
        advance_gather(job, &progress);
        deltas[half] = (int16x8_t)vhsubq_u16(sums[2 + half], sums[half]);
    }
    FVI_EACH (half, 2) {
        advance_gather(job, &progress);
        deltas[half] = vqrdmulhq_s16(deltas[half], lower_q15);
    }
    FVI_EACH (half, 2) {
        advance_gather(job, &progress);
        deltas[half] = (int16x8_t)vsraq_n_u16((uint16x8_t)deltas[half], sums[half], 1);
    }
    advance_gather(job, &progress);
    return (int16x8x2_t){{deltas[0], deltas[1]}};
}

FVI_INLINE void store_blended(uint8_t *dst, int16x8x2_t pixels_q7)
{
    vst1q_u8(dst, vqrshrun_high_n_s16(vqrshrun_n_s16(pixels_q7.val[0], 7), pixels_q7.val[1], 7));
}

FVI_NEON_KERNEL(fvi_clahe_blend, .vector_width = 16)
{
    const uint8_t *quads = fvi_get_input(args, 0), *weights = fvi_get_input(args, 1);
    int16x8_t lower_q15 = vld1q_dup_s16(args->params);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i += 16)
        store_blended(dst + i, blend_quads(vld4q_u8(quads + 4 * i), vld1q_u8(weights + i),
                                           lower_q15, &(gather_job){.is_active = false}));
}

FVI_IN_ORDER
static void gather_and_blend(const uint8_t *src, const uint32_t *table, uint32_t *quads,
                             const fvi_kernel_args *blend)
{
    const uint8_t *ready_quads = fvi_get_input(blend, 0), *weights = fvi_get_input(blend, 1);
    int16x8_t lower_q15 = vld1q_dup_s16(blend->params);
    uint8_t *dst = fvi_get_output(blend, 0);
    /* Each result is stored during the next iteration's loads. The first iteration stores zeros at
     * `dst`, which the second overwrites. */
    int16x8x2_t pixels_q7 = {0};
    uint8_t *previous_dst = dst;
    for (size_t i = 0, count = blend->count; i < count; i += 16) {
        gather_job job = {table, quads + i, .is_active = true};
        memcpy(job.words, src + i, sizeof job.words);
        uint8x8_t low = vqrshrun_n_s16(pixels_q7.val[0], 7);
        uint8x16x4_t tiles = vld4q_u8(ready_quads + 4 * i);
        uint8x16_t pixels = vqrshrun_high_n_s16(low, pixels_q7.val[1], 7),
                   right_weights = vld1q_u8(weights + i);
        vst1q_u8(previous_dst, pixels);
        pixels_q7 = blend_quads(tiles, right_weights, lower_q15, &job);
        previous_dst = dst + i;
    }
    store_blended(previous_dst, pixels_q7);
}

FVI_DEFINE_VARIANT(fvi_clahe_overlap, neon, .run = gather_and_blend, .vector_width = 16);
