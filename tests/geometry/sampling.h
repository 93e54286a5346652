/* What the tests of remap, warps and prepared maps share.  */
#pragma once

#include "tests/harness/harness.h"

typedef struct {
    fv_interpolation interpolation;
    double matrix[9]; /* of a warp */
} sampling_params;

/* The definition of sampling, in real numbers. */
static inline double compute_expected_sample(const fv_image *src, const fv_border *border,
                                             int interpolation, double x, double y, int c)
{
    if (isnan(x) || isnan(y))
        return border->value[c];
    x = fmax(-0x1p20, fmin(x, 0x1p20));
    y = fmax(-0x1p20, fmin(y, 0x1p20));
    if (interpolation == FV_NEAREST)
        return get_border_element(src, border, (int)floor(x + 0.5), (int)floor(y + 0.5), c);
    int left = (int)floor(x), top = (int)floor(y);
    double sum = 0;
    for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++)
            sum += (1 - fabs(x - left - dx)) * (1 - fabs(y - top - dy)) *
                   get_border_element(src, border, left + dx, top + dy, c);
    return sum;
}

/* Adds input 0 and output 0, often U8 grey, which has the most paths. */
static inline void generate_sampling(trial *t)
{
    bool is_gray = random_index(t, 5) < 2;
    fv_type type = is_gray ? FV_U8 : (fv_type)RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_F32);
    int channels = is_gray ? 1 : 1 + random_index(t, 4);
    int width = 1 + random_index(t, random_index(t, 4) ? 200 : 20);
    int height = 1 + random_index(t, random_index(t, 4) ? 60 : 5);
    add_input(t, width, height, type, channels);
    add_output(t, t->width, t->height, type, channels);
    generate_border(t, type, true);
    GET_PARAMS(t, sampling_params)->interpolation = random_index(t, 3) ? FV_BILINEAR : FV_NEAREST;
    /* F32 spans 2000, and positions are within 2⁻¹⁷ on each axis. */
    if (GET_PARAMS(t, sampling_params)->interpolation == FV_BILINEAR)
        t->tolerance[0] = type == FV_F32 ? 0.032 : 1;
}

/* An affine matrix that keeps much of the output on the source, and often has a small vertical
 * slope. */
static inline void generate_affine(trial *t, double matrix[6])
{
    double scale = random_index(t, 3)   ? 1
                   : random_index(t, 3) ? 2.5
                                        : 12,
           skew = random_index(t, 3) ? 0.25 : 1;
    bool is_in_half_pixels = random_index(t, 4) == 0; /* full of ties and integer positions */
    for (int i = 0; i < 6; i++) {
        double size = i == 2 ? t->in[0].width : t->in[0].height;
        matrix[i] = i % 3 == 2 ? random_uniform(t, -0.3 * size - 20, size + 5)
                               : random_uniform(t, -1, 1) * scale * (i % 4 ? skew : 1.2);
        if (is_in_half_pixels)
            matrix[i] = round(matrix[i] * 2) / 2;
    }
}

/* Fills F32 maps with a smooth, rough or random field, with a few special values in some. */
static inline void generate_maps(trial *t, const fv_image *map_x, const fv_image *map_y)
{
    static const double special_values[] = {NAN,    INFINITY, -INFINITY, 1e30,      -1e9, 0x1p20,
                                            -0.5,   -1,       -1.5,      256,       -256, 65536,
                                            -32768, 16384,    -49152,    0.49999997};
    double matrix[6];
    generate_affine(t, matrix);
    int roughness = RANDOM_CHOICE(t, 0, 0, 0, 0, 1, 300),
        special_value_period = RANDOM_CHOICE(t, 0, 0, 3, 100, 100);
    bool adds_special_value = random_index(t, 2);
    for (int y = 0; y < map_x->height; y++) {
        for (int x = 0; x < 2 * map_x->width; x++) {
            int axis = x % 2, column = x / 2;
            const double *row = matrix + 3 * axis;
            double value = row[0] * column + row[1] * y + row[2];
            if (roughness)
                value += random_uniform(t, -roughness, roughness);
            if (special_value_period && random_index(t, special_value_period) == 0)
                value = (adds_special_value ? value : 0) +
                        special_values[random_index(t, COUNT(special_values))];
            const fv_image *map = axis && map_y ? map_y : map_x;
            ((float *)fv_image_row(map, y))[map_y ? column : x] = (float)value;
        }
    }
}
