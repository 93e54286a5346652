/* Views of frames. */
#include "src/common/frame.h"

const fvi_format_layout *fvi_get_format_layout(fv_format format)
{
    // clang-format off
    static const fvi_format_layout layouts[] = {
        {"GRAY", false, 1, 0, 0, {{1}},                       {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}},
        {"RGB",  false, 1, 0, 0, {{3}},                       {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
        {"BGR",  false, 1, 0, 0, {{3}},                       {{0, 2, 3}, {0, 1, 3}, {0, 0, 3}}},
        {"RGBA", false, 1, 0, 0, {{4}},                       {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}}},
        {"BGRA", false, 1, 0, 0, {{4}},                       {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}}},
        {"NV12", true,  2, 1, 1, {{1}, {2, 1, 1}},            {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}},
        {"NV21", true,  2, 1, 1, {{1}, {2, 1, 1}},            {{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}},
        {"I420", true,  3, 1, 1, {{1}, {1, 1, 1}, {1, 1, 1}}, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
        {"YV12", true,  3, 1, 1, {{1}, {1, 1, 1}, {1, 1, 1}}, {{0, 0, 1}, {2, 0, 1}, {1, 0, 1}}},
        {"YUYV", true,  1, 1, 0, {{4, 1, 0}},                 {{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}},
        {"UYVY", true,  1, 1, 0, {{4, 1, 0}},                 {{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}},
        {"I444", true,  3, 0, 0, {{1}, {1}, {1}},             {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
        {"RGBX", false, 1, 0, 0, {{4}},                       {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}}},
        {"BGRX", false, 1, 0, 0, {{4}},                       {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}}},
        {"NV16", true,  2, 1, 0, {{1}, {2, 1, 0}},            {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}},
        {"NV61", true,  2, 1, 0, {{1}, {2, 1, 0}},            {{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}},
        {"I422", true,  3, 1, 0, {{1}, {1, 1, 0}, {1, 1, 0}}, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
        {"YVYU", true,  1, 1, 0, {{4, 1, 0}},                 {{0, 0, 2}, {0, 3, 4}, {0, 1, 4}}},
        {"VYUY", true,  1, 1, 0, {{4, 1, 0}},                 {{0, 1, 2}, {0, 2, 4}, {0, 0, 4}}},
        {"NV24", true,  2, 0, 0, {{1}, {2}},                  {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}, FV_I444},
        {"P010", true,  2, 1, 1, {{1}, {2, 1, 1}},            {{0}}, FV_NV12, true},
        {"RGB565", false, 1, 0, 0, {{2}},                     {{0}}, FV_RGB},
        {"Y10",  false, 1, 0, 0, {{1}},                       {{0}}, FV_GRAY, true},
        {"Y12",  false, 1, 0, 0, {{1}},                       {{0}}, FV_GRAY, true},
        {"Y14",  false, 1, 0, 0, {{1}},                       {{0}}, FV_GRAY, true},
        {"Y16",  false, 1, 0, 0, {{1}},                       {{0}}, FV_GRAY, true},
        {"Z16",  false, 1, 0, 0, {{1}},                       {{0}}, FV_GRAY, true},
        {"ARGB", false, 1, 0, 0, {{4}},                       {{0, 1, 4}, {0, 2, 4}, {0, 3, 4}}, FV_RGBA},
        {"ABGR", false, 1, 0, 0, {{4}},                       {{0, 3, 4}, {0, 2, 4}, {0, 1, 4}}, FV_RGBA},
        {"XRGB", false, 1, 0, 0, {{4}},                       {{0, 1, 4}, {0, 2, 4}, {0, 3, 4}}, FV_RGBA},
        {"XBGR", false, 1, 0, 0, {{4}},                       {{0, 3, 4}, {0, 2, 4}, {0, 1, 4}}, FV_RGBA},
    };
    // clang-format on
    return format >= FV_GRAY && format <= FV_XBGR ? &layouts[format - FV_GRAY] : NULL;
}

const char *fv_format_name(fv_format format)
{
    const fvi_format_layout *layout = fvi_get_format_layout(format);
    return layout ? layout->name : "no format";
}

fv_frame fv_wrap_planes(const void *const *data, int width, int height,
                        const ptrdiff_t *strides_bytes, fv_format format, fv_color_matrix matrix,
                        fv_color_range range)
{
    fv_frame frame = {format, width, height, matrix, range, {{0}}};
    const fvi_format_layout *layout = fvi_get_format_layout(format);
    for (int i = 0; layout && i < layout->plane_count; i++) {
        fvi_plane_layout plane = layout->planes[i];
        frame.planes[i] = fv_wrap(
            data ? data[i] : NULL, fvi_get_subsampled_size(width, plane.shift_x),
            fvi_get_subsampled_size(height, plane.shift_y), strides_bytes ? strides_bytes[i] : 0,
            fvi_get_plane_type(layout), plane.channels);
    }
    return frame;
}

fv_frame fv_wrap_frame(const void *data, int width, int height, size_t stride_bytes,
                       fv_format format, fv_color_matrix matrix, fv_color_range range)
{
    fv_frame frame = fv_wrap_planes(NULL, width, height, NULL, format, matrix, range);
    size_t offset = 0;
    for (int i = 0; i < FV_MAX_PLANES && frame.planes[i].type; i++) {
        fv_image *plane = &frame.planes[i];
        size_t stride = stride_bytes;
        if (i > 0 && plane->channels == 1 && format != FV_I444)
            stride -= stride / 2;
        else if (i > 0 && format == FV_NV24)
            stride = fvi_multiply_bytes(stride, 2);
        else if (i > 0 && stride == fvi_get_row_bytes(frame.planes)) /* pairs exceed an odd row */
            stride = (size_t)plane->stride_bytes;
        if (stride_bytes)
            plane->stride_bytes = stride > PTRDIFF_MAX ? PTRDIFF_MAX : (ptrdiff_t)stride;
        /* An overflowing stride leaves the later planes without pixels, for operations to reject.
         */
        plane->data = data && offset <= PTRDIFF_MAX ? (uint8_t *)data + offset : NULL;
        offset = fvi_add_bytes(
            offset, fvi_multiply_bytes((size_t)plane->stride_bytes, (size_t)plane->height));
    }
    return frame;
}

fv_frame fv_wrap_padded_frame(const void *data, int width, int height, size_t stride_bytes,
                              int padded_height, fv_format format, fv_color_matrix matrix,
                              fv_color_range range)
{
    fv_frame frame = fv_wrap_frame(data, width, height, stride_bytes, format, matrix, range);
    if (padded_height == 0)
        return frame;
    fv_frame padded = fv_wrap_frame(padded_height < height ? NULL : data, width, padded_height,
                                    stride_bytes, format, matrix, range);
    for (int i = 0; i < FV_MAX_PLANES; i++)
        frame.planes[i].data = padded.planes[i].data;
    return frame;
}

fv_frame fvi_make_virtual_frame(const fv_frame *like, fv_format format)
{
    fv_frame frame =
        fv_wrap_planes(NULL, like->width, like->height, NULL, format, like->matrix, like->range);
    frame.siting = like->siting;
    return frame;
}

fv_frame fv_image_frame(const fv_image *image, fv_format format)
{
    fv_image plane = image ? *image : (fv_image){0};
    return (fv_frame){format, plane.width, plane.height, .planes = {plane}};
}

size_t fv_frame_bytes(const fv_frame *frame)
{
    if (!frame || frame->width > FV_MAX_SIDE)
        return 0;
    fv_frame packed = fv_wrap_planes(NULL, frame->width, frame->height, NULL, frame->format,
                                     frame->matrix, frame->range);
    size_t bytes = fv_image_bytes(&packed.planes[0]);
    for (int i = 1; bytes && i < FV_MAX_PLANES; i++)
        bytes = fvi_add_bytes(bytes, fv_image_bytes(&packed.planes[i]));
    return bytes > PTRDIFF_MAX ? 0 : bytes;
}

size_t fv_frame_span_bytes(const fv_frame *frame)
{
    const fvi_format_layout *layout =
        fv_frame_bytes(frame) ? fvi_get_format_layout(frame->format) : NULL;
    size_t bytes = 0;
    for (int i = 0; layout && i < layout->plane_count; i++) {
        const fv_image *plane = &frame->planes[i];
        bool is_last = i == layout->plane_count - 1;
        size_t rows = fvi_multiply_bytes(fvi_abs_stride(plane->stride_bytes),
                                         (size_t)plane->height - is_last);
        bytes = fvi_add_bytes(fvi_add_bytes(bytes, rows), is_last ? fvi_get_row_bytes(plane) : 0);
    }
    return bytes;
}

fv_status fv_crop_frame(fv_context *fv, const fv_frame *frame, fv_frame *crop, int x, int y,
                        int width, int height)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_frame(fv, "frame", frame, FVI_ANY_FORMAT) ||
        !fvi_check_pointer(fv, "crop", crop) ||
        !fvi_check_inside(fv, "the crop", (fv_rect){x, y, width, height}, frame->width,
                          frame->height))
        return fvi_get_status(fv);
    const fvi_format_layout *layout = fvi_get_format_layout(frame->format);
    if ((x & layout->shift_x) || (y & layout->shift_y)) {
        fvi_set_error(fv, FV_ERROR_RANGE, "the crop starts at (%d, %d), off the chroma grid of %s",
                      x, y, layout->name);
        return fvi_get_status(fv);
    }
    *crop = *frame;
    crop->width = width;
    crop->height = height;
    for (int i = 0; i < layout->plane_count; i++) {
        fvi_plane_layout plane = layout->planes[i];
        crop->planes[i] = fv_crop(&crop->planes[i], x >> plane.shift_x, y >> plane.shift_y,
                                  fvi_get_subsampled_size(width, plane.shift_x),
                                  fvi_get_subsampled_size(height, plane.shift_y));
    }
    return FV_OK;
}
