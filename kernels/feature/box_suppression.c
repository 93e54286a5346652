/* NEON test of detection scores. */
#include "reference/feature/box_suppression.h"
#include "kernels/common/keys.h"

static void flag_scores(const float *scores, size_t count, float threshold, bool *flags)
{
    int32x4_t low = fvi_convert_floats_to_keys(vdupq_n_f32(threshold));
    int32x4_t high = (int32x4_t)vdupq_n_f32(__builtin_inff());
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        uint32x4_t is_above[4];
        FVI_EACH (k, 4) {
            int32x4_t keys = fvi_convert_floats_to_keys(vld1q_f32(scores + i + 4 * k));
            is_above[k] = vandq_u32(vcgtq_s32(keys, low), vcleq_s32(keys, high));
        }
        uint8x16_t bytes = fvi_unzip_low_bytes(fvi_unzip_low_halves(is_above[0], is_above[1]),
                                               fvi_unzip_low_halves(is_above[2], is_above[3]));
        vst1q_u8((uint8_t *)flags + i, vshrq_n_u8(bytes, 7));
    }
    fvi_flag_scores_scalar.run(scores + i, count - i, threshold, flags + i);
}

FVI_DEFINE_VARIANT(fvi_flag_scores, neon, .run = flag_scores);
