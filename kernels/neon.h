/* Kernels are written with AArch64's intrinsics; armv7.h supplies those that Armv7 lacks.
 * A C cast reinterprets one vector type as another of the same size. */
#pragma once

#include "reference/kernel.h"

#include <arm_neon.h>

#ifndef __aarch64__
#include "kernels/armv7.h"
#endif

/* Goes before a kernel whose statements are written in the order that suits an in-order core, and
 * keeps GCC from gathering its loads into runs. Their order is tuned with `scripts/bench
 * --listing`.
 */
#if defined(__aarch64__) && !defined(__clang__)
#if __GNUC__ >= 14 /* these would carry vectors' halves and several pointers through each loop */
#define FVI_NEWER_OPTIONS , "no-tree-pre", "no-ivopts"
#else
#define FVI_NEWER_OPTIONS
#endif
#define FVI_ORDER_OPTIONS                                                                          \
    "no-schedule-insns", "no-schedule-insns2", "no-schedule-fusion", "no-tree-ter",                \
        "no-tree-reassoc", "no-tree-sink", "rename-registers" FVI_NEWER_OPTIONS
#define FVI_IN_ORDER __attribute__((optimize(FVI_ORDER_OPTIONS)))
/* The same, where many rows share an offset: GCC would otherwise advance a pointer for each. */
#define FVI_IN_ORDER_INDEXED __attribute__((optimize(FVI_ORDER_OPTIONS, "no-ivopts")))
/* GCC moves the low half of a vector out of a loop as a copy, which takes another register. */
#define FVI_HOISTING_OPTIONS "no-tree-loop-im", "no-move-loop-invariants", "no-tree-pre", "no-gcse"
#define FVI_NO_HOISTING __attribute__((optimize(FVI_HOISTING_OPTIONS, "rename-registers")))
#define FVI_IN_ORDER_NO_HOISTING                                                                   \
    __attribute__((optimize(FVI_ORDER_OPTIONS, FVI_HOISTING_OPTIONS, "no-code-hoisting")))
/* For a kernel that spills if it is scheduled before its registers are allocated. */
#define FVI_SCHEDULE_LATE __attribute__((optimize("no-schedule-insns", "rename-registers")))
/* Any other GCC options. */
#define FVI_AARCH64_OPTIONS(...) __attribute__((optimize(__VA_ARGS__)))
#else
#define FVI_AARCH64_OPTIONS(...)
#define FVI_IN_ORDER
#define FVI_IN_ORDER_INDEXED
#define FVI_NO_HOISTING
#define FVI_IN_ORDER_NO_HOISTING
#define FVI_SCHEDULE_LATE
#endif

/* GCC options for a kernel that would otherwise spill on Armv7, which has half the registers. */
#if defined(__aarch64__) || defined(__clang__)
#define FVI_ARMV7_OPTIONS(...)
#else
#define FVI_ARMV7_OPTIONS(...) __attribute__((optimize(__VA_ARGS__)))
#endif
#define FVI_ARMV7_SCHEDULE_LATE FVI_ARMV7_OPTIONS("no-schedule-insns")

/* An unrolled loop. Taking each step for several vectors before the next hides its latency. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `index` */
#define FVI_EACH(index, count)                                                                     \
    FVI_UNROLL                                                                                     \
    for (size_t index = 0; (index) < (count); (index)++)

/* The low and the high bytes of sixteen 16-bit lanes. One unzip costs less than two narrowings. */
FVI_INLINE uint8x16_t fvi_unzip_low_bytes(uint16x8_t first, uint16x8_t second)
{
    return vuzp1q_u8((uint8x16_t)first, (uint8x16_t)second);
}

FVI_INLINE uint8x16_t fvi_unzip_high_bytes(uint16x8_t first, uint16x8_t second)
{
    return vuzp2q_u8((uint8x16_t)first, (uint8x16_t)second);
}

/* The same for eight 32-bit lanes. */
FVI_INLINE uint16x8_t fvi_unzip_low_halves(uint32x4_t first, uint32x4_t second)
{
    return vuzp1q_u16((uint16x8_t)first, (uint16x8_t)second);
}

FVI_INLINE uint16x8_t fvi_unzip_high_halves(uint32x4_t first, uint32x4_t second)
{
    return vuzp2q_u16((uint16x8_t)first, (uint16x8_t)second);
}

/* Whether any lane of a comparison's result is set. */
FVI_INLINE bool fvi_has_set_lane(uint32x4_t mask)
{
    return vget_lane_u64((uint64x1_t)vmovn_u32(mask), 0) != 0;
}

/* Sixteen bytes as 16-bit lanes. Zips run on both of an A76's pipes, and UXTL only on one. */
FVI_INLINE uint16x8x2_t fvi_widen_u8(uint8x16_t bytes)
{
#ifdef __aarch64__
    uint8x16_t zero = vdupq_n_u8(0);
    return (uint16x8x2_t){{(uint16x8_t)vzip1q_u8(bytes, zero), (uint16x8_t)vzip2q_u8(bytes, zero)}};
#else
    return (uint16x8x2_t){{vmovl_u8(vget_low_u8(bytes)), vmovl_high_u8(bytes)}};
#endif
}

/* Eight 16-bit lanes as floats, without the slow converter: 0x4B000000 + n is the float 2²³ + n. */
FVI_INLINE float32x4x2_t fvi_convert_u16_minus(uint16x8_t lanes, float subtrahend)
{
    uint16x8_t exponent = vdupq_n_u16(0x4B00);
    float32x4_t offset = vdupq_n_f32(0x1p23f + subtrahend);
    return (float32x4x2_t){{vsubq_f32((float32x4_t)vzip1q_u16(lanes, exponent), offset),
                            vsubq_f32((float32x4_t)vzip2q_u16(lanes, exponent), offset)}};
}

FVI_INLINE float32x4x2_t fvi_convert_u16_to_f32(uint16x8_t lanes)
{
    return fvi_convert_u16_minus(lanes, 0);
}

/* Flipping the sign bit raises a lane by 2¹⁵. */
FVI_INLINE float32x4x2_t fvi_convert_s16_to_f32(int16x8_t lanes)
{
    return fvi_convert_u16_minus(veorq_u16((uint16x8_t)lanes, vdupq_n_u16(0x8000)), 0x1p15f);
}

FVI_INLINE void fvi_store_vectors(void *dst, const uint8x16_t *vectors, size_t count)
{
    FVI_UNROLL
    for (size_t i = 0; i < count; i++)
        vst1q_u8((uint8_t *)dst + 16 * i, vectors[i]);
}

/* A pointwise kernel of two inputs and an output with elements of one size: dst = apply(a, b), for
 * `vector_count` vectors per iteration. All are loaded before any is stored, since the compiler
 * cannot move a load past a store and an in-order core would stall on each result. */
FVI_INLINE void fvi_map_pairs(const fvi_kernel_args *args, size_t element_bytes,
                              size_t vector_count, uint8x16_t (*apply)(uint8x16_t a, uint8x16_t b))
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * element_bytes;
    for (; dst < end; a += 16 * vector_count, b += 16 * vector_count, dst += 16 * vector_count) {
        uint8x16_t results[8];
        FVI_UNROLL
        for (size_t i = 0; i < vector_count; i++)
            results[i] = apply(vld1q_u8(a + 16 * i), vld1q_u8(b + 16 * i));
        fvi_store_vectors(dst, results, vector_count);
    }
}

/* Consecutive vectors, as the tables of TBL. */
FVI_INLINE uint8x16x2_t fvi_load_32(const uint8_t *bytes)
{
#ifdef __aarch64__
    return vld1q_u8_x2(bytes);
#else
    return (uint8x16x2_t){{vld1q_u8(bytes), vld1q_u8(bytes + 16)}};
#endif
}

FVI_INLINE uint8x16x4_t fvi_load_64(const uint8_t *bytes)
{
#ifdef __aarch64__
    return vld1q_u8_x4(bytes);
#else
    return (uint8x16x4_t){
        {vld1q_u8(bytes), vld1q_u8(bytes + 16), vld1q_u8(bytes + 32), vld1q_u8(bytes + 48)}};
#endif
}

/* A pair as two stores, which need no neighbouring registers and so no moves. */
FVI_INLINE void fvi_store_halves(void *dst, uint16x8x2_t pair)
{
    vst1q_u16(dst, pair.val[0]);
    vst1q_u16((uint16_t *)dst + 8, pair.val[1]);
}

/* The same in one instruction, where GCC would leave two stores with indexed addresses apart. */
FVI_INLINE void fvi_store_pair(void *dst, uint16x8x2_t pair)
{
#ifdef __aarch64__
    vst1q_u16_x2(dst, pair);
#else
    fvi_store_halves(dst, pair);
#endif
}

/* Loads a vector and advances `src`. GCC turns a run of these into offsets from one register. */
FVI_INLINE uint8x16_t fvi_load_next(const uint8_t **src)
{
    *src += 16;
    return vld1q_u8(*src - 16);
}

FVI_INLINE uint16x8x2_t fvi_load_pair(const uint16_t *src)
{
    return (uint16x8x2_t){{vld1q_u16(src), vld1q_u16(src + 8)}};
}

/* Sums and differences of sixteen bytes, and of sixteen 16-bit lanes, which wrap. */
FVI_INLINE uint16x8x2_t fvi_add_wide(uint8x16_t a, uint8x16_t b)
{
    return (uint16x8x2_t){{vaddl_u8(vget_low_u8(a), vget_low_u8(b)), vaddl_high_u8(a, b)}};
}

FVI_INLINE uint16x8x2_t fvi_subtract_wide(uint8x16_t a, uint8x16_t b)
{
    return (uint16x8x2_t){{vsubl_u8(vget_low_u8(a), vget_low_u8(b)), vsubl_high_u8(a, b)}};
}

FVI_INLINE uint16x8x2_t fvi_add_pairs(uint16x8x2_t a, uint16x8x2_t b)
{
    return (uint16x8x2_t){{vaddq_u16(a.val[0], b.val[0]), vaddq_u16(a.val[1], b.val[1])}};
}

FVI_INLINE uint16x8x2_t fvi_subtract_pairs(uint16x8x2_t a, uint16x8x2_t b)
{
    return (uint16x8x2_t){{vsubq_u16(a.val[0], b.val[0]), vsubq_u16(a.val[1], b.val[1])}};
}

FVI_INLINE uint16x8x2_t fvi_multiply_bytes_wide(uint8x16_t a, uint8x16_t b)
{
    return (uint16x8x2_t){{vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b)}};
}

FVI_INLINE uint16x8x2_t fvi_add_product(uint16x8x2_t sum, uint8x16_t bytes, uint8x16_t tap)
{
    return (uint16x8x2_t){{vmlal_u8(sum.val[0], vget_low_u8(bytes), vget_low_u8(tap)),
                           vmlal_high_u8(sum.val[1], bytes, tap)}};
}

/* sum + value·factor, for a factor that is a power of two. The product is exact, so fusing it
 * changes no result. */
FVI_INLINE float32x4_t fvi_add_exact_product(float32x4_t sum, float32x4_t value, float factor)
{
#ifdef __aarch64__
    return vfmaq_n_f32(sum, value, factor);
#else
    return vmlaq_f32(sum, value, vdupq_n_f32(factor));
#endif
}

/* Eight elements from element `i` of a row of U8, U16, S16 or F32. */
FVI_INLINE float32x4x2_t fvi_load_floats(const void *row, size_t i, fv_type type)
{
    if (type == FV_U8)
        return fvi_convert_u16_to_f32(vmovl_u8(vld1_u8((const uint8_t *)row + i)));
    if (type == FV_U16)
        return fvi_convert_u16_to_f32(vld1q_u16((const uint16_t *)row + i));
    if (type == FV_F32)
        return (float32x4x2_t){
            {vld1q_f32((const float *)row + i), vld1q_f32((const float *)row + i + 4)}};
    return fvi_convert_s16_to_f32(vld1q_s16((const int16_t *)row + i));
}

/* Eight elements, as fvi_store_float() stores them. */
FVI_INLINE void fvi_store_floats(void *row, size_t i, fv_type type, float32x4x2_t values)
{
    float32x4_t offset = vdupq_n_f32(type == FV_S16 ? 32768.5f : 0.5f);
    uint16x8_t integers =
        vqmovn_high_u32(vqmovn_u32(vcvtq_u32_f32(vaddq_f32(values.val[0], offset))),
                        vcvtq_u32_f32(vaddq_f32(values.val[1], offset)));
    if (type == FV_U8) {
        vst1_u8((uint8_t *)row + i, vqmovn_u16(integers));
    } else if (type == FV_F32) {
        vst1q_f32((float *)row + i, values.val[0]);
        vst1q_f32((float *)row + i + 4, values.val[1]);
    } else {
        vst1q_u16((uint16_t *)row + i,
                  veorq_u16(integers, vdupq_n_u16(type == FV_S16 ? 0x8000 : 0)));
    }
}
