/* The sampler of prepared maps: fvi_sample, and two more forms for interior bilinear U8 pixels.
 *
 * Those hold a weight for each of a pixel's four taps. The weights add up to 256, and the result is
 * the weighted sum divided by 256, rounded. That sum is at most 255·256, so it fits 16 bits. */
#pragma once

#include "reference/geometry/sample.h"

enum { FVI_TAPS = 4, FVI_LOWER_EVEN_ROW = 0x10, FVI_LOWER_ODD_ROW = 0x20 };

/* The columns of a block's left taps in its window, then of its right taps, ORed with the flags of
 * lower rows. A smooth map has a few hundred distinct patterns, which its blocks share. */
typedef uint8_t fvi_tap_pattern[2 * FVI_BLOCK];

/* A group of grey pixels. Each has two taps in row 0 or 2 of its window, and two in row 1 or 3. */
typedef struct {
    uint16_t left[FVI_GROUP_BLOCKS], top[FVI_GROUP_BLOCKS];
    int16_t pattern[FVI_GROUP_BLOCKS]; /* in bytes from fvi_coordinates.patterns_end */
    /* Three weights of each pixel; they imply the fourth. See fvi_get_weights_index(). */
    uint8_t weights[FVI_GROUP_BLOCKS / 2][6 * FVI_BLOCK];
} fvi_weighted_windows;

/* The index of the eight weights of `tap` (even left, even right, odd left or odd right) among
 * those of a pair of blocks, a and b; or −1 if they are implied. Each vector has left taps in its
 * low half:
 *
 *     index   0          1            2         3           4          5
 *     | a even left | b even right | a odd left | b odd right | b even left | a even right |
 *
 * The implied weights are b's odd left and a's odd right. */
FVI_INLINE int fvi_get_weights_index(int block, int tap)
{
    static const int8_t indices[2][FVI_TAPS] = {{0, 5, 2, -1}, {4, 1, -1, 3}};
    return indices[block % 2][tap];
}

/* A group of any channels. The top left tap of pixel i is `row[i]` rows and `byte[i]` bytes from
 * the source pixel at (`left`, `top`). */
typedef struct {
    int32_t left, top;
    uint8_t byte[FVI_GROUP], row[FVI_GROUP];
    uint8_t weights[FVI_GROUP][FVI_TAPS]; /* top row, then bottom; left, then right */
} fvi_weighted_patch;

FVI_INLINE const uint8_t *fvi_get_patch_corner(const fv_image *src, int channels,
                                               const fvi_weighted_patch *patch)
{
    return (const uint8_t *)fv_image_row(src, patch->top) + patch->left * channels;
}

FVI_INLINE ptrdiff_t fvi_get_patch_offset(const fvi_weighted_patch *patch, int stride_bytes, int i)
{
    return (ptrdiff_t)patch->row[i] * stride_bytes + patch->byte[i];
}

FVI_DECLARE_TYPED_KERNEL(fvi_sample_variant, fvi_sample_prepared, dot, neon, scalar);
