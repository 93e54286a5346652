/* The kernels that write a canvas. Both take any count. */
#pragma once

#include "reference/common/fill.h"

/* The samples of a plane that have one spacing. Packed 4:2:2 has two in one plane. */
typedef struct {
    uint8_t *data;
    ptrdiff_t stride_bytes;
    int pixel_bytes, shift_x, shift_y;
    uint8_t opacity[FV_MAX_CHANNELS]; /* of each byte of a pixel; 0 where it is another layer's */
    fvi_pattern pattern;              /* the colour; `pixel_bytes` divides 48 */
} fvi_layer;

typedef struct {
    int left, top, right, bottom; /* not empty; the last two are exclusive */
} fvi_span;

/* Fills every pixel of the layer that a span touches. */
FVI_DEFINE_KERNEL_TYPE(fvi_fill_spans_variant, void, const fvi_layer *layer, const fvi_span *spans,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_fill_spans_variant, fvi_fill_spans, neon, scalar);

/* Blends the colour into `count` pixels, each with a bit of `samples` for 1/16 of its area:
 *     alpha = (bit count·opacity + 8) >> 4,   dst = round((dst·(255 − alpha) + color·alpha) / 255)
 * `samples` may be read up to a multiple of 16. */
FVI_DEFINE_KERNEL_TYPE(fvi_blend_samples_variant, void, const fvi_layer *layer, uint8_t *dst,
                       const uint16_t *samples, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_blend_samples_variant, fvi_blend_samples, neon, scalar);

/* A span as rows of bytes. */
typedef struct {
    uint8_t *first;
    size_t byte_count;
    int row_count;
} fvi_span_bytes;

FVI_INLINE fvi_span_bytes fvi_locate_span(const fvi_layer *layer, fvi_span span)
{
    int left = span.left >> layer->shift_x, top = span.top >> layer->shift_y;
    int right = (span.right + layer->shift_x) >> layer->shift_x;
    return (fvi_span_bytes){layer->data + top * layer->stride_bytes +
                                (ptrdiff_t)left * layer->pixel_bytes,
                            (size_t)(right - left) * (size_t)layer->pixel_bytes,
                            ((span.bottom + layer->shift_y) >> layer->shift_y) - top};
}
