/* A cursor reads maps and curves one block at a time, into 32-bit lanes of this form:
 *
 *     curve          the sum of fvi_curve in Q24, relative to `origin`, by forward differences
 *     bilinear map   the bits of the float coordinate + 1.5·2¹⁵, which end in its value in Q8
 *     nearest map    the bits of the float coordinate + 1.5·2²³, which end in its nearest integer
 *
 * Results are exact within FVI_INT16_COORDINATE_LIMIT of 0; larger values and NaN stay outside that
 * range. For nearest sampling, a map's negative tie is rounded one pixel too low. */
#pragma once

#include "kernels/geometry/bilinear.h"

/* One axis of a block, as pixels 0 to 3 and 4 to 7. */
typedef struct {
    int32x4_t half[2];
    uint32x4_t bits[2]; /* of a map's entries before the bias */
} fvi_raw_coordinates;

typedef struct {
    fvi_coordinate_kind kind;
    bool is_nearest;
    const float *maps[2];
    fvi_raw_coordinates sum[2], step[2]; /* forward differences, eight pixels apart */
    int32x4_t second_difference[2];
    int16x8_t origin[2];
} fvi_cursor;

/* Sets lanes if any of two blocks' floats is not from 0 to below `limit`. As unsigned integers,
 * negative floats and NaN exceed every valid coordinate. */
FVI_INLINE uint32x4_t fvi_find_outside_entries(const uint32x4_t first[2],
                                               const uint32x4_t second[2], float32x4_t limit)
{
    return vcgeq_u32(vmaxq_u32(vmaxq_u32(first[0], first[1]), vmaxq_u32(second[0], second[1])),
                     (uint32x4_t)limit);
}

/* The count of pixels from `first`, up to `count`, that one cursor can read: it ends with its
 * span. */
FVI_INLINE size_t fvi_get_cursor_count(fvi_coordinate_kind kind, const fvi_coordinates *coordinates,
                                       size_t first, size_t count)
{
    size_t span = (size_t)1 << coordinates->span_shift, remaining = span - (first & (span - 1));
    return fvi_is_map(kind) || count < remaining ? count : remaining;
}

FVI_INLINE fvi_cursor fvi_make_cursor(fvi_coordinate_kind kind, bool is_nearest,
                                      const fvi_coordinates *coordinates, size_t first)
{
    fvi_cursor cursor = {.kind = kind, .is_nearest = is_nearest};
    if (fvi_is_map(kind)) {
        cursor.maps[0] = coordinates->map_x + first * (kind == FVI_FROM_PAIRS ? 2 : 1);
        cursor.maps[1] = kind == FVI_FROM_PAIRS ? NULL : coordinates->map_y + first;
        return cursor;
    }
    int span = 1 << coordinates->span_shift;
    int32x4_t start = vdupq_n_s32(((int)first & (span - 1)) - span / 2);
    FVI_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const fvi_curve *curve = &coordinates->curves[first >> coordinates->span_shift][axis];
        int32x4_t slope = vdupq_n_s32(curve->slope_q24),
                  quadratic = vdupq_n_s32(curve->quadratic_q24);
        FVI_UNROLL
        for (int half = 0; half < 2; half++) {
            int32x4_t i =
                vaddq_s32(start, half ? (int32x4_t){4, 5, 6, 7} : (int32x4_t){0, 1, 2, 3});
            int32x4_t chord = kind == FVI_FROM_LINES ? slope : vmlaq_s32(slope, quadratic, i);
            cursor.sum[axis].half[half] = vmlaq_s32(vdupq_n_s32(curve->start_q24), chord, i);
            if (kind == FVI_FROM_CURVES) /* slope + quadratic·(2i + 8) */
                chord = vmlaq_s32(chord, quadratic, vaddq_s32(i, vdupq_n_s32(FVI_BLOCK)));
            cursor.step[axis].half[half] = vshlq_n_s32(chord, 3);
        }
        cursor.second_difference[axis] = vshlq_n_s32(quadratic, 7);
        cursor.origin[axis] = vdupq_n_s16((int16_t)fvi_clamp(curve->origin, -20000, 20000));
    }
    return cursor;
}

FVI_INLINE float32x4_t fvi_get_cursor_bias(const fvi_cursor *cursor)
{
    return vdupq_n_f32(cursor->is_nearest ? 0x1.8p23F : 0x1.8p15F);
}

/* For nearest sampling. Adding the bias rounds ties to even; setting the last mantissa bit first
 * makes a tie round away from 0, and changes no other result. */
FVI_INLINE uint32x4_t fvi_break_ties(const fvi_cursor *cursor, float32x4_t value)
{
    return cursor->is_nearest ? vorrq_u32((uint32x4_t)value, vdupq_n_u32(1)) : (uint32x4_t)value;
}

/* Four entries of a map. */
FVI_INLINE float32x4x2_t fvi_load_map_entries(fvi_cursor *cursor)
{
    const float *x = cursor->maps[0], *y = cursor->maps[1];
    cursor->maps[0] += cursor->kind == FVI_FROM_PAIRS ? 8 : 4;
    if (cursor->kind == FVI_FROM_PAIRS)
        return vld2q_f32(x);
    cursor->maps[1] += 4;
    return (float32x4x2_t){{vld1q_f32(x), vld1q_f32(y)}};
}

/* Returns x and y of the next eight pixels. */
FVI_INLINE void fvi_advance_cursor(fvi_cursor *cursor, fvi_raw_coordinates raw[2])
{
    FVI_UNROLL
    for (int half = 0; half < 2; half++) {
        if (fvi_is_map(cursor->kind)) {
            float32x4x2_t entries = fvi_load_map_entries(cursor);
            FVI_UNROLL
            for (int axis = 0; axis < 2; axis++) {
                raw[axis].bits[half] = fvi_break_ties(cursor, entries.val[axis]);
                raw[axis].half[half] = (int32x4_t)vaddq_f32((float32x4_t)raw[axis].bits[half],
                                                            fvi_get_cursor_bias(cursor));
            }
            continue;
        }
        FVI_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            /* Unsigned, since the sums wrap once the span is over. */
            int32x4_t *sum = &cursor->sum[axis].half[half], *step = &cursor->step[axis].half[half];
            raw[axis].half[half] = *sum;
            *sum = (int32x4_t)vaddq_u32((uint32x4_t)*sum, (uint32x4_t)*step);
            if (cursor->kind == FVI_FROM_CURVES)
                *step = (int32x4_t)vaddq_u32((uint32x4_t)*step,
                                             (uint32x4_t)cursor->second_difference[axis]);
        }
    }
}

/* Whether fvi_get_low_bits() gives integer pixels rather than Q8. */
FVI_INLINE bool fvi_has_integer_lanes(const fvi_cursor *cursor)
{
    return cursor->is_nearest && fvi_is_map(cursor->kind);
}

/* 16 bits of each coordinate: of a map, the lowest; of a curve, its signed Q8 offset from
 * `origin`. */
FVI_INLINE uint16x8_t fvi_get_low_bits(const fvi_cursor *cursor, fvi_raw_coordinates raw)
{
    uint32x4_t first = (uint32x4_t)raw.half[0], second = (uint32x4_t)raw.half[1];
    return fvi_is_map(cursor->kind) ? fvi_unzip_low_halves(first, second)
                                    : fvi_unzip_high_halves(first, second);
}

/* ⌊coordinate⌋, saturated to S16. */
FVI_INLINE int16x8_t fvi_get_integer_pixels(const fvi_cursor *cursor, fvi_raw_coordinates raw,
                                            int axis)
{
    if (!fvi_is_map(cursor->kind))
        return vsraq_n_s16(cursor->origin[axis], (int16x8_t)fvi_get_low_bits(cursor, raw), 8);
    int32x4_t first = vqsubq_s32(raw.half[0], (int32x4_t)fvi_get_cursor_bias(cursor));
    int32x4_t second = vqsubq_s32(raw.half[1], (int32x4_t)fvi_get_cursor_bias(cursor));
    return cursor->is_nearest ? vqmovn_high_s32(vqmovn_s32(first), second)
                              : vqshrn_high_n_s32(vqshrn_n_s32(first, 8), second, 8);
}

/* Stores the fractions of sixteen pixels, from the low bits of two blocks. */
FVI_INLINE void fvi_store_fractions(const uint16x8_t x[2], const uint16x8_t y[2],
                                    fvi_fractions *fractions, size_t first)
{
    vst1q_s8(fractions->centered_x + first,
             (int8x16_t)veorq_u8(fvi_unzip_low_bytes(x[0], x[1]), vdupq_n_u8(128)));
    vst1q_u8(fractions->y + first, fvi_unzip_low_bytes(y[0], y[1]));
}

/* Adds y·stride_bytes to the horizontal offsets. */
FVI_INLINE void fvi_store_offsets(int32x4_t low_x_offsets, int32x4_t high_x_offsets, int16x8_t y,
                                  int16_t stride_bytes, int32_t *offsets)
{
    vst1q_s32(offsets, vmlal_n_s16(low_x_offsets, vget_low_s16(y), stride_bytes));
    vst1q_s32(offsets + 4, vmlal_high_n_s16(high_x_offsets, y, stride_bytes));
}

/* Calls `function(kind, nearest, ...)` with constants for the job's maps or curves. */
#define FVI_FOR_CURSOR_KIND(function, is_nearest, job, ...)                                        \
    ((job)->coordinates->kind == FVI_FROM_PLANES                                                   \
         ? function(FVI_FROM_PLANES, is_nearest, job, __VA_ARGS__)                                 \
     : (job)->coordinates->kind == FVI_FROM_PAIRS                                                  \
         ? function(FVI_FROM_PAIRS, is_nearest, job, __VA_ARGS__)                                  \
     : (job)->coordinates->kind == FVI_FROM_LINES                                                  \
         ? function(FVI_FROM_LINES, is_nearest, job, __VA_ARGS__)                                  \
         : function(FVI_FROM_CURVES, is_nearest, job, __VA_ARGS__))
