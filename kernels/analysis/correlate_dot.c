/* dst = Σ pixel·tap over at most 2¹⁶ taps, which is below 2³². */
#include "kernels/neon.h"
#include "reference/analysis/correlate.h"

/* Adds eight taps' products to output rows `first` to `end`. */
FVI_INLINE void add_source_row(uint32x4_t sums[][4], const uint8_t *row, const uint8_t *taps,
                               size_t width, size_t first, size_t end)
{
    uint8x16_t pixels[8];
    FVI_EACH (i, 8)
        pixels[i] = vld1q_u8(row + i);
    FVI_EACH (i, end - first) {
        size_t y = first + i;
        uint8x8_t weights = vld1_u8(taps + (FVI_CORRELATION_ROWS - 1 - y) * width);
        FVI_EACH (phase, 4)
            sums[y][phase] = vdotq_lane_u32(sums[y][phase], pixels[phase], weights, 0);
        FVI_EACH (phase, 4)
            sums[y][phase] = vdotq_lane_u32(sums[y][phase], pixels[4 + phase], weights, 1);
    }
}

/* Lane j of sums[y][phase] is the output at column x + 4·j + phase. */
FVI_IN_ORDER_NO_HOISTING
static void correlate_rows(const uint8_t *src, size_t src_stride,
                           const fvi_padded_template *pattern, uint32_t *dst, size_t dst_stride,
                           size_t count)
{
    size_t width = pattern->width, height = pattern->height;
    for (size_t x = 0; x < count; x += 16) {
        uint32x4_t sums[FVI_CORRELATION_ROWS][4];
        FVI_EACH (i, 16)
            sums[i / 4][i % 4] = vdupq_n_u32(0);
        for (size_t u = 0; u < width; u += 8) {
            const uint8_t *taps = pattern->taps + u, *row = src + x + u;
            /* The first and last three source rows meet the template in fewer output rows. */
            FVI_EACH (v, FVI_CORRELATION_ROWS - 1)
                add_source_row(sums, row + v * src_stride, taps + v * width, width, 0, v + 1);
            row += (FVI_CORRELATION_ROWS - 1) * src_stride;
            taps += (FVI_CORRELATION_ROWS - 1) * width;
            _Pragma("GCC unroll 2") for (size_t v = FVI_CORRELATION_ROWS - 1; v < height;
                                         v++, row += src_stride, taps += width)
                add_source_row(sums, row, taps, width, 0, FVI_CORRELATION_ROWS);
            FVI_EACH (v, FVI_CORRELATION_ROWS - 1)
                if (height + v >= FVI_CORRELATION_ROWS - 1) {
                    add_source_row(sums, row, taps, width, v + 1, FVI_CORRELATION_ROWS);
                    row += src_stride, taps += width;
                }
        }
        FVI_EACH (y, FVI_CORRELATION_ROWS) {
            uint32x4x2_t even = vzipq_u32(sums[y][0], sums[y][2]),
                         odd = vzipq_u32(sums[y][1], sums[y][3]);
            FVI_EACH (i, 2) {
                vst1q_u32(dst + y * dst_stride + x + 8 * i, vzip1q_u32(even.val[i], odd.val[i]));
                vst1q_u32(dst + y * dst_stride + x + 8 * i + 4,
                          vzip2q_u32(even.val[i], odd.val[i]));
            }
        }
    }
}
FVI_DEFINE_VARIANT(fvi_correlate, dot, .run = correlate_rows);
