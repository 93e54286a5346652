/* Evaluates the resampling filters into tables of weights. */
#include "src/geometry/filter_weights.h"

#include "src/base/memory.h"

#include <math.h>

enum { MAX_PERIOD = 64 };

static double get_step(const fvi_axis *axis)
{
    return (double)axis->step / (double)FVI_AXIS_ONE;
}

fvi_filter fvi_make_filter(fvi_axis axis, bool is_antialiased)
{
    double step = get_step(&axis), scale = is_antialiased && step > 1 ? step : 1;
    double radius = axis.interpolation == FV_AREA       ? (step + 1) / 2
                    : axis.interpolation == FV_BILINEAR ? scale
                    : axis.interpolation == FV_BICUBIC  ? 2 * scale
                    : is_antialiased                    ? 3 * scale
                                                        : 4;
    return (fvi_filter){axis, is_antialiased, scale, radius,
                        fvi_min((int)ceil(2 * radius), axis.last - axis.first + 1)};
}

static double get_position(const fvi_filter *filter, int index)
{
    return (double)(filter->axis.origin + index * filter->axis.step) / (double)FVI_AXIS_ONE;
}

static int get_unclamped_tap(const fvi_filter *filter, int index)
{
    return (int)floor(get_position(filter, index) - filter->radius) + 1;
}

int fvi_get_first_tap(const fvi_filter *filter, int index)
{
    return fvi_clamp(get_unclamped_tap(filter, index), filter->axis.first,
                     filter->axis.last + 1 - filter->tap_count);
}

/* sin(πx) within 10⁻⁹. Unlike sin(), it has the same bits on every target. */
static double compute_sin_pi(double x)
{
    static const double coefficients[] = {
        1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0, -1 / 5040.0, 1 / 120.0, -1 / 6.0, 1};
    int integer = (int)(x + 0.5);
    double angle = FVI_PI * (x - integer), sum = 0;
    FVI_UNROLL
    for (int k = 0; k < 7; k++)
        sum = sum * (angle * angle) + coefficients[k];
    return integer & 1 ? -angle * sum : angle * sum;
}

/* The parameter a of the bicubic filter. */
FVI_INLINE double get_keys_parameter(const fvi_filter *filter)
{
    return filter->is_antialiased ? -0.5 : -0.75;
}

/* The weight at a `distance` below the radius, up to a constant factor. */
FVI_INLINE double evaluate_filter(const fvi_filter *filter, double distance, double inverse_scale)
{
    double x = distance * inverse_scale;
    if (filter->axis.interpolation == FV_BICUBIC) {
        double a = get_keys_parameter(filter);
        return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (x - 1) * (x - 2) * (x - 2);
    }
    if (filter->axis.interpolation == FV_LANCZOS) {
        double fraction = x * (filter->is_antialiased ? 1.0 / 3 : 0.25);
        return x < 1e-9 ? 1
                        : compute_sin_pi(x) * compute_sin_pi(fraction) /
                              (9.869604401089358 * x * fraction);
    }
    if (filter->axis.interpolation == FV_BILINEAR)
        return 1 - x;
    double coverage = (filter->radius - distance) / fmin(get_step(&filter->axis), 1);
    return coverage < 1 ? coverage : 1;
}

size_t fvi_get_weights_bytes(size_t count, size_t weight_count)
{
    return fvi_align_to_cache_line((count + FVI_FILTER_PADDING) * sizeof(fvi_filter_span) +
                                   weight_count * sizeof(float) +
                                   sizeof(int16_t) * FVI_FILTER_PADDING * FVI_MAX_FIXED_TAPS);
}

fvi_filter_axis fvi_get_filter_axis(const fvi_filter *filter, const void *memory)
{
    const fvi_filter_span *spans = memory;
    return (fvi_filter_axis){spans, spans + filter->axis.count + FVI_FILTER_PADDING,
                             (size_t)filter->tap_count};
}

/* Writes the weights of the samples from `first` on, and returns their sum. */
FVI_INLINE double sample_filter(const fvi_filter *filter, int index, int first,
                                double inverse_scale, float *weights)
{
    double position = get_position(filter, index), sum = 0;
    int start = get_unclamped_tap(filter, index), end = start + (int)ceil(2 * filter->radius);
    if (filter->is_antialiased || filter->axis.interpolation == FV_AREA) {
        start = fvi_max(start, filter->axis.first);
        end = fvi_min(end, filter->axis.last + 1);
    }
    for (int i = start; i < end; i++) {
        double distance = fabs(i - position);
        double weight =
            distance < filter->radius ? evaluate_filter(filter, distance, inverse_scale) : 0;
        /* Less than this is the error of the position, where the exact weight is 0. */
        weight = fabs(weight) < 0x1p-22 ? 0 : weight;
        weights[fvi_clamp(i, filter->axis.first, filter->axis.last) - first] += (float)weight;
        sum += weight;
    }
    return sum;
}

/* For a bicubic filter with a `scale` of 1, whose four taps need no normalisation and, away from
 * the ends, no clamping. Returns false near an end. With fraction t, the outer weights are a·t·(1 −
 * t)² and a·t²·(1 − t), and the last two total t + (a + 1)·t·(1 − t)·(2t − 1). */
FVI_INLINE bool compute_interior_cubic(const fvi_filter *filter, size_t index,
                                       fvi_filter_span *span, int16_t weights_q14[4])
{
    int64_t position = filter->axis.origin + (int64_t)index * filter->axis.step;
    int first = (int)(position >> FVI_AXIS_BITS) - 1;
    if (first < filter->axis.first || first + 3 > filter->axis.last)
        return false;
    double a = get_keys_parameter(filter),
           t = (double)(position & (FVI_AXIS_ONE - 1)) / (double)FVI_AXIS_ONE;
    double product_q14 = 16384 * t * (1 - t), outer_q14 = -a * product_q14;
    int left = (int)(outer_q14 * (1 - t) + 0.5), right = (int)(outer_q14 * t + 0.5),
        last_two = (int)(16384 * t + (a + 1) * product_q14 * (2 * t - 1) + 0.5);
    weights_q14[0] = (int16_t)-left;
    weights_q14[1] = (int16_t)(16384 - last_two + left);
    weights_q14[2] = (int16_t)(last_two + right);
    weights_q14[3] = (int16_t)-right;
    *span = (fvi_filter_span){first, 4};
    return true;
}

/* The fewest output samples, up to MAX_PERIOD, that span an integer count of source samples; or 0.
 * Common ratios have one, and their weights repeat away from the ends. */
static size_t find_period(const fvi_axis *axis)
{
    for (int64_t period = 1; period <= MAX_PERIOD; period++)
        if ((period * axis->step & (FVI_AXIS_ONE - 1)) < period)
            return (size_t)period;
    return 0;
}

void fvi_compute_weights(const fvi_filter *shared_filter, void *memory, bool is_fixed, float gain)
{
    const fvi_filter filter = *shared_filter;
    fvi_filter_span *spans = memory;
    void *table = (void *)fvi_get_filter_axis(&filter, memory).weights;
    size_t tap_count = (size_t)filter.tap_count, count = (size_t)filter.axis.count;
    double inverse_scale = 1 / filter.scale;
    memset(table, 0,
           is_fixed ? (count + FVI_FILTER_PADDING) * tap_count * sizeof(int16_t)
                    : count * tap_count * sizeof(float));
    size_t period = is_fixed ? find_period(&filter.axis) : 0;
    int period_samples = (int)((int64_t)period * filter.axis.step >> FVI_AXIS_BITS);
    bool is_unit_cubic = is_fixed && filter.axis.interpolation == FV_BICUBIC && filter.scale == 1;
    for (size_t i = 0; i < count; i++) {
        if (is_unit_cubic &&
            compute_interior_cubic(&filter, i, &spans[i], (int16_t *)table + i * tap_count))
            continue;
        int first = fvi_get_first_tap(&filter, (int)i);
        if (period && i >= period && spans[i - period].first > filter.axis.first &&
            first == spans[i - period].first + period_samples &&
            first + filter.tap_count <= filter.axis.last) {
            int16_t *copy = (int16_t *)table + i * tap_count;
            memcpy(copy, copy - period * tap_count, tap_count * sizeof *copy);
            spans[i] = (fvi_filter_span){first, filter.tap_count};
            continue;
        }
        float buffer[FVI_MAX_FIXED_TAPS] = {0};
        float *weights = is_fixed ? buffer : (float *)table + i * tap_count;
        fvi_filter_span span = {first, filter.tap_count};
        double sum = sample_filter(&filter, (int)i, span.first, inverse_scale, weights);
        if (is_fixed) { /* rounding the running sum keeps the total exact */
            float scale = 16384 / (float)sum, total = 16384.5f;
            int previous = 16384;
            for (size_t k = 0; k < tap_count; k++) {
                total += weights[k] * scale;
                ((int16_t *)table)[i * tap_count + k] = (int16_t)((int)total - previous);
                previous = (int)total;
            }
        } else {
            int skipped = 0;
            while (weights[span.count - 1] == 0)
                span.count--;
            while (weights[skipped] == 0)
                skipped++;
            span = (fvi_filter_span){span.first + skipped, span.count - skipped};
            double scale = gain / sum;
            for (int k = 0; k < span.count; k++)
                weights[k] = (float)(weights[k + skipped] * scale);
        }
        spans[i] = span;
    }
    for (size_t i = count; i < count + FVI_FILTER_PADDING; i++)
        spans[i] = spans[count - 1];
}
