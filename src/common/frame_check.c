/* The checks of frames, and their planes as a stage's ports. */
#include "src/common/frame.h"

static const char *get_plane_name(const char *name, int plane)
{
    static const char names[3][FV_MAX_PLANES][14] = {
        {"src plane 0", "src plane 1", "src plane 2"},
        {"dst plane 0", "dst plane 1", "dst plane 2"},
        {"frame plane 0", "frame plane 1", "frame plane 2"}};
    if (name[0] == 'o')
        return name; /* an overlay has one plane */
    return names[name[0] == 's' ? 0 : name[0] == 'd' ? 1 : 2][plane];
}

bool fvi_check_format(fv_context *fv, const char *name, fv_format format, unsigned formats)
{
    if (!fvi_get_format_layout(format))
        return fvi_set_error(fv, FV_ERROR_TYPE, "%s is %d; expected an fv_format", name,
                             (int)format);
    return (formats >> format & 1) ||
           fvi_set_error(fv, FV_ERROR_TYPE, "%s is %s, which this operation does not take", name,
                         fv_format_name(format));
}

static bool check_description(fv_context *fv, const char *name, const fv_frame *frame,
                              unsigned formats)
{
    if (!fvi_check_format(fv, name, frame->format, formats))
        return false;
    const fvi_format_layout *layout = fvi_get_format_layout(frame->format);
    if (layout->is_yuv && (frame->matrix < FV_BT601 || frame->matrix > FV_BT2020))
        return fvi_set_error(
            fv, FV_ERROR_RANGE,
            "%s is %s, so its colour matrix must be set to FV_BT601, FV_BT709 or FV_BT2020, not %d",
            name, layout->name, (int)frame->matrix);
    if (layout->is_yuv && frame->range != FV_LIMITED_RANGE && frame->range != FV_FULL_RANGE)
        return fvi_set_error(
            fv, FV_ERROR_RANGE,
            "%s is %s, so its range must be set to FV_LIMITED_RANGE or FV_FULL_RANGE, not %d", name,
            layout->name, (int)frame->range);
    if ((unsigned)frame->siting > FV_CHROMA_LEFT)
        return fvi_set_error(fv, FV_ERROR_RANGE, "%s.siting is %d; expected an fv_chroma_siting",
                             name, (int)frame->siting);
    return ((unsigned)frame->width - 1 < FV_MAX_SIDE &&
            (unsigned)frame->height - 1 < FV_MAX_SIDE) ||
           fvi_set_error(fv, FV_ERROR_SHAPE, "%s is %dx%d; sides must be from 1 to %d", name,
                         frame->width, frame->height, FV_MAX_SIDE);
}

static bool check_frame(fv_context *fv, const char *name, fv_frame *frame, unsigned formats,
                        bool is_output)
{
    if (!check_description(fv, name, frame, formats))
        return false;
    const fvi_format_layout *layout = fvi_get_format_layout(frame->format);
    for (int i = 0; i < layout->plane_count; i++) {
        fvi_plane_layout plane = layout->planes[i];
        fv_image like = {.width = fvi_get_subsampled_size(frame->width, plane.shift_x),
                         .height = fvi_get_subsampled_size(frame->height, plane.shift_y)};
        const char *label = get_plane_name(name, i);
        fv_image *image = &frame->planes[i];
        if (!(is_output ? fvi_check_dst_like(fv, label, image, &like, fvi_get_plane_type(layout),
                                             plane.channels)
                        : fvi_check_src_like(fv, label, image, &like, fvi_get_plane_type(layout),
                                             plane.channels)))
            return false;
    }
    return true;
}

bool fvi_check_src_frame(fv_context *fv, const char *name, const fv_frame *frame, unsigned formats)
{
    return fvi_check_pointer(fv, name, frame) &&
           check_frame(fv, name, (fv_frame *)frame, formats, false);
}

bool fvi_check_dst_frame(fv_context *fv, fv_frame *frame, int width, int height, unsigned formats)
{
    if (!fvi_check_pointer(fv, "dst", frame))
        return false;
    if (!fvi_is_running(fv) && !frame->width && !frame->height) {
        frame->width = width;
        frame->height = height;
    }
    if (frame->width != width || frame->height != height)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "dst is %dx%d, not %dx%d", frame->width,
                             frame->height, width, height);
    return check_frame(fv, "dst", frame, formats, true);
}

bool fvi_check_same_format(fv_context *fv, fv_frame *dst, const fv_frame *src)
{
    if (!fvi_check_pointer(fv, "dst", dst))
        return false;
    if (!dst->format && !fvi_is_running(fv)) {
        dst->format = src->format;
        dst->matrix = src->matrix;
        dst->range = src->range;
        dst->siting = src->siting;
    }
    if (dst->format != src->format)
        return fvi_set_error(fv, FV_ERROR_TYPE, "dst is %s, not %s", fv_format_name(dst->format),
                             fv_format_name(src->format));
    if (!fvi_get_format_layout(src->format)->is_yuv)
        return true;
    if (fvi_is_left_sited(dst) != fvi_is_left_sited(src))
        return fvi_set_error(fv, FV_ERROR_TYPE, "dst.siting is %d; expected src.siting, %d",
                             (int)dst->siting, (int)src->siting);
    if (dst->matrix != src->matrix)
        return fvi_set_error(fv, FV_ERROR_TYPE, "dst.matrix is %d; expected src.matrix, %d",
                             (int)dst->matrix, (int)src->matrix);
    return dst->range == src->range ||
           fvi_set_error(fv, FV_ERROR_TYPE, "dst.range is %d; expected src.range, %d",
                         (int)dst->range, (int)src->range);
}

void fvi_get_frame_ports(fvi_port *ports, const char *name, const fv_frame *frame)
{
    const fvi_format_layout *layout = fvi_get_format_layout(frame->format);
    for (int i = 0; i < layout->plane_count; i++)
        ports[i] =
            (fvi_port){get_plane_name(name, i), &frame->planes[i],
                       .shift_x = layout->planes[i].shift_x, .shift_y = layout->planes[i].shift_y};
}

bool fvi_check_no_frame_overlap(fv_context *fv, const fv_frame *src, const fv_frame *dst,
                                bool in_place)
{
    fvi_port in[FV_MAX_PLANES], out[FV_MAX_PLANES];
    int output_count = fvi_get_format_layout(dst->format)->plane_count;
    fvi_get_frame_ports(in, "src", src);
    fvi_get_frame_ports(out, "dst", dst);
    return fvi_check_port_overlaps(fv, in, fvi_get_format_layout(src->format)->plane_count, out,
                                   output_count, in_place && output_count == 1);
}

bool fvi_check_rgb(fv_context *fv, const fv_image *src, fv_format format)
{
    return fvi_check_format(fv, "format", format, FVI_RGB_FORMATS) &&
           fvi_check_src(fv, "src", src, FVI_TYPES(U8),
                         FVI_CHANNELS(fvi_get_format_layout(format)->planes[0].channels));
}

bool fvi_check_inside(fv_context *fv, const char *name, fv_rect box, int width, int height)
{
    return (box.x >= 0 && box.y >= 0 && box.width >= 1 && box.height >= 1 &&
            box.width <= width - box.x && box.height <= height - box.y) ||
           fvi_set_error(fv, FV_ERROR_RANGE, "%s, %dx%d at (%d, %d), is not inside the %dx%d frame",
                         name, box.width, box.height, box.x, box.y, width, height);
}
