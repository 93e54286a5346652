/* Motion detection and the background's update; reference/statistics/motion.h gives the formulas
 * and their ranges. */
#include "reference/statistics/motion.h"
#include "kernels/neon.h"

FVI_INLINE uint8x16_t update_background(uint16x8_t old_background, uint16x8_t frame,
                                        int16x8_t weight, fvi_blend_mode blend_mode)
{
    uint16x8_t start = blend_mode == FVI_BLEND_LARGE_ALPHA ? frame : old_background;
    int16x8_t half_difference =
        (int16x8_t)vhsubq_u16(blend_mode == FVI_BLEND_LARGE_ALPHA ? old_background : frame, start);
    if (blend_mode == FVI_BLEND_SMALL_ALPHA)
        return (uint8x16_t)vaddq_u16(vsubq_u16(start, vcgtq_s16(half_difference, vdupq_n_s16(0))),
                                     (uint16x8_t)vqdmulhq_s16(half_difference, weight));
    return (uint8x16_t)vaddq_u16(start, (uint16x8_t)vqrdmulhq_s16(half_difference, weight));
}

FVI_INLINE void detect_motion(const fvi_kernel_args *args, fvi_blend_mode blend_mode,
                              bool has_ignore_mask)
{
    const fvi_motion_params *params = args->params;
    const uint8_t *frame = fvi_get_input(args, 0),
                  *ignore = has_ignore_mask ? fvi_get_input(args, 2) : NULL;
    const uint16_t *old_background = fvi_get_input(args, 1);
    uint16_t *background = fvi_get_output(args, 0);
    uint8_t *moving = fvi_get_output(args, 1);
    uint8x16_t zero = vdupq_n_u8(0), threshold = vdupq_n_u8(params->threshold);
    int16x8_t weight = vdupq_n_s16(params->weight_q16);
    for (const uint8_t *end = frame + args->count; frame < end;
         frame += 32, old_background += 32, background += 32, moving += 32) {
        uint8x16_t updated[4], is_moving[2];
        FVI_UNROLL
        for (size_t v = 0; v < 2; v++) {
            uint8x16_t pixels = vld1q_u8(frame + 16 * v);
            uint16x8_t low = vld1q_u16(old_background + 16 * v),
                       high = vld1q_u16(old_background + 16 * v + 8);
            uint8x16_t rounded = vqrshrn_high_n_u16(vqrshrn_n_u16(low, 8), high, 8);
            is_moving[v] = vcgtq_u8(vabdq_u8(pixels, rounded), threshold);
            if (has_ignore_mask) {
                is_moving[v] = vandq_u8(is_moving[v], vceqq_u8(vld1q_u8(ignore), zero));
                ignore += 16;
            }
            updated[2 * v] =
                update_background(low, (uint16x8_t)vzip1q_u8(zero, pixels), weight, blend_mode);
            updated[2 * v + 1] =
                update_background(high, (uint16x8_t)vzip2q_u8(zero, pixels), weight, blend_mode);
        }
        fvi_store_vectors(background, updated, 4);
        fvi_store_vectors(moving, is_moving, 2);
    }
}

FVI_INLINE void dispatch_on_mask(const fvi_kernel_args *args, fvi_blend_mode blend_mode)
{
    if (((const fvi_motion_params *)args->params)->has_ignore_mask)
        detect_motion(args, blend_mode, true);
    else
        detect_motion(args, blend_mode, false);
}

FVI_NEON_KERNEL(fvi_motion, .vector_width = 32)
{
    fvi_blend_mode blend_mode = ((const fvi_motion_params *)args->params)->blend_mode;
    if (blend_mode == FVI_BLEND_MEDIUM_ALPHA)
        dispatch_on_mask(args, FVI_BLEND_MEDIUM_ALPHA);
    else if (blend_mode == FVI_BLEND_SMALL_ALPHA)
        dispatch_on_mask(args, FVI_BLEND_SMALL_ALPHA);
    else
        dispatch_on_mask(args, FVI_BLEND_LARGE_ALPHA);
}
