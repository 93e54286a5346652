/* Scalar 3×3 gradients: gx = Σ taps[dy]·(right − left) and gy = Σ taps[dx]·(below − above). They
 * are within ±16·255, so they fit S16. */
#include "reference/filter/sobel.h"

/* The smoothing taps are `side_tap`, `center_tap` and `side_tap`. */
FVI_INLINE void compute_gradients(const fvi_kernel_args *args, int side_tap, int center_tap)
{
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)args->params;
    const uint8_t *above = fvi_get_input_row(args, 0, -1), *src = fvi_get_input(args, 0),
                  *below = fvi_get_input_row(args, 0, 1);
    int16_t *gx = fvi_get_output(args, 0), *gy = fvi_get_output(args, 1);
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count * channels; i < count; i++) {
        int diagonal = below[i + channels] - above[i - channels],
            antidiagonal = above[i + channels] - below[i - channels];
        gx[i] = (int16_t)(side_tap * (diagonal + antidiagonal) +
                          center_tap * (src[i + channels] - src[i - channels]));
        gy[i] =
            (int16_t)(side_tap * (diagonal - antidiagonal) + center_tap * (below[i] - above[i]));
    }
}

FVI_SCALAR_KERNEL(fvi_sobel_3)
{
    compute_gradients(args, 1, 2);
}

FVI_SCALAR_KERNEL(fvi_scharr)
{
    compute_gradients(args, 3, 10);
}

FVI_SCALAR_KERNEL(fvi_central_difference)
{
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)args->params;
    const uint8_t *above = fvi_get_input_row(args, 0, -1), *src = fvi_get_input(args, 0),
                  *below = fvi_get_input_row(args, 0, 1);
    int16_t *gx = fvi_get_output(args, 0), *gy = fvi_get_output(args, 1);
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count * channels; i < count; i++) {
        gx[i] = (int16_t)(src[i + channels] - src[i - channels]);
        gy[i] = (int16_t)(below[i] - above[i]);
    }
}
