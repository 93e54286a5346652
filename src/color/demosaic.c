/* The entry point of fv_demosaic(): an optional gain stage, then bilinear interpolation. */
#include <fovea/color.h>

#include "reference/color/demosaic.h"
#include "src/common/frame.h"

#include <math.h>

typedef struct {
    fvi_sensor_gain_params rows[2][2]; /* even and odd rows, from an even and an odd column */
    const fvi_variant *variant;
    uint8_t src_unit_bytes, dst_unit_bytes; /* a unit is a sample, or a RAW10 group */
} gain_stage_params;

static void iterate_gain_rows(const fvi_band *band)
{
    const gain_stage_params *params = band->stage->params;
    fvi_point_call call = {params->variant, .in_bytes = {params->src_unit_bytes},
                           .out_bytes = {params->dst_unit_bytes}};
    size_t count = (size_t)band->stage->width / params->dst_unit_bytes;
    size_t vector_width = (size_t)FVI_GET_VECTOR_WIDTH(params->variant),
           last_start = count - vector_width;
    size_t body_count = count < vector_width ? count : fvi_round_down(count, vector_width);
    const void *in[FVI_MAX_PORTS];
    void *out[FVI_MAX_PORTS];
    for (int y = band->top; y < band->bottom; y++) {
        in[0] = fvi_get_plane_row(&band->in[0], y);
        out[0] = fvi_get_plane_row(&band->out[0], y);
        call.params = &params->rows[y & 1][0];
        fvi_run_points(&call, in, out, body_count);
        if (body_count < count) { /* the last vector overlaps: the output is never the input */
            in[0] = (const uint8_t *)in[0] + last_start * params->src_unit_bytes;
            out[0] = (uint8_t *)out[0] + last_start * params->dst_unit_bytes;
            call.params = &params->rows[y & 1][last_start * params->dst_unit_bytes & 1];
            fvi_run_points(&call, in, out, vector_width);
        }
    }
}

static int get_bit_depth(const fv_mosaic *mosaic)
{
    return mosaic->bits ? mosaic->bits : 8;
}

static double get_gain(const fv_mosaic *mosaic, int color)
{
    const double *gains = mosaic->gains;
    return gains[0] == 0 && gains[1] == 0 && gains[2] == 0 ? 1 : gains[color];
}

/* The index of red among the first 2×2 samples, in raster order. Blue is opposite. */
static int get_red_index(const fv_mosaic *mosaic)
{
    return (int)mosaic->order - FV_RGGB;
}

static void submit_sensor_gain(fv_context *fv, const fv_image *src, const fv_image *dst,
                               const fv_mosaic *mosaic)
{
    bool is_packed = src->width != dst->width;
    fvi_kernel kernel = is_packed            ? fvi_sensor_gain_raw10
                        : src->type == FV_U8 ? fvi_sensor_gain_u8
                                             : fvi_sensor_gain_u16;
    gain_stage_params params = {.variant = FVI_SELECT(fv, kernel),
                                .src_unit_bytes = is_packed ? 5 : (uint8_t)fvi_get_pixel_bytes(src),
                                .dst_unit_bytes = is_packed ? 4 : 1};
    for (int index = 0; index < 4; index++) {
        int site = index ^ get_red_index(mosaic), exponent;
        double gain = get_gain(mosaic, (site + 1) / 2);
        double scale =
            frexp(128 * 255 * gain / ((1 << get_bit_depth(mosaic)) - 1 - mosaic->black), &exponent);
        for (int column = 0; column < 2; column++) {
            fvi_sensor_gain_params *row = &params.rows[index / 2][column];
            row->black = (uint16_t)mosaic->black;
            row->shift[index % 2 ^ column] = (int16_t)fvi_min(exponent, 15);
            row->gain_q15[index % 2 ^ column] =
                exponent > 15 ? INT16_MAX : fvi_saturate_s16(fvi_round(32768 * scale));
        }
    }
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .iterate = iterate_gain_rows,
                                 FVI_PARAMS(params)};
    fvi_submit_stage(fv, &desc);
}

static fv_status submit_demosaic(fv_context *fv, const fv_image *src, const fv_image *dst,
                                 const fv_mosaic *mosaic, fv_format format)
{
    int index =
        get_red_index(mosaic) ^ (fvi_get_format_layout(format)->components[0].first_byte ? 3 : 0);
    fvi_demosaic_params params = {index % 2, index / 2, dst->channels};
    fv_border border = fv_border_of(FV_BORDER_REFLECT); /* keeps the pattern's phase */
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = fvi_demosaic,
                                 .radius_x = 1,
                                 .radius_y = 1,
                                 .border = &border,
                                 FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}

static bool check_mosaic(fv_context *fv, const fv_image *src, const fv_mosaic *mosaic)
{
    if (!fvi_check_int(fv, "mosaic.order", (int)mosaic->order, FV_RGGB, FV_BGGR))
        return false;
    int bits = get_bit_depth(mosaic);
    if (src->type == FV_U16 && !fvi_check_int(fv, "mosaic.bits", mosaic->bits, 8, 16))
        return false;
    if (src->type == FV_U8 && bits != 8 && bits != 10)
        return fvi_set_error(fv, FV_ERROR_RANGE, "mosaic.bits is %d; U8 holds 8, or 10 as RAW10",
                             bits);
    if (src->type == FV_U8 && bits == 10 && src->width % 5)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "src is %d bytes wide; RAW10 comes in groups of 5",
                             src->width);
    if (src->width < 2 || src->height < 2)
        return fvi_set_error(fv, FV_ERROR_SHAPE,
                             "src is %dx%d; a mosaic needs at least 2x2 samples", src->width,
                             src->height);
    for (int color = 0; color < 3; color++)
        if (!fvi_check_real(fv, "mosaic.gains", get_gain(mosaic, color), 1.0 / 256, 256))
            return false;
    return fvi_check_int(fv, "mosaic.black", mosaic->black, 0, (1 << bits) - 2);
}

fv_status fv_demosaic(fv_context *fv, const fv_image *src, fv_image *dst, fv_mosaic mosaic,
                      fv_format format)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8) | FVI_TYPES(U16), FVI_CHANNELS(1)) ||
        !check_mosaic(fv, src, &mosaic) || !fvi_check_format(fv, "format", format, FVI_RGB_FORMATS))
        return fvi_get_status(fv);
    bool is_packed = src->type == FV_U8 && mosaic.bits == 10;
    fv_image normalized =
        fv_wrap(NULL, is_packed ? src->width / 5 * 4 : src->width, src->height, 0, FV_U8, 1);
    if (!fvi_check_dst_like(fv, "dst", dst, &normalized, FV_U8,
                            fvi_get_format_layout(format)->planes[0].channels) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, false))
        return fvi_get_status(fv);
    if (src->type == FV_U8 && !is_packed && !mosaic.black && get_gain(&mosaic, 0) == 1 &&
        get_gain(&mosaic, 1) == 1 && get_gain(&mosaic, 2) == 1)
        return submit_demosaic(fv, src, dst, &mosaic, format);
    fvi_begin_composite(fv);
    submit_sensor_gain(fv, src, &normalized, &mosaic);
    submit_demosaic(fv, &normalized, dst, &mosaic, format);
    return fvi_end_composite(fv);
}
