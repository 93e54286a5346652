/* Entry points of the raw pipeline, and their validation. */
#include "src/color/raw_rows.h"
#include "src/common/frame.h"

#define DIRECT_FORMATS (FVI_FORMATS(RGB) | FVI_FORMATS(BGR) | FVI_FORMATS(GRAY))

fv_raw_options fv_raw_defaults(void)
{
    return (fv_raw_options){.gains = {1, 1, 1},
                            .matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                            .gamma = 1,
                            .zone_columns = 16,
                            .zone_rows = 12};
}

/* Also sets `options->width` where it is 0. */
static bool check_samples(fv_context *fv, const fv_image *src, fv_raw_options *options)
{
    int bits = options->bits;
    if (!fvi_check_src(fv, "src", src, FVI_TYPES(U8) | FVI_TYPES(U16), FVI_CHANNELS(1)) ||
        !fvi_check_int(fv, "options.bits", bits, 8, 16))
        return false;
    int capacity = src->width;
    if (src->type == FV_U8) {
        if (bits % 2 || bits == 16)
            return fvi_set_error(fv, FV_ERROR_RANGE,
                                 "options.bits is %d; expected 8, 10, 12 or 14 for a U8 src", bits);
        int samples = fvi_get_group_samples(bits), group_bytes = samples * bits / 8;
        if (!options->width && src->width % group_bytes)
            return fvi_set_error(fv, FV_ERROR_SHAPE,
                                 "src is %d bytes wide; expected groups of %d, or options.width",
                                 src->width, group_bytes);
        capacity = src->width / group_bytes * samples;
    }
    if (options->width && !fvi_check_int(fv, "options.width", options->width, 2, capacity))
        return false;
    options->width = options->width ? options->width : capacity;
    return (options->width >= 2 && src->height >= 2) ||
           fvi_set_error(fv, FV_ERROR_SHAPE, "src has %dx%d samples; expected at least 2x2",
                         options->width, src->height);
}

static bool check_processing_options(fv_context *fv, const fv_raw_options *options)
{
    if (!fvi_check_int(fv, "options.method", (int)options->method, FV_DEMOSAIC_BILINEAR,
                       FV_DEMOSAIC_NONE) ||
        (options->method != FV_DEMOSAIC_NONE &&
         !fvi_check_int(fv, "options.order", (int)options->order, FV_RGGB, FV_BGGR)))
        return false;
    for (int i = 0; i < 9; i++)
        if (!fvi_check_int(fv, "options.black", options->black[i % 4], 0,
                           (1 << options->bits) - 2) ||
            !fvi_check_real(fv, "options.gains", options->gains[i % 3], 1.0 / 256, 256) ||
            !fvi_check_real(fv, "options.matrix", options->matrix[i], -16, 16))
            return false;
    if (options->shading && !fvi_check_src(fv, "options.shading", options->shading, FVI_TYPES(F32),
                                           FVI_CHANNELS(1) | FVI_CHANNELS(4)))
        return false;
    return options->curve
               ? fvi_check_int(fv, "options.curve_size", options->curve_size, 2, FV_MAX_CURVE_SIZE)
               : fvi_check_real(fv, "options.gamma", options->gamma, 0.25, 8);
}

/* Validates all but the output, and gives `shape` its size. */
static bool check_raw(fv_context *fv, const fv_image *src, bool has_statistics,
                      fv_raw_options *options, fv_image *shape)
{
    if (!check_samples(fv, src, options) || !check_processing_options(fv, options))
        return false;
    int shift = options->method == FV_DEMOSAIC_BINNING;
    *shape = fv_wrap(NULL, options->width >> shift, src->height >> shift, 0, FV_U8, 3);
    return !has_statistics ||
           (fvi_check_int(fv, "options.zone_columns", options->zone_columns, 1, FV_MAX_RAW_ZONES) &&
            fvi_check_int(fv, "options.zone_rows", options->zone_rows, 1,
                          FV_MAX_RAW_ZONES / options->zone_columns));
}

fv_status fv_develop_raw(fv_context *fv, const fv_image *src, fv_image *dst,
                         fv_raw_statistics *statistics, fv_format format, fv_raw_options options)
{
    fv_image shape;
    fv_type type = fvi_get_type_or_default(dst, FV_U8);
    if (!fvi_begin_call(fv, __func__) || !check_raw(fv, src, statistics, &options, &shape) ||
        !fvi_check_format(fv, "format", format, DIRECT_FORMATS) ||
        !fvi_check_type(fv, "dst", type, FVI_TYPES(U8) | FVI_TYPES(U16)) ||
        !fvi_check_dst_like(fv, "dst", dst, &shape, type, format == FV_GRAY ? 1 : 3))
        return fvi_get_status(fv);
    return fvi_submit_raw_rows(fv, src, dst, statistics, format, &options);
}

fv_status fv_develop_raw_frame(fv_context *fv, const fv_image *src, fv_frame *dst,
                               fv_raw_statistics *statistics, fv_raw_options options)
{
    fv_image rgb;
    if (!fvi_begin_call(fv, __func__) || !check_raw(fv, src, statistics, &options, &rgb) ||
        !fvi_check_dst_frame(fv, dst, rgb.width, rgb.height, FVI_ANY_FORMAT))
        return fvi_get_status(fv);
    fv_frame samples = fv_image_frame(src, FV_GRAY), rendered = fv_image_frame(&rgb, FV_RGB);
    if (!fvi_check_no_frame_overlap(fv, &samples, dst, false))
        return fvi_get_status(fv);
    if (fvi_is_in_set(DIRECT_FORMATS, dst->format))
        return fvi_submit_raw_rows(fv, src, dst->planes, statistics, dst->format, &options);
    fvi_begin_composite(fv);
    fvi_submit_raw_rows(fv, src, rendered.planes, statistics, FV_RGB, &options);
    fv_convert_frame(fv, &rendered, dst);
    return fvi_end_composite(fv);
}
