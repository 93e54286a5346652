/* The scalar count of elements that are not 0. */
#include "reference/statistics/nonzero.h"

FVI_SCALAR_KERNEL(fvi_count_nonzero)
{
    fv_type type = *(const fv_type *)args->params;
    const void *src = fvi_get_input(args, 0);
    uint32_t nonzero_count = 0;
    for (size_t i = 0, count = args->count; i < count; i++)
        nonzero_count +=
            type == FV_F32 ? ((const float *)src)[i] != 0 : fvi_load_int(src, i, type) != 0;
    *(uint32_t *)args->state += nonzero_count;
}
