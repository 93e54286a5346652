/* Scalar table lookups; see lookup.h. */
#include "reference/arithmetic/lookup.h"

FVI_SCALAR_KERNEL(fvi_lookup_u8)
{
    const uint8_t *table = fvi_get_lookup_table(args), *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = table[src[i]];
}

FVI_SCALAR_KERNEL(fvi_lookup_s16)
{
    const fvi_lookup_params params = *(const fvi_lookup_params *)args->params;
    const int16_t *table = fvi_get_lookup_table(args), *src = fvi_get_input(args, 0);
    int16_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = table[fvi_clamp(src[i], params.first, params.last) + params.offset];
}
