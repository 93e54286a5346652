/** @file
 * Resizing, warps, pyramids, padding and orientation.
 */
#ifndef FOVEA_OPENCV_GEOMETRY_HPP
#define FOVEA_OPENCV_GEOMETRY_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

inline std::optional<fv_interpolation> convert_interpolation(int interpolation)
{
    switch (interpolation) {
    case INTER_NEAREST: return FV_NEAREST;
    case INTER_LINEAR: return FV_BILINEAR;
    case INTER_CUBIC: return FV_BICUBIC;
    case INTER_AREA: return FV_AREA;
    case INTER_LANCZOS4: return FV_LANCZOS;
    default: return std::nullopt;
    }
}

/** write_image() for a warp: calls `operation(fv_image *, fv_interpolation, fv_border)`. */
template <class Operation>
Reason write_sampled(fv_context *fv, OutputArray dst, const Mat &src, Size size, int flags,
                     int border_type, const Scalar &border_value, const Operation &operation)
{
    const auto interpolation = convert_interpolation(flags);
    const auto border = convert_border(border_type, border_value, src.depth());
    FOVEA_REQUIRE(interpolation, "nearest, linear or cubic interpolation");
    FOVEA_REQUIRE(border, "a constant, replicated, reflected or wrapped border");
    return write_image(fv, dst, size, src.type(), [&](fv_image *output) {
        return operation(output, *interpolation, *border);
    });
}

/** Dispatches a warp whose matrix has `row_count` rows: 2 for affine, and 3 for perspective. */
inline bool dispatch_warp(const char *function, int row_count, InputArray src, OutputArray dst,
                          InputArray transform, Size size, int flags, int border_type,
                          const Scalar &border_value)
{
    return dispatch_image(function, src, [&](fv_context *fv, const Mat &input) -> Reason {
        Mat matrix = convert_matrix(transform, CV_64F);
        FOVEA_REQUIRE(matrix.rows == row_count && matrix.cols == 3,
                      "a 2x3 affine or 3x3 perspective matrix");
        auto *const values = matrix.ptr<double>();
        const auto invert_matrix = row_count == 2 ? fv_invert_affine : fv_invert_perspective;
        const auto warp_image = row_count == 2 ? fv_warp_affine : fv_warp_perspective;
        if (!(flags & WARP_INVERSE_MAP) && invert_matrix(fv, values, values) != FV_OK)
            return fv_error(fv);
        return write_sampled(
            fv, dst, input, size.empty() ? input.size() : size, flags & ~WARP_INVERSE_MAP,
            border_type, border_value,
            [&](fv_image *output, fv_interpolation interpolation, fv_border border) {
                return warp_image(fv, View(input), output, values, interpolation, border);
            });
    });
}

} // namespace adapter

inline void resize(InputArray src, OutputArray dst, Size dsize, double fx = 0, double fy = 0,
                   int interpolation = INTER_LINEAR)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        Size size = dsize;
        if (size.empty()) {
            size = {saturate_cast<int>(input.cols * fx), saturate_cast<int>(input.rows * fy)};
            // OpenCV samples by fx and fy, and Fovea by the ratio of the sizes.
            FOVEA_REQUIRE(fx == static_cast<double>(size.width) / input.cols &&
                              fy == static_cast<double>(size.height) / input.rows,
                          "fx and fy that give integer sizes");
        }
        const auto filter = interpolation == INTER_NEAREST
                                ? FV_NEAREST_FLOOR
                                : adapter::convert_interpolation(interpolation);
        FOVEA_REQUIRE(filter, "an interpolation that is not bit-exact");
        FOVEA_REQUIRE(filter != FV_AREA || (size.width <= input.cols && size.height <= input.rows),
                      "INTER_AREA to enlarge neither axis");
        return adapter::write_image(fv, dst, size, input.type(), [&](fv_image *output) {
            return fv_resize(fv, adapter::View(input), output, *filter);
        });
    };
    if (!adapter::dispatch_image("resize", src, body))
        cv::resize(src, dst, dsize, fx, fy, interpolation);
}

inline void remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2,
                  int interpolation, int borderMode = BORDER_CONSTANT,
                  const Scalar &borderValue = Scalar()
                      FOVEA_SINCE_OPENCV_5(AlgorithmHint hint = ALGO_HINT_DEFAULT))
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(adapter::is_image(map1) && adapter::is_optional_image(map2), "cv::Mat maps");
        const Mat map_x = map1.getMat(), map_y = map2.getMat();
        const bool is_fixed_point = map_x.type() == CV_16SC2;
        FOVEA_REQUIRE(!is_fixed_point || map_y.empty() ||
                          (interpolation != INTER_NEAREST &&
                           adapter::has_shape(map_y, map_x.size(), CV_16UC1)),
                      "CV_16UC1 fractions, or none with INTER_NEAREST");
        return adapter::write_sampled(
            fv, dst, input, map_x.size(), interpolation, borderMode, borderValue,
            [&](fv_image *output, fv_interpolation filter, fv_border border) {
                return (is_fixed_point ? fv_remap_fixed : fv_remap)(
                    fv, adapter::View(input), output, adapter::View(map_x), adapter::View(map_y),
                    filter, border);
            });
    };
    if (!adapter::dispatch_image("remap", src, body))
        cv::remap(src, dst, map1, map2, interpolation, borderMode,
                  borderValue FOVEA_SINCE_OPENCV_5(hint));
}

inline void warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize,
                       int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                       const Scalar &borderValue = Scalar()
                           FOVEA_SINCE_OPENCV_5(AlgorithmHint hint = ALGO_HINT_DEFAULT))
{
    if (!adapter::dispatch_warp("warpAffine", 2, src, dst, M, dsize, flags, borderMode,
                                borderValue))
        cv::warpAffine(src, dst, M, dsize, flags, borderMode,
                       borderValue FOVEA_SINCE_OPENCV_5(hint));
}

inline void warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize,
                            int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                            const Scalar &borderValue = Scalar()
                                FOVEA_SINCE_OPENCV_5(AlgorithmHint hint = ALGO_HINT_DEFAULT))
{
    if (!adapter::dispatch_warp("warpPerspective", 3, src, dst, M, dsize, flags, borderMode,
                                borderValue))
        cv::warpPerspective(src, dst, M, dsize, flags, borderMode,
                            borderValue FOVEA_SINCE_OPENCV_5(hint));
}

inline void pyrDown(InputArray src, OutputArray dst, const Size &dstsize = Size(),
                    int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const auto border = adapter::convert_border(borderType);
        FOVEA_REQUIRE(border && borderType != BORDER_CONSTANT, "a replicated or reflected border");
        const Size size =
            dstsize.empty() ? Size((input.cols + 1) / 2, (input.rows + 1) / 2) : dstsize;
        return adapter::write_image(fv, dst, size, input.type(), [&](fv_image *output) {
            return fv_pyramid_down(fv, adapter::View(input), output, *border);
        });
    };
    if (!adapter::dispatch_image("pyrDown", src, body))
        cv::pyrDown(src, dst, dstsize, borderType);
}

inline void pyrUp(InputArray src, OutputArray dst, const Size &dstsize = Size(),
                  int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const Size size = input.size() * 2;
        FOVEA_REQUIRE(borderType == BORDER_DEFAULT && (dstsize.empty() || dstsize == size) &&
                          input.cols > 1 && input.rows > 1,
                      "the default size and border, and at least 2x2 pixels");
        return adapter::write_image(fv, dst, size, input.type(), [&](fv_image *output) {
            return fv_pyramid_up_asymmetric(fv, adapter::View(input), output);
        });
    };
    if (!adapter::dispatch_image("pyrUp", src, body))
        cv::pyrUp(src, dst, dstsize, borderType);
}

inline void buildPyramid(InputArray src, OutputArrayOfArrays dst, int maxlevel,
                         int borderType = BORDER_DEFAULT)
{
    if (!adapter::is_image(src) || !dst.isMatVector() || maxlevel < 0) {
        adapter::record_fallback("buildPyramid", "requires a cv::Mat and a std::vector<cv::Mat>");
        return cv::buildPyramid(src, dst, maxlevel, borderType);
    }
    const Mat input = src.getMat();
    dst.create(maxlevel + 1, 1, input.type());
    dst.getMatRef(0) = input;
    for (int level = 1; level <= maxlevel; level++)
        fovea::pyrDown(dst.getMatRef(level - 1), dst.getMatRef(level), Size(), borderType);
}

inline void copyMakeBorder(InputArray src, OutputArray dst, int top, int bottom, int left,
                           int right, int borderType, const Scalar &value = Scalar())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(std::min({top, bottom, left, right}) >= 0 &&
                          std::max({top, bottom, left, right}) <= FV_MAX_SIDE,
                      "padding from 0 to 65535");
        return adapter::write_filtered(
            fv, dst, input, input.size() + Size(left + right, top + bottom), input.type(),
            borderType, value, [&](fv_image *output, fv_border border) {
                return fv_pad(fv, adapter::View(input), output, {top, bottom, left, right}, border);
            });
    };
    if (!adapter::dispatch_image("copyMakeBorder", src, body))
        cv::copyMakeBorder(src, dst, top, bottom, left, right, borderType, value);
}

inline void flip(InputArray src, OutputArray dst, int flipCode)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const fv_flip_mode mode = flipCode > 0    ? FV_FLIP_HORIZONTAL
                                  : flipCode == 0 ? FV_FLIP_VERTICAL
                                                  : FV_FLIP_BOTH;
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_flip(fv, adapter::View(input), output, mode);
        });
    };
    if (!adapter::dispatch_image("flip", src, body))
        cv::flip(src, dst, flipCode);
}

inline void transpose(InputArray src, OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_image(
            fv, dst, {input.rows, input.cols}, input.type(),
            [&](fv_image *output) { return fv_transpose(fv, adapter::View(input), output); });
    };
    if (!adapter::dispatch_image("transpose", src, body))
        cv::transpose(src, dst);
}

inline void transposeND(InputArray src, const std::vector<int> &order, OutputArray dst)
{
    const auto body = [&](fv_context *fv) -> adapter::Reason {
        FOVEA_REQUIRE(src.isMat() && dst.isMat() && !dst.fixedType() && !dst.fixedSize(),
                      "cv::Mat arrays");
        const Mat input = src.getMat();
        const int rank = input.dims;
        FOVEA_REQUIRE(input.data && input.isContinuous() && input.channels() == 1 && rank > 0 &&
                          rank <= FV_MAX_RANK && order.size() == static_cast<std::size_t>(rank),
                      "a continuous array of one channel, and an index for each dimension");
        int shape[FV_MAX_RANK];
        for (int index = 0; index < rank; index++) {
            FOVEA_REQUIRE(order[index] >= 0 && order[index] < rank, "a valid order");
            shape[index] = input.size[order[index]];
        }
        Mat output = dst.getMat().datastart == input.datastart ? Mat() : dst.getMat();
        output.create(rank, shape, input.type());
        FOVEA_REQUIRE(output.isContinuous(), "a continuous output");
        const fv_type type = adapter::convert_depth(input.depth());
        const fv_tensor source = fv_wrap_tensor(input.data, type, rank, input.size.p);
        fv_tensor target = fv_wrap_tensor(output.data, type, rank, shape);
        if (fv_permute(fv, &source, &target, order.data()) != FV_OK)
            return fv_error(fv);
        dst.getMatRef() = output;
        return nullptr;
    };
    if (!adapter::dispatch_call("transposeND", body))
        cv::transposeND(src, order, dst);
}

inline void rotate(InputArray src, OutputArray dst, int rotateCode)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(rotateCode >= ROTATE_90_CLOCKWISE && rotateCode <= ROTATE_90_COUNTERCLOCKWISE,
                      "a cv::RotateFlags value");
        const Size size = rotateCode == ROTATE_180 ? input.size() : Size(input.rows, input.cols);
        return adapter::write_image(fv, dst, size, input.type(), [&](fv_image *output) {
            return fv_rotate(fv, adapter::View(input), output, 90 * (rotateCode + 1));
        });
    };
    if (!adapter::dispatch_image("rotate", src, body))
        cv::rotate(src, dst, rotateCode);
}

} // namespace fovea

#endif
