/* Sampling by copying pixels: nearest, and each of the four taps of a bilinear blend. */
#include "kernels/geometry/sample_taps.h"
#include "kernels/geometry/sample_blend.h"
#include "kernels/neon.h"

/* With `constant`, offsets may be FVI_OUTSIDE_OFFSET. Without, all are interior, so a pixel of 3, 6
 * or 12 bytes moves as one of 4, 8 or 16, and the next overwrites the excess. */
FVI_INLINE void copy_pixels(const uint8_t *base, const uint8_t *constant, size_t pixel_bytes,
                            const int32_t *offsets, size_t count, uint8_t *dst)
{
    size_t moved_bytes = constant || pixel_bytes % 3 ? pixel_bytes : pixel_bytes / 3 * 4;
    int batch_count = constant ? FVI_BLOCK / 2 : FVI_BLOCK;
    for (const int32_t *end = offsets + count; offsets < end; offsets += batch_count) {
        const uint8_t *pixels[FVI_BLOCK];
        FVI_UNROLL
        for (int k = 0; k < batch_count; k++)
            pixels[k] = constant && offsets[k] == FVI_OUTSIDE_OFFSET ? constant : base + offsets[k];
        FVI_UNROLL
        for (int k = 0; k < batch_count; k++, dst += pixel_bytes)
            memcpy(dst, pixels[k], k + 1 < batch_count ? moved_bytes : pixel_bytes);
    }
}

FVI_INLINE void copy_pixels_of_any_size(const uint8_t *base, const uint8_t *constant,
                                        size_t pixel_bytes, const int32_t *offsets, size_t count,
                                        uint8_t *dst)
{
    switch (pixel_bytes) {
    case 1: copy_pixels(base, constant, 1, offsets, count, dst); break;
    case 2: copy_pixels(base, constant, 2, offsets, count, dst); break;
    case 3: copy_pixels(base, constant, 3, offsets, count, dst); break;
    case 4: copy_pixels(base, constant, 4, offsets, count, dst); break;
    case 6: copy_pixels(base, constant, 6, offsets, count, dst); break;
    case 8: copy_pixels(base, constant, 8, offsets, count, dst); break;
    case 12: copy_pixels(base, constant, 12, offsets, count, dst); break;
    default: copy_pixels(base, constant, 16, offsets, count, dst);
    }
}

/* Each pixel is loaded with a fourth byte into a lane, and a lookup packs four lanes. */
FVI_INLINE void gather_3_byte_pixels(const uint8_t *base, const int32_t *offsets, size_t count,
                                     uint8_t *dst)
{
    const uint8x16_t indices = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    for (const int32_t *end = offsets + count; offsets < end; dst += 3 * FVI_STRIP) {
        uint8x16_t quads[4];
        FVI_EACH (v, 4) {
            uint32_t words[4];
            FVI_EACH (k, 4)
                memcpy(words + k, base + *offsets++, sizeof *words);
            quads[v] = vqtbl1q_u8((uint8x16_t)(uint32x4_t){words[0], words[1], words[2], words[3]},
                                  indices);
        }
        /* The next store overwrites the excess. */
        FVI_EACH (v, 4)
            memcpy(dst + 12 * v, &quads[v], v < 3 ? 16 : 12);
    }
}

void fvi_gather_pixels(const uint8_t *restrict base, size_t pixel_bytes,
                       const int32_t *restrict offsets, size_t count, uint8_t *restrict dst)
{
    if (FVI_HAS_32_VECTORS && pixel_bytes == 3)
        gather_3_byte_pixels(base, offsets, count, dst);
    else
        copy_pixels_of_any_size(base, NULL, pixel_bytes, offsets, count, dst);
}

void fvi_copy_pixels_or_constant(const uint8_t *restrict base, const uint8_t *restrict constant,
                                 size_t pixel_bytes, const int32_t *restrict offsets, size_t count,
                                 uint8_t *restrict dst)
{
    copy_pixels_of_any_size(base, constant, pixel_bytes, offsets, count, dst);
}

void fvi_sample_constant(const fvi_sampler *sampler, size_t count, uint8_t *dst)
{
    size_t remaining_bytes = count * sampler->pixel_bytes;
    uint8x16_t pattern = vld1q_u8(sampler->constant);
    /* The pattern repeats after 12 or 16 bytes. The last store writes only that many. */
    size_t period_bytes = sampler->pixel_bytes % 3 ? 16 : 12;
    for (; remaining_bytes > period_bytes; remaining_bytes -= period_bytes, dst += period_bytes)
        vst1q_u8(dst, pattern);
    memcpy(dst, sampler->constant, 12);
    if (period_bytes == 16)
        vst1q_u8(dst, pattern);
}

void fvi_sample_taps(const fvi_sample_job *job, fvi_positions positions, const int32_t *offsets,
                     size_t count, uint8_t *dst)
{
    const fv_image *src = &job->sampler->src;
    size_t pixel_bytes = job->sampler->pixel_bytes;
    if (pixel_bytes > 8) {
        fvi_blend_wide(job->sampler, positions, offsets, count, dst);
        return;
    }
    if (src->type == FV_F32 && src->channels == 2) {
        fvi_blend_float_pairs(job->sampler, positions, offsets, count, dst);
        return;
    }
    bool is_paired = src->channels == 1;
    for (size_t i = 0; i < count; i += FVI_TAP_BATCH) {
        for (int tap = 0; tap < 4; tap += 1 + is_paired)
            fvi_gather_pixels((const uint8_t *)fv_image_row(src, tap / 2) + tap % 2 * pixel_bytes,
                              pixel_bytes << is_paired, offsets + i,
                              fvi_min_size(count - i, FVI_TAP_BATCH), job->scratch->taps[tap]);
        fvi_blend_staged(job, is_paired, fvi_offset_positions(positions, i),
                         fvi_min_size(count - i, FVI_TAP_BATCH), dst + i * pixel_bytes);
    }
}
