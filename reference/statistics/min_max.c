/* The scalar minimum and maximum, with their first positions. NaN fails every comparison, and so
 * is skipped. */
#include "reference/statistics/min_max.h"

FVI_SCALAR_KERNEL(fvi_min_max)
{
    const fvi_min_max_params params = *(const fvi_min_max_params *)args->params;
    const void *src = fvi_get_input(args, 0);
    const uint8_t *mask = params.has_mask ? fvi_get_input(args, 1) : NULL;
    fvi_extrema extrema = *(fvi_extrema *)args->state;
    for (size_t i = 0, count = args->count; i < count; i++) {
        if (mask && !mask[i])
            continue;
        float value = fvi_load_float(src, i, params.type);
        fvi_update_extremum(&extrema.minimum, (fvi_extremum){value, fvi_pack_position(args, i)});
        fvi_update_extremum(&extrema.negated_maximum,
                            (fvi_extremum){-value, fvi_pack_position(args, i)});
    }
    *(fvi_extrema *)args->state = extrema;
}
