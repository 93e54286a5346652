#include "reference/analysis/correlate.h"

static void correlate_rows(const uint8_t *src, size_t src_stride,
                           const fvi_padded_template *pattern, uint32_t *dst, size_t dst_stride,
                           size_t count)
{
    const uint8_t *taps = pattern->taps + (FVI_CORRELATION_ROWS - 1) * pattern->width;
    for (size_t y = 0; y < FVI_CORRELATION_ROWS; y++) {
        for (size_t x = 0; x < count; x++) {
            uint32_t sum = 0;
            for (size_t v = 0; v < pattern->height; v++)
                for (size_t u = 0; u < pattern->width; u++)
                    sum +=
                        (uint32_t)src[(y + v) * src_stride + x + u] * taps[v * pattern->width + u];
            dst[y * dst_stride + x] = sum;
        }
    }
}
FVI_DEFINE_VARIANT(fvi_correlate, scalar, .run = correlate_rows);
