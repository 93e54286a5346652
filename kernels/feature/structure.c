/* NEON kernels of the structure tensor: sliding column sums, bounds that reject blocks, and
 * corner responses. The gradients are scaled so that a block's sums fit S32. */
#include "reference/feature/structure.h"
#include "kernels/neon.h"

FVI_INLINE fvi_moment_update advance_pointers(fvi_moment_update update, ptrdiff_t x)
{
    return (fvi_moment_update){{update.gradients[0] + x, update.gradients[1] + x,
                                update.gradients[2] + x, update.gradients[3] + x},
                               {update.sums[0] + x, update.sums[1] + x, update.sums[2] + x}};
}

FVI_INLINE int32x4x2_t add_products(int32x4x2_t sum, int16x8_t a, int16x8_t b)
{
    return (int32x4x2_t){{vmlal_s16(sum.val[0], vget_low_s16(a), vget_low_s16(b)),
                          vmlal_high_s16(sum.val[1], a, b)}};
}

FVI_INLINE int32x4x2_t subtract_products(int32x4x2_t sum, int16x8_t a, int16x8_t b)
{
    return (int32x4x2_t){{vmlsl_s16(sum.val[0], vget_low_s16(a), vget_low_s16(b)),
                          vmlsl_high_s16(sum.val[1], a, b)}};
}

/* n² − o² is (n + o)·(n − o), which saves a multiply. Only the lanes of `lane_mask` change. */
FVI_INLINE void slide_blocks(fvi_moment_update update, size_t block_count, int16x8_t lane_mask)
{
    int32x4x2_t sums[2][3];
    FVI_UNROLL
    for (size_t block = 0; block < block_count; block++) {
        int16x8_t gradients[4];
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++)
            gradients[i] = vld1q_s16(update.gradients[i] + 8 * block) & lane_mask;
        int32x4x2_t *sum = sums[block];
        FVI_UNROLL
        for (size_t i = 0; i < 3; i++)
            sum[i] = (int32x4x2_t){
                {vld1q_s32(update.sums[i] + 8 * block), vld1q_s32(update.sums[i] + 8 * block + 4)}};
        sum[1] = subtract_products(add_products(sum[1], gradients[0], gradients[1]), gradients[2],
                                   gradients[3]);
        sum[0] = add_products(sum[0], vaddq_s16(gradients[0], gradients[2]),
                              vsubq_s16(gradients[0], gradients[2]));
        sum[2] = add_products(sum[2], vaddq_s16(gradients[1], gradients[3]),
                              vsubq_s16(gradients[1], gradients[3]));
    }
    FVI_UNROLL
    for (size_t i = 0; i < 3 * block_count; i++) {
        int32_t *dst = update.sums[i % 3] + i / 3 * 8;
        vst1q_s32(dst, sums[i / 3][i % 3].val[0]);
        vst1q_s32(dst + 4, sums[i / 3][i % 3].val[1]);
    }
}

static void slide_moments_neon(const fvi_moment_update *update, size_t count)
{
    FVI_ASSERT(count >= 8);
    fvi_moment_update cursor = *update;
    const int16x8_t lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    ptrdiff_t remaining = (ptrdiff_t)count;
    for (; remaining >= 16; remaining -= 16, cursor = advance_pointers(cursor, 16))
        slide_blocks(cursor, 2, vdupq_n_s16(-1));
    for (; remaining > 0; remaining -= 8, cursor = advance_pointers(cursor, 8)) {
        int16_t overlap = (int16_t)(remaining < 8 ? 8 - remaining : 0);
        slide_blocks(advance_pointers(cursor, -overlap), 1,
                     (int16x8_t)vcgeq_s16(lanes, vdupq_n_s16(overlap)));
    }
}

FVI_DEFINE_VARIANT(fvi_slide_moments, neon, .run = slide_moments_neon, .vector_width = 8);

/* For `count` vectors of pixels, two from each pointer, sums every `step`th of `side` columns. */
FVI_INLINE void sum_columns(int32x4_t *sums, const int32_t *const *columns, size_t count, int side,
                            int step)
{
    FVI_UNROLL
    for (size_t i = 0; i < count; i++)
        sums[i] = vld1q_s32(columns[i / 2] + i % 2 * 4);
    _Pragma("GCC unroll 2") for (int x = step; x < side; x += step)
    {
        FVI_UNROLL
        for (size_t i = 0; i < count; i++)
            sums[i] = vaddq_s32(sums[i], vld1q_s32(columns[i / 2] + i % 2 * 4 + x));
    }
}

/* For each two of 32 pixels, the sum of the pairs of columns that hold both their blocks. That is
 * at most twice a block, so it fits unsigned lanes. */
FVI_INLINE void compute_sum_bounds(uint32x4_t bounds[4], const int32_t *columns, int side)
{
    int32x4_t sums[8];
    sum_columns(sums, (const int32_t *const[]){columns, columns + 8, columns + 16, columns + 24}, 8,
                side == 3 ? 1 : side + 1, 2);
    FVI_UNROLL
    for (size_t i = 0; i < 4; i++)
        bounds[i] = vpaddq_u32((uint32x4_t)sums[2 * i], (uint32x4_t)sums[2 * i + 1]);
    if (side != 3)
        return;
    uint32x4_t next_columns = (uint32x4_t)vld1q_s32(columns + 32); /* shifting saves loads */
    FVI_UNROLL
    for (size_t i = 0; i < 4; i++)
        bounds[i] =
            vaddq_u32(bounds[i],
                      vextq_u32(bounds[i],
                                i < 3 ? bounds[i + 1] : vpaddq_u32(next_columns, next_columns), 1));
}

FVI_INLINE void flag_moments(const int32_t *const moments[3], uint8_t *flags, size_t count,
                             const fvi_response_params *config, int side)
{
    const uint8x8_t low_bytes = {0, 4, 8, 12};
    uint32x4_t lower_bound = vdupq_n_u32((uint32_t)config->min_sum);
    const int32_t *xx = moments[0], *yy = moments[2], *end = xx + count;
    for (; xx < end; xx += 32, yy += 32, flags += 4) {
        uint32x4_t min_bounds[4], yy_bounds[4];
        compute_sum_bounds(min_bounds, xx, side);
        compute_sum_bounds(yy_bounds, yy, side);
        FVI_UNROLL
        for (size_t i = 0; i < 4; i++)
            min_bounds[i] = vminq_u32(min_bounds[i], yy_bounds[i]);
        uint32x4_t maxima = vpmaxq_u32(vpmaxq_u32(min_bounds[0], min_bounds[1]),
                                       vpmaxq_u32(min_bounds[2], min_bounds[3]));
        uint8x8_t is_above = vqtbl1_u8((uint8x16_t)vcgtq_u32(maxima, lower_bound), low_bytes);
        uint32_t packed_flags = vget_lane_u32((uint32x2_t)is_above, 0);
        memcpy(flags, &packed_flags, sizeof packed_flags);
    }
}

static void flag_moments_neon(const int32_t *const moments[3], uint8_t *flags, size_t count,
                              const fvi_response_params *config)
{
    int side = config->side;
    if (side == 3)
        flag_moments(moments, flags, count, config, 3);
    else
        flag_moments(moments, flags, count, config, side);
}

FVI_DEFINE_VARIANT(fvi_flag_moments, neon, .run = flag_moments_neon);

/* A response is (minuend − subtrahend)·scale; Shi and Tomasi's takes the subtrahend's root first.
 */
typedef struct {
    float32x4_t minuend, subtrahend;
} response_terms;

FVI_INLINE response_terms compute_terms(int32x4_t xx, int32x4_t xy, int32x4_t yy,
                                        const fvi_response_params *config, bool is_harris)
{
    float32x4_t a = is_harris ? vcvtq_f32_s32(xx) : vcvtq_n_f32_s32(xx, 1), b = vcvtq_f32_s32(xy);
    float32x4_t c = is_harris ? vcvtq_f32_s32(yy) : vcvtq_n_f32_s32(yy, 1);
    float32x4_t trace = vaddq_f32(a, c), difference = vsubq_f32(a, c);
    if (is_harris)
        return (response_terms){vsubq_f32(vmulq_f32(a, c), vmulq_f32(b, b)),
                                vmulq_n_f32(vmulq_f32(trace, trace), config->k)};
    return (response_terms){trace, vaddq_f32(vmulq_f32(difference, difference), vmulq_f32(b, b))};
}

FVI_INLINE float32x4_t finish_response(response_terms terms, const fvi_response_params *config,
                                       bool is_harris)
{
    return vmulq_n_f32(
        vsubq_f32(terms.minuend, is_harris ? terms.subtrahend : vsqrtq_f32(terms.subtrahend)),
        config->scale);
}

FVI_INLINE float compute_block_responses(const int32_t *const moments[3], float *responses,
                                         fvi_sparse *blocks, size_t count,
                                         const fvi_response_params *params, int side,
                                         bool is_harris)
{
    const fvi_response_params config = *params;
    const int32_t *xx = moments[0], *xy = moments[1], *yy = moments[2];
    size_t last = count - FVI_STRUCTURE_BLOCK, kept_count = 0;
    float32x4_t max_response = vdupq_n_f32(0);
    for (size_t i = 0, listed_count = blocks->count; i < listed_count; i += 2) {
        size_t first_block = blocks->indices[i], second_block = blocks->indices[i + 1];
        size_t first = fvi_min_size(first_block * 8, last),
               second = fvi_min_size(second_block * 8, last);
        int32x4_t sums[12];
        sum_columns(sums,
                    (const int32_t *const[]){xx + first, xx + second, xy + first, xy + second,
                                             yy + first, yy + second},
                    12, side, 1);
        float32x4_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            results[v] = finish_response(
                compute_terms(sums[v], sums[v + 4], sums[v + 8], &config, is_harris), &config,
                is_harris);
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            vst1q_f32(responses + (v < 2 ? first : second) + v % 2 * 4, results[v]);
        float32x4_t maxima =
            vpmaxq_f32(vmaxq_f32(results[0], results[1]), vmaxq_f32(results[2], results[3]));
        max_response = vmaxq_f32(max_response, maxima);
        uint64_t is_above = vget_lane_u64(
            (uint64x1_t)vmovn_u32(vcgtq_f32(maxima, vdupq_n_f32(config.min_response))), 0);
        blocks->indices[kept_count] = (uint16_t)first_block;
        kept_count += (uint32_t)is_above != 0;
        blocks->indices[kept_count] = (uint16_t)second_block;
        kept_count += (is_above >> 32 != 0) & (first_block != second_block);
    }
    blocks->count = kept_count;
    return vmaxvq_f32(max_response);
}

static float compute_responses_neon(const int32_t *const moments[3], float *responses,
                                    fvi_sparse *blocks, size_t count,
                                    const fvi_response_params *config)
{
    FVI_ASSERT(count >= FVI_STRUCTURE_BLOCK);
    if (config->side != 3)
        return compute_block_responses(moments, responses, blocks, count, config, config->side,
                                       config->is_harris);
    if (config->is_harris)
        return compute_block_responses(moments, responses, blocks, count, config, 3, true);
    return compute_block_responses(moments, responses, blocks, count, config, 3, false);
}

FVI_DEFINE_VARIANT(fvi_compute_responses, neon, .run = compute_responses_neon,
                   .vector_width = FVI_STRUCTURE_BLOCK);

/* ---- 3×3 blocks without column sums ---- */

enum { SQUARE_PIXELS = 32 };

/* Flags the pixels before `gx` + 31. Adding the squares of columns 2j + 1 and 2j + 2 to those of
 * the pair before covers the blocks of pixels 2j and 2j + 1. `previous` carries that pair. */
FVI_INLINE void flag_square_pixels(const int16_t *const gradients[2], uint16_t *older,
                                   const uint16_t *newer, uint16x8_t previous[2], int16x8_t shift,
                                   uint16x8_t limit, uint8_t *flags)
{
    int16x8_t values[8];
    uint16x8_t pairs[4], sums[4], bounds[4];
    FVI_EACH (v, 8)
        values[v] = vld1q_s16(gradients[v / 4] + v % 4 * 8);
    FVI_EACH (v, 8)
        values[v] = vqshlq_s16(values[v], shift);
    FVI_EACH (v, 8)
        values[v] = vqdmulhq_s16(values[v], values[v]);
    FVI_EACH (v, 4)
        sums[v] = vqaddq_u16(vld1q_u16(older + 8 * v), vld1q_u16(newer + 8 * v));
    FVI_EACH (v, 4)
        pairs[v] = vpaddq_u16((uint16x8_t)values[2 * v], (uint16x8_t)values[2 * v + 1]);
    FVI_EACH (v, 4)
        sums[v] = vqaddq_u16(sums[v], pairs[v]);
    FVI_EACH (v, 4)
        vst1q_u16(older + 8 * v, pairs[v]);
    FVI_EACH (v, 4)
        bounds[v] =
            vqaddq_u16(vextq_u16(v % 2 ? sums[v - 1] : previous[v / 2], sums[v], 7), sums[v]);
    previous[0] = sums[1];
    previous[1] = sums[3];
    uint16x8_t maxima =
        vpmaxq_u16(vminq_u16(bounds[0], bounds[2]), vminq_u16(bounds[1], bounds[3]));
    uint8x8_t is_above = vmovn_u16(vcgtq_u16(vpmaxq_u16(maxima, maxima), limit));
    uint32_t packed_flags = vget_lane_u32((uint32x2_t)is_above, 0);
    memcpy(flags, &packed_flags, sizeof packed_flags);
}

/* The last pixels are copied and padded with zeros. The first block is always flagged. */
static void flag_squares_neon(const fvi_square_update *update, uint8_t *flags, size_t count)
{
    const int16_t *rows[2] = {update->gx + 1, update->gy + 1};
    uint16_t *older = update->squares[0], *newer = update->squares[1];
    int16x8_t shift = vdupq_n_s16((int16_t)update->shift);
    uint16x8_t limit = vdupq_n_u16((uint16_t)update->limit);
    uint16x8_t previous[2] = {vdupq_n_u16(UINT16_MAX), vdupq_n_u16(UINT16_MAX)};
    size_t tail_count = (count - 1) % SQUARE_PIXELS, body_count = count - 1 - tail_count;
    int16_t tails[2][SQUARE_PIXELS] = {0};
    FVI_EACH (axis, 2)
        memcpy(tails[axis], rows[axis] + body_count, tail_count * sizeof **tails);
    for (size_t x = 0; x <= body_count; x += SQUARE_PIXELS) {
        const int16_t *const src[2] = {x < body_count ? rows[0] + x : tails[0],
                                       x < body_count ? rows[1] + x : tails[1]};
        flag_square_pixels(src, older + x, newer + x, previous, shift, limit, flags + x / 8);
    }
}

FVI_DEFINE_VARIANT(fvi_flag_squares, neon, .run = flag_squares_neon);

/* The three moments of eight pixels, whose ten columns start at `left`. */
FVI_INLINE void sum_direct_moments(int32x4x2_t sums[3], const int16_t *const gradients[6],
                                   size_t left)
{
    int32x4_t columns[3][3];
    FVI_EACH (y, 3) {
        int16x8_t body[2];
        int16x4_t tail[2];
        FVI_EACH (axis, 2) {
            uint32_t last_pair;
            memcpy(&last_pair, gradients[2 * y + axis] + left + 8, sizeof last_pair);
            body[axis] = vld1q_s16(gradients[2 * y + axis] + left);
            tail[axis] = (int16x4_t)(uint32x2_t){last_pair, 0};
        }
        FVI_EACH (moment, 3) {
            int16x8_t a = body[moment / 2], b = body[(moment + 1) / 2];
            int32x4_t *column_sums = columns[moment];
            column_sums[0] = y ? vmlal_s16(column_sums[0], vget_low_s16(a), vget_low_s16(b))
                               : vmull_s16(vget_low_s16(a), vget_low_s16(b));
            column_sums[1] = y ? vmlal_high_s16(column_sums[1], a, b) : vmull_high_s16(a, b);
            column_sums[2] = y ? vmlal_s16(column_sums[2], tail[moment / 2], tail[(moment + 1) / 2])
                               : vmull_s16(tail[moment / 2], tail[(moment + 1) / 2]);
        }
    }
    FVI_EACH (moment, 3)
        FVI_EACH (half, 2)
            sums[moment].val[half] =
                vaddq_s32(vaddq_s32(columns[moment][half],
                                    vextq_s32(columns[moment][half], columns[moment][half + 1], 1)),
                          vextq_s32(columns[moment][half], columns[moment][half + 1], 2));
}

/* Each iteration finishes a block and starts the next, which hides the latency of the roots. */
FVI_INLINE float compute_direct_blocks(const int16_t *const gradients[6], float *responses,
                                       fvi_sparse *blocks, size_t count,
                                       const fvi_response_params *params, bool is_harris)
{
    const fvi_response_params config = *params;
    const int16_t *rows[6];
    FVI_EACH (i, 6)
        rows[i] = gradients[i];
    size_t last = count - FVI_STRUCTURE_BLOCK - 1, block = 0, x = 0;
    uint16_t *kept_end = blocks->indices;
    float32x4_t max_response = vdupq_n_f32(0);
    /* The first iteration writes zeros to block 0 and does not keep it. */
    response_terms terms[2] = {0};
    for (const uint16_t *next = kept_end, *end = next + blocks->count; next <= end; next++) {
        size_t next_block = *next;
        size_t next_x = fvi_min_size(fvi_max_size(next_block * FVI_STRUCTURE_BLOCK, 1), last);
        float32x4_t results[2];
        int32x4x2_t sums[3];
        FVI_EACH (half, 2)
            results[half] = finish_response(terms[half], &config, is_harris);
        sum_direct_moments(sums, rows, next_x - 1);
        float32x4_t maxima = vmaxq_f32(results[0], results[1]);
        max_response = vmaxq_f32(max_response, maxima);
        uint16x4_t is_above = vmovn_u32(vcgtq_f32(maxima, vdupq_n_f32(config.min_response)));
        FVI_EACH (half, 2) {
            vst1q_f32(responses + x + 4 * half, results[half]);
            terms[half] = compute_terms(sums[0].val[half], sums[1].val[half], sums[2].val[half],
                                        &config, is_harris);
        }
        *kept_end = (uint16_t)block;
        kept_end += vget_lane_u64((uint64x1_t)is_above, 0) != 0;
        block = next_block;
        x = next_x;
    }
    blocks->count = (size_t)(kept_end - blocks->indices);
    return vmaxvq_f32(max_response);
}

static float compute_direct_responses_neon(const int16_t *const gradients[6], float *responses,
                                           fvi_sparse *blocks, size_t count,
                                           const fvi_response_params *config)
{
    FVI_ASSERT(count >= FVI_STRUCTURE_BLOCK + 2 && blocks->count > 0);
    return config->is_harris
               ? compute_direct_blocks(gradients, responses, blocks, count, config, true)
               : compute_direct_blocks(gradients, responses, blocks, count, config, false);
}

FVI_DEFINE_VARIANT(fvi_compute_direct_responses, neon, .run = compute_direct_responses_neon);
