/** @file
 * Camera frames: a pixel format over up to three planes.
 */
#ifndef FOVEA_FRAME_H
#define FOVEA_FRAME_H

#include "core.h"

#define FV_MAX_PLANES 3 /**< The maximum plane count of a frame. */

/** A pixel format. Names give the order of bytes in memory. Conversions take some formats through a
 * *base* format. */
typedef enum fv_format {
    FV_GRAY = 1,  /**< One plane of luma, from 0 to 255. */
    FV_RGB = 2,   /**< One plane of three channels. */
    FV_BGR = 3,   /**< One plane of three channels. */
    FV_RGBA = 4,  /**< One plane of four channels. */
    FV_BGRA = 5,  /**< One plane of four channels. */
    FV_NV12 = 6,  /**< Y, then UV pairs at half width and height. */
    FV_NV21 = 7,  /**< Y, then VU pairs at half width and height. */
    FV_I420 = 8,  /**< Y, then U and V at half width and height. */
    FV_YV12 = 9,  /**< Y, then V and U at half width and height. */
    FV_YUYV = 10, /**< One plane of four channels at half width: Y, U, Y and V for two pixels. */
    FV_UYVY = 11, /**< One plane of four channels at half width: U, Y, V and Y for two pixels. */
    FV_I444 = 12, /**< Y, U and V at full size. */
    FV_RGBX = 13, /**< As #FV_RGBA, with padding that converts to an alpha of 255. */
    FV_BGRX = 14, /**< As #FV_BGRA, with such padding. */
    FV_NV16 = 15, /**< Y, then UV pairs at half width. */
    FV_NV61 = 16, /**< Y, then VU pairs at half width. */
    FV_I422 = 17, /**< Y, then U and V at half width. */
    FV_YVYU = 18, /**< As #FV_YUYV, with V before U. */
    FV_VYUY = 19, /**< As #FV_UYVY, with V before U. */
    FV_NV24 = 20, /**< Y, then UV pairs at full size. */
    FV_P010 = 21, /**< As its base, #FV_NV12, with 10 bits in the high bits of U16. */
    /** Two U8 channels: a little-endian word with red in its top 5 bits. Base: #FV_RGB. */
    FV_RGB565 = 22,
    FV_Y10 = 23,  /**< Grey from 0 to 1023 in U16. Base: #FV_GRAY, as for the next four. */
    FV_Y12 = 24,  /**< Grey from 0 to 4095 in U16. */
    FV_Y14 = 25,  /**< Grey from 0 to 16383 in U16. */
    FV_Y16 = 26,  /**< Grey from 0 to 65535 in U16. */
    FV_Z16 = 27,  /**< Depth in U16, which converts as #FV_Y16 does. */
    FV_ARGB = 28, /**< One plane of four channels, with alpha first. */
    FV_ABGR = 29, /**< One plane of four channels, with alpha first. */
    FV_XRGB = 30, /**< As #FV_ARGB, with padding. */
    FV_XBGR = 31  /**< As #FV_ABGR, with padding. */
} fv_format;

/** The matrix between RGB and YUV. Zero is unset, which a YUV frame may not be.
 * No value equals one of V4L2's enums, so those are rejected: use fv_wrap_v4l2_buffer(). */
typedef enum fv_color_matrix {
    FV_BT601 = 32, /**< Standard definition, JPEG and most webcams. */
    FV_BT709 = 33, /**< High definition. */
    FV_BT2020 = 34 /**< Ultra-high definition, non-constant luminance. */
} fv_color_matrix;

/** The range of YUV values. Zero is unset, which a YUV frame may not be. V4L2's are rejected. */
typedef enum fv_color_range {
    FV_LIMITED_RANGE = 48, /**< Luma 16 to 235, chroma 16 to 240. */
    FV_FULL_RANGE = 49     /**< 0 to 255. */
} fv_color_range;

/** Where chroma of half width is sampled. Vertically it is always centred. */
typedef enum fv_chroma_siting {
    FV_CHROMA_CENTER = 0, /**< Between its two columns, as in JPEG. */
    /** At the even column, as in H.264 and HEVC by default. Conversion, resizing, prepared maps,
     * overlays and frame to tensor follow it. */
    FV_CHROMA_LEFT = 1
} fv_chroma_siting;

/** A camera frame in the caller's memory. Planes are U8 unless the format says U16, and half an odd
 * size rounds up.
 *
 * A checking or recording context gives an output that has only a format, and for YUV a matrix and
 * a range, its size and planes.
 */
typedef struct fv_frame {
    fv_format format;               /**< What the planes hold. */
    int width;                      /**< In pixels. */
    int height;                     /**< In pixels. */
    fv_color_matrix matrix;         /**< Required for YUV formats. */
    fv_color_range range;           /**< Required for YUV formats. */
    fv_image planes[FV_MAX_PLANES]; /**< In the format's order; the rest are empty. */
    fv_chroma_siting siting;        /**< The functions that wrap a frame leave it centred. */
} fv_frame;

/** A format's name, such as "NV12". */
FV_API const char *fv_format_name(fv_format format);

/** A view of a frame whose planes follow each other in one buffer. Operations check the view.
 *
 * `stride_bytes` is the first plane's, or 0 for packed rows. Chroma planes have the same stride,
 * except that separate planes of half width have half of it, rounded up, that NV24's has twice it,
 * and that pairs of half width take a sample more where it is just an odd width. `matrix` and
 * `range` matter only for YUV formats. */
FV_API fv_frame fv_wrap_frame(const void *data, int width, int height, size_t stride_bytes,
                              fv_format format, fv_color_matrix matrix, fv_color_range range);

/** As fv_wrap_frame(), for a buffer laid out for `padded_height` rows, of which the first `height`
 * are the image. Hardware decoders store 1080 rows in 1088, for example. 0 means `height`. If it is
 * otherwise less than `height`, the planes are null. */
FV_API fv_frame fv_wrap_padded_frame(const void *data, int width, int height, size_t stride_bytes,
                                     int padded_height, fv_format format, fv_color_matrix matrix,
                                     fv_color_range range);

/** A view of a frame with an address and a stride for each plane of its format.
 * A stride of 0, or null for all of them, means packed rows. */
FV_API fv_frame fv_wrap_planes(const void *const *data, int width, int height,
                               const ptrdiff_t *strides_bytes, fv_format format,
                               fv_color_matrix matrix, fv_color_range range);

/** An image as a frame of a grey or RGB format. */
FV_API fv_frame fv_image_frame(const fv_image *image, fv_format format);

/** The bytes that a frame of this format and size takes with packed rows, or 0 if it is invalid. */
FV_API size_t fv_frame_bytes(const fv_frame *frame);

/** The minimum size of the buffer of a frame from fv_wrap_frame(): its planes with their
 * strides, without padding after the last row. 0 if the frame is invalid. */
FV_API size_t fv_frame_span_bytes(const fv_frame *frame);

/** The fields of a `v4l2_pix_format` or `v4l2_pix_format_mplane`, with V4L2's values. */
typedef struct fv_v4l2_format {
    uint32_t pixelformat;  /**< The fourcc. */
    uint32_t width;        /**< In pixels. */
    uint32_t height;       /**< In pixels. */
    uint32_t colorspace;   /**< Selects the defaults of the next two fields. */
    uint32_t ycbcr_enc;    /**< SMPTE 240M and constant-luminance BT.2020 are rejected. */
    uint32_t quantization; /**< Limited-range RGB is rejected. GREY samples are used as they are. */
    /** Not a V4L2 field: the rows from the start of luma to the start of chroma, where they share a
     * buffer. 0 means `height`, but then a buffer is rejected if its length fits only a height that
     * is aligned to a power of two up to 128. */
    uint32_t padded_height;
} fv_v4l2_format;

/** Initializes an #fv_v4l2_format from a `v4l2_pix_format` or a `v4l2_pix_format_mplane`. */
#define FV_V4L2_FORMAT(pix)                                                                        \
    {(pix).pixelformat,                                                                            \
     (pix).width,                                                                                  \
     (pix).height,                                                                                 \
     (pix).colorspace,                                                                             \
     (pix).ycbcr_enc,                                                                              \
     (pix).quantization,                                                                           \
     0}

/** One memory plane of a Video4Linux buffer. */
typedef struct fv_v4l2_plane {
    const void *data;    /**< The mapped address, plus `data_offset` in the multi-planar API. */
    size_t bytes;        /**< `bytesused`, minus that offset. */
    size_t bytesperline; /**< From the format; 0 means packed rows. */
} fv_v4l2_plane;

/** Makes `frame` a view of a Video4Linux buffer. Its matrix and range follow from `format` by the
 * kernel's default rules. A short buffer is rejected.
 *
 * `plane_count` is 2 for NM12, NM21, NM16 and NM61; 3 for YM12, YM21, YM16 and YM24; and 1 for the
 * single-buffer code of each #fv_format. */
FV_API fv_status fv_wrap_v4l2_buffer(fv_context *fv, fv_frame *frame, const fv_v4l2_format *format,
                                     const fv_v4l2_plane *planes, int plane_count);

/** As fv_wrap_v4l2_buffer() for one memory plane and a `padded_height` of 0, with the caller's
 * `matrix` and `range` instead of the driver's. */
FV_API fv_status fv_wrap_v4l2(fv_context *fv, fv_frame *frame, const void *data, size_t bytes,
                              uint32_t fourcc, int width, int height, size_t bytesperline,
                              fv_color_matrix matrix, fv_color_range range);

/** The format of a DRM fourcc, which libcamera uses too, or 0 if there is none. DRM names RGB by
 * the bits of a little-endian word, so its RGB888 is #FV_BGR. The layout must be linear. */
FV_API fv_format fv_get_drm_format(uint32_t fourcc);

/** Makes `crop` a view of part of a frame. Where chroma is halved, `x` or `y` must be even. */
FV_API fv_status fv_crop_frame(fv_context *fv, const fv_frame *frame, fv_frame *crop, int x, int y,
                               int width, int height);

#endif
