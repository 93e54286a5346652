/* The contract has the recurrence. A score is at most 24 + large_penalty, which is at most 85, so
 * the total of three paths fits a byte. */
#include "kernels/stereo/stereo_sgm.h"

static void compute_census(const uint8_t *center, const uint8_t *const *samples, uint8_t *planes,
                           size_t count, uint8_t inversion)
{
    for (size_t plane = 0; plane < FVI_CENSUS_PLANES; plane++, planes += count) {
        const uint8_t *rows[8];
        FVI_EACH (i, 8)
            rows[i] = samples[8 * plane + i];
        for (size_t x = 0; x < count; x += 16) {
            uint8x16_t pixels = vld1q_u8(center + x), bits[8];
            FVI_EACH (i, 8)
                bits[i] = vcltq_u8(vld1q_u8(rows[i] + x), pixels);
            FVI_EACH (i, 4)
                bits[i] = vbslq_u8(vdupq_n_u8(0xAA), bits[2 * i], bits[2 * i + 1]);
            FVI_EACH (i, 2)
                bits[i] = vbslq_u8(vdupq_n_u8(0xCC), bits[2 * i], bits[2 * i + 1]);
            vst1q_u8(planes + x,
                     veorq_u8(vbslq_u8(vdupq_n_u8(0xF0), bits[0], bits[1]), vdupq_n_u8(inversion)));
        }
    }
}
FVI_DEFINE_VARIANT(fvi_census, neon, .run = compute_census);

/* A loop over a pixel's vectors. It unrolls completely where their count is a constant up to 8,
 * and arrays then stay in registers. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `index` */
#define EACH_VECTOR(index, count)                                                                  \
    _Pragma("GCC unroll 8") for (size_t index = 0; (index) < (count); (index)++)

/* The parameters of a path, which stay in registers. */
typedef struct {
    uint8x16_t small_penalty, large_penalty;
    size_t vector_count;
} path_params;

FVI_INLINE uint8x16_t compute_lane_maxima(const uint8x16_t *vectors, size_t count)
{
    uint8x16_t maxima = vectors[count - 1];
    _Pragma("GCC unroll 4") for (size_t v = 0; v < count / 2; v++)
    {
        uint8x16_t pair = vmaxq_u8(vectors[2 * v], vectors[2 * v + 1]);
        maxima = v || count % 2 ? vmaxq_u8(maxima, pair) : pair;
    }
    return maxima;
}

/* Advances a path by one pixel, and adds its scores to `totals`, or stores them there if
 * `is_first`. Subtracting `base` commutes with the maxima, so a path keeps its scores instead of
 * its states, and their reduction overlaps the comparisons with neighbours. */
FVI_INLINE void advance_path(uint8x16_t *scores, const uint8x16_t *similarities, uint8x16_t *totals,
                             const path_params *path, bool is_first)
{
    size_t count = path->vector_count;
    uint8x16_t base =
        vsubq_u8(vdupq_n_u8(vmaxvq_u8(compute_lane_maxima(scores, count))), path->large_penalty);
    uint8x16_t before = vextq_u8(vdupq_n_u8(0), scores[count - 1], 15),
               after_last = vextq_u8(scores[0], vdupq_n_u8(0), 1);
    EACH_VECTOR(v, count)
    {
        uint8x16_t current = scores[v],
                   neighbor = vmaxq_u8(before, v + 1 < count ? scores[v + 1] : after_last);
        uint8x16_t best = vmaxq_u8(current, vqsubq_u8(neighbor, path->small_penalty));
        scores[v] = vaddq_u8(similarities[v], vqsubq_u8(best, base));
        before = current;
        totals[v] = is_first ? scores[v] : vaddq_u8(totals[v], scores[v]);
    }
}

/* Byte n·k + p of a plane of the right census goes to byte k of phase p, so that the right pixels
 * of any vector are consecutive. Returns the distance between phases. */
static size_t split_phases(const fvi_sgm_row *row)
{
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    size_t phase_count = row->index_count / 16,
           pitch = 16 * ((row->plane_bytes - 1) / row->index_count + 1);
    uint8x16_t first_indices = vmulq_u8(lanes, vdupq_n_u8((uint8_t)phase_count));
    for (size_t plane = 0; plane < FVI_CENSUS_PLANES; plane++) {
        for (size_t phase = 0; phase < phase_count; phase++) {
            const uint8_t *src = row->census[1] + plane * row->plane_bytes;
            uint8_t *dst = row->census_phases + plane * fvi_get_phase_bytes(row) + phase * pitch;
            for (size_t k = 0; k < pitch; k += 16, src += 16 * phase_count) {
                uint8x16_t bytes = vdupq_n_u8(0);
                for (size_t offset = 0; offset < 16 * phase_count; offset += 64)
                    bytes |= vqtbl4q_u8(fvi_load_64(src + offset),
                                        first_indices + vdupq_n_u8((uint8_t)(phase - offset)));
                vst1q_u8(dst + k, bytes);
            }
        }
    }
    return pitch;
}

/* Copies a pixel's vectors into registers if their count is a constant. Otherwise they are used
 * where they are, which is aligned. */
FVI_INLINE uint8x16_t *load_pixel(uint8x16_t *registers, uint8_t *memory, size_t count,
                                  bool is_constant)
{
    EACH_VECTOR(v, count * is_constant)
    registers[v] = vld1q_u8(memory + 16 * v);
    return is_constant ? registers : (uint8x16_t *)memory;
}

FVI_INLINE void store_pixel(const uint8x16_t *registers, uint8_t *memory, size_t count,
                            bool is_constant)
{
    EACH_VECTOR(v, count * is_constant)
    vst1q_u8(memory + 16 * v, registers[v]);
}

/* The paths from above and from the left. */
FVI_INLINE void aggregate_forward(fvi_sgm_row row, size_t pitch, const path_params *path,
                                  bool is_constant)
{
    size_t count = path->vector_count, phase_bytes = fvi_get_phase_bytes(&row),
           right_offsets[FVI_MAX_SGM_VECTORS];
    uint8x16_t horizontal[FVI_MAX_SGM_VECTORS], registers[3][8];
    EACH_VECTOR(v, count)
    {
        horizontal[v] = path->large_penalty;
        right_offsets[v] = v * pitch;
    }
    for (size_t x = 0, offset = 0; x < row.count; x++, offset += 16 * count) {
        uint8x16_t *similarities =
            is_constant ? registers[0] : (uint8x16_t *)(row.similarities + offset);
        uint8x16_t *totals = is_constant ? registers[1] : (uint8x16_t *)(row.totals + offset);
        uint8x16_t *vertical = load_pixel(registers[2], row.vertical + offset, count, is_constant);
        uint8x16_t codes[FVI_CENSUS_PLANES];
        FVI_EACH (plane, FVI_CENSUS_PLANES)
            codes[plane] = vld1q_dup_u8(row.census[0] + plane * row.plane_bytes + x);
        size_t next_offset = right_offsets[0] + 1;
        EACH_VECTOR(v, count)
        {
            uint8x16_t bits[FVI_CENSUS_PLANES];
            FVI_EACH (plane, FVI_CENSUS_PLANES)
                bits[plane] =
                    vcntq_u8(codes[plane] ^
                             vld1q_u8(row.census_phases + plane * phase_bytes + right_offsets[v]));
            similarities[v] = vaddq_u8(vaddq_u8(bits[0], bits[1]), bits[2]);
            right_offsets[v] = v + 1 < count ? right_offsets[v + 1] : next_offset;
        }
        advance_path(vertical, similarities, totals, path, true);
        advance_path(horizontal, similarities, totals, path, false);
        store_pixel(similarities, row.similarities + offset, count, is_constant);
        store_pixel(totals, row.totals + offset, count, is_constant);
        store_pixel(vertical, row.vertical + offset, count, is_constant);
    }
}

/* The path from the right. A pixel's first similarities are replaced by the lane maxima of its
 * totals, which cost nothing here because the path is bound by latency. */
FVI_INLINE void aggregate_backward(fvi_sgm_row row, const path_params *path, bool is_constant)
{
    size_t count = path->vector_count;
    uint8x16_t horizontal[FVI_MAX_SGM_VECTORS], registers[2][8];
    EACH_VECTOR(v, count)
    horizontal[v] = path->large_penalty;
    for (size_t offset = 16 * count * row.count; offset > 0;) {
        offset -= 16 * count;
        uint8x16_t *totals = load_pixel(registers[1], row.totals + offset, count, is_constant);
        advance_path(horizontal,
                     load_pixel(registers[0], row.similarities + offset, count, is_constant),
                     totals, path, false);
        store_pixel(totals, row.totals + offset, count, is_constant);
        vst1q_u8(row.similarities + offset, compute_lane_maxima(totals, count));
    }
}

FVI_INLINE void aggregate_vectors(const fvi_sgm_row *row, bool is_warm_up, size_t count,
                                  bool is_constant)
{
    size_t pitch = split_phases(row);
    const path_params path = {vdupq_n_u8(row->small_penalty), vdupq_n_u8(row->large_penalty),
                              count};
    aggregate_forward(*row, pitch, &path, is_constant);
    if (!is_warm_up)
        aggregate_backward(*row, &path, is_constant);
}

static void aggregate_row(const fvi_sgm_row *row, bool is_warm_up)
{
    if (row->index_count == 64)
        aggregate_vectors(row, is_warm_up, 4, true);
    else if (row->index_count == 128)
        aggregate_vectors(row, is_warm_up, 8, true);
    else if (row->index_count == 96)
        aggregate_vectors(row, is_warm_up, 6, true);
    else if (row->index_count == 32)
        aggregate_vectors(row, is_warm_up, 2, true);
    else
        aggregate_vectors(row, is_warm_up, row->index_count / 16, false);
}
FVI_DEFINE_VARIANT(fvi_sgm_aggregate, neon, .run = aggregate_row);
