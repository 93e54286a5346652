/* Shapes, as lists of taps. */
#include "src/filter/window.h"

#include "reference/filter/window.h"

#include <math.h>
#include <stdlib.h>

bool fvi_check_window_shape(fv_context *fv, const fv_shape *shape, int max_side,
                            int max_rectangle_side)
{
    max_side = shape->kind == FV_RECTANGLE ? max_rectangle_side : max_side;
    return fvi_check_int(fv, "shape.kind", (int)shape->kind, FV_RECTANGLE, FV_MASK) &&
           fvi_check_int(fv, "shape.width", shape->width, 1, max_side) &&
           fvi_check_int(fv, "shape.height", shape->height, 1, max_side);
}

static bool check_mask(fv_context *fv, const fvi_stage *stage, const void *mask)
{
    for (size_t i = 0; i < stage->arguments[0].bytes; i++)
        if (((const uint8_t *)mask)[i])
            return true;
    return fvi_set_error(fv, FV_ERROR_RANGE, "shape.mask is all 0");
}

int fvi_get_row_radius(const fv_shape *shape, int dy)
{
    int radius_x = shape->width / 2, radius_y = shape->height / 2;
    if (shape->kind == FV_CROSS)
        return dy ? 0 : radius_x;
    if (shape->kind != FV_DISC)
        return radius_x;
    double squared = radius_y ? (radius_y * radius_y - dy * dy) * (1.0 / (radius_y * radius_y)) : 0;
    return (int)rint(radius_x * sqrt(squared));
}

typedef struct {
    fv_shape shape; /* without its mask */
    int sign;       /* of the offsets */
} shape_params;

static void list_taps(const fvi_stage *stage, void *table)
{
    const shape_params *params = stage->params;
    const fv_shape *shape = &params->shape;
    const uint8_t *mask = shape->kind == FV_MASK ? fvi_get_argument(stage, 0) : NULL;
    int pixel_bytes = (int)fvi_get_pixel_bytes(stage->in[0].image);
    fvi_shape_taps *list = table;
    *list = (fvi_shape_taps){(size_t)stage->in[0].image->channels};
    for (int y = 0; y < shape->height; y++) {
        int dy = y - shape->height / 2, radius = fvi_get_row_radius(shape, dy);
        for (int x = 0, dx = -(shape->width / 2); x < shape->width; x++, dx++)
            if (mask ? *mask++ : abs(dx) <= radius)
                list->taps[list->count++] =
                    (fvi_tap){(int16_t)(params->sign * dy), 1, params->sign * dx * pixel_bytes};
    }
}

fv_status fvi_submit_shape(fv_context *fv, const fv_image *src, fv_image *dst, fvi_kernel kernel,
                           const fv_shape *shape, bool is_reflected, size_t state_bytes,
                           const fv_border *border)
{
    size_t area = (size_t)shape->width * (size_t)shape->height;
    shape_params params = {{shape->kind, shape->width, shape->height}, is_reflected ? -1 : 1};
    const fvi_stage_desc desc = {
        .in = {{"src", src}},
        .out = {{"dst", dst}},
        .arguments = &(fvi_argument){"shape.mask", FVI_COPIED, shape->mask, area, check_mask},
        .argument_count = shape->kind == FV_MASK,
        .kernel = kernel,
        .radius_x = shape->width / 2,
        .radius_y = shape->height / 2,
        .border = border,
        .state_bytes = state_bytes,
        .table_bytes = sizeof(fvi_shape_taps) + area * sizeof(fvi_tap),
        .prepare = list_taps,
        FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}
