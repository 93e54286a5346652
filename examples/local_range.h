/* A custom 3x3 kernel on one U8 channel: min(gain * (maximum - minimum), 255) of each window. */
#pragma once

#include <fovea/kernel.h>

#ifdef __ARM_NEON
#include <arm_neon.h>

static void compute_range_neon(const fv_kernel_args *args)
{
    const uint8_t *rows[3] = {args->in[-1][0], args->in[0][0], args->in[1][0]};
    uint8_t *dst = args->out[0][0];
    uint8x8_t gain = vld1_dup_u8(args->params);
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        uint8x16_t min = vld1q_u8(rows[0] + x - 1), max = min;
#pragma GCC unroll 8
        for (int i = 1; i < 9; i++) {
            uint8x16_t pixels = vld1q_u8(rows[i / 3] + x + i % 3 - 1);
            min = vminq_u8(min, pixels);
            max = vmaxq_u8(max, pixels);
        }
        uint8x16_t range = vsubq_u8(max, min);
        vst1q_u8(dst + x, vcombine_u8(vqmovn_u16(vmull_u8(vget_low_u8(range), gain)),
                                      vqmovn_u16(vmull_u8(vget_high_u8(range), gain))));
    }
}
#endif

static void compute_range_scalar(const fv_kernel_args *args)
{
    uint8_t *dst = args->out[0][0], gain = *(const uint8_t *)args->params;
    for (size_t x = 0; x < args->count; x++) {
        int min = 255, max = 0;
        for (int i = 0; i < 9; i++) {
            int pixel = *((const uint8_t *)args->in[i / 3 - 1][0] + x + i % 3 - 1);
            min = pixel < min ? pixel : min;
            max = pixel > max ? pixel : max;
        }
        dst[x] = (uint8_t)(gain * (max - min) > 255 ? 255 : gain * (max - min));
    }
}

/* Like any operation, this runs, checks or records, as `fv` decides. */
static fv_status compute_local_range(fv_context *fv, const fv_image *src, fv_image *dst,
                                     uint8_t gain)
{
    static const fv_kernel kernel = {FV_STENCIL, .radius_x = 1, .radius_y = 1,
                                     .variants = {
#ifdef __ARM_NEON
                                         {compute_range_neon, FV_CPU_NEON, .vector_width = 16},
#endif
                                         {compute_range_scalar}}};
    return fv_run_kernel(fv, &kernel, &src, 1, &dst, 1, &gain, sizeof gain,
                         fv_border_of(FV_BORDER_REPLICATE));
}
