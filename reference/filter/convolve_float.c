/* The scalar convolution in F32, whose order of operations convolve_float.h defines. */
#include "reference/filter/convolve_float.h"

static void sum_taps_scalar(const float *const *sources, const fvi_float_tap *taps, float offset,
                            void *dst, fv_type type, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float sum = 0;
        for (size_t first = 0; taps[first].group_size; first += taps[first].group_size) {
            float group = sources[first][i];
            for (size_t k = 1; k < taps[first].group_size; k++)
                group +=
                    k < taps[first].added_count ? sources[first + k][i] : -sources[first + k][i];
            sum = first ? sum + group * taps[first].weight : group * taps[first].weight;
        }
        fvi_store_converted(dst, i, offset != 0 ? sum + offset : sum, type);
    }
}

FVI_SCALAR_KERNEL(fvi_convolve_float)
{
    fvi_run_float_convolution(args, sum_taps_scalar);
}
