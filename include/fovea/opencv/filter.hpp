/** @file
 * Linear filters, and the median and bilateral filters.
 */
#ifndef FOVEA_OPENCV_FILTER_HPP
#define FOVEA_OPENCV_FILTER_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

inline Reason compute_derivative(fv_context *fv, const Mat &src, OutputArray dst, int depth,
                                 fv_derivative_options options, int border_type)
{
    return write_filtered(
        fv, dst, src, depth, border_type, [&](fv_image *output, fv_border border) {
            const bool is_gradient = src.depth() == CV_8U && output->type == FV_S16 &&
                                     options.scale == 1 && options.offset == 0 &&
                                     options.size <= 5 &&
                                     ((options.order_x == 1 && options.order_y == 0) ||
                                      (options.order_x == 0 && options.order_y == 1));
            if (!is_gradient)
                return fv_differentiate(fv, View(src), output, options, border);
            fv_image *const gx = options.order_x ? output : nullptr;
            fv_image *const gy = options.order_y ? output : nullptr;
            if (options.size == FV_SCHARR_SIZE)
                return fv_scharr(fv, View(src), gx, gy, border);
            return options.size == 1 ? fv_central_difference(fv, View(src), gx, gy, border)
                                     : fv_sobel(fv, View(src), gx, gy, options.size, border);
        });
}

inline Reason apply_box_filter(fv_context *fv, const Mat &src, OutputArray dst, int depth,
                               Size size, Point anchor, int border_type)
{
    FOVEA_REQUIRE(is_centered(anchor, size), "a centred anchor");
    return write_filtered(fv, dst, src, depth, border_type,
                          [&](fv_image *output, fv_border border) {
                              return fv_box(fv, View(src), output, size.width, size.height, border);
                          });
}

/** OpenCV's kernel size on one axis of a Gaussian blur. */
inline int get_gaussian_size(int size, double sigma, int depth)
{
    return size <= 0 && sigma > 0 ? cvRound(sigma * (depth == CV_8U ? 6 : 8) + 1) | 1 : size;
}

/** Fovea's sigma for OpenCV's, whose default kernel is binomial up to size 5. */
inline double convert_sigma(double sigma, int size)
{
    return sigma > 0 ? sigma : size <= 5 ? 0 : FV_OPENCV_SIGMA;
}

} // namespace adapter

inline void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX,
                         double sigmaY = 0, int borderType = BORDER_DEFAULT FOVEA_HINT_PARAMETER)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const double sigma_y = sigmaY > 0 ? sigmaY : sigmaX;
        const int width = adapter::get_gaussian_size(ksize.width, sigmaX, input.depth());
        const int height = adapter::get_gaussian_size(ksize.height, sigma_y, input.depth());
        FOVEA_REQUIRE(width > 0 && height > 0, "a positive ksize or sigma");
        return adapter::write_filtered(
            fv, dst, input, -1, borderType, [&](fv_image *output, fv_border border) {
                return fv_gaussian_xy(fv, adapter::View(input), output, width, height,
                                      adapter::convert_sigma(sigmaX, width),
                                      adapter::convert_sigma(sigma_y, height), border);
            });
    };
    if (!adapter::dispatch_image("GaussianBlur", src, body))
        cv::GaussianBlur(src, dst, ksize, sigmaX, sigmaY, borderType FOVEA_HINT_ARGUMENT);
}

inline void blur(InputArray src, OutputArray dst, Size ksize, Point anchor = Point(-1, -1),
                 int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::apply_box_filter(fv, input, dst, -1, ksize, anchor, borderType);
    };
    if (!adapter::dispatch_image("blur", src, body))
        cv::blur(src, dst, ksize, anchor, borderType);
}

inline void boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize,
                      Point anchor = Point(-1, -1), bool normalize = true,
                      int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(normalize, "a normalised kernel");
        return adapter::apply_box_filter(fv, input, dst, ddepth, ksize, anchor, borderType);
    };
    if (!adapter::dispatch_image("boxFilter", src, body))
        cv::boxFilter(src, dst, ddepth, ksize, anchor, normalize, borderType);
}

inline void Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize = 3,
                  double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::compute_derivative(fv, input, dst, ddepth, {dx, dy, ksize, scale, delta},
                                           borderType);
    };
    if (!adapter::dispatch_image("Sobel", src, body))
        cv::Sobel(src, dst, ddepth, dx, dy, ksize, scale, delta, borderType);
}

inline void Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy, double scale = 1,
                   double delta = 0, int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::compute_derivative(fv, input, dst, ddepth,
                                           {dx, dy, FV_SCHARR_SIZE, scale, delta}, borderType);
    };
    if (!adapter::dispatch_image("Scharr", src, body))
        cv::Scharr(src, dst, ddepth, dx, dy, scale, delta, borderType);
}

inline void spatialGradient(InputArray src, OutputArray dx, OutputArray dy, int ksize = 3,
                            int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.type() == CV_8UC1 && ksize == 3 &&
                          (borderType == BORDER_DEFAULT || borderType == BORDER_REPLICATE),
                      "CV_8UC1, a ksize of 3, and the default or replicated border");
        const fv_border border =
            fv_border_of(borderType == BORDER_DEFAULT ? FV_BORDER_REFLECT : FV_BORDER_REPLICATE);
        FOVEA_REQUIRE(adapter::can_write(dy, input.size(), CV_16SC1), "cv::Mat outputs");
        Mat gy = dy.getMat();
        gy.create(input.size(), CV_16SC1);
        const adapter::Reason reason =
            adapter::write_image(fv, dx, input.size(), CV_16SC1, [&](fv_image *gx) {
                return fv_sobel(fv, adapter::View(input), gx, adapter::View(gy), 3, border);
            });
        if (!reason)
            dy.getMatRef() = gy;
        return reason;
    };
    if (!adapter::dispatch_image("spatialGradient", src, body))
        cv::spatialGradient(src, dx, dy, ksize, borderType);
}

inline void Laplacian(InputArray src, OutputArray dst, int ddepth, int ksize = 1, double scale = 1,
                      double delta = 0, int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_filtered(
            fv, dst, input, ddepth, borderType, [&](fv_image *output, fv_border border) {
                if (input.depth() == CV_8U && output->type == FV_S16 && ksize <= 5 && scale == 1 &&
                    delta == 0)
                    return fv_laplacian(fv, adapter::View(input), output, ksize, border);
                return fv_compute_scaled_laplacian(fv, adapter::View(input), output, ksize, scale,
                                                   delta, border);
            });
    };
    if (!adapter::dispatch_image("Laplacian", src, body))
        cv::Laplacian(src, dst, ddepth, ksize, scale, delta, borderType);
}

inline void filter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernel,
                     Point anchor = Point(-1, -1), double delta = 0,
                     int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const Mat taps = adapter::convert_matrix(kernel, CV_32F);
        FOVEA_REQUIRE(!taps.empty(), "a kernel with one channel");
        return adapter::write_filtered(
            fv, dst, input, ddepth, borderType, [&](fv_image *output, fv_border border) {
                return fv_convolve_float(fv, adapter::View(input), output, taps.ptr<float>(),
                                         taps.cols, taps.rows, {anchor.x, anchor.y, delta}, border);
            });
    };
    if (!adapter::dispatch_image("filter2D", src, body))
        cv::filter2D(src, dst, ddepth, kernel, anchor, delta, borderType);
}

#if CV_VERSION_MAJOR >= 5
inline void filter2D(InputArray src, OutputArray dst, InputArray kernel,
                     const Filter2DParams &params = Filter2DParams())
{
    adapter::record_overload("filter2D");
    cv::filter2D(src, dst, kernel, params);
}
#endif

inline void sepFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernelX,
                        InputArray kernelY, Point anchor = Point(-1, -1), double delta = 0,
                        int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const Mat taps_x = adapter::convert_matrix(kernelX, CV_32F),
                  taps_y = adapter::convert_matrix(kernelY, CV_32F);
        const int width = taps_x.checkVector(1), height = taps_y.checkVector(1);
        FOVEA_REQUIRE(width > 0 && height > 0, "one-dimensional kernels");
        return adapter::write_filtered(
            fv, dst, input, ddepth, borderType, [&](fv_image *output, fv_border border) {
                return fv_convolve_separable_float(fv, adapter::View(input), output,
                                                   taps_x.ptr<float>(), width, taps_y.ptr<float>(),
                                                   height, {anchor.x, anchor.y, delta}, border);
            });
    };
    if (!adapter::dispatch_image("sepFilter2D", src, body))
        cv::sepFilter2D(src, dst, ddepth, kernelX, kernelY, anchor, delta, borderType);
}

inline void medianBlur(InputArray src, OutputArray dst, int ksize)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_median(fv, adapter::View(input), output, ksize,
                             fv_border_of(FV_BORDER_REPLICATE));
        });
    };
    if (!adapter::dispatch_image("medianBlur", src, body))
        cv::medianBlur(src, dst, ksize);
}

inline void bilateralFilter(InputArray src, OutputArray dst, int d, double sigmaColor,
                            double sigmaSpace, int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.depth() == CV_8U, "CV_8U");
        const int diameter =
            d > 0 ? d : 2 * std::clamp(cvRound(sigmaSpace * 1.5), 1, FV_MAX_BILATERAL_DIAMETER) + 1;
        return adapter::write_filtered(
            fv, dst, input, -1, borderType, [&](fv_image *output, fv_border border) {
                return fv_bilateral(fv, adapter::View(input), output, diameter, sigmaColor,
                                    sigmaSpace, border);
            });
    };
    if (!adapter::dispatch_image("bilateralFilter", src, body))
        cv::bilateralFilter(src, dst, d, sigmaColor, sigmaSpace, borderType);
}

} // namespace fovea

#endif
