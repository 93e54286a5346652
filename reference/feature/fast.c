/* Scalar kernels of FAST-9: contrasts and non-maximum suppression; see fast.h. */
#include "reference/feature/fast.h"

FVI_INLINE int get_circle_pixel(const uint8_t *const *src, ptrdiff_t x, int position)
{
    return src[fvi_get_circle_x(position + 4)][x + fvi_get_circle_x(position)];
}

/* The maximum over all arcs of the minimum of sign·(pixel − center), or 0 unless that is above
 * `threshold`. */
FVI_INLINE int compute_arc_contrast(const uint8_t *const *src, ptrdiff_t x, int sign, int threshold)
{
    int center = src[0][x], excess[16], max_contrast = 0;
    FVI_UNROLL
    for (int i = 0; i < 8; i++) { /* an arc includes one of any two opposite pixels */
        excess[i] = sign * (get_circle_pixel(src, x, i) - center);
        excess[i + 8] = sign * (get_circle_pixel(src, x, i + 8) - center);
        if (fvi_max(excess[i], excess[i + 8]) <= threshold)
            return 0;
    }
    for (int start = 0; start < 16; start++) {
        int arc_min = excess[start];
        for (int i = 1; i < 9; i++)
            arc_min = fvi_min(arc_min, excess[(start + i) & 15]);
        max_contrast = fvi_max(max_contrast, arc_min);
    }
    return max_contrast > threshold ? max_contrast : 0;
}

static void compute_contrasts_scalar(const uint8_t *const *src, uint8_t *contrasts,
                                     fvi_sparse *blocks, size_t count, uint8_t threshold,
                                     uint8_t *flags)
{
    size_t block_count = (count + FVI_FAST_BLOCK - 1) / FVI_FAST_BLOCK;
    memset(flags, 0, block_count);
    for (ptrdiff_t x = 0; x < (ptrdiff_t)count; x++) {
        int contrast = compute_arc_contrast(src, x, 1, threshold) |
                       compute_arc_contrast(src, x, -1, threshold);
        if (contrast) {
            contrasts[x] = (uint8_t)contrast;
            flags[x / FVI_FAST_BLOCK] = UINT8_MAX;
        }
    }
    fvi_list_flags(blocks, flags, block_count);
}

FVI_DEFINE_VARIANT(fvi_fast_contrast, scalar, .run = compute_contrasts_scalar);

static void find_peaks_scalar(const uint8_t *above, const uint8_t *current, const uint8_t *below,
                              const fvi_sparse *blocks, fvi_sparse *columns,
                              fv_fast_suppression suppression)
{
    columns->count = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        for (int x = blocks->indices[i] * FVI_FAST_BLOCK, end = x + FVI_FAST_BLOCK; x < end; x++) {
            int before = 0, after = 0;
            for (int dx = -1; suppression != FV_SUPPRESS_NONE && current[x] && dx <= 1; dx++) {
                before = fvi_max(before, fvi_max(above[x + dx], current[x - 1]));
                after = fvi_max(after, fvi_max(below[x + dx], current[x + 1]));
            }
            if (current[x] > fvi_max(before - (suppression == FV_KEEP_LAST_TIE), after))
                columns->indices[columns->count++] = (uint16_t)x;
        }
    }
}

FVI_DEFINE_VARIANT(fvi_fast_peaks, scalar, .run = find_peaks_scalar);
