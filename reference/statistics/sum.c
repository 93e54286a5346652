/* Scalar Σ src and Σ src² of each channel; sum.h gives their ranges and order. */
#include "reference/statistics/sum.h"

static void sum_integers(const fvi_kernel_args *args)
{
    const fvi_sum_params params = *(const fvi_sum_params *)args->params;
    const void *src = fvi_get_input(args, 0);
    const uint8_t *mask = params.has_mask ? fvi_get_input(args, 1) : NULL;
    fvi_integer_sums *total = args->state;
    for (size_t c = 0, channels = (size_t)params.channels; c < channels; c++) {
        uint64_t pixel_count = 0, sum = 0, squares = 0;
        for (size_t i = 0, count = args->count; i < count; i++) {
            if (mask && !mask[i])
                continue;
            uint32_t value = (uint32_t)(fvi_load_int(src, i * channels + c, params.type) -
                                        fvi_get_type_min(params.type));
            pixel_count++;
            sum += value;
            squares += (uint64_t)value * value;
        }
        total->pixel_count += c == 0 ? pixel_count : 0;
        total->sums[c] += sum;
        total->squares[c] += squares;
    }
}

FVI_DEFINE_VARIANT(fvi_sum_integers, scalar, .run = sum_integers);
FVI_DEFINE_VARIANT(fvi_sum_gray, scalar, .run = sum_integers);

FVI_SCALAR_KERNEL(fvi_sum_floats)
{
    const fvi_sum_params params = *(const fvi_sum_params *)args->params;
    const float *src = fvi_get_input(args, 0);
    const uint8_t *mask = params.has_mask ? fvi_get_input(args, 1) : NULL;
    fvi_float_sums *total = args->state;
    for (size_t i = 0, count = args->count; i < count; i++, src += params.channels) {
        if (mask && !mask[i])
            continue;
        total->pixel_count++;
        for (int c = 0; c < params.channels; c++) {
            double deviation = (double)src[c] - total->pivots[c];
            total->sums[c][i % 4] += deviation;
            total->squares[c][i % 4] += deviation * deviation;
        }
    }
}
