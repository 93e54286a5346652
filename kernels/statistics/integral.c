/* Integral images: dst[x] = above[x] + Σ src[i] for i ≤ x, or the same of src[i]². A row has at
 * most 65535 pixels, so its prefix sums fit U32, even of squares. */
#include "reference/statistics/integral.h"
#include "kernels/neon.h"

FVI_INLINE uint32x4_t broadcast_last_lane(uint32x4_t lanes)
{
    return vdupq_lane_u32(vget_high_u32(lanes), 1);
}

/* The prefix sums of sixteen bytes plus `carry`, which receives the last. A prefix sum of the pair
 * sums, at most 16·255, gives the odd lanes, and subtracting each pair's second byte gives the even
 * lanes. */
FVI_INLINE uint32x4x4_t scan_bytes(uint8x16_t bytes, uint32x4_t *carry)
{
    uint16x8_t zero = vdupq_n_u16(0), odd = vpaddlq_u8(bytes);
    odd = vaddq_u16(odd, vextq_u16(zero, odd, 7));
    odd = vaddq_u16(odd, vextq_u16(zero, odd, 6));
    odd = vaddq_u16(odd, vextq_u16(zero, odd, 4));
    uint16x8x2_t scanned = vzipq_u16(vsubq_u16(odd, vshrq_n_u16((uint16x8_t)bytes, 8)), odd);
    uint16x8_t low = scanned.val[0], high = scanned.val[1];
    uint32x4x4_t sums = {{vaddw_u16(*carry, vget_low_u16(low)), vaddw_high_u16(*carry, low),
                          vaddw_u16(*carry, vget_low_u16(high)), vaddw_high_u16(*carry, high)}};
    *carry = broadcast_last_lane(sums.val[3]);
    return sums;
}

/* The prefix sums of the squares of sixteen bytes plus `carry`, which receives the last. */
FVI_INLINE uint32x4x4_t scan_squares(uint8x16_t bytes, uint32x4_t *carry)
{
    uint16x8_t squares[2] = {vmull_u8(vget_low_u8(bytes), vget_low_u8(bytes)),
                             vmull_high_u8(bytes, bytes)};
    uint32x4x4_t sums;
    FVI_UNROLL
    for (size_t half = 0; half < 2; half++) {
        uint32x4_t zero = vdupq_n_u32(0), odd = vpaddlq_u16(squares[half]);
        odd = vaddq_u32(odd, vextq_u32(zero, odd, 3));
        odd = vaddq_u32(vaddq_u32(odd, vextq_u32(zero, odd, 2)), *carry);
        uint32x4_t even = vsubq_u32(odd, vshrq_n_u32((uint32x4_t)squares[half], 16));
        sums.val[2 * half] = vzip1q_u32(even, odd);
        sums.val[2 * half + 1] = vzip2q_u32(even, odd);
        *carry = broadcast_last_lane(odd);
    }
    return sums;
}

FVI_INLINE void integrate_row(const fvi_kernel_args *args, bool is_squared, bool is_u64)
{
    const uint8_t *src = fvi_get_input(args, 0), *above = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    size_t vector_count = is_u64 ? 8 : 4;
    uint32x4_t carry = vld1q_dup_u32(args->state);
    for (const uint8_t *end = src + args->count; src < end;
         src += 16, above += 16 * vector_count, dst += 16 * vector_count) {
        uint32x4x4_t sums =
            is_squared ? scan_squares(vld1q_u8(src), &carry) : scan_bytes(vld1q_u8(src), &carry);
        uint8x16_t results[8];
        FVI_EACH (v, vector_count) {
            uint8x16_t above_sums = vld1q_u8(above + 16 * v);
            results[v] =
                !is_u64 ? (uint8x16_t)vaddq_u32((uint32x4_t)above_sums, sums.val[v])
                : v % 2
                    ? (uint8x16_t)vaddw_high_u32((uint64x2_t)above_sums, sums.val[v / 2])
                    : (uint8x16_t)vaddw_u32((uint64x2_t)above_sums, vget_low_u32(sums.val[v / 2]));
        }
        fvi_store_vectors(dst, results, vector_count);
    }
    *(uint32_t *)args->state = carry[0];
}

FVI_NEON_KERNEL(fvi_integrate, .vector_width = 16)
{
    const fvi_integral_params params = *(const fvi_integral_params *)args->params;
    if (params.is_squared)
        params.is_u64 ? integrate_row(args, true, true) : integrate_row(args, true, false);
    else
        params.is_u64 ? integrate_row(args, false, true) : integrate_row(args, false, false);
}

/* ---- Several rows of U32: prefix[x] = prefix[x − 4] + src[x − 3] + … + src[x] ---- */

enum { ROWS = FVI_HAS_32_VECTORS ? FVI_INTEGRAL_ROWS : 2 };

/* The previous block of each row. */
typedef struct {
    uint8x16_t bytes[ROWS];
    uint16x8_t pair_sums[ROWS]; /* of its last eight pixels */
    uint32x4_t prefixes[ROWS];  /* of its last four */
} row_history;

/* The sums of the four pixels that end at each of sixteen, at most 4·255. */
FVI_INLINE void sum_windows(uint16x8x2_t *windows, row_history *history, const uint8_t *const *src,
                            size_t x)
{
    uint8x16_t bytes[ROWS], shifted_bytes[ROWS];
    uint16x8x2_t pair_sums[ROWS];
    FVI_EACH (y, ROWS)
        bytes[y] = vld1q_u8(src[y] + x);
    FVI_EACH (y, ROWS) {
        shifted_bytes[y] = vextq_u8(history->bytes[y], bytes[y], 15);
        history->bytes[y] = bytes[y];
    }
    FVI_EACH (y, ROWS)
        pair_sums[y] = fvi_add_wide(bytes[y], shifted_bytes[y]);
    FVI_EACH (y, ROWS) {
        windows[y] = (uint16x8x2_t){{vextq_u16(history->pair_sums[y], pair_sums[y].val[0], 6),
                                     vextq_u16(pair_sums[y].val[0], pair_sums[y].val[1], 6)}};
        windows[y] = fvi_add_pairs(windows[y], pair_sums[y]);
        history->pair_sums[y] = pair_sums[y].val[1];
    }
}

/* Step i is vector i / ROWS of row i % ROWS. Its prefix sums are computed two steps before they are
 * added, and its result is stored a step after that. */
FVI_INLINE void integrate_block(row_history *history, const uint8_t *const *src,
                                const uint32_t *above, uint32_t *const *dst, size_t x)
{
    enum { STEPS = 4 * ROWS };
    uint16x8x2_t windows[ROWS];
    uint32x4_t above_sums[4], prefixes[STEPS], results[STEPS];
    sum_windows(windows, history, src, x);
    above_sums[0] = vld1q_u32(above + x);
    FVI_EACH (step, STEPS + 3) {
        size_t y = step % ROWS, v = step / ROWS, added = step - 2, stored = step - 3;
        if (step < STEPS) {
            uint16x8_t window = windows[y].val[v / 2];
            history->prefixes[y] = prefixes[step] =
                v % 2 ? vaddw_high_u16(history->prefixes[y], window)
                      : vaddw_u16(history->prefixes[y], vget_low_u16(window));
        }
        if (stored < STEPS)
            vst1q_u32(dst[stored % ROWS] + (x + stored / ROWS * 4), results[stored]);
        if (added < STEPS)
            results[added] = vaddq_u32(added % ROWS ? results[added - 1] : above_sums[added / ROWS],
                                       prefixes[added]);
        if (y == ROWS - 1 && v < 3)
            above_sums[v + 1] = vld1q_u32(above + (x + 4 * v + 4));
    }
}

FVI_IN_ORDER_INDEXED
static void integrate_rows_neon(const uint8_t *const *src_rows, const uint32_t *above,
                                uint32_t *const *dst_rows, size_t count)
{
    for (size_t top = 0; top < FVI_INTEGRAL_ROWS; top += ROWS, above = dst_rows[top - 1]) {
        const uint8_t *src[ROWS];
        uint32_t *dst[ROWS];
        row_history history;
        FVI_EACH (y, ROWS) {
            src[y] = src_rows[top + y];
            dst[y] = dst_rows[top + y];
            history.bytes[y] = vdupq_n_u8(0);
            history.pair_sums[y] = vdupq_n_u16(0);
            history.prefixes[y] = vdupq_n_u32(0);
        }
        /* Two blocks per iteration need no copies of `history`. */
        for (size_t x = 0; x < count; x += 32) {
            integrate_block(&history, src, above, dst, x);
            integrate_block(&history, src, above, dst, x + 16);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_integrate_rows, neon, .run = integrate_rows_neon, .vector_width = 32);
