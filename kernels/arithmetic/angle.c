/* NEON F32 angle: t·P(t²) for t = min(|gx|, |gy|) / max(|gx|, |gy|) from 0 to 1, in float lanes,
 * and then a reflection for each comparison. Each step covers four vectors, which hides its
 * latency. */
#include "reference/arithmetic/angle.h"
#include "kernels/neon.h"

#include <float.h>

FVI_INLINE float32x4_t reflect_angles(uint32x4_t mask, float total, float32x4_t angles)
{
    return vbslq_f32(mask, vsubq_f32(vdupq_n_f32(total), angles), angles);
}

FVI_NEON_KERNEL(fvi_angle, .vector_width = 16)
{
    const fvi_angle_params params = *(const fvi_angle_params *)args->params;
    const float *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    for (float *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         gx += 16, gy += 16, dst += 16) {
        float32x4_t x[4], y[4], t[4], squares[4], angles[4];
        FVI_EACH (i, 4) {
            x[i] = vld1q_f32(gx + 4 * i);
            y[i] = vld1q_f32(gy + 4 * i);
            float32x4_t high = vmaxq_f32(vabsq_f32(x[i]), vabsq_f32(y[i]));
            t[i] = vdivq_f32(vminq_f32(vabsq_f32(x[i]), vabsq_f32(y[i])),
                             vmaxq_f32(high, vdupq_n_f32(FLT_MIN)));
        }
        FVI_EACH (i, 4) {
            squares[i] = vmulq_f32(t[i], t[i]);
            angles[i] = vdupq_n_f32(params.coefficients[3]);
        }
        FVI_EACH (step, 3)
            FVI_EACH (i, 4)
                angles[i] = vaddq_f32(vmulq_f32(angles[i], squares[i]),
                                      vdupq_n_f32(params.coefficients[2 - step]));
        FVI_EACH (i, 4)
            angles[i] = reflect_angles(vcltq_f32(vabsq_f32(x[i]), vabsq_f32(y[i])),
                                       params.full_turn / 4, vmulq_f32(angles[i], t[i]));
        FVI_EACH (i, 4)
            angles[i] =
                reflect_angles(vcltq_f32(x[i], vdupq_n_f32(0)), params.full_turn / 2, angles[i]);
        FVI_EACH (i, 4)
            vst1q_f32(dst + 4 * i,
                      reflect_angles(vcltq_f32(y[i], vdupq_n_f32(0)), params.full_turn, angles[i]));
    }
}
