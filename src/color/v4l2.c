/* Wraps V4L2 buffers as frames. Layouts follow "Planar YUV formats", "Packed YUV formats" and
 * "RGB Formats" in the Linux media subsystem's userspace API. Its names for 32-bit formats are
 * not the order in memory. */
#include "src/common/frame.h"

enum { PAGE_BYTES = 4096, MAX_HEIGHT_ALIGNMENT = 128 };

/* From linux/videodev2.h, which other systems lack. */
enum {
    COLORSPACE_SMPTE240M = 2,
    COLORSPACE_REC709 = 3,
    COLORSPACE_JPEG = 7,
    COLORSPACE_BT2020 = 10,
    COLORSPACE_DCI_P3 = 12
};
enum {
    ENC_DEFAULT,
    ENC_601,
    ENC_709,
    ENC_XV601,
    ENC_XV709,
    ENC_SYCC,
    ENC_BT2020,
    ENC_BT2020_CONST_LUM,
    ENC_SMPTE240M
};
enum { QUANTIZATION_DEFAULT, QUANTIZATION_FULL_RANGE, QUANTIZATION_LIM_RANGE };

typedef struct {
    char code[5];
    uint8_t v4l2_format, drm_format; /* 0 where that API lacks the code */
} fourcc_entry;

/* DRM's codes follow drm_fourcc.h. */
// clang-format off
static const fourcc_entry fourccs[] = {
    {"GREY", FV_GRAY},          {"RGB3", FV_RGB},           {"BGR3", FV_BGR},
    {"BGR4", FV_BGRX},          {"RGB4", FV_XRGB},          {"RGBP", FV_RGB565},
    {"AB24", FV_RGBA, FV_RGBA}, {"XB24", FV_RGBX, FV_RGBX}, {"AR24", FV_BGRA, FV_BGRA},
    {"XR24", FV_BGRX, FV_BGRX}, {"BA24", FV_ARGB, FV_ARGB}, {"BX24", FV_XRGB, FV_XRGB},
    {"RA24", FV_ABGR, FV_ABGR}, {"RX24", FV_XBGR, FV_XBGR}, {"NV12", FV_NV12, FV_NV12},
    {"NV21", FV_NV21, FV_NV21}, {"NV16", FV_NV16, FV_NV16}, {"NV61", FV_NV61, FV_NV61},
    {"NV24", FV_NV24, FV_NV24}, {"YU12", FV_I420, FV_I420}, {"YV12", FV_YV12, FV_YV12},
    {"YUYV", FV_YUYV, FV_YUYV}, {"UYVY", FV_UYVY, FV_UYVY}, {"YVYU", FV_YVYU, FV_YVYU},
    {"VYUY", FV_VYUY, FV_VYUY}, {"P010", FV_P010, FV_P010}, {"422P", FV_I422},
    {"Y10 ", FV_Y10},           {"Y12 ", FV_Y12},           {"Y14 ", FV_Y14},
    {"Y16 ", FV_Y16},           {"Z16 ", FV_Z16},           {"NM12", FV_NV12},
    {"NM21", FV_NV21},          {"NM16", FV_NV16},          {"NM61", FV_NV61},
    {"YM12", FV_I420},          {"YM21", FV_YV12},          {"YM16", FV_I422},
    {"YM24", FV_I444},          {"RG24", 0, FV_BGR},        {"BG24", 0, FV_RGB},
    {"RG16", 0, FV_RGB565},     {"YU16", 0, FV_I422},       {"YU24", 0, FV_I444},
    {"R8  ", 0, FV_GRAY},       {"R10 ", 0, FV_Y10},        {"R12 ", 0, FV_Y12},
    {"R16 ", 0, FV_Y16}};
// clang-format on

static fourcc_entry find_fourcc(uint32_t fourcc)
{
    for (size_t i = 0; i < sizeof fourccs / sizeof *fourccs; i++)
        if (memcmp(&fourcc, fourccs[i].code, sizeof fourcc) == 0)
            return fourccs[i];
    return (fourcc_entry){0};
}

fv_format fv_get_drm_format(uint32_t fourcc)
{
    return (fv_format)find_fourcc(fourcc).drm_format;
}

/* Returns the format of `fourcc`, which must have `plane_count` memory planes; or fails with 0. */
static fv_format find_format(fv_context *fv, uint32_t fourcc, int plane_count)
{
    char code[5] = {0};
    for (int i = 0; i < 4; i++) {
        uint8_t letter = (uint8_t)(fourcc >> 8 * i);
        code[i] = letter >= ' ' && letter <= '~' ? (char)letter : '?';
    }
    fv_format format = (fv_format)find_fourcc(fourcc).v4l2_format;
    if (!format) {
        fvi_set_error(
            fv, FV_ERROR_TYPE,
            "fourcc is '%s', which is unsupported; expected the V4L2 code of an fv_format", code);
        return 0;
    }
    int expected = code[1] == 'M' ? fvi_get_format_layout(format)->plane_count : 1;
    if (plane_count == expected)
        return format;
    fvi_set_error(fv, FV_ERROR_LAYOUT, "plane_count is %d; '%s' has %d memory planes", plane_count,
                  code, expected);
    return 0;
}

/* As V4L2_MAP_YCBCR_ENC_DEFAULT. */
static uint32_t get_default_encoding(uint32_t colorspace)
{
    switch (colorspace) {
    case COLORSPACE_REC709:
    case COLORSPACE_DCI_P3: return ENC_709;
    case COLORSPACE_BT2020: return ENC_BT2020;
    case COLORSPACE_SMPTE240M: return ENC_SMPTE240M;
    default: return ENC_601;
    }
}

/* Sets the matrix and range of `frame`, if its format is YUV. */
static bool derive_color_model(fv_context *fv, const fv_v4l2_format *format, fv_frame *frame)
{
    uint32_t quantization = format->quantization;
    if (quantization > QUANTIZATION_LIM_RANGE)
        return fvi_set_error(fv, FV_ERROR_RANGE, "format.quantization is %lu; expected 0 to 2",
                             (unsigned long)quantization);
    if (!fvi_get_format_layout(frame->format)->is_yuv)
        return fvi_get_format_layout(frame->format)->planes[0].channels == 1 ||
               quantization != QUANTIZATION_LIM_RANGE ||
               fvi_set_error(
                   fv, FV_ERROR_RANGE,
                   "format.quantization is limited range; RGB formats must have full range");
    bool is_full = quantization == QUANTIZATION_DEFAULT ? format->colorspace == COLORSPACE_JPEG
                                                        : quantization == QUANTIZATION_FULL_RANGE;
    frame->range = is_full ? FV_FULL_RANGE : FV_LIMITED_RANGE;
    uint32_t encoding = format->ycbcr_enc == ENC_DEFAULT ? get_default_encoding(format->colorspace)
                                                         : format->ycbcr_enc;
    switch (encoding) {
    case ENC_601:
    case ENC_XV601:
    case ENC_SYCC: frame->matrix = FV_BT601; return true;
    case ENC_709:
    case ENC_XV709: frame->matrix = FV_BT709; return true;
    case ENC_BT2020: frame->matrix = FV_BT2020; return true;
    default:
        return fvi_set_error(
            fv, FV_ERROR_RANGE,
            "format.ycbcr_enc resolves to %lu, which is unsupported; expected BT.601, "
            "BT.709 or BT.2020 with non-constant luminance",
            (unsigned long)encoding);
    }
}

/* The lengths that a buffer with all of a frame's planes may have. */
typedef struct {
    size_t min_bytes;  /* up to the last pixel */
    size_t full_bytes; /* with the padding after it */
} buffer_size;

static buffer_size compute_buffer_size(const fv_frame *frame, size_t bytesperline,
                                       int padded_height)
{
    fv_frame padded =
        fv_wrap_frame(NULL, frame->width, padded_height, bytesperline, frame->format, 0, 0);
    buffer_size size = {0, 0};
    for (int i = 0; i < fvi_get_format_layout(frame->format)->plane_count; i++) {
        const fv_image *plane = &frame->planes[i];
        size_t stride = (size_t)plane->stride_bytes;
        size_t last_row =
            fvi_add_bytes(size.full_bytes, fvi_multiply_bytes(stride, (size_t)plane->height - 1));
        size.min_bytes = fvi_add_bytes(last_row, fvi_get_row_bytes(plane));
        size.full_bytes = fvi_add_bytes(
            size.full_bytes, fvi_multiply_bytes(stride, (size_t)padded.planes[i].height));
    }
    return size;
}

/* True if `bytes` is in the range of `size`, or is its full size rounded up to a page. */
static bool matches_size(size_t bytes, buffer_size size)
{
    if (bytes <= size.full_bytes)
        return bytes >= size.min_bytes;
    return bytes % PAGE_BYTES == 0 && bytes - size.full_bytes < PAGE_BYTES;
}

/* Fails if the buffer's length suggests padding between planes, which would be read as chroma. */
static bool check_no_padded_height(fv_context *fv, const fv_frame *frame,
                                   const fv_v4l2_plane *buffer)
{
    buffer_size size = compute_buffer_size(frame, buffer->bytesperline, frame->height);
    if (fvi_get_format_layout(frame->format)->plane_count == 1 || matches_size(buffer->bytes, size))
        return true;
    for (int alignment = 2; alignment <= MAX_HEIGHT_ALIGNMENT; alignment *= 2) {
        int aligned_height = (frame->height + alignment - 1) / alignment * alignment;
        if (matches_size(buffer->bytes,
                         compute_buffer_size(frame, buffer->bytesperline, aligned_height)))
            return fvi_set_error(
                fv, FV_ERROR_LAYOUT,
                "the buffer's %lu bytes fit planes of %d rows, but %d rows take %lu; "
                "give fv_wrap_v4l2_buffer either as padded_height",
                (unsigned long)buffer->bytes, aligned_height, frame->height,
                (unsigned long)size.full_bytes);
    }
    return true;
}

/* Gives `frame`, which has all but its planes, those of one buffer. */
static bool wrap_contiguous_planes(fv_context *fv, fv_frame *frame, const fv_v4l2_plane *buffer,
                                   int padded_height)
{
    *frame = fv_wrap_padded_frame(buffer->data, frame->width, frame->height, buffer->bytesperline,
                                  padded_height, frame->format, frame->matrix, frame->range);
    if (!fvi_check_src_frame(fv, "frame", frame, FVI_ANY_FORMAT))
        return false;
    int row_count = padded_height ? padded_height : frame->height;
    size_t min_bytes = compute_buffer_size(frame, buffer->bytesperline, row_count).min_bytes;
    if (buffer->bytes < min_bytes)
        return fvi_set_error(fv, FV_ERROR_LAYOUT,
                             "the buffer has %lu bytes, but this %dx%d %s frame takes %lu",
                             (unsigned long)buffer->bytes, frame->width, frame->height,
                             fv_format_name(frame->format), (unsigned long)min_bytes);
    return padded_height || check_no_padded_height(fv, frame, buffer);
}

/* The same, for a buffer per plane. */
static bool wrap_separate_planes(fv_context *fv, fv_frame *frame, const fv_v4l2_plane *planes,
                                 int plane_count)
{
    const void *data[FV_MAX_PLANES] = {0};
    ptrdiff_t strides[FV_MAX_PLANES] = {0};
    for (int i = 0; i < plane_count; i++) {
        data[i] = planes[i].data;
        strides[i] =
            planes[i].bytesperline > PTRDIFF_MAX ? PTRDIFF_MAX : (ptrdiff_t)planes[i].bytesperline;
    }
    *frame = fv_wrap_planes(data, frame->width, frame->height, strides, frame->format,
                            frame->matrix, frame->range);
    if (!fvi_check_src_frame(fv, "frame", frame, FVI_ANY_FORMAT))
        return false;
    for (int i = 0; i < plane_count; i++) {
        const fv_image *plane = &frame->planes[i];
        size_t min_bytes = fvi_add_bytes(
            fvi_multiply_bytes((size_t)plane->stride_bytes, (size_t)plane->height - 1),
            fvi_get_row_bytes(plane));
        if (planes[i].bytes < min_bytes)
            return fvi_set_error(fv, FV_ERROR_LAYOUT,
                                 "planes[%d] has %lu bytes; the minimum is %lu", i,
                                 (unsigned long)planes[i].bytes, (unsigned long)min_bytes);
    }
    return true;
}

fv_status fv_wrap_v4l2_buffer(fv_context *fv, fv_frame *frame, const fv_v4l2_format *format,
                              const fv_v4l2_plane *planes, int plane_count)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "frame", frame) ||
        !fvi_check_pointer(fv, "format", format) || !fvi_check_pointer(fv, "planes", planes))
        return fvi_get_status(fv);
    fv_frame view = {find_format(fv, format->pixelformat, plane_count), (int)format->width,
                     (int)format->height};
    int padded_height = (int)format->padded_height;
    if (!view.format || !derive_color_model(fv, format, &view) ||
        (padded_height &&
         !fvi_check_int(fv, "format.padded_height", padded_height, view.height, FV_MAX_SIDE)) ||
        !(plane_count == 1 ? wrap_contiguous_planes(fv, &view, planes, padded_height)
                           : wrap_separate_planes(fv, &view, planes, plane_count)))
        return fvi_get_status(fv);
    *frame = view;
    return FV_OK;
}

fv_status fv_wrap_v4l2(fv_context *fv, fv_frame *frame, const void *data, size_t bytes,
                       uint32_t fourcc, int width, int height, size_t bytesperline,
                       fv_color_matrix matrix, fv_color_range range)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "frame", frame))
        return fvi_get_status(fv);
    fv_frame view = {find_format(fv, fourcc, 1), width, height, matrix, range};
    if (!view.format ||
        !wrap_contiguous_planes(fv, &view, &(fv_v4l2_plane){data, bytes, bytesperline}, 0))
        return fvi_get_status(fv);
    *frame = view;
    return FV_OK;
}
