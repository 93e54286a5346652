/* NEON histograms of HOG cells, by one of two methods with the same integer sums. A position is
 * at most 255·36 + 128, which fits S16, and reference/feature/hog.h bounds the sums. */
#include "kernels/feature/reduce.h"
#include "reference/feature/hog.h"

typedef struct {
    uint16x8_t half_bin, full_circle;
    uint8x8_t bins;
} phase_circle;

FVI_INLINE phase_circle make_phase_circle(const fv_hog_layout *layout)
{
    int period = fvi_get_hog_period(layout);
    return (phase_circle){vdupq_n_u16((uint16_t)(period / 2)),
                          vdupq_n_u16((uint16_t)(period * layout->bins)),
                          vdup_n_u8((uint8_t)layout->bins)};
}

/* The positions of eight phases on a circle whose bins are `period` wide. */
FVI_INLINE uint16x8_t compute_positions(const phase_circle *circle, const uint8_t *phases)
{
    uint16x8_t position = vmlal_u8(circle->half_bin, vld1_u8(phases), circle->bins);
    return vminq_u16(position, vsubq_u16(position, circle->full_circle));
}

/* ---- Large cells with few bins ----
 *
 * A bin's triangle is the second difference of three ramps, max(position − knot, 0), and a ramp is
 * one saturating subtraction. So magnitudes are summed under a ramp for each bin, with no scatter,
 * and differenced once for each cell. The sums wrap, but their differences fit. */

enum { KNOT_COUNT = 9, BATCH_CELLS = 8 };

/* Stores twelve sums: of the ramps, and then three times that of the magnitudes. */
FVI_INLINE void sum_ramps(const fvi_hog_rows *rows, const phase_circle *circle,
                          const uint16x8_t *knots, int left, int size, int width, uint32_t *dst)
{
    static const uint16_t lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    uint32x4_t sums[KNOT_COUNT + 3] = {0};
    int x = left;
    do {
        int start = fvi_min(x, width - 8);
        uint16x8_t columns = vaddq_u16(vld1q_u16(lanes), vdupq_n_u16((uint16_t)(start - x)));
        uint16x8_t limit = vandq_u16(vcltq_u16(columns, vdupq_n_u16((uint16_t)(left + size - x))),
                                     vdupq_n_u16(FVI_HOG_MAX_MAGNITUDE));
        int y = 0;
        do {
            uint16x8_t magnitude =
                vminq_u16(vld1q_u16((const uint16_t *)rows->src[y][0] + start), limit);
            uint16x8_t position =
                compute_positions(circle, (const uint8_t *)rows->src[y][1] + start);
            sums[KNOT_COUNT] = vpadalq_u16(sums[KNOT_COUNT], magnitude);
            FVI_UNROLL
            for (int k = 0; k < KNOT_COUNT; k++) {
                uint16x8_t ramp = vqsubq_u16(position, knots[k]);
                sums[k] =
                    vmlal_high_u16(vmlal_u16(sums[k], vget_low_u16(ramp), vget_low_u16(magnitude)),
                                   ramp, magnitude);
            }
        } while (++y < size);
    } while ((x += 8) < left + size);
    FVI_UNROLL
    for (int k = 0; k < KNOT_COUNT; k += 4) {
        const int32x4_t quad[4] = {(int32x4_t)sums[k], (int32x4_t)sums[k + 1],
                                   (int32x4_t)sums[fvi_min(k + 2, KNOT_COUNT)],
                                   (int32x4_t)sums[fvi_min(k + 3, KNOT_COUNT)]};
        vst1q_u32(dst + k, (uint32x4_t)fvi_reduce_sums_s32(quad));
    }
}

static void compute_cells_by_ramps(const fvi_hog_rows *rows, int count, const fv_hog_layout *layout)
{
    int size = layout->cell_size, bins = layout->bins, period = fvi_get_hog_period(layout);

    const phase_circle circle = make_phase_circle(layout);
    uint16x8_t knots[KNOT_COUNT];
    FVI_UNROLL
    for (int k = 0; k < KNOT_COUNT; k++)
        knots[k] = vdupq_n_u16((uint16_t)(k * period));
    uint32_t ramps[BATCH_CELLS][KNOT_COUNT + 3];
    float *dst = rows->dst, unit = 1 / (float)period;
    for (int first = 0; first < count; first += BATCH_CELLS) {
        int cell_count = fvi_min(count - first, BATCH_CELLS);
        for (int i = 0; i < cell_count; i++)
            sum_ramps(rows, &circle, knots, (first + i) * size, size, count * size, ramps[i]);
        /* The last bin also has the falling half of a triangle at the start of the circle. */
        for (int i = 0; i < cell_count; i++) {
            ramps[i][bins + 1] =
                ramps[i][KNOT_COUNT] * (uint32_t)period - ramps[i][0] + ramps[i][1];
            ramps[i][bins] = 0;
        }
        for (int i = 0; i < cell_count; i++, dst += bins) {
            for (int next = 0; next < bins; next += 4) {
                int k = fvi_min(next, bins - 4);
                uint32x4_t middle = vld1q_u32(ramps[i] + k + 1);
                uint32x4_t sums =
                    vsubq_u32(vaddq_u32(vld1q_u32(ramps[i] + k), vld1q_u32(ramps[i] + k + 2)),
                              vaddq_u32(middle, middle));
                vst1q_f32(dst + k, vmulq_n_f32(vcvtq_f32_u32(sums), unit));
            }
        }
    }
}

/* ---- Small cells, or many bins ----
 *
 * Vectors find each pixel's two weighted magnitudes, and one 64-bit addition puts them in a slot of
 * its cell: slot k sums what bins k − 1 and k get from the positions between their centres. */

enum { CHAIN_COUNT = 4 };

typedef struct {
    uint64_t weighted[FVI_HOG_SPAN + CHAIN_COUNT];
    uint16_t slots[FVI_HOG_SPAN + CHAIN_COUNT];
    uint16_t first_slots[FVI_HOG_SPAN]; /* of each column's cell */
} vote_buffer;

FVI_INLINE void find_votes(vote_buffer *votes, const phase_circle *circle,
                           const uint16_t *magnitudes, const uint8_t *phases, size_t span,
                           uint16_t period)
{
    int16_t inverse_q22 = (int16_t)(((1 << 22) + period - 1) / period);
    for (size_t next = 0; next < span; next += 8) {
        size_t x = next + 8 <= span ? next : span - 8;
        uint16x8_t magnitude =
            vminq_u16(vld1q_u16(magnitudes + x), vdupq_n_u16(FVI_HOG_MAX_MAGNITUDE));
        uint16x8_t position = compute_positions(circle, phases + x);
        uint16x8_t upper_bin =
            vshrq_n_u16((uint16x8_t)vqdmulhq_n_s16((int16x8_t)position, inverse_q22), 7);
        uint16x8_t upper = vmlsq_n_u16(position, upper_bin, period);
        uint16x8x2_t weights = vzipq_u16(vsubq_u16(vdupq_n_u16(period), upper), upper);
        uint16x8x2_t duplicated = vzipq_u16(magnitude, magnitude);
        vst1q_u16(votes->slots + x, vaddq_u16(vld1q_u16(votes->first_slots + x), upper_bin));
        uint64_t *weighted = votes->weighted + x;
        FVI_UNROLL
        for (size_t i = 0; i < 2; i++) {
            vst1q_u64(weighted + 4 * i, (uint64x2_t)vmull_u16(vget_low_u16(weights.val[i]),
                                                              vget_low_u16(duplicated.val[i])));
            vst1q_u64(weighted + 4 * i + 2,
                      (uint64x2_t)vmull_high_u16(weights.val[i], duplicated.val[i]));
        }
    }
}

/* Neighbours often share a slot, so the row is processed as CHAIN_COUNT interleaved segments. */
FVI_INLINE void add_votes(uint64_t *sums, const vote_buffer *votes, size_t span)
{
    for (size_t x = 0, segment_length = (span + CHAIN_COUNT - 1) / CHAIN_COUNT; x < segment_length;
         x++) {
        size_t slots[CHAIN_COUNT];
        uint64_t weighted[CHAIN_COUNT];
        FVI_UNROLL
        for (size_t i = 0; i < CHAIN_COUNT; i++) {
            slots[i] = votes->slots[x + i * segment_length];
            weighted[i] = votes->weighted[x + i * segment_length];
        }
        FVI_UNROLL
        for (size_t i = 0; i < CHAIN_COUNT; i++)
            sums[slots[i]] += weighted[i];
    }
}

static void compute_cells_by_votes(const fvi_hog_rows *rows, size_t count,
                                   const fv_hog_layout *layout_pointer)
{
    const fv_hog_layout layout = *layout_pointer;
    size_t size = (size_t)layout.cell_size, bins = (size_t)layout.bins;
    size_t max_cells = FVI_HOG_SPAN / size < count ? FVI_HOG_SPAN / size : count;
    size_t min_cells = (FVI_HOG_MIN_PIXELS + size - 1) / size;
    uint16_t period = (uint16_t)fvi_get_hog_period(&layout);
    const phase_circle circle = make_phase_circle(&layout);
    uint64_t *sums = rows->scratch;
    vote_buffer votes;
    for (size_t x = 0; x < max_cells * size; x++)
        votes.first_slots[x] = (uint16_t)((x * (65536 / size + 1) >> 16) * (bins + 1));
    for (size_t next = 0; next < count; next += max_cells) {
        size_t first = next + min_cells <= count ? next : count - min_cells;
        size_t cell_count = count - first < max_cells ? count - first : max_cells,
               span = cell_count * size;
        memset(sums, 0, cell_count * (bins + 1) * sizeof *sums);
        memset(votes.weighted + span, 0, CHAIN_COUNT * sizeof *votes.weighted);
        memset(votes.slots + span, 0, CHAIN_COUNT * sizeof *votes.slots);
        for (int y = 0; y < layout.cell_size; y++) {
            find_votes(&votes, &circle, (const uint16_t *)rows->src[y][0] + first * size,
                       (const uint8_t *)rows->src[y][1] + first * size, span, period);
            add_votes(sums, &votes, span);
        }
        uint64_t *end = sums + cell_count * (bins + 1);
        for (uint64_t *cell = sums; cell < end; cell += bins + 1)
            cell[bins] = cell[0];
        float *dst = rows->dst + first * bins, unit = 1 / (float)period;
        for (size_t bin = 0; bin < bins; bin += 4) {
            size_t k = bin + 4 <= bins ? bin : bins - 4;
            float *cell_dst = dst + k;
            for (const uint64_t *cursor = sums + k; cursor < end;
                 cursor += bins + 1, cell_dst += bins) {
                const uint8_t *halves = (const uint8_t *)cursor + sizeof(uint32_t);
                uint32x4_t total =
                    vpaddq_u32((uint32x4_t)vld1q_u8(halves), (uint32x4_t)vld1q_u8(halves + 16));
                vst1q_f32(cell_dst, vmulq_n_f32(vcvtq_f32_u32(total), unit));
            }
        }
    }
}

static void compute_cells_neon(const fvi_hog_rows *rows, size_t count, const fv_hog_layout *layout)
{
    FVI_ASSERT(count * (size_t)layout->cell_size >= FVI_HOG_MIN_PIXELS);
    if (layout->bins <= KNOT_COUNT && layout->cell_size >= 6)
        compute_cells_by_ramps(rows, (int)count, layout);
    else
        compute_cells_by_votes(rows, count, layout);
}

FVI_DEFINE_VARIANT(fvi_hog_cells, neon, .run = compute_cells_neon,
                   .vector_width = FVI_HOG_MIN_PIXELS);
