/* The filters of resampling in real numbers, and an image that maximises their rounding errors. */
#pragma once

#include "tests/harness/harness.h"

static inline double evaluate_keys(double x, double a)
{
    x = fabs(x);
    return x <= 1  ? (a + 2) * x * x * x - (a + 3) * x * x + 1
           : x < 2 ? a * x * x * x - 5 * a * x * x + 8 * a * x - 4 * a
                   : 0;
}

static inline double evaluate_sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

/* The unnormalised weight of a source sample at distance `x`, for a reduction by `ratio`. */
static inline double evaluate_weight(fv_resize_options options, double x, double ratio)
{
    if (options.interpolation == FV_AREA)
        return fmax(0, fmin(x + 0.5, ratio / 2) - fmax(x - 0.5, -ratio / 2));
    double lobes = options.antialias ? 3 : 4;
    x /= options.antialias ? fmax(ratio, 1) : 1;
    if (options.interpolation == FV_BICUBIC)
        return evaluate_keys(x, options.antialias ? -0.5 : -0.75);
    if (options.interpolation == FV_LANCZOS)
        return fabs(x) < lobes ? evaluate_sinc(x) * evaluate_sinc(x / lobes) : 0;
    return fmax(0, 1 - fabs(x));
}

/* U8 noise whose elements are 0 or 255. */
static inline fv_image make_binary_noise_image(int width, int height, int channels)
{
    fv_image image = make_noise_image(width, height, FV_U8, channels, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width * channels; x++)
            set_element(&image, x / channels, y, x % channels,
                        get_element(&image, x / channels, y, x % channels) < 128 ? 0 : 255);
    return image;
}
