/* Fills spans with overlapping stores, and blends a colour by coverage:
 *     alpha = (coverage·opacity + 8) >> 4,   dst = round((dst·(255 − alpha) + color·alpha) / 255)
 * Coverage is at most 16, so alpha fits a byte. The sum is at most 255², so 16 bits also hold
 * the division's (sum + (sum + 128 >> 8) + 128) >> 8. */
#include "reference/draw/paint.h"
#include "kernels/channels.h"

/* Fills rows of `size` to 2·`size` bytes with two stores that overlap. */
FVI_INLINE void fill_narrow_rows(const uint8_t *pattern, fvi_span_bytes rows,
                                 ptrdiff_t stride_bytes, size_t size)
{
    uint8_t head[16], tail[16];
    memcpy(head, pattern, size);
    memcpy(tail, pattern + 48 - size, size);
    for (int y = 0; y < rows.row_count; y++) {
        uint8_t *dst = rows.first + y * stride_bytes;
        memcpy(dst, head, size);
        memcpy(dst + rows.byte_count - size, tail, size);
    }
}

/* A row and the first 48 bytes of the pattern both end at a pixel boundary, so their last bytes are
 * equal. */
FVI_INLINE void fill_rows(const uint8_t *pattern, const uint8x16_t vectors[3], fvi_span_bytes rows,
                          ptrdiff_t stride_bytes)
{
    if (rows.byte_count > 32) {
        for (int y = 0; y < rows.row_count; y++) {
            uint8_t *dst = rows.first + y * stride_bytes, *tail = dst + rows.byte_count - 32;
            do {
                fvi_store_vectors(dst, vectors, 2);
                dst += 32;
                if (dst >= tail)
                    break;
                vst1q_u8(dst, vectors[2]);
                dst += 16;
            } while (dst < tail);
            fvi_store_vectors(tail, vectors + 1, 2);
        }
    } else if (rows.byte_count >= 16) {
        fill_narrow_rows(pattern, rows, stride_bytes, 16);
    } else if (rows.byte_count >= 8) {
        fill_narrow_rows(pattern, rows, stride_bytes, 8);
    } else if (rows.byte_count >= 4) {
        fill_narrow_rows(pattern, rows, stride_bytes, 4);
    } else if (rows.byte_count >= 2) {
        fill_narrow_rows(pattern, rows, stride_bytes, 2);
    } else {
        fill_narrow_rows(pattern, rows, stride_bytes, 1);
    }
}

static void fill_spans(const fvi_layer *target, const fvi_span *spans, size_t count)
{
    const fvi_layer layer = {target->data, target->stride_bytes, target->pixel_bytes};
    const uint8_t *pattern = target->pattern.bytes;
    const uint8x16_t vectors[] = {vld1q_u8(pattern), vld1q_u8(pattern + 16),
                                  vld1q_u8(pattern + 32)};
    /* Curved and slanted shapes give single rows, which need much less addressing. */
    int fast_path_height = target->shift_x ? 0 : 1;
    for (const fvi_span *span = spans; span < spans + count; span++) {
        if (__builtin_expect(span->bottom - span->top == fast_path_height, 1)) {
            fvi_span_bytes row = fvi_locate_span(&layer, *span);
            row.row_count = 1;
            fill_rows(pattern, vectors, row, 0);
        } else {
            fill_rows(pattern, vectors, fvi_locate_span(target, *span), layer.stride_bytes);
        }
    }
}

FVI_INLINE uint8x8_t blend_bytes(uint8x8_t pixels, uint8x8_t coverage, uint8x8_t color,
                                 uint8x8_t opacity)
{
    uint8x8_t alpha = vrshrn_n_u16(vmull_u8(coverage, opacity), 4);
    uint16x8_t sum = vmlal_u8(vmull_u8(pixels, vmvn_u8(alpha)), color, alpha);
    return vraddhn_u16(sum, vrshrq_n_u16(sum, 8));
}

FVI_INLINE void blend_blocks(const fvi_layer *layer, uint8_t *dst, const uint16_t *samples,
                             size_t count, int channels)
{
    uint8x8_t colors[FV_MAX_CHANNELS], opacities[FV_MAX_CHANNELS];
    FVI_EACH (c, FV_MAX_CHANNELS) {
        colors[c] = vdup_n_u8(layer->pattern.bytes[c]);
        opacities[c] = vdup_n_u8(layer->opacity[c]);
    }
    for (size_t x = 0; x < count; x += 16, dst += 16 * (size_t)channels) {
        uint8x16_t first = vcntq_u8((uint8x16_t)vld1q_u16(samples + x));
        uint8x16_t second = vcntq_u8((uint8x16_t)vld1q_u16(samples + x + 8));
        uint8x16_t coverage = vaddq_u8(vuzp1q_u8(first, second), vuzp2q_u8(first, second));
        fvi_channels pixels = fvi_load_channels(dst, channels, 1);
        FVI_EACH (c, (size_t)channels)
            pixels.val[c] =
                vcombine_u8(blend_bytes(vget_low_u8(pixels.val[c]), vget_low_u8(coverage),
                                        colors[c], opacities[c]),
                            blend_bytes(vget_high_u8(pixels.val[c]), vget_high_u8(coverage),
                                        colors[c], opacities[c]));
        fvi_store_channels(dst, pixels, channels, 1);
    }
}

static void blend_full_blocks(const fvi_layer *layer, uint8_t *dst, const uint16_t *samples,
                              size_t count)
{
    if (layer->pixel_bytes == 1)
        blend_blocks(layer, dst, samples, count, 1);
    else if (layer->pixel_bytes == 2)
        blend_blocks(layer, dst, samples, count, 2);
    else if (layer->pixel_bytes == 3)
        blend_blocks(layer, dst, samples, count, 3);
    else
        blend_blocks(layer, dst, samples, count, 4);
}

static void blend_samples(const fvi_layer *layer, uint8_t *dst, const uint16_t *samples,
                          size_t count)
{
    size_t vector_end = count & ~(size_t)15, pixel_bytes = (size_t)layer->pixel_bytes;
    blend_full_blocks(layer, dst, samples, vector_end);
    if (vector_end < count) {
        uint8_t tail[16 * FV_MAX_CHANNELS] = {0};
        memcpy(tail, dst + vector_end * pixel_bytes, (count - vector_end) * pixel_bytes);
        blend_full_blocks(layer, tail, samples + vector_end, 16);
        memcpy(dst + vector_end * pixel_bytes, tail, (count - vector_end) * pixel_bytes);
    }
}

FVI_DEFINE_VARIANT(fvi_fill_spans, neon, .run = fill_spans);
FVI_DEFINE_VARIANT(fvi_blend_samples, neon, .run = blend_samples);
