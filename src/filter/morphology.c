/* The entry points of dilation, erosion, opening and closing. */
#include "reference/filter/morphology.h"
#include "src/filter/window.h"

/* The kernels of one type. An operation has those of U8, and then those of U16. */
typedef struct {
    fvi_kernel square_3, cross_3, vertical, horizontal, disc, shape;
} morphology_kernels;

#define LIST_KERNELS(name)                                                                         \
    {name##_square_3, name##_cross_3, name##_v, name##_h, name##_disc, name##_shape}

static const morphology_kernels dilation[] = {LIST_KERNELS(fvi_dilate_u8),
                                              LIST_KERNELS(fvi_dilate_u16)};
static const morphology_kernels erosion[] = {LIST_KERNELS(fvi_erode_u8),
                                             LIST_KERNELS(fvi_erode_u16)};

static fv_status submit_disc(fv_context *fv, const fv_image *src, fv_image *dst, fvi_kernel kernel,
                             const fv_shape *shape, bool is_reflected, const fv_border *border)
{
    int radius_x = fvi_get_row_radius(shape, 0), radius_y = shape->height / 2;
    fvi_disc_params params = {.channels = (size_t)src->channels,
                              .stride_bytes = fvi_get_row_capacity(src, shape->width) *
                                              fvi_get_element_bytes(src->type),
                              .left = fvi_min(radius_x, (shape->width - is_reflected) / 2),
                              .right = fvi_min(radius_x, (shape->width - !is_reflected) / 2),
                              .top = (shape->height - is_reflected) / 2,
                              .bottom = (shape->height - !is_reflected) / 2};
    for (int dy = 1; dy <= radius_y; dy++)
        memset(params.radii, dy, (size_t)fvi_get_row_radius(shape, dy) + 1);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = kernel,
                                 .radius_x = radius_x,
                                 .radius_y = radius_y,
                                 .border = border,
                                 .state_bytes = 2 * ((size_t)radius_y + 1) * params.stride_bytes,
                                 FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}

static fv_status submit_morphology(fv_context *fv, const fv_image *src, fv_image *dst,
                                   const morphology_kernels *kernels, const fv_shape *shape,
                                   bool is_reflected, const fv_border *border)
{
    kernels += src->type == FV_U16;
    /* A 3×3 disc is a cross. */
    if (shape->kind != FV_MASK && shape->width == 3 && shape->height == 3)
        return fvi_submit_square(fv, src, (fvi_port){"dst", dst},
                                 shape->kind == FV_RECTANGLE ? kernels->square_3 : kernels->cross_3,
                                 3, 0, border);
    if (shape->kind == FV_MASK || shape->kind == FV_CROSS)
        return fvi_submit_shape(fv, src, dst, kernels->shape, shape, is_reflected, 0, border);
    if (shape->kind == FV_DISC)
        return submit_disc(fv, src, dst, kernels->disc, shape, is_reflected, border);
    fvi_rectangle_params vertical = {(size_t)src->channels, (shape->height - is_reflected) / 2,
                                     shape->height};
    fvi_rectangle_params horizontal = {(size_t)src->channels, (shape->width - is_reflected) / 2,
                                       shape->width};
    fvi_separable filter = {
        {kernels->vertical, &vertical, sizeof vertical, vertical.size},
        {kernels->horizontal, &horizontal, sizeof horizontal, horizontal.size,
         2 * fvi_get_row_capacity(src, horizontal.size) * fvi_get_element_bytes(src->type)},
        src->type,
        .gain = 1};
    return fvi_submit_separable(fv, src, (fvi_port){"dst", dst}, &filter, border);
}

fv_status fvi_submit_morphology(fv_context *fv, const fv_image *src, fv_image *dst,
                                bool is_dilation, const fv_shape *shape, bool is_reflected,
                                const fv_border *border)
{
    return submit_morphology(fv, src, dst, is_dilation ? dilation : erosion, shape, is_reflected,
                             border);
}

/* `second` may be null. */
static fv_status run_morphology(fv_context *fv, const char *function, const fv_image *src,
                                fv_image *dst, const morphology_kernels *first,
                                const morphology_kernels *second, const fv_shape *shape,
                                const fv_border *border)
{
    if (!fvi_begin_call(fv, function) ||
        !fvi_check_window_shape(fv, shape, FV_MAX_SHAPE_SIDE, FV_MAX_KERNEL_SIDE) ||
        !fvi_check_filter(fv, src, FVI_TYPES(U8) | FVI_TYPES(U16), dst, border))
        return fvi_get_status(fv);
    if (!second)
        return submit_morphology(fv, src, dst, first, shape, false, border);
    if (!fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true))
        return fvi_get_status(fv);
    fv_image intermediate = fv_wrap(NULL, src->width, src->height, 0, src->type, src->channels);
    fvi_begin_composite(fv);
    submit_morphology(fv, src, &intermediate, first, shape, false, border);
    submit_morphology(fv, &intermediate, dst, second, shape, true, border);
    return fvi_end_composite(fv);
}

fv_status fv_dilate(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                    fv_border border)
{
    return run_morphology(fv, __func__, src, dst, dilation, NULL, &shape, &border);
}

fv_status fv_erode(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                   fv_border border)
{
    return run_morphology(fv, __func__, src, dst, erosion, NULL, &shape, &border);
}

fv_status fv_open(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                  fv_border border)
{
    return run_morphology(fv, __func__, src, dst, erosion, dilation, &shape, &border);
}

fv_status fv_close(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                   fv_border border)
{
    return run_morphology(fv, __func__, src, dst, dilation, erosion, &shape, &border);
}
