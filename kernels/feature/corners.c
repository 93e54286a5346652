/* NEON search for the local maxima of corner responses. Floats are compared as S32 bits, which
 * is exact against a positive value, and keeps subnormals on Armv7. */
#include "reference/feature/corners.h"
#include "kernels/feature/bits.h"

FVI_INLINE int32x4_t load_bits(const float *responses)
{
    return (int32x4_t)vld1q_f32(responses);
}

FVI_INLINE int32x4_t find_max_of_four(const float *middle, const float *other)
{
    return vmaxq_s32(vmaxq_s32(load_bits(middle - 1), load_bits(middle)),
                     vmaxq_s32(load_bits(middle + 1), load_bits(other)));
}

FVI_INLINE uint32x4_t find_peak_lanes(const float *above, const float *current, const float *below,
                                      int32x4_t min_response)
{
    int32x4_t center = load_bits(current);
    return vandq_u32(
        vcgtq_s32(center, vmaxq_s32(find_max_of_four(above, current - 1), min_response)),
        vcgeq_s32(center, find_max_of_four(below, current + 1)));
}

static void find_peaks_neon(const float *above, const float *current, const float *below,
                            const fvi_sparse *blocks, fvi_sparse *columns, float threshold)
{
    int32x4_t min_response = (int32x4_t)vdupq_n_f32(threshold);
    uint16_t *end = columns->indices;
    for (size_t i = 0, count = blocks->count; i < count; i++) {
        size_t x = (size_t)blocks->indices[i] * FVI_STRUCTURE_BLOCK;
        const float *upper = above + x, *center = current + x, *lower = below + x;
        uint16x8_t is_peak =
            fvi_unzip_low_halves(find_peak_lanes(upper, center, lower, min_response),
                                 find_peak_lanes(upper + 4, center + 4, lower + 4, min_response));
        end = fvi_list_lanes(end, vmovn_u16(is_peak), x);
    }
    columns->count = (size_t)(end - columns->indices);
}

FVI_DEFINE_VARIANT(fvi_response_peaks, neon, .run = find_peaks_neon);

static void find_masked_max_neon(const float *responses, const fvi_sparse *blocks,
                                 const uint8_t *mask, size_t count, float *max_response)
{
    FVI_ASSERT(count >= FVI_STRUCTURE_BLOCK);
    int32x4_t maximum = (int32x4_t)vld1q_dup_f32(max_response);
    for (size_t i = 0, last = count - FVI_STRUCTURE_BLOCK; i < blocks->count; i++) {
        size_t x = fvi_min_size((size_t)blocks->indices[i] * FVI_STRUCTURE_BLOCK, last);
        uint16x8_t lanes = vmovl_u8(vld1_u8(mask + x)), is_unmasked = vtstq_u16(lanes, lanes);
        maximum = vmaxq_s32(maximum,
                            vmaxq_s32(vandq_s32(load_bits(responses + x),
                                                (int32x4_t)vzip1q_u16(is_unmasked, is_unmasked)),
                                      vandq_s32(load_bits(responses + x + 4),
                                                (int32x4_t)vzip2q_u16(is_unmasked, is_unmasked))));
    }
    *max_response = fvi_bitcast_to_f32((uint32_t)vmaxvq_s32(maximum));
}

FVI_DEFINE_VARIANT(fvi_masked_max, neon, .run = find_masked_max_neon,
                   .vector_width = FVI_STRUCTURE_BLOCK);
