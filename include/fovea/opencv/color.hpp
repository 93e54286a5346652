/** @file
 * Colour conversion, demosaicing and channels.
 */
#ifndef FOVEA_OPENCV_COLOR_HPP
#define FOVEA_OPENCV_COLOR_HPP

#include "points.hpp"

#include <numeric>

namespace fovea
{

namespace adapter
{

struct FormatConversion {
    int code;
    fv_format source;
    fv_format destination;
};

/** The formats of a cv::ColorConversionCodes value that fv_convert_frame() takes, or null. */
inline const FormatConversion *find_conversion(int code)
{
    static constexpr FormatConversion conversions[] = {
        {COLOR_BGR2BGRA, FV_BGR, FV_BGRA},       {COLOR_BGRA2BGR, FV_BGRA, FV_BGR},
        {COLOR_BGR2RGBA, FV_BGR, FV_RGBA},       {COLOR_RGBA2BGR, FV_RGBA, FV_BGR},
        {COLOR_BGR2RGB, FV_BGR, FV_RGB},         {COLOR_BGRA2RGBA, FV_BGRA, FV_RGBA},
        {COLOR_BGR2GRAY, FV_BGR, FV_GRAY},       {COLOR_RGB2GRAY, FV_RGB, FV_GRAY},
        {COLOR_BGRA2GRAY, FV_BGRA, FV_GRAY},     {COLOR_RGBA2GRAY, FV_RGBA, FV_GRAY},
        {COLOR_GRAY2BGR, FV_GRAY, FV_BGR},       {COLOR_GRAY2BGRA, FV_GRAY, FV_BGRA},
        {COLOR_YUV2BGR_NV12, FV_NV12, FV_BGR},   {COLOR_YUV2RGB_NV12, FV_NV12, FV_RGB},
        {COLOR_YUV2BGRA_NV12, FV_NV12, FV_BGRA}, {COLOR_YUV2RGBA_NV12, FV_NV12, FV_RGBA},
        {COLOR_YUV2BGR_NV21, FV_NV21, FV_BGR},   {COLOR_YUV2RGB_NV21, FV_NV21, FV_RGB},
        {COLOR_YUV2BGRA_NV21, FV_NV21, FV_BGRA}, {COLOR_YUV2RGBA_NV21, FV_NV21, FV_RGBA},
        {COLOR_YUV2BGR_I420, FV_I420, FV_BGR},   {COLOR_YUV2RGB_I420, FV_I420, FV_RGB},
        {COLOR_YUV2BGRA_I420, FV_I420, FV_BGRA}, {COLOR_YUV2RGBA_I420, FV_I420, FV_RGBA},
        {COLOR_YUV2BGR_YV12, FV_YV12, FV_BGR},   {COLOR_YUV2RGB_YV12, FV_YV12, FV_RGB},
        {COLOR_YUV2BGRA_YV12, FV_YV12, FV_BGRA}, {COLOR_YUV2RGBA_YV12, FV_YV12, FV_RGBA},
        {COLOR_YUV2BGR_YUYV, FV_YUYV, FV_BGR},   {COLOR_YUV2RGB_YUYV, FV_YUYV, FV_RGB},
        {COLOR_YUV2BGRA_YUYV, FV_YUYV, FV_BGRA}, {COLOR_YUV2RGBA_YUYV, FV_YUYV, FV_RGBA},
        {COLOR_YUV2BGR_UYVY, FV_UYVY, FV_BGR},   {COLOR_YUV2RGB_UYVY, FV_UYVY, FV_RGB},
        {COLOR_YUV2BGRA_UYVY, FV_UYVY, FV_BGRA}, {COLOR_YUV2RGBA_UYVY, FV_UYVY, FV_RGBA},
        {COLOR_YUV2BGR_YVYU, FV_YVYU, FV_BGR},   {COLOR_YUV2RGB_YVYU, FV_YVYU, FV_RGB},
        {COLOR_YUV2BGRA_YVYU, FV_YVYU, FV_BGRA}, {COLOR_YUV2RGBA_YVYU, FV_YVYU, FV_RGBA},
    };
    for (const FormatConversion &conversion : conversions)
        if (conversion.code == code)
            return &conversion;
    return nullptr;
}

/** Of a grey or RGB format. */
inline int get_channel_count(fv_format format)
{
    return format == FV_GRAY ? 1 : format == FV_RGB || format == FV_BGR ? 3 : 4;
}

inline Reason write_frame(fv_context *fv, const fv_frame &source, OutputArray dst, fv_format format)
{
    return write_image(fv, dst, {source.width, source.height}, CV_8UC(get_channel_count(format)),
                       [&](fv_image *output) {
                           fv_frame destination = fv_image_frame(output, format);
                           return fv_convert_frame(fv, &source, &destination);
                       });
}

inline Reason convert_format(fv_context *fv, const Mat &src, OutputArray dst,
                             const FormatConversion &conversion)
{
    fv_format format = conversion.source;
    int height = src.rows;
    switch (format) {
    case FV_I420:
    case FV_YV12: FOVEA_REQUIRE(src.isContinuous(), "a continuous planar frame"); [[fallthrough]];
    case FV_NV12:
    case FV_NV21:
        FOVEA_REQUIRE(src.channels() == 1 && src.rows % 3 == 0 && src.cols % 2 == 0,
                      "a 4:2:0 frame of even size");
        height = src.rows / 3 * 2;
        break;
    case FV_YUYV:
    case FV_UYVY:
    case FV_YVYU:
        FOVEA_REQUIRE(src.channels() == 2 && src.cols % 2 == 0, "a 4:2:2 frame of even width");
        break;
    default:
        // OpenCV's conversions to grey take three or four channels under either name.
        if (conversion.destination == FV_GRAY && src.channels() == 4)
            format = format == FV_BGR ? FV_BGRA : format == FV_RGB ? FV_RGBA : format;
        FOVEA_REQUIRE(src.channels() == get_channel_count(format),
                      "the channel count that the code names");
    }
    return write_frame(
        fv,
        fv_wrap_frame(src.data, src.cols, height, src.step[0], format, FV_BT601, FV_LIMITED_RANGE),
        dst, conversion.destination);
}

/** The order of a bilinear Bayer code with BGR output, or zero. */
inline fv_bayer_order get_bayer_order(int code)
{
    switch (code) {
    case COLOR_BayerBG2BGR: return FV_RGGB;
    case COLOR_BayerGB2BGR: return FV_GRBG;
    case COLOR_BayerRG2BGR: return FV_BGGR;
    case COLOR_BayerGR2BGR: return FV_GBRG;
    default: return fv_bayer_order{};
    }
}

inline Reason demosaic_image(fv_context *fv, const Mat &src, OutputArray dst, int code,
                             int channel_count)
{
    fv_mosaic mosaic = {};
    mosaic.order = get_bayer_order(code);
    FOVEA_REQUIRE(mosaic.order != 0 && (channel_count == 0 || channel_count == 3),
                  "a bilinear code with three channels");
    FOVEA_REQUIRE(src.type() == CV_8UC1 && src.cols > 2 && src.rows > 2,
                  "CV_8UC1 of at least 3x3 samples");
    return write_image(fv, dst, src.size(), CV_8UC3, [&](fv_image *output) {
        const fv_status status = fv_demosaic(fv, View(src), output, mosaic, FV_BGR);
        // OpenCV copies the outermost pixels from their neighbours.
        const fv_image interior = fv_crop(output, 1, 1, src.cols - 2, src.rows - 2);
        return status != FV_OK
                   ? status
                   : fv_pad(fv, &interior, output, {1, 1, 1, 1}, fv_border_of(FV_BORDER_REPLICATE));
    });
}

inline Reason convert_ycrcb(fv_context *fv, const Mat &src, OutputArray dst, int code)
{
    FOVEA_REQUIRE(src.channels() == 3, "three channels");
    const Matx13d luma(0.299, 0.587, 0.114);
    Matx33d matrix;
    for (int channel = 0; channel < 3; channel++) {
        const int column =
            code == COLOR_BGR2YCrCb || code == COLOR_YCrCb2BGR ? 2 - channel : channel;
        matrix(0, column) = luma(channel);
        matrix(1, column) = ((channel == 0) - luma(channel)) * 0.713;
        matrix(2, column) = ((channel == 2) - luma(channel)) * 0.564;
    }
    Vec3d offsets(0, 128, 128);
    if (code == COLOR_YCrCb2BGR || code == COLOR_YCrCb2RGB) {
        matrix = matrix.inv();
        offsets = -(matrix * offsets);
    }
    return write_like(fv, dst, src, [&](fv_image *output) {
        return fv_apply_color_matrix(fv, View(src), output, matrix.val, offsets.val);
    });
}

inline Reason convert_color(fv_context *fv, const Mat &src, OutputArray dst, int code,
                            int channel_count)
{
    FOVEA_REQUIRE(src.depth() == CV_8U, "CV_8U");
    if (const FormatConversion *conversion = find_conversion(code)) {
        FOVEA_REQUIRE(channel_count == 0 ||
                          channel_count == get_channel_count(conversion->destination),
                      "the dstCn that the code names");
        return convert_format(fv, src, dst, *conversion);
    }
    if (get_bayer_order(code) != 0)
        return demosaic_image(fv, src, dst, code, channel_count);
    FOVEA_REQUIRE(channel_count == 0, "a dstCn of 0");
    const auto convert_hsv = [&](decltype(fv_rgb_to_hsv) *operation, fv_format format) {
        return write_image(fv, dst, src.size(), CV_8UC3, [&](fv_image *output) {
            return operation(fv, View(src), output, format);
        });
    };
    switch (code) {
    case COLOR_BGR2HSV: return convert_hsv(fv_rgb_to_hsv, src.channels() == 4 ? FV_BGRA : FV_BGR);
    case COLOR_RGB2HSV: return convert_hsv(fv_rgb_to_hsv, src.channels() == 4 ? FV_RGBA : FV_RGB);
    case COLOR_HSV2BGR: return convert_hsv(fv_hsv_to_rgb, FV_BGR);
    case COLOR_HSV2RGB: return convert_hsv(fv_hsv_to_rgb, FV_RGB);
    case COLOR_BGR2YCrCb:
    case COLOR_RGB2YCrCb:
    case COLOR_YCrCb2BGR:
    case COLOR_YCrCb2RGB: return convert_ycrcb(fv, src, dst, code);
    case COLOR_RGBA2mRGBA:
        return write_like(fv, dst, src, [&](fv_image *output) {
            return fv_premultiply_alpha(fv, View(src), output);
        });
    case COLOR_mRGBA2RGBA:
        return write_like(fv, dst, src, [&](fv_image *output) {
            return fv_unpremultiply_alpha(fv, View(src), output);
        });
    default: return "the conversion code has no counterpart";
    }
}

inline Reason split_channels(fv_context *fv, const Mat &src, Mat *planes)
{
    FOVEA_REQUIRE(src.channels() <= FV_MAX_CHANNELS, "at most four channels");
    Mat outputs[FV_MAX_CHANNELS];
    fv_image views[FV_MAX_CHANNELS] = {};
    for (int channel = 0; channel < src.channels(); channel++) {
        outputs[channel] = planes[channel];
        outputs[channel].create(src.size(), src.depth());
        views[channel] = View(outputs[channel]).image;
    }
    if (const Reason reason = get_reason(fv, fv_split_channels(fv, View(src), views)))
        return reason;
    std::copy_n(outputs, src.channels(), planes);
    return nullptr;
}

} // namespace adapter

inline void cvtColor(InputArray src, OutputArray dst, int code, int dstCn = 0 FOVEA_HINT_PARAMETER)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::convert_color(fv, input, dst, code, dstCn);
    };
    if (!adapter::dispatch_image("cvtColor", src, body))
        cv::cvtColor(src, dst, code, dstCn FOVEA_HINT_ARGUMENT);
}

inline void cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst,
                             int code FOVEA_HINT_PARAMETER)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const adapter::FormatConversion *conversion = adapter::find_conversion(code);
        FOVEA_REQUIRE(conversion &&
                          (conversion->source == FV_NV12 || conversion->source == FV_NV21),
                      "an NV12 or NV21 code");
        FOVEA_REQUIRE(input.type() == CV_8UC1 && adapter::is_image(src2) &&
                          src2.type() == CV_8UC2 && src2.size() * 2 == input.size(),
                      "CV_8UC1 luma, and CV_8UC2 chroma of half its size");
        const Mat chroma = src2.getMat();
        const void *const planes[] = {input.data, chroma.data};
        const std::ptrdiff_t strides[] = {adapter::View(input).image.stride_bytes,
                                          adapter::View(chroma).image.stride_bytes};
        return adapter::write_frame(fv,
                                    fv_wrap_planes(planes, input.cols, input.rows, strides,
                                                   conversion->source, FV_BT601, FV_LIMITED_RANGE),
                                    dst, conversion->destination);
    };
    if (!adapter::dispatch_image("cvtColorTwoPlane", src1, body))
        cv::cvtColorTwoPlane(src1, src2, dst, code FOVEA_HINT_ARGUMENT);
}

inline void demosaicing(InputArray src, OutputArray dst, int code, int dstCn = 0)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::demosaic_image(fv, input, dst, code, dstCn);
    };
    if (!adapter::dispatch_image("demosaicing", src, body))
        cv::demosaicing(src, dst, code, dstCn);
}

inline void transform(InputArray src, OutputArray dst, InputArray m)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const Mat matrix = adapter::convert_matrix(m, CV_64F);
        FOVEA_REQUIRE(input.channels() == 3 && matrix.rows == 3 &&
                          (matrix.cols == 3 || matrix.cols == 4),
                      "three channels and a 3x3 or 3x4 matrix");
        const Matx33d weights = matrix.colRange(0, 3);
        const Vec3d offsets = matrix.cols == 4 ? Vec3d(matrix.col(3)) : Vec3d();
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_apply_color_matrix(fv, adapter::View(input), output, weights.val,
                                         offsets.val);
        });
    };
    if (!(src.type() == CV_32FC2 ? adapter::dispatch_point_transform("transform", 2, src, dst, m)
                                 : adapter::dispatch_image("transform", src, body)))
        cv::transform(src, dst, m);
}

inline void applyColorMap(InputArray src, OutputArray dst, int colormap)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.type() == CV_8UC1, "CV_8UC1");
        static thread_local std::optional<int> cached_colormap;
        static thread_local uchar table[256 * 3];
        if (cached_colormap != colormap) {
            Mat levels(256, 1, CV_8UC1), colors;
            std::iota(levels.data, levels.data + 256, uchar{0});
            cv::applyColorMap(levels, colors, colormap);
            std::copy_n(colors.data, sizeof table, table);
            cached_colormap = colormap;
        }
        return adapter::write_image(fv, dst, input.size(), CV_8UC3, [&](fv_image *output) {
            return fv_lookup_channels(fv, adapter::View(input), output, table, 256, 3);
        });
    };
    if (!adapter::dispatch_image("applyColorMap", src, body))
        cv::applyColorMap(src, dst, colormap);
}

inline void applyColorMap(InputArray src, OutputArray dst, InputArray userColor)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.type() == CV_8UC1 && userColor.type() == CV_8UC3 &&
                          userColor.size() == Size(1, 256) && userColor.isContinuous(),
                      "CV_8UC1 and a column of 256 CV_8UC3 colours");
        const Mat table = userColor.getMat();
        return adapter::write_image(fv, dst, input.size(), CV_8UC3, [&](fv_image *output) {
            return fv_lookup_channels(fv, adapter::View(input), output, table.data, 256, 3);
        });
    };
    if (!adapter::dispatch_image("applyColorMap", src, body))
        cv::applyColorMap(src, dst, userColor);
}

inline void split(const Mat &src, Mat *mvbegin)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::split_channels(fv, input, mvbegin);
    };
    if (!adapter::dispatch_image("split", src, body))
        cv::split(src, mvbegin);
}

inline void split(InputArray m, OutputArrayOfArrays mv)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(mv.isMatVector() && !mv.fixedType(), "a std::vector<cv::Mat> output");
        auto &output = *static_cast<std::vector<Mat> *>(mv.getObj());
        std::vector<Mat> planes = output;
        planes.resize(input.channels());
        const adapter::Reason reason = adapter::split_channels(fv, input, planes.data());
        if (!reason)
            output = std::move(planes);
        return reason;
    };
    if (!adapter::dispatch_image("split", m, body))
        cv::split(m, mv);
}

inline void merge(const Mat *mv, std::size_t count, OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(count <= FV_MAX_CHANNELS, "at most four planes");
        fv_image planes[FV_MAX_CHANNELS] = {};
        const int plane_count = static_cast<int>(count);
        for (int index = 0; index < plane_count; index++)
            planes[index] = adapter::View(mv[index]).image;
        return adapter::write_image(
            fv, dst, input.size(), CV_MAKETYPE(input.depth(), plane_count),
            [&](fv_image *output) { return fv_merge_channels(fv, planes, plane_count, output); });
    };
    if (!adapter::dispatch_image("merge", mv && count > 0 ? mv[0] : Mat(), body))
        cv::merge(mv, count, dst);
}

inline void merge(InputArrayOfArrays mv, OutputArray dst)
{
    if (!mv.isMatVector() && mv.kind() != _InputArray::STD_ARRAY_MAT) {
        adapter::record_fallback("merge", "requires a list of cv::Mat");
        return cv::merge(mv, dst);
    }
    std::vector<Mat> planes;
    mv.getMatVector(planes);
    fovea::merge(planes.data(), planes.size(), dst);
}

inline void extractChannel(InputArray src, OutputArray dst, int coi)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_image(fv, dst, input.size(), input.depth(), [&](fv_image *output) {
            return fv_extract_channel(fv, adapter::View(input), output, coi);
        });
    };
    if (!adapter::dispatch_image("extractChannel", src, body))
        cv::extractChannel(src, dst, coi);
}

} // namespace fovea

#endif
