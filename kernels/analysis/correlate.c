/* dst = Σ pixel·tap over at most 2¹⁶ taps, which is below 2³². */
#include "reference/analysis/correlate.h"
#include "kernels/neon.h"

/* Each source vector is widened once, for four output rows. */
static void correlate_rows(const uint8_t *src, size_t src_stride,
                           const fvi_padded_template *pattern, uint32_t *dst, size_t dst_stride,
                           size_t count)
{
    size_t width = pattern->width, row_count = pattern->height + FVI_CORRELATION_ROWS - 1;
    for (size_t x = 0; x < count; x += 8) {
        uint32x4_t sums[FVI_CORRELATION_ROWS][2];
        FVI_EACH (i, 8)
            sums[i / 2][i % 2] = vdupq_n_u32(0);
        const uint8_t *taps = pattern->taps, *row = src + x;
        for (size_t v = 0; v < row_count; v++, row += src_stride) {
            for (size_t u = 0; u < width; u += 8, taps += 8) {
                uint16x8_t weights[FVI_CORRELATION_ROWS];
                FVI_EACH (y, FVI_CORRELATION_ROWS)
                    weights[y] = vmovl_u8(vld1_u8(taps + (FVI_CORRELATION_ROWS - 1 - y) * width));
                FVI_EACH (i, 8) {
                    uint16x8_t pixels = vmovl_u8(vld1_u8(row + u + i));
                    FVI_EACH (y, FVI_CORRELATION_ROWS) {
                        sums[y][0] = vmlal_n_u16(sums[y][0], vget_low_u16(pixels), weights[y][i]);
                        sums[y][1] = vmlal_high_n_u16(sums[y][1], pixels, weights[y][i]);
                    }
                }
            }
        }
        FVI_EACH (i, 8)
            vst1q_u32(dst + i / 2 * dst_stride + x + i % 2 * 4, sums[i / 2][i % 2]);
    }
}
FVI_DEFINE_VARIANT(fvi_correlate, neon, .run = correlate_rows);
