#include "reference/draw/paint.h"

static void fill_spans(const fvi_layer *layer, const fvi_span *spans, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fvi_span_bytes rows = fvi_locate_span(layer, spans[i]);
        for (int y = 0; y < rows.row_count; y++)
            fvi_fill_scalar.run(rows.first + y * layer->stride_bytes, &layer->pattern,
                                rows.byte_count);
    }
}

static void blend_samples(const fvi_layer *layer, uint8_t *dst, const uint16_t *samples,
                          size_t count)
{
    for (size_t x = 0; x < count; x++) {
        int coverage = __builtin_popcount(samples[x]);
        for (int c = 0; c < layer->pixel_bytes; c++, dst++) {
            int alpha = (coverage * layer->opacity[c] + 8) >> 4;
            *dst = (uint8_t)((*dst * (255 - alpha) + layer->pattern.bytes[c] * alpha + 127) / 255);
        }
    }
}

FVI_DEFINE_VARIANT(fvi_fill_spans, scalar, .run = fill_spans);
FVI_DEFINE_VARIANT(fvi_blend_samples, scalar, .run = blend_samples);
