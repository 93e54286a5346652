/* The entry points of resizing images, and the choice of path (docs/paths.md). */
#include <fovea/resize.h>

#include "reference/geometry/halve.h"
#include "src/geometry/resize.h"
#include "src/geometry/resize_filter.h"
#include "src/geometry/resize_taps.h"

#define FILTERED_TYPES (FVI_PIXEL_TYPES | FVI_TYPES(F16))

/* Whether only the separable resampler has this filter on this type. */
static bool needs_resampler(fv_type type, fv_interpolation interpolation)
{
    return interpolation == FV_BICUBIC || interpolation == FV_LANCZOS ||
           (interpolation != FV_NEAREST && (type == FV_S16 || type == FV_F16));
}

fv_status fvi_submit_axes(fv_context *fv, const fv_image *src, const fv_image *dst, fvi_axis x_axis,
                          fvi_axis y_axis)
{
    if (needs_resampler(src->type, y_axis.interpolation))
        return fvi_submit_filter(fv, src, dst, x_axis, y_axis, false);
    bool shrinks = dst->width < src->width || dst->height < src->height;
    /* The cost of sums is proportional to src width, and that of blends to dst width. */
    bool skips_columns =
        x_axis.step >= (src->channels > 1 ? 5 * FVI_AXIS_ONE / 4 : 2 * FVI_AXIS_ONE);
    if (y_axis.interpolation == FV_BILINEAR && src->type != FV_U8 && skips_columns)
        return fvi_submit_blend(fv, src, dst, x_axis, y_axis);
    if (y_axis.interpolation != FV_NEAREST &&
        (src->type != FV_U8 || (y_axis.interpolation == FV_AREA && shrinks)))
        return fvi_submit_sums(fv, src, dst, x_axis, y_axis);
    size_t pixel_bytes = fvi_get_pixel_bytes(src);
    /* Wide pixels with gaps of 8 bytes are faster to copy than to look up, unless the
     * lookups of a row would be used again for the next. */
    bool copies_pixels = y_axis.interpolation == FV_NEAREST && pixel_bytes >= 4 &&
                         y_axis.step >= FVI_AXIS_ONE &&
                         (x_axis.step - FVI_AXIS_ONE) * (int64_t)pixel_bytes >= 8 * FVI_AXIS_ONE;
    fvi_tap_plan plan = {y_axis, 1, {{x_axis, {0, pixel_bytes}, pixel_bytes}}, copies_pixels};
    return fvi_submit_taps(fv, src, dst, &plan);
}

/* Bilinear and area both give the mean of four pixels. */
static fv_status submit_halving(fv_context *fv, const fv_image *src, const fv_image *dst)
{
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst, .shift_x = 1, .shift_y = 1}},
                                 .kernel = src->type == FV_U8    ? fvi_halve_u8
                                           : src->type == FV_U16 ? fvi_halve_u16
                                                                 : fvi_halve_f32,
                                 .width = src->width,
                                 .height = src->height,
                                 FVI_PARAMS(src->channels)};
    return fvi_submit_stencil(fv, &desc);
}

/* An area resize sums vertically first, which takes src width × dst height sums. Where that far
 * exceeds the pixel count, this narrows the image first. The F32 intermediate adds no rounding. */
static fv_status submit_area_by_axes(fv_context *fv, const fv_image *src, const fv_image *dst)
{
    if (!fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, false))
        return fvi_get_status(fv);
    fv_image narrowed = fv_wrap(NULL, dst->width, src->height, 0, FV_F32, src->channels);
    fvi_begin_composite(fv);
    fvi_submit_sums(fv, src, &narrowed, fvi_make_axis(src->width, dst->width, FV_AREA),
                    fvi_make_axis(src->height, src->height, FV_AREA));
    fvi_submit_sums(fv, &narrowed, dst, fvi_make_axis(dst->width, dst->width, FV_AREA),
                    fvi_make_axis(src->height, dst->height, FV_AREA));
    return fvi_end_composite(fv);
}

fvi_axis fvi_make_resize_axis(int size, int count, fv_interpolation interpolation,
                              fv_resize_alignment alignment)
{
    if (interpolation == FV_NEAREST_FLOOR) {
        fvi_axis axis = fvi_make_axis(size, count, FV_NEAREST);
        axis.floor_scale = 1 / ((double)count / size);
        return axis;
    }
    fvi_axis axis = fvi_make_axis(size, count, interpolation);
    if (alignment == FV_ALIGN_CORNERS) {
        axis.origin = 0;
        axis.step = count == 1 ? 0 : ((size - 1) * FVI_AXIS_ONE + count - 2) / (count - 1);
    } else if (alignment == FV_ALIGN_TOP_LEFT) { /* nearest sampling adds ½ before it rounds down */
        axis.origin = interpolation == FV_NEAREST ? -FVI_AXIS_ONE / 2 : 0;
    }
    return axis;
}

static fv_status submit_with_options(fv_context *fv, const fv_image *src, const fv_image *dst,
                                     fv_resize_options options)
{
    fv_interpolation interpolation = options.interpolation;
    if (src->width == dst->width && src->height == dst->height)
        interpolation = FV_NEAREST;
    fvi_axis x_axis =
                 fvi_make_resize_axis(src->width, dst->width, interpolation, options.alignment),
             y_axis =
                 fvi_make_resize_axis(src->height, dst->height, interpolation, options.alignment);
    bool shrinks = dst->width < src->width || dst->height < src->height;
    if (options.antialias &&
        (interpolation >= FV_BICUBIC || (interpolation == FV_BILINEAR && shrinks)))
        return fvi_submit_filter(fv, src, dst, x_axis, y_axis, true);
    if (options.alignment == FV_ALIGN_CENTERS && y_axis.interpolation != FV_NEAREST &&
        !needs_resampler(src->type, interpolation)) {
        if (src->width == 2 * dst->width && src->height == 2 * dst->height)
            return submit_halving(fv, src, dst);
        int64_t pixel_count = (int64_t)src->width * src->height + (int64_t)dst->width * dst->height;
        if (interpolation == FV_AREA && (int64_t)src->width * dst->height > 4 * pixel_count)
            return submit_area_by_axes(fv, src, dst);
    }
    return fvi_submit_axes(fv, src, dst, x_axis, y_axis);
}

fv_status fvi_submit_resize(fv_context *fv, const fv_image *src, const fv_image *dst,
                            fv_interpolation interpolation)
{
    return submit_with_options(fv, src, dst, (fv_resize_options){interpolation});
}

static fv_status check_and_submit_resize(fv_context *fv, const char *function, const fv_image *src,
                                         fv_image *dst, fv_resize_options options)
{
    fv_interpolation interpolation = options.interpolation;
    bool is_nearest = interpolation == FV_NEAREST || interpolation == FV_NEAREST_FLOOR;
    if (!fvi_begin_call(fv, function) ||
        !fvi_check_int(fv, "interpolation", (int)interpolation, FV_NEAREST, FV_NEAREST_FLOOR) ||
        !fvi_check_int(fv, "options.alignment", (int)options.alignment, FV_ALIGN_CENTERS,
                       FV_ALIGN_TOP_LEFT) ||
        !fvi_check_src(fv, "src", src, is_nearest ? FVI_ANY_TYPE : FILTERED_TYPES,
                       FVI_ANY_CHANNELS) ||
        !fvi_check_pointer(fv, "dst", dst) ||
        !fvi_check_dst(fv, "dst", dst, dst->width, dst->height, src->type, src->channels))
        return fvi_get_status(fv);
    if (options.antialias && (is_nearest || options.alignment != FV_ALIGN_CENTERS))
        fvi_set_error(fv, FV_ERROR_RANGE,
                      "options.antialias is set with interpolation %d and alignment %d; expected a "
                      "filter and FV_ALIGN_CENTERS",
                      (int)interpolation, (int)options.alignment);
    else if ((interpolation == FV_AREA && options.alignment != FV_ALIGN_CENTERS) ||
             (interpolation == FV_NEAREST_FLOOR && options.alignment == FV_ALIGN_CORNERS))
        fvi_set_error(fv, FV_ERROR_RANGE,
                      "interpolation is %s with alignment %d; expected FV_ALIGN_CENTERS",
                      is_nearest ? "FV_NEAREST_FLOOR" : "FV_AREA", (int)options.alignment);
    else
        return submit_with_options(fv, src, dst, options);
    return fvi_get_status(fv);
}

fv_resize_options fv_resize_defaults(void)
{
    return (fv_resize_options){FV_BILINEAR, FV_ALIGN_CENTERS, false};
}

fv_status fv_resize(fv_context *fv, const fv_image *src, fv_image *dst,
                    fv_interpolation interpolation)
{
    return check_and_submit_resize(fv, __func__, src, dst, (fv_resize_options){interpolation});
}

fv_status fv_resize_aligned(fv_context *fv, const fv_image *src, fv_image *dst,
                            fv_interpolation interpolation)
{
    return check_and_submit_resize(fv, __func__, src, dst,
                                   (fv_resize_options){interpolation, FV_ALIGN_CORNERS});
}

fv_status fv_resize_with_options(fv_context *fv, const fv_image *src, fv_image *dst,
                                 fv_resize_options options)
{
    return check_and_submit_resize(fv, __func__, src, dst, options);
}
