/* Random frames and reference colour conversions, for the tests of frames and tensors. */
#pragma once

#include "tests/harness/harness.h"

static inline bool is_yuv(fv_format format)
{
    return (format >= FV_NV12 && format <= FV_I444) || (format >= FV_NV16 && format <= FV_P010);
}

static inline bool is_packed(fv_format format)
{
    return format == FV_YUYV || format == FV_UYVY || format == FV_YVYU || format == FV_VYUY;
}

static inline int get_chroma_columns(fv_format format)
{
    return is_yuv(format) && format != FV_I444 && format != FV_NV24 ? 2 : 1;
}

static inline int get_chroma_rows(fv_format format)
{
    return (format >= FV_NV12 && format <= FV_YV12) || format == FV_P010 ? 2 : 1;
}

static inline bool has_padding_byte(fv_format format)
{
    return format == FV_RGBX || format == FV_BGRX || format >= FV_XRGB;
}

/* Any format whose components are bytes. */
static inline fv_format generate_byte_format(trial *t)
{
    int format = FV_GRAY + random_index(t, FV_NV24 + 4);
    return format > FV_NV24 ? format - FV_NV24 - 1 + FV_ARGB : format;
}

static inline fv_frame generate_frame(trial *t, fv_format format)
{
    fv_frame frame = {format};
    frame.matrix = RANDOM_CHOICE(t, FV_BT601, FV_BT709, FV_BT2020);
    frame.range = RANDOM_CHOICE(t, FV_LIMITED_RANGE, FV_FULL_RANGE);
    return frame;
}

static inline void add_frame(trial *t, fv_frame *frame, int width, int height,
                             fv_image *(*add)(trial *, int, int, fv_type, int))
{
    frame->width = width;
    frame->height = height;
    fv_frame shape = fv_wrap_frame(NULL, width, height, 0, frame->format, 0, 0);
    for (fv_image *plane = shape.planes; plane < shape.planes + FV_MAX_PLANES && plane->type;
         plane++)
        add(t, plane->width, plane->height, plane->type, plane->channels);
}

static inline fv_frame attach_planes(fv_frame frame, const fv_image *planes)
{
    memcpy(frame.planes, planes, sizeof frame.planes);
    return frame;
}

/* What each channel of each plane holds: components 0 to 2, alpha as 3, and 4 for the luma of the
 * second pixel of a pair. */
static inline const char *get_plane_components(fv_format format, int plane)
{
    static const char *const contents[][FV_MAX_PLANES] = {
        {"0"},           {"012"},
        {"210"},         {"0123"},
        {"2103"},        {"0", "12"},
        {"0", "21"},     {"0", "1", "2"},
        {"0", "2", "1"}, {"0142"},
        {"1024"},        {"0", "1", "2"},
        {"0123"},        {"2103"},
        {"0", "12"},     {"0", "21"},
        {"0", "1", "2"}, {"0241"},
        {"2014"},        {"0", "12"},
        {"0", "12"},     [FV_ARGB - FV_GRAY] = {"3012"},
        {"3210"},        {"3012"},
        {"3210"}};
    const char *text = contents[format - FV_GRAY][plane];
    return text ? text : "";
}

/* A sample of Y, U and V or of R, G, B and alpha, on the component's own grid. */
static inline double get_sample(const fv_frame *frame, int component, int x, int y)
{
    if (is_packed(frame->format) && component == 0) {
        component = x % 2 * 4;
        x /= 2;
    }
    for (int plane = 0; plane < FV_MAX_PLANES; plane++) {
        const char *text = get_plane_components(frame->format, plane),
                   *found = strchr(text, '0' + component);
        if (found)
            return get_element(&frame->planes[plane], x, y, (int)(found - text));
    }
    return component == 3 ? 255 : get_element(frame->planes, x, y, 0);
}

typedef struct {
    double val[3];
} color;

static inline color get_luma_weights(const fv_frame *frame)
{
    fv_color_matrix matrix = is_yuv(frame->format) ? frame->matrix : FV_BT601;
    return matrix == FV_BT601   ? (color){{0.299, 0.587, 0.114}}
           : matrix == FV_BT709 ? (color){{0.2126, 0.7152, 0.0722}}
                                : (color){{0.2627, 0.678, 0.0593}};
}

/* Not clamped. */
static inline color convert_to_rgb(const fv_frame *frame, color samples)
{
    if (!is_yuv(frame->format))
        return samples;
    bool is_limited = frame->range == FV_LIMITED_RANGE;
    color weights = get_luma_weights(frame);
    double y = is_limited ? (samples.val[0] - 16) * 255 / 219 : samples.val[0];
    double scale = is_limited ? 255.0 / 224 : 1;
    double blue = y + 2 * (1 - weights.val[2]) * (samples.val[1] - 128) * scale;
    double red = y + 2 * (1 - weights.val[0]) * (samples.val[2] - 128) * scale;
    return (color){
        {red, (y - weights.val[0] * red - weights.val[2] * blue) / weights.val[1], blue}};
}

static inline double compute_frame_luma(const fv_frame *frame, color rgb)
{
    color weights = get_luma_weights(frame);
    return weights.val[0] * rgb.val[0] + weights.val[1] * rgb.val[1] + weights.val[2] * rgb.val[2];
}

static inline double clamp_to_u8(double value)
{
    return clamp(value, 0, 255);
}
