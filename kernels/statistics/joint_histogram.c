/* The bin indices of a two-dimensional histogram; see reference/statistics/joint_histogram.h.
 * There are at most 256² bins, so an index inside them fits U16. */
#include "reference/statistics/joint_histogram.h"
#include "kernels/channels.h"

/* (offsets·multiplier + 255) >> 16, one byte of `multiplier` at a time, so that each sum fits
 * U16. */
FVI_INLINE uint8x16_t compute_bins(uint8x16_t offsets, uint16_t multiplier)
{
    uint16x8x2_t sum = {{vdupq_n_u16(255), vdupq_n_u16(255)}};
    sum = fvi_add_product(sum, offsets, vdupq_n_u8((uint8_t)multiplier));
    FVI_EACH (half, 2)
        sum.val[half] = vshrq_n_u16(sum.val[half], 8);
    sum = fvi_add_product(sum, offsets, vdupq_n_u8((uint8_t)(multiplier >> 8)));
    return fvi_unzip_high_bytes(sum.val[0], sum.val[1]);
}

FVI_INLINE void compute_indices(const fvi_kernel_args *args, int channels)
{
    const fvi_joint_binning params = *(const fvi_joint_binning *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint32x4_t outside_index = vdupq_n_u32(params.outside_index);
    for (uint32_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         src += 16 * channels, dst += 16) {
        fvi_channels pixels = fvi_load_channels(src, channels, 1);
        uint8x16_t is_outside = vdupq_n_u8(0);
        uint16x8x2_t bins[2];
        FVI_EACH (i, 2) {
            uint8x16_t values = pixels.val[0];
            FVI_UNROLL
            for (int c = 1; c < channels; c++)
                values = vbslq_u8(vdupq_n_u8(params.axes[i].channel == c ? 255 : 0), pixels.val[c],
                                  values);
            uint8x16_t offsets = vsubq_u8(values, vdupq_n_u8(params.axes[i].low));
            is_outside = vorrq_u8(is_outside, vcgtq_u8(offsets, vdupq_n_u8(params.axes[i].last)));
            bins[i] = fvi_widen_u8(compute_bins(offsets, params.axes[i].multiplier));
        }
        /* The mask becomes the high half of an index, which the minimum then replaces. */
        uint16x8x2_t high = fvi_widen_u8(is_outside);
        FVI_EACH (half, 2) {
            uint16x8_t low = vmlaq_n_u16(bins[1].val[half], bins[0].val[half], params.second_count);
            vst1q_u32(dst + 8 * half,
                      vminq_u32((uint32x4_t)vzip1q_u16(low, high.val[half]), outside_index));
            vst1q_u32(dst + 8 * half + 4,
                      vminq_u32((uint32x4_t)vzip2q_u16(low, high.val[half]), outside_index));
        }
    }
}

FVI_NEON_KERNEL(fvi_compute_joint_bins, .vector_width = 16)
{
    int channels = ((const fvi_joint_binning *)args->params)->channels;
    FVI_WITH_CHANNELS(channels, compute_indices, args);
}
