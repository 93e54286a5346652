/* NEON RGB to YUV. Luma is that of luma.h. Chroma is 128 + direct·excess + cross·other excess,
 * where an excess is blue − green or red − green summed over four pixels: within ±1020, in S16. */
#include "reference/color/rgb_to_yuv.h"
#include "kernels/color/luma.h"

typedef struct {
    fvi_luma_vectors luma;
    int16x8_t direct_q15, cross_q15[2];
    uint8x16_t order[2]; /* TBL indices into the bytes of U, V and then luma */
} conversion_constants;

/* Eight of U and then eight of V. */
FVI_INLINE uint8x16_t compute_chroma(const conversion_constants *constants, uint16x8_t blue_excess,
                                     uint16x8_t red_excess)
{
    int16x8_t blue = (int16x8_t)blue_excess, red = (int16x8_t)red_excess;
    int16x8_t u = vaddq_s16(vqrdmulhq_s16(blue, constants->direct_q15),
                            vqdmulhq_s16(red, constants->cross_q15[0]));
    int16x8_t v = vaddq_s16(vqrdmulhq_s16(red, constants->direct_q15),
                            vqdmulhq_s16(blue, constants->cross_q15[1]));
    return veorq_u8((uint8x16_t)vqrshrn_high_n_s16(vqrshrn_n_s16(u, 3), v, 3), vdupq_n_u8(0x80));
}

FVI_INLINE uint8x16_t compute_subsampled_chroma(const conversion_constants *constants,
                                                fvi_channels above, fvi_channels below, int red)
{
    const int channels[3] = {red, fvi_get_green_channel(red), red ^ 2};
    uint16x8_t sums[3];
    FVI_UNROLL
    for (int c = 0; c < 3; c++)
        sums[c] = vpadalq_u8(vpaddlq_u8(above.val[channels[c]]), below.val[channels[c]]);
    return compute_chroma(constants, vsubq_u16(sums[2], sums[1]), vsubq_u16(sums[0], sums[1]));
}

FVI_INLINE uint8x16_t compute_full_chroma(const conversion_constants *constants, uint8x8_t red,
                                          uint8x8_t green, uint8x8_t blue)
{
    return compute_chroma(constants, vshlq_n_u16(vsubl_u8(blue, green), 2),
                          vshlq_n_u16(vsubl_u8(red, green), 2));
}

FVI_INLINE void store_planar_chroma(uint8_t *const dst[3], size_t x, uint8x16_t chromas)
{
    vst1_u8(dst[1] + x, vget_low_u8(chromas));
    vst1_u8(dst[2] + x, vget_high_u8(chromas));
}

FVI_INLINE void store_row(const conversion_constants *constants, uint8_t *const dst[3], size_t x,
                          fvi_channels pixels, int red, fvi_yuv_kind kind)
{
    uint8x16_t r = pixels.val[red], g = pixels.val[fvi_get_green_channel(red)],
               b = pixels.val[red ^ 2];
    uint8x16_t lumas = fvi_compute_lumas(constants->luma, r, g, b);
    if (kind == FVI_PACKED_422) {
        uint8x16x2_t table = {{compute_subsampled_chroma(constants, pixels, pixels, red), lumas}};
        vst1q_u8(dst[0] + 2 * x, vqtbl2q_u8(table, constants->order[0]));
        vst1q_u8(dst[0] + 2 * x + 16, vqtbl2q_u8(table, constants->order[1]));
        return;
    }
    vst1q_u8(dst[0] + x, lumas);
    if (kind == FVI_SEMI_PLANAR_422)
        vst1q_u8(dst[1] + x, vqtbl1q_u8(compute_subsampled_chroma(constants, pixels, pixels, red),
                                        constants->order[0]));
    if (kind == FVI_PLANAR_422)
        store_planar_chroma(dst, x / 2, compute_subsampled_chroma(constants, pixels, pixels, red));
    if (kind == FVI_PLANAR_444) {
        store_planar_chroma(
            dst, x, compute_full_chroma(constants, vget_low_u8(r), vget_low_u8(g), vget_low_u8(b)));
        store_planar_chroma(
            dst, x + 8,
            compute_full_chroma(constants, vget_high_u8(r), vget_high_u8(g), vget_high_u8(b)));
    }
}

FVI_INLINE void convert_rows(const fvi_kernel_args *args, const conversion_constants *constants,
                             int channels, int red, fvi_yuv_kind kind)
{
    const fvi_yuv_layout *layout = &((const fvi_rgb_to_yuv_params *)args->params)->layout;
    const uint8_t *upper = fvi_get_input_row(args, 0, 0), *lower = fvi_get_input_row(args, 0, 1);
    uint8_t *dst[2][3];
    FVI_UNROLL
    for (int y = 0; y < 2; y++) {
        dst[y][0] = fvi_get_output_row(args, 0, y);
        dst[y][1] = fvi_get_output_row(args, layout->chroma[0].plane, y);
        dst[y][2] = fvi_get_output_row(args, layout->chroma[1].plane, y);
    }
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        fvi_channels above = fvi_load_channels(upper + x * (size_t)channels, channels, 1);
        fvi_channels below = fvi_load_channels(lower + x * (size_t)channels, channels, 1);
        store_row(constants, dst[0], x, above, red, kind);
        store_row(constants, dst[1], x, below, red, kind);
        if (kind == FVI_SEMI_PLANAR_420)
            vst1q_u8(dst[0][1] + x,
                     vqtbl1q_u8(compute_subsampled_chroma(constants, above, below, red),
                                constants->order[0]));
        if (kind == FVI_PLANAR_420)
            store_planar_chroma(dst[0], x / 2,
                                compute_subsampled_chroma(constants, above, below, red));
    }
}

FVI_INLINE void convert_to_kind(const fvi_kernel_args *args, const conversion_constants *constants,
                                fvi_yuv_kind kind, int channels, int red)
{
    FVI_WITH_YUV_KIND(kind, convert_rows, args, constants, channels, red);
}

FVI_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_rgb_to_yuv, .vector_width = 16, .row_count = 2)
{
    static const uint8_t orders[][32] = {
        {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15},
        {8, 0, 9, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 15, 7},
        {0, 16, 8,  17, 1, 18, 9,  19, 2, 20, 10, 21, 3, 22, 11, 23,
         4, 24, 12, 25, 5, 26, 13, 27, 6, 28, 14, 29, 7, 30, 15, 31},
        {16, 0, 17, 8,  18, 1, 19, 9,  20, 2, 21, 10, 22, 3, 23, 11,
         24, 4, 25, 12, 26, 5, 27, 13, 28, 6, 29, 14, 30, 7, 31, 15},
        {8,  16, 0, 17, 9,  18, 1, 19, 10, 20, 2, 21, 11, 22, 3, 23,
         12, 24, 4, 25, 13, 26, 5, 27, 14, 28, 6, 29, 15, 30, 7, 31},
        {16, 8,  17, 0, 18, 9,  19, 1, 20, 10, 21, 2, 22, 11, 23, 3,
         24, 12, 25, 4, 26, 13, 27, 5, 28, 14, 29, 6, 30, 15, 31, 7}};
    const fvi_rgb_to_yuv_params *params = args->params;
    fvi_yuv_kind kind = params->layout.kind;
    const uint8_t *order =
        orders[2 * (kind == FVI_PACKED_422) + params->layout.chroma[0].first_byte];
    const conversion_constants constants = {
        fvi_broadcast_luma_weights(params->gray.weights),
        vdupq_n_s16(params->direct_q15),
        {vdupq_n_s16(params->cross_q15[0]), vdupq_n_s16(params->cross_q15[1])},
        {vld1q_u8(order), vld1q_u8(order + 16)}};
    FVI_WITH_RGB_LAYOUT(params->gray.channels, params->gray.red, convert_to_kind, args, &constants,
                        kind);
}
