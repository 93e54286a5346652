/* Fills the raw pipeline's tone tables, by piecewise linear interpolation. */
#include "src/color/tone_curve.h"

#include "reference/color/raw.h"

#include <math.h>

/* base^exponent for `base` in (0, 1], within 10⁻⁸. Unlike pow(), it has the same bits on every
 * target. */
static double compute_power(double base, double exponent)
{
    const double ln_2 = 0.6931471805599453;
    int binary_exponent;
    double mantissa = frexp(base, &binary_exponent), ratio = (mantissa - 1) / (mantissa + 1),
           series = 0;
    for (int k = 17; k > 0; k -= 2)
        series = series * ratio * ratio + 2.0 / k;
    double log_2 = exponent * (binary_exponent + series * ratio / ln_2), result = 1;
    int integer = fvi_round(log_2);
    for (int k = 8; k > 0; k--)
        result = 1 + result * (log_2 - integer) * ln_2 / k;
    return ldexp(result, integer);
}

/* Fills entries `first` to `last`, inclusive, along a line whose values stay within the type. */
static void fill_line(void *table, fv_type type, int first, int last, double start, double slope)
{
    int bits = type == FV_U8 ? 23 : 15;
    uint32_t value = (uint32_t)((start + 0.5) * (1 << bits)),
             step = (uint32_t)(int64_t)(slope * (1 << bits));
    if (type == FV_U8) {
        _Pragma("GCC unroll 4") for (int i = first; i <= last; i++, value += step)(
            (uint8_t *)table)[i] = (uint8_t)(value >> 23);
    } else {
        for (int i = first; i <= last; i++, value += step)
            ((uint16_t *)table)[i] = (uint16_t)(value >> 15);
    }
}

/* A chord's length is proportional to its distance from 0, which keeps its error below 0.4. */
void fvi_fill_gamma_table(void *table, fv_type type, double gamma)
{
    int last = (1 << fvi_get_tone_bits(type)) - 1;
    int step_shift = (type == FV_U8 ? 4 : 8) + (gamma < 1 ? 2 : 0);
    double start = 0;
    for (int first = 0, next; first < last; first = next) {
        next = fvi_min(first + fvi_max(first >> step_shift, 1), last);
        double end = fvi_get_type_max(type) * compute_power((double)next / last, 1 / gamma);
        fill_line(table, type, first, next, start, (end - start) / (next - first));
        start = end;
    }
}

void fvi_fill_curve_table(void *table, fv_type type, const uint16_t *curve, int curve_size)
{
    int last = (1 << fvi_get_tone_bits(type)) - 1, segment_count = curve_size - 1;
    double scale = fvi_get_type_max(type) / 65535.0, step = (double)segment_count / last;
    for (int first = 0, end; first <= last; first = end + 1) {
        int segment = fvi_min((int)((uint32_t)first * (uint32_t)segment_count / (uint32_t)last),
                              segment_count - 1);
        /* The length limit bounds the error that fill_line() accumulates. */
        end = fvi_min((int)((uint32_t)(segment + 1) * (uint32_t)last / (uint32_t)segment_count),
                      first + 1023);
        double difference = (curve[segment + 1] - curve[segment]) * scale;
        fill_line(table, type, first, end,
                  curve[segment] * scale + difference * (first * step - segment),
                  difference * step);
    }
}
