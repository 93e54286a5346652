/* The contract has the formula. `slope` and |next − previous| are differences of 16-bit costs, and
 * the result is within ±16·1280, so all fit 16-bit lanes. */
#include "reference/stereo/disparity.h"
#include "kernels/neon.h"

static void refine_disparities(const fvi_winners *winners, int16_t *dst, size_t count,
                               int max_disparity, int invalid_value)
{
    const fvi_winners local_winners = *winners;
    for (size_t start = 0; start < count; start += 16) {
        int16x8_t results[2];
        FVI_EACH (v, 2) {
            size_t x = start + 8 * v;
            uint16x8_t previous = vld1q_u16(local_winners.previous_cost + x),
                       next = vld1q_u16(local_winners.next_cost + x);
            uint16x8_t slope =
                vsubq_u16(vmaxq_u16(previous, next), vld1q_u16(local_winners.cost + x));
            slope = vmaxq_u16(slope, vdupq_n_u16(1));
            /* Four steps of long division. The remainder is at most `slope`, and comparing it with
             * its complement avoids a 17th bit. A quotient of 16 comes out as 15: both round to 8.
             */
            uint16x8_t remainder = vabdq_u16(previous, next), quotient = vdupq_n_u16(0);
            FVI_EACH (bit, 4) {
                uint16x8_t is_set = vcgeq_u16(remainder, vsubq_u16(slope, remainder));
                remainder = vsubq_u16(vaddq_u16(remainder, remainder), vandq_u16(is_set, slope));
                /* The last bit rounds the other three. */
                quotient = bit < 3 ? vbslq_u16(vdupq_n_u16((uint16_t)(4 >> bit)), is_set, quotient)
                                   : vsubq_u16(quotient, is_set);
            }
            uint16x8_t is_negative = vcgtq_u16(previous, next),
                       index = vld1q_u16(local_winners.index + x);
            uint16x8_t fraction = vsubq_u16(veorq_u16(quotient, is_negative), is_negative);
            uint16x8_t value =
                vsubq_u16(vdupq_n_u16((uint16_t)(16 * max_disparity)), vshlq_n_u16(index, 4));
            results[v] = vbslq_s16(vceqq_u16(index, vdupq_n_u16(FVI_REJECTED_INDEX)),
                                   vdupq_n_s16((int16_t)invalid_value),
                                   (int16x8_t)vaddq_u16(value, fraction));
        }
        vst1q_s16(dst + start, results[0]);
        vst1q_s16(dst + start + 8, results[1]);
    }
}
FVI_DEFINE_VARIANT(fvi_refine_disparity, neon, .run = refine_disparities);
