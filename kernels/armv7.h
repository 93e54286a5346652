/* AArch64 intrinsics for Armv7 NEON, with the same results. Include neon.h instead of this.
 * Fused multiply-adds and reciprocal steps are absent on purpose: they would round differently. */
#pragma once

#include "reference/kernel.h"

#include <arm_neon.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names */

/* ---- Upper halves: free on Armv7, where each half of a vector is a register ---- */

#define FVI_WIDENING(op, n, narrow, wide)                                                          \
    FVI_INLINE wide op##_high_##n(narrow a, narrow b)                                              \
    {                                                                                              \
        return op##_##n(vget_high_##n(a), vget_high_##n(b));                                       \
    }
#define FVI_WIDENING_SUM(op, n, narrow, wide)                                                      \
    FVI_INLINE wide op##_high_##n(wide sum, narrow a, narrow b)                                    \
    {                                                                                              \
        return op##_##n(sum, vget_high_##n(a), vget_high_##n(b));                                  \
    }
#define FVI_WIDE_AND_NARROW(op, n, narrow, wide)                                                   \
    FVI_INLINE wide op##_high_##n(wide a, narrow b)                                                \
    {                                                                                              \
        return op##_##n(a, vget_high_##n(b));                                                      \
    }
#define FVI_NARROWING(op, n, w, half, narrow, wide)                                                \
    FVI_INLINE narrow op##_high_##w(half low, wide a)                                              \
    {                                                                                              \
        return vcombine_##n(low, op##_##w(a));                                                     \
    }
#define FVI_NARROWING_SUM(op, n, w, half, narrow, wide)                                            \
    FVI_INLINE narrow op##_high_##w(half low, wide a, wide b)                                      \
    {                                                                                              \
        return vcombine_##n(low, op##_##w(a, b));                                                  \
    }
#define FVI_HALVES(n, w, half, narrow, wide)                                                       \
    FVI_INLINE wide vmovl_high_##n(narrow a)                                                       \
    {                                                                                              \
        return vmovl_##n(vget_high_##n(a));                                                        \
    }                                                                                              \
    FVI_WIDENING(vaddl, n, narrow, wide)                                                           \
    FVI_WIDENING(vsubl, n, narrow, wide)                                                           \
    FVI_WIDENING(vabdl, n, narrow, wide)                                                           \
    FVI_WIDENING(vmull, n, narrow, wide)                                                           \
    FVI_WIDENING_SUM(vmlal, n, narrow, wide)                                                       \
    FVI_WIDENING_SUM(vmlsl, n, narrow, wide)                                                       \
    FVI_WIDENING_SUM(vabal, n, narrow, wide)                                                       \
    FVI_WIDE_AND_NARROW(vaddw, n, narrow, wide)                                                    \
    FVI_WIDE_AND_NARROW(vsubw, n, narrow, wide)                                                    \
    FVI_NARROWING(vmovn, n, w, half, narrow, wide)                                                 \
    FVI_NARROWING(vqmovn, n, w, half, narrow, wide)                                                \
    FVI_NARROWING_SUM(vaddhn, n, w, half, narrow, wide)                                            \
    FVI_NARROWING_SUM(vraddhn, n, w, half, narrow, wide)

FVI_HALVES(u8, u16, uint8x8_t, uint8x16_t, uint16x8_t)
FVI_HALVES(s8, s16, int8x8_t, int8x16_t, int16x8_t)
FVI_HALVES(u16, u32, uint16x4_t, uint16x8_t, uint32x4_t)
FVI_HALVES(s16, s32, int16x4_t, int16x8_t, int32x4_t)
FVI_HALVES(u32, u64, uint32x2_t, uint32x4_t, uint64x2_t)
FVI_HALVES(s32, s64, int32x2_t, int32x4_t, int64x2_t)
FVI_NARROWING(vqmovun, u8, s16, uint8x8_t, uint8x16_t, int16x8_t)
FVI_NARROWING(vqmovun, u16, s32, uint16x4_t, uint16x8_t, int32x4_t)

#define vmull_high_n_u16(a, b) vmull_n_u16(vget_high_u16(a), b)
#define vmull_high_n_s16(a, b) vmull_n_s16(vget_high_s16(a), b)
#define vmlal_high_lane_u16(sum, a, b, lane) vmlal_lane_u16(sum, vget_high_u16(a), b, lane)
#define vmlal_laneq_u16(sum, a, b, lane)                                                           \
    vmlal_lane_u16(sum, a, (lane) < 4 ? vget_low_u16(b) : vget_high_u16(b), (lane) % 4)
#define vmlal_high_laneq_u16(sum, a, b, lane) vmlal_laneq_u16(sum, vget_high_u16(a), b, lane)
#define vmlal_high_n_u16(sum, a, b) vmlal_n_u16(sum, vget_high_u16(a), b)
#define vmlal_high_n_s16(sum, a, b) vmlal_n_s16(sum, vget_high_s16(a), b)
#define vshll_high_n_u8(a, n) vshll_n_u8(vget_high_u8(a), n)
#define vshll_high_n_s8(a, n) vshll_n_s8(vget_high_s8(a), n)
#define vshll_high_n_u16(a, n) vshll_n_u16(vget_high_u16(a), n)
#define vshll_high_n_s16(a, n) vshll_n_s16(vget_high_s16(a), n)
#define vshrn_high_n_u16(low, a, n) vcombine_u8(low, vshrn_n_u16(a, n))
#define vshrn_high_n_s16(low, a, n) vcombine_s8(low, vshrn_n_s16(a, n))
#define vshrn_high_n_u32(low, a, n) vcombine_u16(low, vshrn_n_u32(a, n))
#define vshrn_high_n_s32(low, a, n) vcombine_s16(low, vshrn_n_s32(a, n))
#define vrshrn_high_n_u16(low, a, n) vcombine_u8(low, vrshrn_n_u16(a, n))
#define vrshrn_high_n_s16(low, a, n) vcombine_s8(low, vrshrn_n_s16(a, n))
#define vrshrn_high_n_u32(low, a, n) vcombine_u16(low, vrshrn_n_u32(a, n))
#define vrshrn_high_n_s32(low, a, n) vcombine_s16(low, vrshrn_n_s32(a, n))
#define vqshrn_high_n_u16(low, a, n) vcombine_u8(low, vqshrn_n_u16(a, n))
#define vqshrn_high_n_s16(low, a, n) vcombine_s8(low, vqshrn_n_s16(a, n))
#define vqshrn_high_n_u32(low, a, n) vcombine_u16(low, vqshrn_n_u32(a, n))
#define vqshrn_high_n_s32(low, a, n) vcombine_s16(low, vqshrn_n_s32(a, n))
#define vqrshrn_high_n_u16(low, a, n) vcombine_u8(low, vqrshrn_n_u16(a, n))
#define vqrshrn_high_n_s16(low, a, n) vcombine_s8(low, vqrshrn_n_s16(a, n))
#define vqrshrn_high_n_u32(low, a, n) vcombine_u16(low, vqrshrn_n_u32(a, n))
#define vqrshrn_high_n_s32(low, a, n) vcombine_s16(low, vqrshrn_n_s32(a, n))
#define vqshrun_high_n_s16(low, a, n) vcombine_u8(low, vqshrun_n_s16(a, n))
#define vqshrun_high_n_s32(low, a, n) vcombine_u16(low, vqshrun_n_s32(a, n))
#define vqrshrun_high_n_s16(low, a, n) vcombine_u8(low, vqrshrun_n_s16(a, n))
#define vqrshrun_high_n_s32(low, a, n) vcombine_u16(low, vqrshrun_n_s32(a, n))

/* ---- Permutes and sums across lanes ---- */

#define FVI_PERMUTE(op, n, vector)                                                                 \
    FVI_INLINE vector op##1q_##n(vector a, vector b)                                               \
    {                                                                                              \
        return op##q_##n(a, b).val[0];                                                             \
    }                                                                                              \
    FVI_INLINE vector op##2q_##n(vector a, vector b)                                               \
    {                                                                                              \
        return op##q_##n(a, b).val[1];                                                             \
    }
#define FVI_PAIRWISE(op, n, element, half, vector)                                                 \
    FVI_INLINE vector vp##op##q_##n(vector a, vector b)                                            \
    {                                                                                              \
        return vcombine_##n(vp##op##_##n(vget_low_##n(a), vget_high_##n(a)),                       \
                            vp##op##_##n(vget_low_##n(b), vget_high_##n(b)));                      \
    }                                                                                              \
    FVI_INLINE element v##op##vq_##n(vector a)                                                     \
    {                                                                                              \
        half folded = vp##op##_##n(vget_low_##n(a), vget_high_##n(a));                             \
        FVI_UNROLL                                                                                 \
        for (size_t bytes = sizeof(element); bytes < 8; bytes *= 2)                                \
            folded = vp##op##_##n(folded, folded);                                                 \
        return vget_lane_##n(folded, 0);                                                           \
    }
#define FVI_LANES(n, element, half, vector)                                                        \
    FVI_PERMUTE(vzip, n, vector)                                                                   \
    FVI_PERMUTE(vuzp, n, vector)                                                                   \
    FVI_PERMUTE(vtrn, n, vector)                                                                   \
    FVI_PAIRWISE(add, n, element, half, vector)                                                    \
    FVI_PAIRWISE(max, n, element, half, vector)                                                    \
    FVI_PAIRWISE(min, n, element, half, vector)

FVI_LANES(u8, uint8_t, uint8x8_t, uint8x16_t)
FVI_LANES(s8, int8_t, int8x8_t, int8x16_t)
FVI_LANES(u16, uint16_t, uint16x4_t, uint16x8_t)
FVI_LANES(s16, int16_t, int16x4_t, int16x8_t)
FVI_LANES(u32, uint32_t, uint32x2_t, uint32x4_t)
FVI_LANES(s32, int32_t, int32x2_t, int32x4_t)
FVI_LANES(f32, float, float32x2_t, float32x4_t)

/* NOLINTEND(bugprone-macro-parentheses) */

FVI_INLINE uint64x2_t vzip1q_u64(uint64x2_t a, uint64x2_t b)
{
    return vcombine_u64(vget_low_u64(a), vget_low_u64(b));
}

FVI_INLINE uint64x2_t vzip2q_u64(uint64x2_t a, uint64x2_t b)
{
    return vcombine_u64(vget_high_u64(a), vget_high_u64(b));
}

FVI_INLINE uint64_t vaddvq_u64(uint64x2_t a)
{
    return vgetq_lane_u64(a, 0) + vgetq_lane_u64(a, 1);
}

FVI_INLINE int64x2_t vpaddq_s64(int64x2_t a, int64x2_t b)
{
    return vcombine_s64(vadd_s64(vget_low_s64(a), vget_high_s64(a)),
                        vadd_s64(vget_low_s64(b), vget_high_s64(b)));
}

FVI_INLINE int64_t vaddvq_s64(int64x2_t a)
{
    return vgetq_lane_s64(a, 0) + vgetq_lane_s64(a, 1);
}

FVI_INLINE uint64_t vaddlvq_u32(uint32x4_t a)
{
    return vaddvq_u64(vpaddlq_u32(a));
}

FVI_INLINE int64_t vaddlvq_s32(int32x4_t a)
{
    return vaddvq_s64(vpaddlq_s32(a));
}

FVI_INLINE uint32_t vaddlvq_u16(uint16x8_t a)
{
    return vaddvq_u32(vpaddlq_u16(a));
}

FVI_INLINE uint16_t vaddlvq_u8(uint8x16_t a)
{
    return vaddvq_u16(vpaddlq_u8(a));
}

/* ---- Table lookups, eight indices and at most 32 bytes at a time ---- */

/* A union keeps the vectors in their registers; GCC copies halves that are extracted singly. */
FVI_INLINE uint8x8x2_t fvi_make_table_16(uint8x16_t a)
{
    union {
        uint8x16_t vector;
        uint8x8x2_t halves;
    } table = {a};
    return table.halves;
}

FVI_INLINE uint8x8x4_t fvi_make_table_32(uint8x16_t a, uint8x16_t b)
{
    union {
        uint8x16x2_t vectors;
        uint8x8x4_t halves;
    } table = {{{a, b}}};
    return table.halves;
}

FVI_INLINE uint8x8_t vqtbl1_u8(uint8x16_t table, uint8x8_t index)
{
    return vtbl2_u8(fvi_make_table_16(table), index);
}

FVI_INLINE uint8x8_t vqtbl2_u8(uint8x16x2_t table, uint8x8_t index)
{
    return vtbl4_u8(fvi_make_table_32(table.val[0], table.val[1]), index);
}

FVI_INLINE uint8x16_t vqtbl1q_u8(uint8x16_t table, uint8x16_t index)
{
    return vcombine_u8(vqtbl1_u8(table, vget_low_u8(index)), vqtbl1_u8(table, vget_high_u8(index)));
}

FVI_INLINE uint8x16_t vqtbl2q_u8(uint8x16x2_t table, uint8x16_t index)
{
    return vcombine_u8(vqtbl2_u8(table, vget_low_u8(index)), vqtbl2_u8(table, vget_high_u8(index)));
}

FVI_INLINE uint8x16_t vqtbx1q_u8(uint8x16_t other, uint8x16_t table, uint8x16_t index)
{
    uint8x8x2_t halves = fvi_make_table_16(table);
    return vcombine_u8(vtbx2_u8(vget_low_u8(other), halves, vget_low_u8(index)),
                       vtbx2_u8(vget_high_u8(other), halves, vget_high_u8(index)));
}

FVI_INLINE uint8x16_t vqtbx2q_u8(uint8x16_t other, uint8x16x2_t table, uint8x16_t index)
{
    uint8x8x4_t quarters = fvi_make_table_32(table.val[0], table.val[1]);
    return vcombine_u8(vtbx4_u8(vget_low_u8(other), quarters, vget_low_u8(index)),
                       vtbx4_u8(vget_high_u8(other), quarters, vget_high_u8(index)));
}

FVI_INLINE uint8x16_t vqtbl3q_u8(uint8x16x3_t table, uint8x16_t index)
{
    return vqtbx1q_u8(vqtbl2q_u8((uint8x16x2_t){{table.val[0], table.val[1]}}, index), table.val[2],
                      vsubq_u8(index, vdupq_n_u8(32)));
}

FVI_INLINE uint8x16_t vqtbl4q_u8(uint8x16x4_t table, uint8x16_t index)
{
    return vqtbx2q_u8(vqtbl2q_u8((uint8x16x2_t){{table.val[0], table.val[1]}}, index),
                      (uint8x16x2_t){{table.val[2], table.val[3]}},
                      vsubq_u8(index, vdupq_n_u8(32)));
}

FVI_INLINE uint8x16_t vqtbx4q_u8(uint8x16_t other, uint8x16x4_t table, uint8x16_t index)
{
    return vqtbx2q_u8(vqtbx2q_u8(other, (uint8x16x2_t){{table.val[0], table.val[1]}}, index),
                      (uint8x16x2_t){{table.val[2], table.val[3]}},
                      vsubq_u8(index, vdupq_n_u8(32)));
}

/* ---- Arithmetic ---- */

/* GCC orders floats lane by lane, at ten times the cost, since NEON flushes subnormals. Its test
 * for equality is a vector instruction, and the maximum of a NaN equals nothing. */
#ifndef __clang__
FVI_INLINE uint32x4_t fvi_compare_floats_ge(float32x4_t a, float32x4_t b)
{
    return vceqq_f32(vmaxq_f32(a, b), a);
}

FVI_INLINE uint32x4_t fvi_compare_floats_gt(float32x4_t a, float32x4_t b)
{
    return vbicq_u32(fvi_compare_floats_ge(a, b), vceqq_f32(a, b));
}

#define vcgeq_f32(a, b) fvi_compare_floats_ge(a, b)
#define vcgtq_f32(a, b) fvi_compare_floats_gt(a, b)
#define vcleq_f32(a, b) fvi_compare_floats_ge(b, a)
#define vcltq_f32(a, b) fvi_compare_floats_gt(b, a)
#endif

/* Flipping the sign bit maps signed order onto unsigned order. */
FVI_INLINE int16x8_t vuqaddq_s16(int16x8_t a, uint16x8_t b)
{
    uint16x8_t sign = vdupq_n_u16(0x8000);
    return (int16x8_t)veorq_u16(vqaddq_u16(veorq_u16((uint16x8_t)a, sign), b), sign);
}

/* These two go lane by lane through the floating-point unit: exact, and slow. */
FVI_INLINE float32x4_t vdivq_f32(float32x4_t a, float32x4_t b)
{
    return (float32x4_t){a[0] / b[0], a[1] / b[1], a[2] / b[2], a[3] / b[3]};
}

FVI_INLINE float32x4_t vsqrtq_f32(float32x4_t a)
{
    return (float32x4_t){__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]),
                         __builtin_sqrtf(a[3])};
}

/* Rounds down: truncation, minus 1 where that rounded up. */
FVI_INLINE int32x4_t vcvtmq_s32_f32(float32x4_t a)
{
    int32x4_t truncated = vcvtq_s32_f32(a);
    return vqaddq_s32(truncated, (int32x4_t)vcgtq_f32(vcvtq_f32_s32(truncated), a));
}
