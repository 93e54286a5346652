/* Scalar dilation and erosion: dst is the maximum of its window if `is_max`, and otherwise the
 * minimum. */
#include "reference/filter/morphology.h"

#include <stdlib.h>

FVI_INLINE int select_extremum(int a, int b, bool is_max)
{
    return is_max ? fvi_max(a, b) : fvi_min(a, b);
}

FVI_INLINE void filter_disc(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    const fvi_disc_params *params = args->params;
    ptrdiff_t pixel_bytes = (ptrdiff_t)(params->channels * fvi_get_element_bytes(type));
    for (size_t i = 0, count = args->count * params->channels; i < count; i++) {
        int extremum = is_max ? 0 : fvi_get_type_max(type);
        for (int dx = -params->left; dx <= params->right; dx++)
            for (int radius = params->radii[abs(dx)], dy = -fvi_min(radius, params->top);
                 dy <= fvi_min(radius, params->bottom); dy++)
                extremum = select_extremum(
                    extremum,
                    fvi_load_int((const uint8_t *)fvi_get_input_row(args, 0, dy) + dx * pixel_bytes,
                                 i, type),
                    is_max);
        fvi_store_int(fvi_get_output(args, 0), i, type, extremum);
    }
}

__attribute__((noinline)) static void filter_3x3(const fvi_kernel_args *args, bool has_corners,
                                                 const fvi_variant *disc)
{
    fvi_disc_params params = {.channels = *(const size_t *)args->params,
                              .left = 1,
                              .right = 1,
                              .top = 1,
                              .bottom = 1,
                              .radii = {1, has_corners}};
    disc->run(&(fvi_kernel_args){args->in, args->out, &params, .count = args->count});
}

FVI_INLINE void filter_axis(const fvi_kernel_args *args, fvi_direction direction, fv_type type,
                            bool is_max)
{
    const fvi_rectangle_params params = *(const fvi_rectangle_params *)args->params;
    size_t pixel_bytes = params.channels * fvi_get_element_bytes(type);
    for (size_t i = 0, count = args->count * params.channels; i < count; i++) {
        int extremum = is_max ? 0 : fvi_get_type_max(type);
        for (int k = -params.anchor; k < params.size - params.anchor; k++)
            extremum = select_extremum(
                extremum, fvi_load_int(fvi_get_neighbors(args, direction, k, pixel_bytes), i, type),
                is_max);
        fvi_store_int(fvi_get_output(args, 0), i, type, extremum);
    }
}

FVI_INLINE void filter_shape(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    const fvi_shape_taps *shape = args->table;
    for (size_t i = 0, count = args->count * shape->channels; i < count; i++) {
        int extremum = is_max ? 0 : fvi_get_type_max(type);
        for (size_t t = 0; t < shape->count; t++)
            extremum = select_extremum(
                extremum, fvi_load_int(fvi_get_tap_row(args, shape->taps[t]), i, type), is_max);
        fvi_store_int(fvi_get_output(args, 0), i, type, extremum);
    }
}

#define DEFINE_KERNELS(name, type, is_max)                                                         \
    FVI_SCALAR_KERNEL(name##_square_3)                                                             \
    {                                                                                              \
        filter_3x3(args, true, &name##_disc_scalar);                                               \
    }                                                                                              \
    FVI_SCALAR_KERNEL(name##_cross_3)                                                              \
    {                                                                                              \
        filter_3x3(args, false, &name##_disc_scalar);                                              \
    }                                                                                              \
    FVI_SCALAR_KERNEL(name##_v)                                                                    \
    {                                                                                              \
        filter_axis(args, FVI_VERTICAL, type, is_max);                                             \
    }                                                                                              \
    FVI_SCALAR_KERNEL(name##_h)                                                                    \
    {                                                                                              \
        filter_axis(args, FVI_HORIZONTAL, type, is_max);                                           \
    }                                                                                              \
    FVI_SCALAR_KERNEL(name##_disc)                                                                 \
    {                                                                                              \
        filter_disc(args, type, is_max);                                                           \
    }                                                                                              \
    FVI_SCALAR_KERNEL(name##_shape)                                                                \
    {                                                                                              \
        filter_shape(args, type, is_max);                                                          \
    }

DEFINE_KERNELS(fvi_dilate_u8, FV_U8, true)
DEFINE_KERNELS(fvi_dilate_u16, FV_U16, true)
DEFINE_KERNELS(fvi_erode_u8, FV_U8, false)
DEFINE_KERNELS(fvi_erode_u16, FV_U16, false)
