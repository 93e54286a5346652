/* A reference Sobel filter, for the tests of detectors. */
#pragma once

#include "tests/harness/harness.h"

/* Sobel's gradients rounded to multiples of `step`, with ties to even, as two channels. */
static inline fv_image compute_sobel(const fv_image *src, int size, double step,
                                     const fv_border *border)
{
    static const int smooth[3][7] = {{1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
    static const int slope[3][7] = {{-1, 0, 1}, {-1, -2, 0, 2, 1}, {-1, -4, -5, 0, 5, 4, 1}};
    fv_image gradients = make_filled_image(src->width, src->height, FV_S32, 2, 0);
    for (int y = 0, radius = size / 2; y < src->height; y++) {
        for (int x = 0; x < src->width; x++) {
            double gx = 0, gy = 0;
            for (int i = 0; i < size * size; i++) {
                int u = i % size, v = i / size;
                double pixel = get_border_element(src, border, x + u - radius, y + v - radius, 0);
                gx += pixel * slope[radius - 1][u] * smooth[radius - 1][v];
                gy += pixel * smooth[radius - 1][u] * slope[radius - 1][v];
            }
            set_element(&gradients, x, y, 0, rint(gx / step));
            set_element(&gradients, x, y, 1, rint(gy / step));
        }
    }
    return gradients;
}
