/* Flags of run starts and joins, eight columns at a time. |a − b| of S16 fits an unsigned lane. */
#include "reference/stereo/speckle.h"
#include "kernels/neon.h"

FVI_INLINE uint16x8_t find_links(int16x8_t a, int16x8_t b, int16x8_t invalid, uint16x8_t limit)
{
    return vbicq_u16(vcleq_u16((uint16x8_t)vabdq_s16(a, b), limit),
                     veorq_u16(vceqq_s16(a, invalid), vceqq_s16(b, invalid)));
}

static void flag_runs(const int16_t *above, const int16_t *row, uint8_t *flags, size_t count,
                      int invalid_value, int max_difference)
{
    int16x8_t invalid = vdupq_n_s16((int16_t)invalid_value);
    uint16x8_t limit = vdupq_n_u16((uint16_t)max_difference);
    for (size_t start = 0; start < count; start += 8) {
        size_t x = fvi_min_size(start, count - 8);
        int16x8_t above_left = vld1q_s16(above + x), above_right = vld1q_s16(above + x + 1);
        int16x8_t left = vld1q_s16(row + x), right = vld1q_s16(row + x + 1);
        uint16x8_t continues = find_links(left, right, invalid, limit);
        uint16x8_t above_continues = find_links(above_left, above_right, invalid, limit);
        uint16x8_t is_joined = vandq_u16(vandq_u16(continues, above_continues),
                                         find_links(above_left, left, invalid, limit));
        uint16x8_t joins = vbicq_u16(find_links(above_right, right, invalid, limit), is_joined);
        uint16x8_t starts =
            vorrq_u16(vbicq_u16(vdupq_n_u16(FVI_RUN_STARTS), continues),
                      vbicq_u16(vdupq_n_u16(FVI_RUN_ABOVE_STARTS), above_continues));
        vst1_u8(flags + x, vmovn_u16(vbslq_u16(vdupq_n_u16(FVI_RUNS_JOIN), joins, starts)));
    }
}
FVI_DEFINE_VARIANT(fvi_flag_runs, neon, .run = flag_runs, .vector_width = 8);
