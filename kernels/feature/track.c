/* NEON kernels of Lucas–Kanade; reference/feature/track.h has the sums and their ranges. */
#include "kernels/feature/track.h"

FVI_INLINE int8x16_t load_signed(const uint8_t *src)
{
    return (int8x16_t)veorq_u8(vld1q_u8(src), vdupq_n_u8(128));
}

FVI_INLINE int8x8_t load_signed_half(const uint8_t *src)
{
    return (int8x8_t)veor_u8(vld1_u8(src), vdup_n_u8(128));
}

/* A row is copied as full vectors, and a last one that overlaps them and ends at the row's end. */
FVI_INLINE void copy_rows(const fvi_patch *patch, int8_t *dst, int margin, int vector_count,
                          bool has_half_tail)
{
    const uint8_t *src = patch->origin;
    ptrdiff_t stride = patch->stride_bytes, pitch = fvi_get_patch_pitch(patch);
    ptrdiff_t last = patch->width + margin - (has_half_tail ? 8 : 16);
    for (int row_count = patch->height + margin;; src += stride, dst += pitch) {
        int8x16_t first = load_signed(src),
                  second = load_signed(src + (vector_count > 1 ? 16 : last * !has_half_tail));
        int8x8_t end = load_signed_half(src + last);
        vst1q_s8(dst, first);
        if (vector_count > 1 || !has_half_tail)
            vst1q_s8(dst + (vector_count > 1 ? 16 : last), second);
        if (has_half_tail)
            vst1_s8(dst + last, end);
        if (--row_count == 0)
            break;
    }
}

void fvi_copy_patch(const fvi_patch *patch, int8_t *dst, int margin)
{
    int column_count = patch->width + margin, row_count = patch->height + margin;
    if (column_count > 32) {
        copy_rows(patch, dst, margin, 2, true);
    } else if (column_count > 24) {
        copy_rows(patch, dst, margin, 1, false);
    } else if (column_count >= 16) {
        copy_rows(patch, dst, margin, 1, true);
    } else {
        const uint8_t *origin = patch->origin;
        ptrdiff_t stride = patch->stride_bytes, pitch = fvi_get_patch_pitch(patch);
        for (int y = 0; y < row_count; y++, dst += pitch) {
            const uint8_t *src = origin + y * stride;
            if (column_count >= 8) {
                int8x8_t first = load_signed_half(src),
                         end = load_signed_half(src + column_count - 8);
                vst1_s8(dst, first);
                vst1_s8(dst + column_count - 8, end);
            } else {
                for (int x = 0; x < column_count; x++)
                    dst[x] = (int8_t)(src[x] - 128);
            }
        }
    }
}

/* Each row's stores overrun into the next row, whose stores overwrite them. */
static void make_mask(fvi_patch *patch)
{
    int8x16_t ones = vdupq_n_s8(-1), zeros = vdupq_n_s8(0);
    int8_t *mask = patch->window_mask;
    for (int y = patch->height, width = patch->width; y > 0; y--, mask += width + 2) {
        vst1q_s8(mask, ones);
        vst1q_s8(mask + 16, ones);
        vst1q_s8(mask + width, zeros);
    }
}

FVI_SCHEDULE_LATE
void fvi_prepare_patch(fvi_patch *patch)
{
    fvi_copy_patch(patch, patch->before, 2);
    int size = patch->width << 8 | patch->height,
        count = fvi_get_patch_pitch(patch) * (patch->height + 2);
    if (patch->masked_size != size)
        make_mask(patch);
    patch->masked_size = size;

    int8x16_t min_value = vld1q_dup_s8(patch->before), max_value = min_value;
    vst1q_s8(patch->before + count, min_value);
    vst1q_s8(patch->before + count + 16, min_value);
    for (ptrdiff_t i = 0; i < count; i += 32) {
        int8x16_t a = vld1q_s8(patch->before + i), b = vld1q_s8(patch->before + i + 16);
        min_value = vminq_s8(min_value, vminq_s8(a, b));
        max_value = vmaxq_s8(max_value, vmaxq_s8(a, b));
    }
    /* The arithmetic is modulo 256, and the exact results are within ±127. */
    uint8x16_t offset =
        vdupq_n_u8((uint8_t)fvi_set_patch_gain(patch, vminvq_s8(min_value), vmaxvq_s8(max_value)));
    uint8x16_t gain = vdupq_n_u8((uint8_t)patch->gain);
    for (ptrdiff_t i = 0; i < count; i += 32) {
        uint8x16_t stretched[2];
        FVI_UNROLL
        for (int k = 0; k < 2; k++) {
            int8x16_t pixels =
                vmaxq_s8(vld1q_s8(patch->before + i + 16 * k), vdupq_n_s8(-INT8_MAX));
            stretched[k] = vmlaq_u8(offset, (uint8x16_t)pixels, gain);
        }
        fvi_store_vectors(patch->after + i, stretched, 2);
    }
}

/* One factor is within ±127, so the sum of two products fits S16. */
FVI_INLINE int32x4_t add_products(int32x4_t sums, int8x16_t a, int8x16_t b)
{
    return vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(a), vget_low_s8(b)), a, b));
}

FVI_SCHEDULE_LATE
static void compute_gradients_neon(fvi_patch *patch)
{
    FVI_ASSERT(patch->width <= FV_MAX_TRACK_WINDOW && patch->height <= FV_MAX_TRACK_WINDOW);
    fvi_compute_patch_gradients(patch, add_products);
}

FVI_DEFINE_VARIANT(fvi_patch_gradients, neon, .run = compute_gradients_neon);

FVI_SCHEDULE_LATE
static void correlate_patch_neon(fvi_patch *patch)
{
    FVI_ASSERT(patch->width <= FV_MAX_TRACK_WINDOW && patch->height <= FV_MAX_TRACK_WINDOW);
    fvi_correlate_patch(patch, add_products);
}

FVI_DEFINE_VARIANT(fvi_patch_correlate, neon, .run = correlate_patch_neon);

/* A difference is within 255·128. Two of them fit 16 unsigned bits. */
static void compute_residual_neon(fvi_patch *patch)
{
    ptrdiff_t pitch = fvi_get_patch_pitch(patch);
    int8x16_t weights[4];
    FVI_UNROLL
    for (int k = 0; k < 4; k++)
        weights[k] = vld1q_dup_s8(&patch->minus_weights_q7[k]);
    uint32x4_t sums = vdupq_n_u32(0);
    for (ptrdiff_t i = 0, length = fvi_get_patch_length(patch); i < length; i += 16) {
        int8x16_t reference = vld1q_s8(patch->before + i + pitch + 1),
                  window_mask = vld1q_s8(patch->window_mask + i);
        int16x8_t low = vshll_n_s8(vget_low_s8(reference), 7), high = vshll_high_n_s8(reference, 7);
        FVI_UNROLL
        for (int k = 0; k < 4; k++) {
            int8x16_t shifted = vld1q_s8(patch->after + i + k / 2 * pitch + k % 2);
            low = vmlal_s8(low, vget_low_s8(shifted), vget_low_s8(weights[k]));
            high = vmlal_high_s8(high, shifted, weights[k]);
        }
        low = vandq_s16(vabsq_s16(low), (int16x8_t)vzip1q_s8(window_mask, window_mask));
        high = vandq_s16(vabsq_s16(high), (int16x8_t)vzip2q_s8(window_mask, window_mask));
        sums = vpadalq_u16(sums, vaddq_u16((uint16x8_t)low, (uint16x8_t)high));
    }
    patch->residual_q7 = vaddvq_u32(sums);
}

FVI_DEFINE_VARIANT(fvi_patch_residual, neon, .run = compute_residual_neon);

/* A lane of `sums` adds at most 2·64 values, and two squares fit 16 unsigned bits. */
static fvi_moments sum_moments_neon(const fvi_patch *patch, const int8_t *values)
{
    int16x8_t sums = vdupq_n_s16(0);
    uint32x4_t square_sums = vdupq_n_u32(0);
    for (ptrdiff_t i = 0, length = fvi_get_patch_length(patch); i < length; i += 16) {
        int8x16_t masked = vandq_s8(vld1q_s8(values + i), vld1q_s8(patch->window_mask + i));
        sums = vpadalq_s8(sums, masked);
        square_sums = vpadalq_u16(
            square_sums, (uint16x8_t)vmlal_high_s8(
                             vmull_s8(vget_low_s8(masked), vget_low_s8(masked)), masked, masked));
    }
    return (fvi_moments){vaddvq_s32(vpaddlq_s16(sums)), (int32_t)vaddvq_u32(square_sums)};
}

FVI_DEFINE_VARIANT(fvi_patch_moments, neon, .run = sum_moments_neon);

static void relight_patch_neon(fvi_patch *patch, int16_t gain_q12, int16_t offset_q4)
{
    for (ptrdiff_t i = 0, count = fvi_get_patch_pitch(patch) * (patch->height + 1); i < count;
         i += 8) {
        int16x8_t product = vqrdmulhq_n_s16(vshll_n_s8(vld1_s8(patch->before + i), 7), gain_q12);
        vst1_s8(patch->before + i, vqrshrn_n_s16(vqaddq_s16(product, vdupq_n_s16(offset_q4)), 4));
    }
}

FVI_DEFINE_VARIANT(fvi_patch_relight, neon, .run = relight_patch_neon);
