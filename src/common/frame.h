/* The layout of each pixel format, and the validation of frames for entry points. */
#pragma once

#include <fovea/frame.h>

#include "reference/common/layout.h"
#include "src/common/operation.h"

typedef struct {
    uint8_t channels;
    uint8_t shift_x, shift_y; /* 1 where the plane has half the frame's width or height */
} fvi_plane_layout;

typedef struct {
    char name[7];
    bool is_yuv;
    uint8_t plane_count;
    uint8_t shift_x, shift_y; /* of chroma */
    fvi_plane_layout planes[FV_MAX_PLANES];
    fvi_channel_layout components[3]; /* Y, U and V; R, G and B; or grey three times */
    /* If set, the general conversion kernels lack this format, and process that one instead. */
    uint8_t base_format;
    bool is_16_bit;
} fvi_format_layout;

/* Null for a value that is not a format. */
const fvi_format_layout *fvi_get_format_layout(fv_format format);

/* A side of a plane with this shift, rounded up. */
FVI_INLINE int fvi_get_subsampled_size(int size, int shift)
{
    return size - (shift ? size / 2 : 0);
}

/* Sets of formats, as FVI_TYPES. */
#define FVI_FORMATS(format) (1u << FV_##format)
#define FVI_PADDED_RGB_FORMATS (FVI_FORMATS(RGBX) | FVI_FORMATS(BGRX))
#define FVI_RGB_FORMATS                                                                            \
    (FVI_FORMATS(RGB) | FVI_FORMATS(BGR) | FVI_FORMATS(RGBA) | FVI_FORMATS(BGRA) |                 \
     FVI_PADDED_RGB_FORMATS)
#define FVI_420_FORMATS                                                                            \
    (FVI_FORMATS(NV12) | FVI_FORMATS(NV21) | FVI_FORMATS(I420) | FVI_FORMATS(YV12))
#define FVI_PACKED_422_FORMATS                                                                     \
    (FVI_FORMATS(YUYV) | FVI_FORMATS(UYVY) | FVI_FORMATS(YVYU) | FVI_FORMATS(VYUY))
#define FVI_ANY_FORMAT (~1u)
_Static_assert(FV_XBGR < 32, "a set of formats is an unsigned");

FVI_INLINE fv_type fvi_get_plane_type(const fvi_format_layout *layout)
{
    return layout->is_16_bit ? FV_U16 : FV_U8;
}

/* Whether each component is a byte, so that `components` describes it. */
FVI_INLINE bool fvi_has_byte_components(fv_format format)
{
    return format != FV_RGB565 && !fvi_get_format_layout(format)->is_16_bit;
}

/* The format in which a frame is resampled: each plane has one grid, and no bit fields. */
FVI_INLINE fv_format fvi_get_sampled_format(fv_format format)
{
    bool is_packed =
        format == FV_YUYV || format == FV_UYVY || format == FV_YVYU || format == FV_VYUY;
    return is_packed ? FV_NV16 : format == FV_RGB565 ? FV_RGB : format;
}

FVI_INLINE bool fvi_is_left_sited(const fv_frame *frame)
{
    return frame->siting == FV_CHROMA_LEFT && fvi_get_format_layout(frame->format)->shift_x;
}

/* A frame without pixels, like a checked one but for its format. */
fv_frame fvi_make_virtual_frame(const fv_frame *like, fv_format format);

bool fvi_check_format(fv_context *fv, const char *name, fv_format format, unsigned formats);

/* A frame of one of these formats, with its matrix and range if it is YUV, and valid planes of the
 * shapes that the format gives. `name` is "src", "dst", "overlay" or "frame". */
bool fvi_check_src_frame(fv_context *fv, const char *name, const fv_frame *frame, unsigned formats);

/* The same for an output of this size, which is given its size and planes if it has none and the
 * call does not run. */
bool fvi_check_dst_frame(fv_context *fv, fv_frame *frame, int width, int height, unsigned formats);

/* Gives an output the format, matrix and range of `src` where it has none, and rejects others. */
bool fvi_check_same_format(fv_context *fv, fv_frame *dst, const fv_frame *src);

/* No plane of `dst` overlaps another of either frame, unless `in_place` and it is the same view. */
bool fvi_check_no_frame_overlap(fv_context *fv, const fv_frame *src, const fv_frame *dst,
                                bool in_place);

/* Lists a checked frame's planes as a stage's ports, with their shifts. `name` is as above. */
void fvi_get_frame_ports(fvi_port *ports, const char *name, const fv_frame *frame);

/* A U8 image that holds `format`, one of the RGB formats. */
bool fvi_check_rgb(fv_context *fv, const fv_image *src, fv_format format);

/* A rectangle of at least one pixel, entirely inside a frame of this size. */
bool fvi_check_inside(fv_context *fv, const char *name, fv_rect box, int width, int height);

/* With luma = (Y − black) / luma_scale, and U and V minus 128:
 *     R = luma + chroma_gain[1]·V
 *     G = luma + green[0]·U + green[1]·V
 *     B = luma + chroma_gain[0]·U */
typedef struct {
    double red, blue; /* their weights in luma */
    double luma_scale;
    int black;
    double chroma_gain[2], green[2];
} fvi_color_model;

/* Of a checked frame. One that is not YUV has BT.601 in full range. */
fvi_color_model fvi_get_color_model(const fv_frame *frame);

/* Computes Y − black, U − 128 and V − 128 of a colour. The arrays may be the same. */
void fvi_compute_yuv_offsets(const fvi_color_model *model, const double rgb[3], double yuv[3]);
