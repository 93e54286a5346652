/* The bilinear blend of CLAHE on U16, in floats; see reference/statistics/clahe_u16.h. */
#include "reference/statistics/clahe_u16.h"
#include "kernels/neon.h"

FVI_INLINE float32x4_t interpolate_linearly(float32x4_t start, float32x4_t end, float32x4_t weight)
{
    return vaddq_f32(start, vmulq_f32(vsubq_f32(end, start), weight));
}

FVI_NEON_KERNEL(fvi_clahe_blend_u16, .vector_width = 8)
{
    const uint16_t *quads = fvi_get_input(args, 0);
    const float *weights = fvi_get_input(args, 1);
    void *dst = fvi_get_output(args, 0);
    float32x4_t lower_weight = vld1q_dup_f32(args->params);
    for (size_t i = 0, count = args->count; i < count; i += 8) {
        uint16x8x4_t tiles = vld4q_u16(quads + 4 * i);
        float32x4x2_t values[4], result;
        FVI_EACH (tile, 4)
            values[tile] = fvi_convert_u16_to_f32(tiles.val[tile]);
        FVI_EACH (half, 2) {
            float32x4_t weight = vld1q_f32(weights + i + 4 * half);
            result.val[half] = interpolate_linearly(
                interpolate_linearly(values[0].val[half], values[1].val[half], weight),
                interpolate_linearly(values[2].val[half], values[3].val[half], weight),
                lower_weight);
        }
        fvi_store_floats(dst, i, FV_U16, result);
    }
}
