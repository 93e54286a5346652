/* Scalar binomial blurs: dst = (Σ taps[dy]·taps[dx]·src + total/2) / total, where total =
 * 2^(4·radius). An integer sum is at most 256·65535. */
#include "reference/filter/binomial.h"

FVI_INLINE void blur_integers(const fvi_kernel_args *args, const int *taps, int radius,
                              fv_type type)
{
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)args->params;
    ptrdiff_t element_bytes = (ptrdiff_t)fvi_get_element_bytes(type);
    void *dst = fvi_get_output(args, 0);
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count * channels; i < count; i++) {
        int sum = 0;
        FVI_UNROLL
        for (int dy = -radius; dy <= radius; dy++) {
            const uint8_t *src =
                (const uint8_t *)fvi_get_input_row(args, 0, dy) + i * element_bytes;
            FVI_UNROLL
            for (int dx = -radius; dx <= radius; dx++)
                sum += taps[radius + dy] * taps[radius + dx] *
                       fvi_load_int(src + dx * channels * element_bytes, 0, type);
        }
        fvi_store_int(dst, (size_t)i, type, (sum + (1 << (4 * radius - 1))) >> 4 * radius);
    }
}

/* The horizontal pass. Each pixel is first divided by `total`, so that no sum overflows. With
 * this order of additions, a constant image stays constant. */
FVI_INLINE float filter_horizontal(const float *src, ptrdiff_t channels, int radius)
{
    float factor = radius == 1 ? 0x1p-4f : 0x1p-8f;
    float outer =
        (src[-radius * channels] * factor + src[radius * channels] * factor) + *src * (2 * factor);
    return radius == 1
               ? outer
               : outer + ((src[-channels] * 0x1p-6f + src[channels] * 0x1p-6f) + *src * 0x1p-6f);
}

/* The vertical taps are applied as 2·radius stages, each of which adds adjacent rows. */
FVI_INLINE void blur_floats(const fvi_kernel_args *args, int radius)
{
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)args->params;
    float *dst = fvi_get_output(args, 0), sums[5];
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count * channels; i < count; i++) {
        for (int y = 0; y <= 2 * radius; y++) {
            sums[y] = filter_horizontal((const float *)fvi_get_input_row(args, 0, y - radius) + i,
                                        channels, radius);
            for (int k = y; k > 0; k--)
                sums[k - 1] += sums[k];
        }
        dst[i] = sums[0];
    }
}

FVI_SCALAR_KERNEL(fvi_binomial_3_u8)
{
    blur_integers(args, (const int[]){1, 2, 1}, 1, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_binomial_5_u8)
{
    blur_integers(args, (const int[]){1, 4, 6, 4, 1}, 2, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_binomial_3_u16)
{
    blur_integers(args, (const int[]){1, 2, 1}, 1, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_binomial_5_u16)
{
    blur_integers(args, (const int[]){1, 4, 6, 4, 1}, 2, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_binomial_3_f32)
{
    blur_floats(args, 1);
}

FVI_SCALAR_KERNEL(fvi_binomial_5_f32)
{
    blur_floats(args, 2);
}
