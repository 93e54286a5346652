/* Seeded parameters and images. */
#include "tests/harness/internal.h"

#include <float.h>
#include <limits.h>

int random_index(trial *t, int count)
{
    return (int)((next_random(&t->random) >> 32) * (uint64_t)count >> 32);
}

double random_uniform(trial *t, double low, double high)
{
    return low + (high - low) * random_index(t, 1 << 30) / (1 << 30);
}

int random_int(trial *t, int low, int high)
{
    if (t->fuzz_parameters && random_index(t, 3) == 0)
        return RANDOM_CHOICE(t, INT_MIN, -65536, -1, 0, low - 1, high + 1, 256, 65536, INT_MAX);
    int choice = random_index(t, 8);
    return choice == 0 ? low : choice == 1 ? high : low + random_index(t, high - low + 1);
}

static double random_special_value(trial *t)
{
    static const double values[] = {NAN,  INFINITY, -INFINITY, DBL_MAX, -FLT_MAX, FLT_MAX, 0,
                                    -0.0, 1e-30,    -1,        3e9,     -3e9,     65536};
    return values[random_index(t, COUNT(values))];
}

double random_real(trial *t, double low, double high)
{
    if (t->fuzz_parameters && random_index(t, 3) == 0)
        return random_special_value(t);
    int choice = random_index(t, 12);
    return choice == 0 ? low : choice == 1 ? high : random_uniform(t, low, high);
}

static double get_typical_max(fv_type type)
{
    return type == FV_F32 || type == FV_F16 ? 1000 : get_type_max(type);
}

static double get_typical_min(fv_type type)
{
    return type == FV_F32 || type == FV_F16 ? -1000 : get_type_min(type);
}

void generate_border(trial *t, fv_type type, bool may_wrap)
{
    t->border.mode =
        (fv_border_mode)random_int(t, 0, may_wrap ? FV_BORDER_WRAP : FV_BORDER_SYMMETRIC);
    for (int c = 0; c < FV_MAX_CHANNELS; c++)
        t->border.value[c] = c == 0
                                 ? random_real(t, get_typical_min(type), get_typical_max(type))
                                 : random_uniform(t, get_typical_min(type), get_typical_max(type));
}

static void fill_with_noise(trial *t, const fv_image *image)
{
    size_t bytes = get_row_bytes(image) * (size_t)image->height;
    if (image->type == FV_F32) {
        for (size_t i = 0; i < bytes / sizeof(float); i++)
            ((float *)image->data)[i] =
                (float)(random_index(t, 2000 << 12) - (1000 << 12)) * 0x1p-12f;
        return;
    }
    for (size_t i = 0; i < bytes; i += 8) {
        uint64_t bits = next_random(&t->random);
        if (image->type == FV_F16)
            bits &= 0xdfffdfffdfffdfffu; /* finite, and under 512 */
        memcpy((uint8_t *)image->data + i, &bits, bytes - i < 8 ? bytes - i : 8);
    }
}

static void fill_image(trial *t, const fv_image *image)
{
    enum { EXTREMES, CHECKERBOARD, SMOOTH, NOISE };
    if (t->is_sweep) {
        fill_with_noise(&(trial){.random = next_random(&t->random)}, image);
        return;
    }
    int pattern =
        RANDOM_CHOICE(t, EXTREMES, CHECKERBOARD, SMOOTH, SMOOTH, NOISE, NOISE, NOISE, NOISE);
    int cell = 1 + random_index(t, 3), slope = 1 + random_index(t, 9);
    double low = get_typical_min(image->type), high = get_typical_max(image->type);
    if ((int64_t)image->width * image->height > 50000) /* the others are slow under emulation */
        pattern = NOISE;
    fill_with_noise(t, image);
    for (int y = 0; pattern != NOISE && y < image->height; y++) {
        for (int i = 0; i < image->width * image->channels; i++) {
            int x = i / image->channels, c = i % image->channels;
            int wave = (x * slope + y * 5 + c * 70) % 512;
            double level = pattern == EXTREMES       ? random_index(t, 2)
                           : pattern == CHECKERBOARD ? (x / cell + y / cell) % 2
                                                     : (wave < 256 ? wave : 512 - wave) / 256.0;
            set_element(image, x, y, c, low + (high - low) * level);
        }
    }
    for (int n = 0; t->fuzz_parameters && image->type == FV_F32 && image->width && n < 24; n++) {
        int x = random_index(t, image->width), y = random_index(t, image->height),
            c = random_index(t, image->channels);
        set_element(image, x, y, c, random_special_value(t));
    }
}

static fv_image allocate_packed_image(int width, int height, fv_type type, int channels)
{
    fv_image image = {.width = width, .height = height, .type = type, .channels = channels};
    image.stride_bytes = (ptrdiff_t)get_row_bytes(&image);
    image.data = allocate_test_memory(get_row_bytes(&image) * (size_t)height);
    return image;
}

fv_image *add_input(trial *t, int width, int height, fv_type type, int channels)
{
    fv_image *image = &t->in[t->inputs++];
    *image = allocate_packed_image(width, height, type, channels);
    fill_image(t, image);
    return image;
}

fv_image *add_output(trial *t, int width, int height, fv_type type, int channels)
{
    fv_image *image = &t->out[t->outputs++];
    *image = allocate_packed_image(width, height, type, channels);
    return image;
}

fv_image *add_updated(trial *t, int width, int height, fv_type type, int channels)
{
    t->updated |= 1u << t->outputs;
    fv_image *image = add_output(t, width, height, type, channels);
    fill_image(t, image);
    t->before[t->outputs - 1] = *image;
    return image;
}

fv_image *add_mask(trial *t, int width, int height)
{
    fv_image *mask = add_input(t, width, height, FV_U8, 1);
    uint8_t *bytes = mask->data;
    /* Noise, with runs of 0 and of 255 for the kernels that skip or copy those. */
    for (int i = 0; i < width * height; i++) {
        uint8_t noise = bytes[i] & 1 ? bytes[i] >> (bytes[i] >> 1 & 1) : 0;
        bytes[i] = i / 40 % 5 == 2 ? 0 : i / 40 % 5 == 4 ? UINT8_MAX : noise;
    }
    return mask;
}

fv_image *add_raw_input(trial *t, size_t count, fv_type type)
{
    t->raw_inputs |= 1u << t->inputs;
    return add_input(t, (int)count, 1, type, 1);
}

fv_image *add_raw_output(trial *t, size_t count, fv_type type)
{
    t->raw_outputs |= 1u << t->outputs;
    return add_output(t, (int)count, 1, type, 1);
}

fv_image make_noise_image(int width, int height, fv_type type, int channels, uint64_t seed)
{
    fv_image image = allocate_packed_image(width, height, type, channels);
    fill_with_noise(&(trial){.random = seed}, &image);
    return image;
}

fv_image make_image(int width, int height, fv_type type, int channels, const double *values)
{
    fv_image image = allocate_packed_image(width, height, type, channels);
    for (int y = 0; y < height; y++)
        for (int i = 0; i < width * channels; i++)
            set_element(&image, i / channels, y, i % channels, *values++);
    return image;
}

fv_image make_filled_image(int width, int height, fv_type type, int channels, double value)
{
    fv_image image = allocate_packed_image(width, height, type, channels);
    for (int i = 0; i < width * channels; i++)
        set_element(&image, i / channels, 0, i % channels, value);
    for (int y = 1; y < height; y++)
        memcpy(fv_image_row(&image, y), image.data, get_row_bytes(&image));
    return image;
}
