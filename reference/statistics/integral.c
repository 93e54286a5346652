/* Scalar integral images: dst[x] = above[x] + Σ src[i] for i ≤ x, or the same of src[i]². A
 * row's sum is at most 65535·255², so it fits U32. */
#include "reference/statistics/integral.h"

FVI_SCALAR_KERNEL(fvi_integrate)
{
    const fvi_integral_params params = *(const fvi_integral_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    const void *above = fvi_get_input(args, 1);
    void *dst = fvi_get_output(args, 0);
    uint32_t sum = *(uint32_t *)args->state;
    for (size_t i = 0, count = args->count; i < count; i++) {
        sum += params.is_squared ? src[i] * src[i] : src[i];
        if (params.is_u64)
            ((uint64_t *)dst)[i] = ((const uint64_t *)above)[i] + sum;
        else
            ((uint32_t *)dst)[i] = ((const uint32_t *)above)[i] + sum;
    }
    *(uint32_t *)args->state = sum;
}
