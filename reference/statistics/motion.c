/* Scalar motion detection; motion.h gives the formulas and their ranges. */
#include "reference/statistics/motion.h"

#include <stdlib.h>

FVI_SCALAR_KERNEL(fvi_motion)
{
    const fvi_motion_params params = *(const fvi_motion_params *)args->params;
    const uint8_t *frame = fvi_get_input(args, 0),
                  *ignore = params.has_ignore_mask ? fvi_get_input(args, 2) : NULL;
    const uint16_t *old_background = fvi_get_input(args, 1);
    uint16_t *background = fvi_get_output(args, 0);
    uint8_t *moving = fvi_get_output(args, 1);
    for (size_t i = 0, count = args->count; i < count; i++) {
        bool is_moving =
            abs(frame[i] - fvi_saturate_u8((old_background[i] + 128) >> 8)) > params.threshold;
        int start = params.blend_mode == FVI_BLEND_LARGE_ALPHA ? frame[i] << 8 : old_background[i];
        int target = params.blend_mode == FVI_BLEND_LARGE_ALPHA ? old_background[i] : frame[i] << 8;
        int half_difference = (target - start) >> 1, product = half_difference * params.weight_q16;
        int step = params.blend_mode == FVI_BLEND_SMALL_ALPHA
                       ? (product >> 15) + (half_difference > 0)
                       : (product + 0x4000) >> 15;
        background[i] = (uint16_t)(start + step);
        moving[i] = is_moving && !(ignore && ignore[i]) ? 255 : 0;
    }
}
