/* NEON step of sub-pixel refinement: bilinear samples, their central differences, and the
 * weighted sums of reference/feature/refine.h, in F32. */
#include "reference/feature/refine.h"
#include "kernels/neon.h"

FVI_INLINE float32x4_t interpolate_lanes(float32x4_t start, float32x4_t finish, float fraction)
{
    return vaddq_f32(start, vmulq_n_f32(vsubq_f32(finish, start), fraction));
}

FVI_INLINE float32x4x2_t interpolate_h(const uint8_t *pixels, float fraction)
{
    float32x4x2_t left = fvi_convert_u16_to_f32(vmovl_u8(vld1_u8(pixels))),
                  right = fvi_convert_u16_to_f32(vmovl_u8(vld1_u8(pixels + 1)));
    return (float32x4x2_t){{interpolate_lanes(left.val[0], right.val[0], fraction),
                            interpolate_lanes(left.val[1], right.val[1], fraction)}};
}

FVI_INLINE void sample_window(const fvi_refine_window *window, float *samples, ptrdiff_t pitch)
{
    for (ptrdiff_t x = 0; x < pitch; x += 8) {
        float32x4x2_t upper = interpolate_h(window->pixels + x, window->fraction_x);
        for (int y = 0; y < 2 * window->radius + 3; y++) {
            float32x4x2_t lower = interpolate_h(window->pixels + (y + 1) * window->stride_bytes + x,
                                                window->fraction_x);
            vst1q_f32(samples + y * pitch + x,
                      interpolate_lanes(upper.val[0], lower.val[0], window->fraction_y));
            vst1q_f32(samples + y * pitch + x + 4,
                      interpolate_lanes(upper.val[1], lower.val[1], window->fraction_y));
            upper = lower;
        }
    }
}

static void compute_sums_neon(const fvi_refine_window *window, const float *weights, float *samples,
                              fvi_refine_sums *result)
{
    FVI_ASSERT(window->columns % FVI_REFINE_LANES == 0);
    const fvi_refine_window local_window = *window;
    ptrdiff_t pitch = (ptrdiff_t)fvi_get_sample_pitch(local_window.columns);

    sample_window(&local_window, samples, pitch);

    const float32x4_t lanes = {0, 1, 2, 3}, corner = vdupq_n_f32((float)-local_window.radius);
    float32x4_t sums[5] = {0}, offset_y = corner;
    for (int y = 0; y <= 2 * local_window.radius;
         y++, offset_y = vaddq_f32(offset_y, vdupq_n_f32(1))) {
        const float *center = samples + (y + 1) * pitch + 1, *end = center + local_window.columns;
        for (float32x4_t offset_x = vaddq_f32(corner, lanes); center < end;
             center += 4, weights += 4) {
            float32x4_t gx = vsubq_f32(vld1q_f32(center + 1), vld1q_f32(center - 1));
            float32x4_t gy = vsubq_f32(vld1q_f32(center + pitch), vld1q_f32(center - pitch));
            float32x4_t projection = vaddq_f32(vmulq_f32(gx, offset_x), vmulq_f32(gy, offset_y));
            float32x4_t weighted_gx = vmulq_f32(vld1q_f32(weights), gx),
                        weighted_gy = vmulq_f32(vld1q_f32(weights), gy);
            const float32x4_t terms[5] = {
                vmulq_f32(weighted_gx, gx), vmulq_f32(weighted_gx, gy), vmulq_f32(weighted_gy, gy),
                vmulq_f32(weighted_gx, projection), vmulq_f32(weighted_gy, projection)};
            FVI_UNROLL
            for (int i = 0; i < 5; i++)
                sums[i] = vaddq_f32(sums[i], terms[i]);
            offset_x = vaddq_f32(offset_x, vdupq_n_f32(FVI_REFINE_LANES));
        }
    }

    FVI_UNROLL
    for (int i = 0; i < 5; i++)
        vst1q_f32(result->lanes[i], sums[i]);
}

FVI_DEFINE_VARIANT(fvi_refine_step, neon, .run = compute_sums_neon);
