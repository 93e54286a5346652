/* The oracles of resizing, for the tests of images, frames and tensors. */
#pragma once

#include "tests/harness/harness.h"

/* The bilinear blend at a position, which is clamped to the rectangle. */
static inline double blend_within(const fv_image *src, fv_rect box, double x, double y, int c)
{
    x = clamp(x, box.x, box.x + box.width - 1);
    y = clamp(y, box.y, box.y + box.height - 1);
    int left = (int)x, top = (int)y, right = (int)ceil(x), bottom = (int)ceil(y);
    double fx = x - left, fy = y - top;
    return (get_element(src, left, top, c) * (1 - fx) + get_element(src, right, top, c) * fx) *
               (1 - fy) +
           (get_element(src, left, bottom, c) * (1 - fx) +
            get_element(src, right, bottom, c) * fx) *
               fy;
}

static inline double compute_overlap(int pixel, int index, double scale)
{
    return fmax(0, fmin(pixel + 1, (index + 1) * scale) - fmax(pixel, index * scale)) / scale;
}

static inline double compute_expected_resize(const fv_image *src, int width, int height,
                                             fv_interpolation interpolation, int x, int y, int c)
{
    double scale_x = (double)src->width / width, scale_y = (double)src->height / height, sum = 0;
    if (interpolation == FV_NEAREST)
        return get_element(src, (int)((2LL * x + 1) * src->width / (2LL * width)),
                           (int)((2LL * y + 1) * src->height / (2LL * height)), c);
    if (interpolation == FV_BILINEAR)
        return blend_within(src, (fv_rect){0, 0, src->width, src->height},
                            (x + 0.5) * scale_x - 0.5, (y + 0.5) * scale_y - 0.5, c);
    for (int v = (int)(y * scale_y); v < src->height && v < (y + 1) * scale_y; v++)
        for (int u = (int)(x * scale_x); u < src->width && u < (x + 1) * scale_x; u++)
            sum += get_element(src, u, v, c) * compute_overlap(u, x, scale_x) *
                   compute_overlap(v, y, scale_y);
    return sum;
}

/* A source side for an output side: from an eighth of it to `max_ratio` times it, and often
 * simple. */
static inline int generate_source_side(trial *t, int side, double max_ratio)
{
    double ratio = random_index(t, 3) ? exp2(floor(random_uniform(t, -3, log2(max_ratio))))
                                      : RANDOM_CHOICE(t, 1, 2, 3) / 2.0;
    ratio *= random_index(t, 4) ? random_uniform(t, 1, 2) : 1;
    return (int)clamp(side * ratio, 1, FV_MAX_SIDE);
}
