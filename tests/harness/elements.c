/* Reading, writing and comparing elements, independently of the library. */
#include "tests/harness/internal.h"

#include <float.h>
#include <stdio.h>

uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15u; /* SplitMix64 */
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

size_t get_row_bytes(const fv_image *image)
{
    return (size_t)image->width * (size_t)image->channels * fv_type_bytes(image->type);
}

double get_type_max(fv_type type)
{
    static const double max_values[] = {
        [FV_U8] = UINT8_MAX,  [FV_S8] = INT8_MAX, [FV_U16] = UINT16_MAX,
        [FV_S16] = INT16_MAX, [FV_F16] = 65504,   [FV_U32] = UINT32_MAX,
        [FV_S32] = INT32_MAX, [FV_F32] = FLT_MAX, [FV_U64] = 0x1.fffffffffffffp63};
    return max_values[type];
}

double get_type_min(fv_type type)
{
    if (type == FV_F16 || type == FV_F32)
        return -get_type_max(type);
    return type == FV_S8 || type == FV_S16 || type == FV_S32 ? -get_type_max(type) - 1 : 0;
}

static double convert_from_half(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double magnitude = exponent == 0    ? ldexp(fraction, -24)
                       : exponent == 31 ? (fraction ? NAN : INFINITY)
                                        : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

/* Halves are ordered as their bits are, so the nearest is found by bisection. */
static uint16_t convert_to_half(double value)
{
    unsigned lower_bits = 0;
    for (unsigned bit = 1 << 14; bit; bit >>= 1)
        lower_bits |=
            (lower_bits | bit) < 0x7c00 && convert_from_half(lower_bits | bit) <= fabs(value) ? bit
                                                                                              : 0;
    double midpoint = lower_bits == 0x7bff
                          ? 65520
                          : (convert_from_half(lower_bits) + convert_from_half(lower_bits + 1)) / 2;
    lower_bits += fabs(value) > midpoint || (fabs(value) == midpoint && lower_bits % 2);
    return (uint16_t)(isnan(value) ? 0x7e00 : lower_bits | (signbit(value) ? 0x8000 : 0));
}

double round_to_type(fv_type type, double value)
{
    if (type == FV_F16)
        return convert_from_half(convert_to_half(value));
    if (type == FV_F32)
        return (float)value;
    value = floor(value) + (value - floor(value) >= 0.5);
    return value > get_type_max(type)    ? get_type_max(type)
           : value >= get_type_min(type) ? value
                                         : get_type_min(type);
}

double get_element(const fv_image *image, int x, int y, int channel)
{
    const void *row = fv_image_row(image, y);
    ptrdiff_t i = (ptrdiff_t)x * image->channels + channel;
    switch (image->type) {
    case FV_U8: return ((const uint8_t *)row)[i];
    case FV_S8: return ((const int8_t *)row)[i];
    case FV_U16: return ((const uint16_t *)row)[i];
    case FV_S16: return ((const int16_t *)row)[i];
    case FV_F16: return convert_from_half(((const uint16_t *)row)[i]);
    case FV_U32: return ((const uint32_t *)row)[i];
    case FV_S32: return ((const int32_t *)row)[i];
    case FV_F32: return ((const float *)row)[i];
    default: return (double)((const uint64_t *)row)[i];
    }
}

void set_element(const fv_image *image, int x, int y, int channel, double value)
{
    void *row = fv_image_row(image, y);
    ptrdiff_t i = (ptrdiff_t)x * image->channels + channel;
    value = round_to_type(image->type, value);
    switch (image->type) {
    case FV_U8: ((uint8_t *)row)[i] = (uint8_t)value; break;
    case FV_S8: ((int8_t *)row)[i] = (int8_t)value; break;
    case FV_U16: ((uint16_t *)row)[i] = (uint16_t)value; break;
    case FV_S16: ((int16_t *)row)[i] = (int16_t)value; break;
    case FV_F16: ((uint16_t *)row)[i] = convert_to_half(value); break;
    case FV_U32: ((uint32_t *)row)[i] = (uint32_t)value; break;
    case FV_S32: ((int32_t *)row)[i] = (int32_t)value; break;
    case FV_F32: ((float *)row)[i] = (float)value; break;
    default: ((uint64_t *)row)[i] = (uint64_t)value;
    }
}

/* Reduces `i` modulo the mode's period, then reflects or wraps it until it is inside. */
int get_border_index(fv_border_mode mode, int i, int size)
{
    if (size == 1 || mode == FV_BORDER_REPLICATE)
        return i < 0 ? 0 : i < size ? i : size - 1;
    int repeated_edge = mode == FV_BORDER_SYMMETRIC;
    i %= mode == FV_BORDER_REFLECT ? 2 * (size - 1) : 2 * size;
    while (i < 0 || i >= size) {
        if (mode == FV_BORDER_WRAP)
            i += i < 0 ? size : -size;
        else
            i = i < 0 ? -i - repeated_edge : 2 * (size - 1) - i + repeated_edge;
    }
    return i;
}

double get_border_element(const fv_image *image, const fv_border *border, int x, int y, int channel)
{
    if (x >= 0 && x < image->width && y >= 0 && y < image->height)
        return get_element(image, x, y, channel);
    if (border->mode == FV_BORDER_CONSTANT)
        return round_to_type(image->type, border->value[channel]);
    return get_element(image, get_border_index(border->mode, x, image->width),
                       get_border_index(border->mode, y, image->height), channel);
}

/* An element's bits, with the differences that the library allows between CPUs removed. */
static uint64_t get_canonical_bits(const fv_image *image, const uint8_t *row, size_t index)
{
    uint64_t bits = 0;
    size_t bytes = fv_type_bytes(image->type);
    memcpy(&bits, row + index * bytes, bytes);
    if (image->type == FV_F32)
        return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : bits & 0x7f800000 ? bits : 0;
    if (image->type == FV_F16)
        return (bits & 0x7fff) > 0x7c00 ? 0x7e00 : bits & 0x7c00 ? bits : 0;
    return bits;
}

const char *find_first_difference(const fv_image *a, const fv_image *b)
{
    static char text[128];
    if (a->width != b->width || a->height != b->height || a->type != b->type ||
        a->channels != b->channels)
        return "the shape or type";
    for (int y = 0; y < a->height; y++) {
        const uint8_t *row_a = fv_image_row(a, y), *row_b = fv_image_row(b, y);
        if (memcmp(row_a, row_b, get_row_bytes(a)) == 0)
            continue;
        for (int i = 0; i < a->width * a->channels; i++) {
            if (get_canonical_bits(a, row_a, (size_t)i) == get_canonical_bits(b, row_b, (size_t)i))
                continue;
            int x = i / a->channels, c = i % a->channels;
            (void)snprintf(text, sizeof text, "x %d, y %d, channel %d: %.9g and %.9g", x, y, c,
                           get_element(a, x, y, c), get_element(b, x, y, c));
            return text;
        }
    }
    return NULL;
}

uint64_t digest_image(uint64_t digest, const fv_image *image)
{
    bool is_float = image->type == FV_F16 || image->type == FV_F32;
    size_t count = is_float ? (size_t)image->width * (size_t)image->channels : get_row_bytes(image);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = fv_image_row(image, y);
        for (size_t i = 0; i < count; i++) /* FNV-1a */
            digest =
                (digest ^ (is_float ? get_canonical_bits(image, row, i) : row[i])) * 0x100000001b3u;
    }
    return digest;
}
