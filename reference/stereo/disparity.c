#include "reference/stereo/disparity.h"

#include <stdlib.h>

static void refine_disparities(const fvi_winners *winners, int16_t *dst, size_t count,
                               int max_disparity, int invalid_value)
{
    for (size_t x = 0; x < count; x++) {
        int previous = winners->previous_cost[x], next = winners->next_cost[x];
        int slope = fvi_max(fvi_max(previous, next) - winners->cost[x], 1);
        int fraction = (16 * abs(next - previous) / slope + 1) / 2;
        int value =
            16 * (max_disparity - winners->index[x]) + (next > previous ? fraction : -fraction);
        dst[x] = (int16_t)(winners->index[x] == FVI_REJECTED_INDEX ? invalid_value : value);
    }
}
FVI_DEFINE_VARIANT(fvi_refine_disparity, scalar, .run = refine_disparities);
