/* Exact integer convolution of U8, for entry points that have checked their images and border. */
#pragma once

#include "reference/filter/cascade.h"
#include "reference/filter/weighted_sum.h"
#include "src/filter/separable.h"

typedef struct {
    const int16_t *values;
    int count;
} fvi_taps;

/* Both reject an unsupported divisor, and taps that could overflow. With `are_taps_variable`
 * they take the general kernels, so that the values of the taps do not change the stages. */
fv_status fvi_submit_weighted_sum(fv_context *fv, const fv_image *src, fvi_port dst,
                                  fvi_taps horizontal, fvi_taps vertical, int divisor,
                                  bool are_taps_variable, const fv_border *border);
fv_status fvi_submit_convolution(fv_context *fv, const fv_image *src, fvi_port dst,
                                 const int16_t *taps, int width, int height, int divisor,
                                 bool are_taps_variable, const fv_border *border);

/* Submit a cascade only if this holds, and otherwise its taps. */
FVI_INLINE bool fvi_can_cascade(fv_context *fv, fvi_kernel kernel)
{
    return FVI_SELECT(fv, kernel) != NULL;
}

fv_status fvi_submit_cascade(fv_context *fv, const fv_image *src, fvi_port dst, fvi_kernel kernel,
                             int size, const fv_border *border);

/* Sobel's taps: `order` differences of neighbours, then sums up to `size`. Order 0 is binomial. */
void fvi_make_derivative_taps(int16_t *taps, int size, int order);

/* The square kernel of fv_laplacian(). Returns its side, which is at most 7. */
int fvi_make_laplacian_taps(int16_t *taps, int size);
