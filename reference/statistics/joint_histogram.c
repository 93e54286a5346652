/* The scalar bin indices of a two-dimensional histogram; joint_histogram.h gives the formula. */
#include "reference/statistics/joint_histogram.h"

FVI_SCALAR_KERNEL(fvi_compute_joint_bins)
{
    const fvi_joint_binning params = *(const fvi_joint_binning *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint32_t *indices = fvi_get_output(args, 0);
    for (size_t x = 0; x < args->count; x++, src += params.channels) {
        uint32_t bins[2];
        bool is_inside = true;
        for (int i = 0; i < 2; i++) {
            uint32_t offset = (uint8_t)(src[params.axes[i].channel] - params.axes[i].low);
            is_inside &= offset <= params.axes[i].last;
            bins[i] = (offset * params.axes[i].multiplier + 255) >> 16;
        }
        indices[x] = is_inside ? bins[0] * params.second_count + bins[1] : params.outside_index;
    }
}
