/* The mean of each 2×2 block. Integers are (a + b + c + d + 2) >> 2, summed in lanes of twice the
 * element's bits. Floats are multiplied by ¼ first, so no sum overflows. */
#include "reference/geometry/halve.h"
#include "kernels/channels.h"

/* Integers: the sums of 2×2 blocks in twice the bits, of one channel or, if `is_interleaved`, of
 * four. F32: (above + below) / 4. */
FVI_INLINE uint8x16_t add_rows(uint8x16_t above, uint8x16_t below, fv_type type,
                               bool is_interleaved)
{
    if (type == FV_U16 && is_interleaved) {
        uint16x8_t a = (uint16x8_t)above, b = (uint16x8_t)below;
        return (uint8x16_t)vaddq_u32(vaddl_u16(vget_low_u16(a), vget_low_u16(b)),
                                     vaddl_high_u16(a, b));
    }
    if (type == FV_U8)
        return (uint8x16_t)vpadalq_u8(vpaddlq_u8(above), below);
    if (type == FV_U16)
        return (uint8x16_t)vpadalq_u16(vpaddlq_u16((uint16x8_t)above), (uint16x8_t)below);
    return (uint8x16_t)fvi_add_exact_product(vmulq_n_f32((float32x4_t)above, 0.25f),
                                             (float32x4_t)below, 0.25f);
}

FVI_INLINE uint8x16_t compute_means(uint8x16_t first, uint8x16_t second, fv_type type,
                                    bool is_one_pixel)
{
    if (type == FV_U8)
        return vrshrn_high_n_u16(vrshrn_n_u16((uint16x8_t)first, 2), (uint16x8_t)second, 2);
    if (type == FV_U16)
        return (uint8x16_t)vqrshrn_high_n_u32(vqrshrn_n_u32((uint32x4_t)first, 2),
                                              (uint32x4_t)second, 2);
    float32x4_t a = (float32x4_t)first, b = (float32x4_t)second;
    return (uint8x16_t)(is_one_pixel ? vaddq_f32(a, b) : vpaddq_f32(a, b));
}

/* A block is a vector of each channel of the output. Four channels of U16 or F32 are not
 * deinterleaved. */
FVI_INLINE void halve_rows(const fvi_kernel_args *args, fv_type type, int channels)
{
    const uint8_t *upper = fvi_get_input_row(args, 0, 0), *lower = fvi_get_input_row(args, 0, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    size_t element_bytes = fvi_get_element_bytes(type),
           pixel_bytes = element_bytes * (size_t)channels;
    int plane_count = channels == 4 && element_bytes > 1 ? 1 : channels;
    size_t block_bytes = 16 * (size_t)plane_count,
           block_count = plane_count == 1 ? element_bytes : 1;
    for (uint8_t *end = dst + args->count / 2 * pixel_bytes; dst < end;
         dst += block_count * block_bytes) {
        fvi_channels means[4] = {0};
        FVI_EACH (block, block_count) {
            uint8x16_t sums[2][FV_MAX_CHANNELS];
            FVI_EACH (half, 2) {
                fvi_channels above = fvi_load_channels(upper, plane_count, element_bytes);
                fvi_channels below = fvi_load_channels(lower, plane_count, element_bytes);
                upper += block_bytes;
                lower += block_bytes;
                FVI_EACH (c, (size_t)plane_count)
                    sums[half][c] =
                        add_rows(above.val[c], below.val[c], type, plane_count < channels);
            }
            FVI_EACH (c, (size_t)plane_count)
                means[block].val[c] =
                    compute_means(sums[0][c], sums[1][c], type, pixel_bytes == 16);
        }
        FVI_EACH (block, block_count)
            fvi_store_channels(dst + block * block_bytes, means[block], plane_count, element_bytes);
    }
}

FVI_NEON_KERNEL(fvi_halve_u8, .vector_width = 32, .row_count = 2)
{
    FVI_WITH_CHANNELS(*(const int *)args->params, halve_rows, args, FV_U8);
}

FVI_NEON_KERNEL(fvi_halve_u16, .vector_width = 32, .row_count = 2)
{
    FVI_WITH_CHANNELS(*(const int *)args->params, halve_rows, args, FV_U16);
}

FVI_NEON_KERNEL(fvi_halve_f32, .vector_width = 32, .row_count = 2)
{
    FVI_WITH_CHANNELS(*(const int *)args->params, halve_rows, args, FV_F32);
}
