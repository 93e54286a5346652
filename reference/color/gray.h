/* Luma of RGB. The kernel is pointwise, from pixels of 3 or 4 channels to one channel. */
#pragma once

#include "reference/kernel.h"

/* luma = (mean·⌊(R + G) / 2⌋ + green·G + blue·B + offset) / 256, rounded down. Weighting the mean
 * gives red half steps for one more operation: with integer steps, red images are biased. */
typedef struct {
    uint8_t mean, green, blue;
    uint16_t offset;
} fvi_luma_weights;

/* For luma = black + scale·(red·R + (1 − red − blue)·G + blue·B). */
FVI_INLINE fvi_luma_weights fvi_make_luma_weights(double red, double blue, double scale, int black)
{
    int blue_weight = fvi_round(256 * scale * blue), total = fvi_round(256 * scale);
    /* Most colours in photographs are on the orange–blue axis, where equal-signed errors of
     * `mean` and `blue_weight` cancel. */
    int mean = fvi_round(512 * scale * red + 0.8 * (blue_weight - 256 * scale * blue));
    /* The offset rounds, compensates for the mean's average truncation, and centres the total's
     * error. */
    int offset = 256 * black + 128 + mean / 4 + fvi_round(128 * (256 * scale - total));
    return (fvi_luma_weights){(uint8_t)mean, (uint8_t)(total - mean - blue_weight),
                              (uint8_t)blue_weight, (uint16_t)offset};
}

FVI_INLINE uint8_t fvi_compute_luma(fvi_luma_weights weights, int red, int green, int blue)
{
    return (uint8_t)((weights.mean * ((red + green) >> 1) + weights.green * green +
                      weights.blue * blue + weights.offset) >>
                     8);
}

/* Red is channel 0 or 2, or 1 or 3 after an alpha. Blue is channel `red` ^ 2. */
FVI_INLINE int fvi_get_green_channel(int red)
{
    return 1 + red % 2;
}

/* Calls `function(..., channels, red)` with constants. */
#define FVI_WITH_RGB_LAYOUT(channels, red, function, ...)                                          \
    ((channels) == 3 ? ((red) ? function(__VA_ARGS__, 3, 2) : function(__VA_ARGS__, 3, 0))         \
     : (red) == 0    ? function(__VA_ARGS__, 4, 0)                                                 \
     : (red) == 2    ? function(__VA_ARGS__, 4, 2)                                                 \
     : (red) == 1    ? function(__VA_ARGS__, 4, 1)                                                 \
                     : function(__VA_ARGS__, 4, 3))

typedef struct {
    fvi_luma_weights weights;
    int channels;
    int red; /* its channel */
} fvi_gray_params;

FVI_DECLARE_KERNEL(fvi_gray, neon, scalar);
