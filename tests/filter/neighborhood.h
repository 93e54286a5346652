/* What the tests of filters share. */
#pragma once

#include "tests/harness/harness.h"

#include <stddef.h>

/* The parameters of every filter test start with this. */
typedef struct {
    int width, height;
} filter_window;

enum { MAX_MASK_SIDE = 20 };

typedef struct {
    filter_window window;
    fv_shape shape; /* without its mask pointer, since the trial is copied */
    uint8_t mask[MAX_MASK_SIDE * MAX_MASK_SIDE];
} shape_params;

/* A source, an output and a border. */
static inline void add_filter_images(trial *t, fv_type src_type, fv_type dst_type)
{
    int channels = RANDOM_CHOICE(t, 1, 1, 2, 3, 4);
    add_input(t, t->width, t->height, src_type, channels);
    add_output(t, t->width, t->height, dst_type, channels);
    generate_border(t, src_type, false);
}

/* At most 4 for images with a long side, which bounds the oracle's run time. */
static inline int generate_window_side(trial *t, int max_side)
{
    return random_int(t, 1, has_slow_oracle(t) ? 4 : random_index(t, 2) ? 5 : max_side);
}

/* Pixel (i, j) of the window around (x, y). */
static inline double get_window_element(const trial *t, int x, int y, int c, int i, int j)
{
    const filter_window *window = GET_PARAMS(t, filter_window);
    return get_border_element(&t->in[0], &t->border, x + i - window->width / 2,
                              y + j - window->height / 2, c);
}

/* Generates a shape and the mask of its pixels, in the trial's shape_params. */
static inline void generate_shape(trial *t, int max_side)
{
    shape_params *params = GET_PARAMS(t, shape_params);
    fv_shape *shape = &params->shape;
    uint8_t *mask = params->mask;
    shape->kind =
        (fv_shape_kind)RANDOM_CHOICE(t, FV_RECTANGLE, FV_RECTANGLE, FV_CROSS, FV_DISC, FV_MASK);
    bool is_3x3 = random_index(t, 5) == 0;
    int width = shape->width = params->window.width =
        is_3x3 ? 3 : generate_window_side(t, max_side);
    int height = shape->height = params->window.height =
        is_3x3 ? 3 : generate_window_side(t, max_side);
    if (width < 1 || width > max_side + 1 || height < 1 || height > max_side + 1)
        return;
    int half_width = width / 2, half_height = height / 2;
    for (int i = 0; i < width * height; i++) {
        int dx = i % width - half_width, dy = i / width - half_height;
        double radius = half_height ? half_width * cos(asin((double)dy / half_height)) : 0;
        mask[i] = shape->kind == FV_MASK    ? random_index(t, 2) || i == width * height - 1
                  : shape->kind == FV_CROSS ? dx == 0 || dy == 0
                  : shape->kind == FV_DISC  ? fabs((double)dx) <= round(radius)
                                            : 1;
    }
}

static inline fv_shape get_shape(const trial *t)
{
    const shape_params *params = GET_PARAMS(t, shape_params);
    fv_shape shape = params->shape;
    shape.mask = params->mask;
    return shape;
}
