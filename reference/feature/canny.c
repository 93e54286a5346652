/* Scalar kernels of Canny: gradient strength, non-maximum suppression and bit expansion; see
 * canny.h. */
#include "reference/feature/canny.h"

#include <stdlib.h>

FVI_INLINE void measure_strengths(const int16_t *gx, const int16_t *gy, void *strengths,
                                  uint8_t *flags, size_t count, fv_norm norm)
{
    for (size_t i = 0; i < count; i++) {
        if (norm == FV_L1)
            ((uint16_t *)strengths)[i] = (uint16_t)(abs(gx[i]) + abs(gy[i]));
        else
            ((uint32_t *)strengths)[i] = (uint32_t)(gx[i] * gx[i] + gy[i] * gy[i]);
    }
    memset(flags, UINT8_MAX, (count + FVI_CANNY_BLOCK - 1) / FVI_CANNY_BLOCK);
}

static void measure_l1_scalar(const int16_t *gx, const int16_t *gy, void *strengths, uint8_t *flags,
                              size_t count, uint32_t low)
{
    (void)low;
    measure_strengths(gx, gy, strengths, flags, count, FV_L1);
}

FVI_DEFINE_VARIANT(fvi_canny_measure_l1, scalar, .run = measure_l1_scalar);

static void measure_l2_scalar(const int16_t *gx, const int16_t *gy, void *strengths, uint8_t *flags,
                              size_t count, uint32_t low)
{
    (void)low;
    measure_strengths(gx, gy, strengths, flags, count, FV_L2);
}

FVI_DEFINE_VARIANT(fvi_canny_measure_l2, scalar, .run = measure_l2_scalar);

FVI_INLINE uint32_t get_strength(const fvi_canny_rows *rows, int x, int dy, fv_norm norm)
{
    const void *strengths = rows->strengths[1 + dy];
    return norm == FV_L1 ? ((const uint16_t *)strengths)[x] : ((const uint32_t *)strengths)[x];
}

/* Along an axis, a tie goes to the first pixel in raster order. Along a diagonal, both are
 * suppressed. */
FVI_INLINE void thin_edges(const fvi_canny_rows *rows, size_t count, const fvi_canny_limits *limits,
                           fv_norm norm)
{
    const int16_t *gx = rows->gx, *gy = rows->gy;
    uint8_t *candidates = rows->candidates, *strong = rows->strong;
    for (int x = 0; x < (int)count; x++) {
        uint32_t strength = get_strength(rows, x, 0, norm);
        if (strength <= limits->low)
            continue;
        int abs_gx = abs(gx[x]), abs_gy = abs(gy[x]),
            horizontal_limit = abs_gx * FVI_TAN_22_5_Q15 >> 15;
        int dy = abs_gy > horizontal_limit; /* tan 67.5° is tan 22.5° + 2 */
        int dx = !dy                                      ? 1
                 : abs_gy > horizontal_limit + 2 * abs_gx ? 0
                 : (gx[x] ^ gy[x]) < 0                    ? -1
                                                          : 1;
        if (strength > get_strength(rows, x - dx, -dy, norm) &&
            strength + !(dx && dy) > get_strength(rows, x + dx, dy, norm)) {
            candidates[x / 8] |= (uint8_t)(1 << x % 8);
            strong[x / 8] |= (uint8_t)((strength > limits->high) << x % 8);
        }
    }
}

static void thin_l1_scalar(const fvi_canny_rows *rows, const fvi_sparse *blocks, size_t count,
                           const fvi_canny_limits *limits)
{
    (void)blocks;
    thin_edges(rows, count, limits, FV_L1);
}

FVI_DEFINE_VARIANT(fvi_canny_thin_l1, scalar, .run = thin_l1_scalar);

static void thin_l2_scalar(const fvi_canny_rows *rows, const fvi_sparse *blocks, size_t count,
                           const fvi_canny_limits *limits)
{
    (void)blocks;
    thin_edges(rows, count, limits, FV_L2);
}

FVI_DEFINE_VARIANT(fvi_canny_thin_l2, scalar, .run = thin_l2_scalar);

static void expand_bits_scalar(const uint8_t *src, uint8_t *dst, size_t count)
{
    for (size_t x = 0; x < count; x++)
        dst[x] = src[x / 8] >> x % 8 & 1 ? UINT8_MAX : 0;
}

FVI_DEFINE_VARIANT(fvi_canny_expand, scalar, .run = expand_bits_scalar);
