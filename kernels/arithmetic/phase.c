/* NEON gradient phase; reference/arithmetic/phase.h has the method. After normalisation every
 * value is a byte, but for the product of `smaller` and a reciprocal, which is under 2¹⁵. */
#include "reference/arithmetic/phase.h"
#include "kernels/arithmetic/roots.h"
#include "reference/arithmetic/polar.h"

/* Sixteen gradients: their absolute values, shifted up until the larger has its top bit set, and
 * their signs in the top bits of the other two. */
typedef struct {
    uint16x8_t x[2], y[2];
    uint8x16_t sign_x, sign_y;
} scaled_gradients;

/* Thirty-two gradients, as loaded. */
typedef struct {
    int16x8_t x[4], y[4];
} gradient_block;

/* Loads one of their eight vectors, or none if `index` is 8 or more. */
FVI_INLINE void load_gradients(gradient_block *block, const int16_t *gx, const int16_t *gy,
                               size_t index)
{
    if (index < 8)
        (index % 2 ? block->y : block->x)[index / 2] =
            vld1q_s16((index % 2 ? gy : gx) + index / 2 * 8);
}

/* Sixteen gradients, folded into the first octant. |angle − pivot| reflects an angle, or leaves it
 * unchanged if the pivot is 0. */
typedef struct {
    uint8x16_t smaller, larger, reciprocal;
    uint8x16_t steep_pivot, reflection_pivot;
    uint8x16_t is_y_negative; /* a mask, for signed phases */
} octant_gradients;

/* The conversion of folded gradients to angles, in dependent steps that can be interleaved with
 * other work. */
typedef struct {
    const uint8x16x2_t *corrections;
    octant_gradients folded[2];
    uint16x8x2_t products[2];
    uint8x16_t ratios[2], angles[2];
} pending_angles;

enum { ANGLE_STEP_COUNT = 9, INTERLEAVED_STEP_COUNT = 8 };

/* Takes one step, from 0 to ANGLE_STEP_COUNT − 1, for each vector. */
FVI_INLINE void advance_angles(pending_angles *pending, size_t vector_count, size_t step,
                               bool is_unsigned)
{
    FVI_EACH (v, vector_count) {
        const octant_gradients *folded = &pending->folded[v];
        uint8x16_t *ratio = &pending->ratios[v], *angle = &pending->angles[v];
        if (step == 0)
            pending->products[v] = fvi_multiply_bytes_wide(folded->smaller, folded->reciprocal);
        if (step == 1)
            *ratio = fvi_unzip_high_bytes(pending->products[v].val[0], pending->products[v].val[1]);
        if (step == 2)
            *angle = vshrq_n_u8(*ratio, 2);
        if (step == 3)
            *angle = vqtbl2q_u8(*pending->corrections, *angle);
        if (step == 4)
            *angle = (uint8x16_t)vhaddq_s8((int8x16_t)*angle, (int8x16_t)*ratio);
        if (step == 5)
            *angle = vabdq_u8(*angle, folded->steep_pivot);
        if (step == 6)
            *angle = vabdq_u8(*angle, folded->reflection_pivot);
        if (step == 7 && !is_unsigned)
            *angle = veorq_u8(*angle, folded->is_y_negative);
        if (step == 8 && !is_unsigned)
            *angle = vsubq_u8(*angle, folded->is_y_negative);
    }
}

FVI_INLINE void finish_angles(pending_angles *pending, size_t vector_count, size_t first_step,
                              bool is_unsigned, uint8_t *dst)
{
    FVI_EACH (i, ANGLE_STEP_COUNT - first_step)
        advance_angles(pending, vector_count, first_step + i, is_unsigned);
    fvi_store_vectors(dst, pending->angles, vector_count);
}

/* Loads the vectors from index `loaded_count`, which is at least 3, into `block`. Between its own
 * steps, takes the first INTERLEAVED_STEP_COUNT for `pending_count` vectors of `pending`. */
FVI_INLINE void scale_s16(scaled_gradients *scaled, gradient_block *block, const int16_t *gx,
                          const int16_t *gy, size_t loaded_count, pending_angles *pending,
                          size_t pending_count, bool is_unsigned)
{
    uint16x8_t x[4], y[4], leading_zeros[4];
    FVI_EACH (i, 4) {
        x[i] = (uint16x8_t)vabsq_s16(block->x[i]);
        load_gradients(block, gx, gy, loaded_count + 2 * i);
        y[i] = (uint16x8_t)vabsq_s16(block->y[i]);
        load_gradients(block, gx, gy, loaded_count + 2 * i + 1);
        if (i % 2) {
            advance_angles(pending, pending_count, i / 2, is_unsigned);
            scaled[i / 2].sign_x =
                fvi_unzip_high_bytes((uint16x8_t)block->x[i - 1], (uint16x8_t)block->x[i]);
            scaled[i / 2].sign_y =
                fvi_unzip_high_bytes((uint16x8_t)block->y[i - 1], (uint16x8_t)block->y[i]);
        }
    }
    FVI_EACH (i, 4) {
        leading_zeros[i] = vorrq_u16(x[i], y[i]);
        if (i % 2 == 0)
            advance_angles(pending, pending_count, 2 + i / 2, is_unsigned);
    }
    FVI_EACH (i, 4)
        leading_zeros[i] = vclzq_u16(leading_zeros[i]);
    FVI_EACH (i, 4) {
        advance_angles(pending, pending_count, 4 + i, is_unsigned);
        scaled[i / 2].x[i % 2] = vshlq_u16(x[i], (int16x8_t)leading_zeros[i]);
        scaled[i / 2].y[i % 2] = vshlq_u16(y[i], (int16x8_t)leading_zeros[i]);
    }
}

FVI_INLINE uint32x4_t get_exponent(uint32x4_t magnitude)
{
    return vmaxq_u32(vshrq_n_u32(magnitude, 23), vdupq_n_u32(1));
}

FVI_INLINE uint32x4_t align_significand(uint32x4_t magnitude, uint32x4_t exponent)
{
    uint32x4_t value_exponent = get_exponent(magnitude);
    uint32x4_t significand =
        vsubq_u32(magnitude, vshlq_n_u32(vsubq_u32(value_exponent, vdupq_n_u32(1)), 23));
    return vshlq_u32(significand,
                     vmaxq_s32((int32x4_t)vsubq_u32(value_exponent, exponent), vdupq_n_s32(-31)));
}

FVI_INLINE uint8x16_t unzip_top_bytes(const uint32x4_t lanes[4])
{
    return fvi_unzip_high_bytes(fvi_unzip_high_halves(lanes[0], lanes[1]),
                                fvi_unzip_high_halves(lanes[2], lanes[3]));
}

FVI_INLINE scaled_gradients scale_32(const void *gx, const void *gy, bool is_float)
{
    uint32x4_t x[4], y[4], sign_x[4], sign_y[4], top_bit = vdupq_n_u32(0x80000000u);
    FVI_EACH (i, 4) {
        sign_x[i] = (uint32x4_t)vld1q_u8((const uint8_t *)gx + 16 * i);
        sign_y[i] = (uint32x4_t)vld1q_u8((const uint8_t *)gy + 16 * i);
        x[i] =
            is_float ? vbicq_u32(sign_x[i], top_bit) : (uint32x4_t)vabsq_s32((int32x4_t)sign_x[i]);
        y[i] =
            is_float ? vbicq_u32(sign_y[i], top_bit) : (uint32x4_t)vabsq_s32((int32x4_t)sign_y[i]);
        if (is_float) {
            uint32x4_t exponent = vmaxq_u32(get_exponent(x[i]), get_exponent(y[i]));
            x[i] = align_significand(x[i], exponent);
            y[i] = align_significand(y[i], exponent);
            sign_x[i] = vcgtq_u32(sign_x[i], top_bit);
            sign_y[i] = vcgtq_u32(sign_y[i], top_bit);
        }
        int32x4_t leading_zeros = (int32x4_t)vclzq_u32(vorrq_u32(x[i], y[i]));
        x[i] = vshlq_u32(x[i], leading_zeros);
        y[i] = vshlq_u32(y[i], leading_zeros);
    }
    return (scaled_gradients){
        {fvi_unzip_high_halves(x[0], x[1]), fvi_unzip_high_halves(x[2], x[3])},
        {fvi_unzip_high_halves(y[0], y[1]), fvi_unzip_high_halves(y[2], y[3])},
        unzip_top_bytes(sign_x),
        unzip_top_bytes(sign_y)};
}

FVI_INLINE uint8x16_t is_negative(uint8x16_t bytes)
{
    return vcltq_s8((int8x16_t)bytes, vdupq_n_s8(0));
}

FVI_INLINE octant_gradients fold_to_octant(const scaled_gradients *scaled, bool is_unsigned)
{
    uint8x16_t x = fvi_unzip_high_bytes(scaled->x[0], scaled->x[1]),
               y = fvi_unzip_high_bytes(scaled->y[0], scaled->y[1]);
    uint8x16_t is_reflected =
                   is_unsigned ? veorq_u8(scaled->sign_x, scaled->sign_y) : scaled->sign_x,
               is_y_negative = is_negative(scaled->sign_y);
    uint8x16_t is_steep = vcgtq_u8(y, x), larger = vmaxq_u8(x, y);
    is_reflected = is_unsigned ? is_negative(is_reflected) : is_reflected;
    return (octant_gradients){
        .smaller = vminq_u8(x, y),
        .larger = larger,
        .steep_pivot = vandq_u8(is_steep, vdupq_n_u8(fvi_get_right_angle(is_unsigned))),
        .reflection_pivot = vandq_u8(is_reflected, vdupq_n_u8(is_unsigned ? 180 : 128)),
        .is_y_negative = is_y_negative};
}

/* Two zeros index past the reciprocals, which gives 0 and so an angle of 0. */
FVI_INLINE void start_angles(pending_angles *pending, size_t vector_count,
                             const octant_gradients *folded, uint8x16x2_t reciprocals)
{
    uint8x16_t indices[2];
    FVI_EACH (v, vector_count)
        indices[v] = vsubq_u8(folded[v].larger, vdupq_n_u8(128));
    FVI_EACH (v, vector_count)
        indices[v] = vshrq_n_u8(indices[v], 2);
    FVI_EACH (v, vector_count) {
        pending->folded[v] = folded[v];
        pending->folded[v].reciprocal = vqtbl2q_u8(reciprocals, indices[v]);
    }
}

/* Loads thirty-two gradients into `block`, and stores their L2 magnitudes but the last eight, which
 * it returns. Single stores are free after vector operations. */
FVI_INLINE uint16x8_t compute_magnitudes(gradient_block *block, const int16_t *gx,
                                         const int16_t *gy, uint16_t *dst)
{
    fvi_pending_roots pending = {0};
    FVI_EACH (k, 4) /* early, since no earlier roots hide the latency of these loads */
        load_gradients(block, gx, gy, k);
    fvi_advance_roots(&pending, block->x, block->y, gx, gy);
    uint16x8x2_t first = fvi_advance_roots(&pending, block->x + 2, block->y + 2, gx + 16, gy + 16);
    vst1q_u16(dst, first.val[0]);
    uint16x8x2_t last = fvi_finish_roots(&pending);
    vst1q_u16(dst + 8, first.val[1]);
    vst1q_u16(dst + 16, last.val[0]);
    return last.val[1];
}

/* For S16 without magnitudes, each iteration finishes the angles of the previous one while it
 * scales its own gradients. The first stores placeholders, which the second overwrites. */
FVI_INLINE void compute_phases_in_range(const fvi_kernel_args *args, fv_type type, bool is_unsigned,
                                        bool has_magnitude)
{
    const void *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    const fvi_phase_table *table = &fvi_phase_tables[is_unsigned];
    const uint8x16x2_t reciprocals = fvi_load_32(table->reciprocals);
    const uint8x16x2_t corrections = fvi_load_32((const uint8_t *)table->corrections);
    const size_t vector_count = type == FV_S16 ? 2 : 1;
    const bool is_pipelined = FVI_HAS_32_VECTORS && type == FV_S16 && !has_magnitude;
    pending_angles pending = {.corrections = &corrections};
    uint16_t *magnitudes = fvi_get_output(args, 0);
    uint8_t *dst = fvi_get_output(args, has_magnitude), *previous_dst = dst;
    for (uint8_t *end = dst + args->count; dst < end; dst += 16 * vector_count) {
        gradient_block block;
        scaled_gradients scaled[2];
        octant_gradients folded[2];
        if (has_magnitude) {
            uint16x8_t last_magnitudes = compute_magnitudes(&block, gx, gy, magnitudes);
            scale_s16(scaled, &block, gx, gy, 8, &pending, 0, is_unsigned);
            vst1q_u16(magnitudes + 24, last_magnitudes);
            magnitudes += 32;
        } else if (type == FV_S16) {
            FVI_EACH (i, 3)
                load_gradients(&block, gx, gy, i);
            scale_s16(scaled, &block, gx, gy, 3, &pending, is_pipelined ? 2 : 0, is_unsigned);
        } else {
            scaled[0] = scale_32(gx, gy, type == FV_F32);
        }
        gx = (const uint8_t *)gx + 64;
        gy = (const uint8_t *)gy + 64;
        if (is_pipelined)
            finish_angles(&pending, vector_count, INTERLEAVED_STEP_COUNT, is_unsigned,
                          previous_dst);
        FVI_EACH (v, vector_count)
            folded[v] = fold_to_octant(&scaled[v], is_unsigned);
        start_angles(&pending, vector_count, folded, reciprocals);
        if (!is_pipelined)
            finish_angles(&pending, vector_count, 0, is_unsigned, dst);
        previous_dst = dst;
    }
    if (is_pipelined)
        finish_angles(&pending, vector_count, 0, is_unsigned, previous_dst);
}

FVI_INLINE void compute_phases(const fvi_kernel_args *args, fv_type type, bool has_magnitude)
{
    if (*(const fv_phase_range *)args->params == FV_PHASE_UNSIGNED)
        compute_phases_in_range(args, type, true, has_magnitude);
    else
        compute_phases_in_range(args, type, false, has_magnitude);
}

FVI_IN_ORDER_NO_HOISTING
FVI_NEON_KERNEL(fvi_phase_s16, .vector_width = 32)
{
    compute_phases(args, FV_S16, false);
}

FVI_NEON_KERNEL(fvi_phase_s32, .vector_width = 16)
{
    compute_phases(args, FV_S32, false);
}

FVI_NEON_KERNEL(fvi_phase_f32, .vector_width = 16)
{
    compute_phases(args, FV_F32, false);
}

#ifdef __aarch64__
FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_polar_l2_s16, .vector_width = 32)
{
    compute_phases(args, FV_S16, true);
}
#endif
