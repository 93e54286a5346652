/* The entry points of median filters. */
#include "reference/filter/median.h"
#include "src/filter/window.h"

enum { MAX_SHAPED_SIDE = 15 }; /* so that counts fit a byte */

static fv_status submit_shape(fv_context *fv, const fv_image *src, fv_image *dst,
                              const fv_shape *shape, const fv_border *border)
{
    return fvi_submit_shape(fv, src, dst, fvi_median_shape_u8, shape, false,
                            2 * fvi_get_row_capacity(src, 0), border);
}

static fv_status submit_large(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                              const fv_border *border)
{
    fvi_large_median_params params = {(size_t)src->channels, size / 2};
    size_t column_count = (size_t)(src->width + 3 * size) * params.channels;
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = fvi_median_large_u8,
                                 .radius_x = size / 2,
                                 .radius_y = size / 2,
                                 .border = border,
                                 .state_bytes = sizeof(fvi_large_median_state) +
                                                column_count * sizeof(fvi_column_counts),
                                 FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}

/* Any odd size of U8, and 3 or 5 of U16. */
static fv_status submit_square(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                               const fv_border *border)
{
    static const fvi_kernel kernels[][2] = {{fvi_median_3_u8, fvi_median_5_u8},
                                            {fvi_median_3_u16, fvi_median_5_u16}};
    fvi_port out = {"dst", dst};
    if (size == 1)
        return submit_shape(fv, src, dst, &(fv_shape){FV_RECTANGLE, size, size}, border);
    if (size <= 5)
        return fvi_submit_square(fv, src, out, kernels[src->type == FV_U16][size == 5], size, 0,
                                 border);
    if (size == FVI_MERGED_SIZE)
        return fvi_submit_square(fv, src, out, fvi_median_7_u8, size, sizeof(fvi_merge_state),
                                 border);
    return submit_large(fv, src, dst, size, border);
}

fv_status fv_median(fv_context *fv, const fv_image *src, fv_image *dst, int size, fv_border border)
{
    bool supports_u16 = size == 3 || size == 5;
    if (!fvi_begin_call(fv, __func__) || !fvi_check_odd(fv, "size", size, 1, FV_MAX_SHAPE_SIDE) ||
        !fvi_check_filter(fv, src, FVI_TYPES(U8) | (supports_u16 ? FVI_TYPES(U16) : 0), dst,
                          &border))
        return fvi_get_status(fv);
    return submit_square(fv, src, dst, size, &border);
}

fv_status fv_median_under(fv_context *fv, const fv_image *src, fv_image *dst, fv_shape shape,
                          fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_window_shape(fv, &shape, MAX_SHAPED_SIDE, MAX_SHAPED_SIDE) ||
        !fvi_check_filter(fv, src, FVI_TYPES(U8), dst, &border))
        return fvi_get_status(fv);
    if (shape.kind == FV_RECTANGLE && shape.width == shape.height && shape.width % 2)
        return submit_square(fv, src, dst, shape.width, &border);
    return submit_shape(fv, src, dst, &shape, &border);
}
