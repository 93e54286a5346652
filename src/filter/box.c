/* fv_box(): selects the 3×3, one-pass or two-pass kernels. */
#include "reference/filter/box.h"
#include "reference/filter/box_narrow.h"
#include "src/filter/separable.h"

enum { WIDE_U8, WIDE_U16, FLOATS };

static const struct {
    fvi_kernel vertical, horizontal;
    fv_type intermediate_type;
} paths[] = {[WIDE_U8] = {fvi_box_u8_v, fvi_box_u8_h, FV_U32},
             [WIDE_U16] = {fvi_box_u16_v, fvi_box_u16_h, FV_U32},
             [FLOATS] = {fvi_box_f32_v, fvi_box_f32_h, FV_F32}};

static fv_status submit_narrow_box(fv_context *fv, const fv_image *src, fv_image *dst, int width,
                                   int height, const fv_border *border)
{
    fvi_narrow_box_params params = {(size_t)src->channels, width, height,
                                    (int16_t)fvi_round(0x1p18 / (width * height))};
    size_t sum_count = 8 * fvi_count_prefix_sums(&params) + fvi_get_row_capacity(src, 3 * width);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = fvi_narrow_box,
                                 .radius_x = width / 2,
                                 .radius_y = height / 2,
                                 .border = border,
                                 .state_bytes =
                                     sizeof(fvi_narrow_box_state) + sum_count * sizeof(uint16_t),
                                 FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}

fv_status fv_box(fv_context *fv, const fv_image *src, fv_image *dst, int width, int height,
                 fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_int(fv, "width", width, 1, FV_MAX_KERNEL_SIDE) ||
        !fvi_check_int(fv, "height", height, 1, FV_MAX_KERNEL_SIDE) ||
        !fvi_check_filter(fv, src, FVI_TYPES(U8) | FVI_TYPES(U16) | FVI_TYPES(F32), dst, &border))
        return fvi_get_status(fv);
    if (src->type == FV_U8 && width == 3 && height == 3)
        return fvi_submit_square(fv, src, (fvi_port){"dst", dst}, fvi_box_3_u8, 3, 0, &border);

    int area = width * height, shift = 0;
    if (src->type == FV_U8 && area >= FVI_MIN_NARROW_AREA && area <= FVI_MAX_NARROW_AREA)
        return submit_narrow_box(fv, src, dst, width, height, &border);
    int path = src->type == FV_F32 ? FLOATS : src->type == FV_U16 ? WIDE_U16 : WIDE_U8;
    while (path == WIDE_U16 && area >> shift >= 1 << 14)
        shift++;
    float scale = 1;
    while (path == FLOATS && (float)area * scale > 1)
        scale /= 2;
    fvi_box_params vertical = {.channels = (size_t)src->channels,
                               .anchor = height / 2,
                               .size = height,
                               .stride_elements = fvi_get_row_capacity(src, 0),
                               .shift = shift,
                               .inverse_area_q31 =
                                   area > 1 ? fvi_round(0x1p31 * (1 << shift) / area) : INT32_MAX,
                               .scale = scale,
                               .scaled_area = (float)area * scale};
    fvi_box_params horizontal = vertical;
    horizontal.anchor = width / 2;
    horizontal.size = width;
    size_t state_rows = path == FLOATS ? (size_t)height + 1 : 1;
    /* Integer kernels start from the window of the pixel before their first. */
    fvi_separable filter = {
        {paths[path].vertical, &vertical, sizeof vertical, height,
         fvi_multiply_bytes(4 * state_rows, vertical.stride_elements)},
        {paths[path].horizontal, &horizontal, sizeof horizontal, path == FLOATS ? width : width + 2,
         path == FLOATS ? 8 * sizeof(float) * fvi_get_row_capacity(src, width) : 0},
        paths[path].intermediate_type,
        .gain = (double)height * scale / (1 << shift)};
    return fvi_submit_separable(fv, src, (fvi_port){"dst", dst}, &filter, &border);
}
