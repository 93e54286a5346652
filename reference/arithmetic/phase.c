/* Scalar gradient phase, and its tables; see phase.h. After normalisation x and y are bytes, and
 * `ratio` is from 0 to 125. */
#include "reference/arithmetic/phase.h"

const fvi_phase_table fvi_phase_tables[2] = {
    [FV_PHASE_SIGNED] = {.reciprocals = {164, 160, 155, 151, 146, 143, 139, 135, 132, 129, 126,
                                         123, 120, 118, 115, 113, 110, 108, 106, 104, 102, 100,
                                         98,  96,  95,  93,  91,  90,  88,  87,  86,  84},
                         .corrections = {1,  1,  1,  1,  0,  0,   0,   -1,  -1,  -2,  -3,
                                         -4, -5, -6, -8, -9, -10, -12, -14, -16, -18, -20}},
    [FV_PHASE_UNSIGNED] = {.reciprocals = {245, 238, 231, 225, 219, 213, 207, 202, 197, 192, 188,
                                           184, 179, 175, 172, 168, 165, 161, 158, 155, 152, 149,
                                           147, 144, 141, 139, 137, 134, 132, 130, 128, 126},
                           .corrections = {1,   1,   0,   0,   0,   -1,  -1,  -2,  -2,  -3,  -4,
                                           -4,  -5,  -6,  -7,  -8,  -9,  -10, -12, -13, -14, -16,
                                           -17, -19, -20, -22, -24, -26, -28, -30, -32, -34}}};

FVI_INLINE uint8_t compute_phase(uint32_t abs_x, uint32_t abs_y, bool is_x_negative,
                                 bool is_y_negative, fv_phase_range range)
{
    if (!(abs_x | abs_y))
        return 0;
    int leading_zeros = __builtin_clz(abs_x | abs_y), right_angle = fvi_get_right_angle(range);
    int x = (int)(abs_x << leading_zeros >> 24), y = (int)(abs_y << leading_zeros >> 24);
    const fvi_phase_table *table = &fvi_phase_tables[range];
    int ratio = fvi_min(x, y) * table->reciprocals[(fvi_max(x, y) - 128) / 4] >> 8;
    int angle = (ratio + table->corrections[ratio / 4]) >> 1;
    angle = y > x ? right_angle - angle : angle;
    if (range == FV_PHASE_UNSIGNED)
        return (uint8_t)(is_x_negative != is_y_negative ? 2 * right_angle - angle : angle);
    angle = is_x_negative ? 2 * right_angle - angle : angle;
    return (uint8_t)(is_y_negative ? -angle : angle);
}

FVI_INLINE uint8_t compute_integer_phase(int32_t x, int32_t y, fv_phase_range range)
{
    return compute_phase(x < 0 ? -(uint32_t)x : (uint32_t)x, y < 0 ? -(uint32_t)y : (uint32_t)y,
                         x < 0, y < 0, range);
}

FVI_SCALAR_KERNEL(fvi_phase_s16)
{
    const int16_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    fv_phase_range range = *(const fv_phase_range *)args->params;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = compute_integer_phase(gx[i], gy[i], range);
}

FVI_SCALAR_KERNEL(fvi_phase_s32)
{
    const int32_t *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    fv_phase_range range = *(const fv_phase_range *)args->params;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = compute_integer_phase(gx[i], gy[i], range);
}

FVI_INLINE int get_exponent(uint32_t bits)
{
    return fvi_max((int)(bits >> 23 & 255), 1);
}

/* A float's absolute value as an integer, in ULPs of floats with `exponent`. */
FVI_INLINE uint32_t align_significand(uint32_t bits, int exponent)
{
    int value_exponent = get_exponent(bits);
    return ((bits & INT32_MAX) - ((uint32_t)(value_exponent - 1) << 23)) >>
           fvi_min(exponent - value_exponent, 31);
}

/* A zero counts as positive, whatever its sign. */
FVI_SCALAR_KERNEL(fvi_phase_f32)
{
    const float *gx = fvi_get_input(args, 0), *gy = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    fv_phase_range range = *(const fv_phase_range *)args->params;
    for (size_t i = 0, count = args->count; i < count; i++) {
        uint32_t x = fvi_bitcast_to_u32(gx[i]), y = fvi_bitcast_to_u32(gy[i]);
        int exponent = fvi_max(get_exponent(x), get_exponent(y));
        dst[i] = compute_phase(align_significand(x, exponent), align_significand(y, exponent),
                               x > 0x80000000u, y > 0x80000000u, range);
    }
}
