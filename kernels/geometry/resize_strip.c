/* The strip resampler, with the formulas of the contract. Horizontally, Σ tap·excess is at most
 * 255·255 and fits U16; after its shift, the `coarse` products wrap to the S16 value of s. Each
 * pass runs down a strip, so that its weights or its window of rows stay in registers. */
#include "reference/geometry/resize_strip.h"
#include "kernels/neon.h"

enum { ROW_COUNT = FVI_HAS_32_VECTORS ? 4 : 2, VECTOR_COUNT = FVI_HAS_32_VECTORS ? 4 : 2 };

/* Writes s for eight columns of each source row. A vector holds taps 0 and 1, or 2 and 3. */
FVI_INLINE void sum_block_h(const fvi_strip_job *job, const fvi_strip_block *block, int16_t *dst,
                            size_t window_count, bool has_coarse_ends)
{
    uint8x16_t indices[2], excess[2], coarse[2];
    FVI_EACH (k, 2) {
        indices[k] = vld1q_u8((const uint8_t *)block->indices + 16 * k);
        excess[k] = vld1q_u8((const uint8_t *)block->excess + 16 * k);
        coarse[k] = vld1q_u8((const uint8_t *)block->coarse + 16 * k);
    }
    const ptrdiff_t windows[2] = {block->windows[0], block->windows[1]};
    const uint8_t *const *rows = job->source_rows, *const *end = rows + job->source_count;
    for (; rows < end; rows += ROW_COUNT, dst += ROW_COUNT * FVI_STRIP_ELEMENTS) {
        uint8x16_t bytes[ROW_COUNT], taps[ROW_COUNT][2];
        uint16x8_t sums[ROW_COUNT];
        FVI_EACH (k, 2) {
            FVI_EACH (y, ROW_COUNT)
                if (k < window_count)
                    bytes[y] = vld1q_u8(rows[y] + windows[k]);
            FVI_EACH (y, ROW_COUNT)
                taps[y][k] = vqtbl1q_u8(bytes[y], indices[k]);
            FVI_EACH (y, ROW_COUNT) {
                uint8x8_t low_taps = vget_low_u8(taps[y][k]), low_excess = vget_low_u8(excess[k]);
                sums[y] =
                    k ? vmlal_u8(sums[y], low_taps, low_excess) : vmull_u8(low_taps, low_excess);
                sums[y] = vmlal_high_u8(sums[y], taps[y][k], excess[k]);
            }
        }
        FVI_EACH (y, ROW_COUNT)
            sums[y] = vrshrq_n_u16(sums[y], 4);
        FVI_EACH (y, ROW_COUNT) {
            FVI_EACH (k, 2) {
                if (k == 1 || has_coarse_ends)
                    sums[y] = vmlsl_u8(sums[y], vget_low_u8(taps[y][k]), vget_low_u8(coarse[k]));
                if (k == 0 || has_coarse_ends)
                    sums[y] = vmlsl_high_u8(sums[y], taps[y][k], coarse[k]);
            }
        }
        FVI_EACH (y, ROW_COUNT)
            vst1q_s16(dst + y * FVI_STRIP_ELEMENTS, (int16x8_t)sums[y]);
    }
}

static FVI_NOINLINE void sum_strip_h(const fvi_strip_job *job, const fvi_strip_block *block,
                                     int16_t *dst)
{
    for (const fvi_strip_block *end = block + FVI_STRIP_BLOCKS; block < end; block++, dst += 8) {
        if (block->has_coarse_ends)
            sum_block_h(job, block, dst, 2, true);
        else if (block->windows[0] == block->windows[1])
            sum_block_h(job, block, dst, 1, false);
        else
            sum_block_h(job, block, dst, 2, false);
    }
}

FVI_INLINE void store_row(uint8_t *dst, const int16x8_t *sums_q5)
{
    uint8x8_t halves[VECTOR_COUNT / 2];
    uint8x16_t bytes[VECTOR_COUNT / 2];
    FVI_EACH (v, VECTOR_COUNT / 2)
        halves[v] = vqrshrun_n_s16(sums_q5[2 * v], 5);
    FVI_EACH (v, VECTOR_COUNT / 2)
        bytes[v] = vqrshrun_high_n_s16(halves[v], sums_q5[2 * v + 1], 5);
    fvi_store_vectors(dst, bytes, VECTOR_COUNT / 2);
}

/* Writes the rows from `row` on whose `first_source` is `first`, and returns the next row. s₀ to s₂
 * are in `window` from index `phase`, cyclically; this loads s₃ from `next_sums`. */
FVI_INLINE const fvi_strip_row *write_rows(int16x8_t window[4][VECTOR_COUNT], size_t phase,
                                           const int16_t *next_sums, const fvi_strip_row *row,
                                           size_t first, size_t x)
{
    const int16x8_t *s0 = window[phase], *s1 = window[(phase + 1) % 4],
                    *s2 = window[(phase + 2) % 4];
    int16x8_t *s3 = window[(phase + 3) % 4];
    FVI_EACH (v, VECTOR_COUNT)
        s3[v] = vld1q_s16(next_sums + 8 * v);
    for (; row->first_source == first; row++) {
        int16x4_t factors = vld1_s16(row->factors_q14);
        uint8_t *dst[2] = {row->dst[0], row->dst[1]};
        int16x8_t sums[VECTOR_COUNT], terms[VECTOR_COUNT], odd[VECTOR_COUNT];
        bool has_odd_part = row->has_odd_part;
        FVI_EACH (v, VECTOR_COUNT)
            terms[v] = vhaddq_s16(s1[v], s2[v]);
        FVI_EACH (v, VECTOR_COUNT)
            sums[v] = vhaddq_s16(s0[v], s3[v]);
        FVI_EACH (v, VECTOR_COUNT)
            sums[v] = vsubq_s16(terms[v], sums[v]);
        FVI_EACH (v, VECTOR_COUNT) {
            sums[v] = vqrdmulhq_lane_s16(sums[v], factors, 0);
            terms[v] = vshrq_n_s16(terms[v], 1);
        }
        FVI_EACH (v, VECTOR_COUNT)
            sums[v] = vsubq_s16(sums[v], terms[v]);
        if (has_odd_part) {
            FVI_EACH (v, VECTOR_COUNT)
                odd[v] = vsubq_s16(s2[v], s1[v]);
            FVI_EACH (v, VECTOR_COUNT) {
                odd[v] = vqrdmulhq_lane_s16(odd[v], factors, 1);
                terms[v] = vsubq_s16(s3[v], s0[v]);
            }
            FVI_EACH (v, VECTOR_COUNT)
                terms[v] = vqrdmulhq_lane_s16(terms[v], factors, 2);
            FVI_EACH (v, VECTOR_COUNT)
                odd[v] = vaddq_s16(odd[v], terms[v]);
            if (dst[1]) {
                FVI_EACH (v, VECTOR_COUNT)
                    terms[v] = vsubq_s16(sums[v], odd[v]);
                store_row(dst[1] + x, terms);
                if (!dst[0])
                    continue;
            }
            FVI_EACH (v, VECTOR_COUNT)
                sums[v] = vaddq_s16(sums[v], odd[v]);
        }
        store_row(dst[0] + x, sums);
    }
    return row;
}

/* Four steps rotate the window back, so it is never copied. */
FVI_IN_ORDER_NO_HOISTING FVI_ARMV7_SCHEDULE_LATE static FVI_NOINLINE void
sum_strip_v(const fvi_strip_job *job, const int16_t *sums, size_t x)
{
    int16x8_t window[4][VECTOR_COUNT];
    FVI_EACH (y, 3)
        FVI_EACH (v, VECTOR_COUNT)
            window[y][v] = vld1q_s16(sums + y * FVI_STRIP_ELEMENTS + 8 * v);
    const fvi_strip_row *row = job->rows, *end = row + job->row_count;
    for (size_t first = 0;; first += 4) {
        FVI_EACH (phase, 4) {
            row = write_rows(window, phase, sums + (first + phase + 3) * FVI_STRIP_ELEMENTS, row,
                             first + phase, x);
            if (row == end)
                return;
        }
    }
}

static void resize_strips(const fvi_strip_job *job)
{
    _Alignas(16) int16_t sums[FVI_STRIP_SOURCE_ROWS * FVI_STRIP_ELEMENTS];
    for (size_t strip = 0; strip < fvi_get_strip_count(job->element_count); strip++) {
        sum_strip_h(job, job->blocks + FVI_STRIP_BLOCKS * strip, sums);
        for (size_t i = 0; i < FVI_STRIP_ELEMENTS; i += 8 * (size_t)VECTOR_COUNT)
            sum_strip_v(job, sums + i, fvi_get_strip_start(strip, job->element_count) + i);
    }
}

FVI_DEFINE_VARIANT(fvi_resize_strips, neon, .run = resize_strips);
