/* The kernels of Gaussian blurs. Weight k applies to the two pixels at distance k; weight 0 is the
 * centre's. */
#pragma once

#include "reference/kernel.h"

#include <fovea/filter.h>

/* The radii at which fvi_gaussian_u8 may have 8-bit weights. */
enum { FVI_GAUSSIAN_MIN_Q8_RADIUS = 4, FVI_GAUSSIAN_MAX_Q8_RADIUS = 19 };

/* One axis. */
typedef struct {
    size_t channels;
    int radius;
    uint8_t q8[FVI_GAUSSIAN_MAX_Q8_RADIUS + 1]; /* of the two pixels' mean */
    union {
        uint16_t q16[FV_MAX_KERNEL_SIDE / 2 + 1]; /* of the two pixels' mean */
        float tails[FV_MAX_KERNEL_SIDE / 2 + 1];  /* the sum of the weights from k outwards */
    } weights;
} fvi_gaussian_params;

/* With 8-bit weights: whether the mean of pair `k` is rounded up. The others are rounded down, so
 * the biases cancel. `is_size_7` selects the pattern of fvi_gaussian_7_u8. */
FVI_INLINE bool fvi_is_pair_rounded_up(int k, bool is_size_7)
{
    return is_size_7 ? k == 1 : k % 2;
}

/* ---- Small squares, whose parameter is an fvi_gaussian_params for both axes ---- */

/* U8 of size 7. Horizontally, sums = Σ q8[k]·mean(src[−k], src[k]), with weights that total at most
 * 128. Vertically the weights are Q15, and each product is rounded to seven fraction bits. The
 * state has an int16_t for each element of six rows. */
FVI_DECLARE_KERNEL(fvi_gaussian_7_u8, neon_in_order, neon, scalar);

/* F32 of size 3 and 5: horizontally from src[−k] + src[k] − 2·src[0], and then vertically as
 * fvi_gaussian_f32. */
FVI_DECLARE_KERNEL(fvi_gaussian_3_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_gaussian_5_f32, neon, scalar);

/* The difference of infinite neighbours is NaN. This recomputes the non-finite outputs of
 * `row_count` rows of an F32 pass as plain weighted sums over the window with the given radii. */
void fvi_recompute_non_finite(const fvi_kernel_args *args, int row_count, int radius_x,
                              int radius_y);

/* ---- Any size ----
 *
 * These are vertical stencils that receive entire rows. A call filters its rows vertically into
 * lines in the state, extends the lines by the border, and filters them horizontally. Both radii
 * are at least 1. */

typedef struct {
    fv_border_mode border_mode;
    bool has_q8_weights;                  /* U8, vertically */
    float border_values[FV_MAX_CHANNELS]; /* the vertical pass's output for a constant border */
    fvi_gaussian_params vertical, horizontal;
} fvi_separable_gaussian_params;

/* The lines are U16. With 8-bit weights, line = (Σ q8[k]·mean(src[−k], src[k])) >> 1; the weights
 * of even k total at most 257, as do those of odd k, so each parity's sum fits U16. Otherwise
 * line = (Σ q16[k]·(src[−k] + src[k]) + 2⁸) >> 9, with weights that total 2¹⁶.
 *
 * dst = (Σ q16[k]·((line[−k] + line[k]) >> 1) + 2²³) >> 24. These weights cancel the vertical
 * gain, so the sum fits U32. The state has this many bytes for each element of a line. */
enum { FVI_GAUSSIAN_U8_STATE_BYTES = 24 };
FVI_DECLARE_KERNEL(fvi_gaussian_u8, neon, scalar);

/* The lines are F32. With d[k] = src[k] − src[k − 1], each pass computes src[0] +
 * Σ (d[k] − d[1 − k])·tails[k] for k from 1 to radius, so a constant is exact. The state has
 * FVI_GAUSSIAN_FLOAT_ROWS lines, and one more for the horizontal d. */
enum { FVI_GAUSSIAN_FLOAT_ROWS = 4 };
FVI_DECLARE_KERNEL(fvi_gaussian_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_gaussian_f32, neon, scalar);

/* The elements before a line's first pixel, rounded up so that the pixel is aligned. */
FVI_INLINE size_t fvi_get_line_margin(const fvi_separable_gaussian_params *params)
{
    return fvi_round_up((size_t)params->horizontal.radius * params->horizontal.channels, 16);
}

/* The elements of a line, with its margins and at least six pixels of padding. */
FVI_INLINE size_t fvi_get_line_capacity(const fvi_separable_gaussian_params *params, size_t width)
{
    return fvi_round_up((width + 6) * params->horizontal.channels, 16) +
           2 * fvi_get_line_margin(params);
}

/* Fills the margins of `line_count` consecutive lines of `width` pixels. `constant` is the pixel of
 * a constant border. */
FVI_INLINE void fvi_extend_lines(void *lines, int line_count,
                                 const fvi_separable_gaussian_params *params, size_t width,
                                 const void *constant, size_t element_bytes)
{
    size_t pixel_bytes = params->horizontal.channels * element_bytes;
    size_t stride_bytes = fvi_get_line_capacity(params, width) * element_bytes;
    fv_border_mode mode = params->border_mode;
    for (int i = 0, radius = params->horizontal.radius; i < 2 * radius; i++) {
        int x = i - radius + (i < radius ? 0 : (int)width);
        int source_x = fvi_get_border_index(mode, x, (int)width);
        uint8_t *dst = (uint8_t *)lines + x * (ptrdiff_t)pixel_bytes;
        const uint8_t *src =
            source_x < 0 ? constant : (uint8_t *)lines + (size_t)source_x * pixel_bytes;
        size_t src_stride_bytes = source_x < 0 ? 0 : stride_bytes;
        for (const uint8_t *end = dst + pixel_bytes; dst < end;
             dst += element_bytes, src += element_bytes)
            for (size_t y = 0; y < (size_t)line_count; y++)
                memcpy(dst + y * stride_bytes, src + y * src_stride_bytes, element_bytes);
    }
}

/* The body of the variants for U16 and F32, which computes `row_count` rows. Both callbacks take an
 * fvi_gaussian_params. `blur_horizontal` computes one row, and returns false if an output may be
 * non-finite. */
void fvi_run_float_gaussian(const fvi_kernel_args *args, int row_count,
                            void (*blur_vertical)(const fvi_kernel_args *args),
                            bool (*blur_horizontal)(const fvi_kernel_args *args));

/* Computes `row_count` rows with `scalar`, for an image that is narrower than a NEON block. */
FVI_INLINE void fvi_run_scalar_rows(const fvi_variant *scalar, const fvi_kernel_args *args,
                                    int row_count)
{
    fvi_kernel_args row_args = *args;
    for (int y = 0; y < row_count; y++, row_args.in++, row_args.out++)
        scalar->run(&row_args);
}
