/* The scalar sampler, which decodes and blends one position at a time. */
#include "reference/geometry/sample.h"

/* The Q8 coordinate at `i` pixels from the middle of the span. */
static int32_t evaluate_curve(const fvi_curve *curve, int i)
{
    int32_t relative_q24 = curve->start_q24 + i * (curve->slope_q24 + i * curve->quadratic_q24);
    return curve->origin * 256 + (relative_q24 >> 16);
}

static fvi_position get_group_position(const fvi_group *group, bool in_windows, size_t i)
{
    int x = in_windows ? group->windows.left[i / FVI_BLOCK] + (group->windows.cell[i] & 15)
                       : group->patch.left + group->patch.column[i];
    int y = in_windows ? group->windows.top[i / FVI_BLOCK] + (group->windows.cell[i] >> 4)
                       : group->patch.top + group->patch.row[i];
    return (fvi_position){.x_q8 = x * 256 + group->fractions.centered_x[i] + 128,
                          .y_q8 = y * 256 + group->fractions.y[i]};
}

FVI_INLINE fvi_position get_position(const fvi_coordinates *coordinates, size_t i,
                                     fvi_precision precision)
{
    fvi_position position = {.x_q8 = FVI_INVALID_COORDINATE};
    switch (coordinates->kind) {
    case FVI_FROM_INVALID: return position;
    case FVI_FROM_PLANES:
        return fvi_round_position(coordinates->map_x[i], coordinates->map_y[i], precision);
    case FVI_FROM_PAIRS:
        return fvi_round_position(coordinates->map_x[2 * i], coordinates->map_x[2 * i + 1],
                                  precision);
    case FVI_FROM_LINES:
    case FVI_FROM_CURVES: {
        const fvi_curve *curves = coordinates->curves[i >> coordinates->span_shift];
        int span = 1 << coordinates->span_shift, curve_index = ((int)i & (span - 1)) - span / 2;
        return (fvi_position){.x_q8 = evaluate_curve(curves, curve_index),
                              .y_q8 = evaluate_curve(curves + 1, curve_index)};
    }
    case FVI_FROM_POSITIONS:
        position.x_q8 = coordinates->positions.x_q8[i];
        position.y_q8 = coordinates->positions.y_q8[i];
        break;
    default:
        position = get_group_position(&coordinates->groups[i / FVI_GROUP],
                                      coordinates->kind == FVI_FROM_WINDOWS, i % FVI_GROUP);
    }
    if (coordinates->positions.fine_x) {
        position.fine_x = coordinates->positions.fine_x[i];
        position.fine_y = coordinates->positions.fine_y[i];
    }
    return position;
}

fvi_position fvi_get_sample_position(const fvi_coordinates *coordinates, size_t index,
                                     fvi_precision precision)
{
    return get_position(coordinates, index, precision);
}

static const void *get_border_pixel(const fvi_sampler *sampler, int x, int y)
{
    x = fvi_get_border_index(sampler->mode, x, sampler->src.width);
    y = fvi_get_border_index(sampler->mode, y, sampler->src.height);
    if (x < 0 || y < 0)
        return sampler->constant;
    return (const uint8_t *)fv_image_row(&sampler->src, y) + (size_t)x * sampler->pixel_bytes;
}

/* Reflects `x_q8` if it is at least FVI_MIRROR_MARGIN pixels outside the source. */
static int32_t reflect_into_source(const fvi_sampler *sampler, int32_t x_q8)
{
    int width = sampler->src.width, x = x_q8 >> 8;
    if (x >= -FVI_MIRROR_MARGIN && x < width + FVI_MIRROR_MARGIN)
        return x_q8;
    int period_q8 = fvi_get_border_period(sampler->mode, width) * 256, phase_q8 = x_q8 % period_q8;
    phase_q8 += phase_q8 < 0 ? period_q8 : 0;
    return fvi_min(phase_q8, fvi_get_mirror_sum(sampler->mode, width) * 256 - phase_q8);
}

/* Elements and fractions have `bits` bits, and `taps` are ordered as for blend_taps().
 *
 *     left, right     = top·2^bits + (bottom − top)·fraction_y    exact in 2·bits
 *     horizontal_term = round(⌊(right − left) / 2⌋·fraction_x / 2^(bits − 1))
 *     result          = round((left + horizontal_term) / 2^bits)
 *
 * Halving the difference makes it fit a signed lane of 2·bits. */
FVI_INLINE uint32_t blend_integers(const int64_t taps[4], int fraction_x, int fraction_y, int bits)
{
    int64_t left = (taps[0] << bits) + (taps[2] - taps[0]) * fraction_y;
    int64_t right = (taps[1] << bits) + (taps[3] - taps[1]) * fraction_y;
    int64_t horizontal_term =
        (((right - left) >> 1) * fraction_x + (1 << (bits - 2))) >> (bits - 1);
    return (uint32_t)((left + horizontal_term + (1 << (bits - 1))) >> bits);
}

/* Equal values are preserved, and a pixel of weight 0 has no effect even if it is not finite. */
FVI_INLINE float interpolate_linear(float first, float second, int fraction_q16)
{
    float weight = (float)fraction_q16 * 0x1p-16F;
    return !fraction_q16 || first == second ? first : first * (1 - weight) + second * weight;
}

FVI_INLINE int64_t load_integer(const void *pixel, int channel, fv_type type)
{
    return type == FV_U8 ? ((const uint8_t *)pixel)[channel] : ((const uint16_t *)pixel)[channel];
}

/* The taps are top left, top right, bottom left and bottom right. */
FVI_INLINE void blend_taps(const void *const taps[4], fvi_position position, fv_type type,
                           int channels, void *dst)
{
    int x_q16 = (position.x_q8 & 255) << 8 | position.fine_x,
        y_q16 = (position.y_q8 & 255) << 8 | position.fine_y;
    for (int c = 0; c < channels; c++) {
        if (type == FV_F32) {
            const float *float_taps[4] = {taps[0], taps[1], taps[2], taps[3]};
            ((float *)dst)[c] = interpolate_linear(
                interpolate_linear(float_taps[0][c], float_taps[2][c], y_q16),
                interpolate_linear(float_taps[1][c], float_taps[3][c], y_q16), x_q16);
            continue;
        }
        int64_t values[4] = {load_integer(taps[0], c, type), load_integer(taps[1], c, type),
                             load_integer(taps[2], c, type), load_integer(taps[3], c, type)};
        if (type == FV_U8)
            ((uint8_t *)dst)[c] = (uint8_t)blend_integers(values, x_q16 >> 8, y_q16 >> 8, 8);
        else
            ((uint16_t *)dst)[c] = (uint16_t)blend_integers(values, x_q16, y_q16, 16);
    }
}

FVI_INLINE void sample_row(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst,
                           fvi_precision precision, fv_type type)
{
    const fvi_sampler sampler = *job->sampler;
    const fvi_coordinates coordinates = *job->coordinates;
    size_t pixel_bytes = sampler.pixel_bytes;

    for (size_t i = first, end = i + count; i < end; i++, dst += pixel_bytes) {
        fvi_position position = get_position(&coordinates, i, precision);
        if (position.x_q8 == FVI_INVALID_COORDINATE) {
            memcpy(dst, sampler.constant, pixel_bytes);
            continue;
        }
        int x = position.x_q8 >> 8, y = position.y_q8 >> 8;
        const void *taps[4];
        if (x >= 0 && x < sampler.src.width - 1 && y >= 0 && y < sampler.src.height - 1) {
            const uint8_t *top = (const uint8_t *)fv_image_row(&sampler.src, y) + x * pixel_bytes;
            taps[0] = top;
            taps[1] = top + pixel_bytes;
            taps[2] = top + sampler.src.stride_bytes;
            taps[3] = top + sampler.src.stride_bytes + pixel_bytes;
        } else {
            if (precision == FVI_FRACTION_Q8 && fvi_is_mirrored_border(sampler.mode))
                position.x_q8 = reflect_into_source(job->sampler, position.x_q8);
            for (int tap = 0; tap < (precision == FVI_INTEGER_PIXELS ? 1 : 4); tap++)
                taps[tap] =
                    get_border_pixel(job->sampler, (position.x_q8 >> 8) + tap % 2, y + tap / 2);
        }
        if (precision == FVI_INTEGER_PIXELS)
            memcpy(dst, taps[0], pixel_bytes);
        else
            blend_taps(taps, position, type, sampler.src.channels, dst);
    }
}

static void sample_chunk(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    FVI_ASSERT(count <= FVI_CHUNK);
    const fvi_sampler *sampler = job->sampler;
    if (sampler->precision == FVI_INTEGER_PIXELS)
        sample_row(job, first, count, dst, FVI_INTEGER_PIXELS, sampler->src.type);
    else if (sampler->src.type == FV_U8)
        sample_row(job, first, count, dst, FVI_FRACTION_Q8, FV_U8);
    else if (sampler->src.type == FV_U16)
        sample_row(job, first, count, dst, FVI_FRACTION_Q16, FV_U16);
    else
        sample_row(job, first, count, dst, FVI_FRACTION_Q16, FV_F32);
}

FVI_DEFINE_VARIANT(fvi_sample, scalar, .run = sample_chunk);
