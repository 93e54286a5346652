/** @file
 * Thresholds.
 */
#ifndef FOVEA_OPENCV_THRESHOLD_HPP
#define FOVEA_OPENCV_THRESHOLD_HPP

#include "arrays.hpp"

namespace fovea
{

inline double threshold(InputArray src, OutputArray dst, double thresh, double maxval, int type)
{
    double result = {};
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        static_assert(int{THRESH_TOZERO_INV} == int{FV_TO_ZERO_INVERSE} &&
                      int{THRESH_TRUNC} == int{FV_TRUNCATE});
        const int base_type = type & ~THRESH_OTSU;
        FOVEA_REQUIRE(base_type >= THRESH_BINARY && base_type <= THRESH_TOZERO_INV,
                      "a fixed threshold or THRESH_OTSU");
        const auto mode = static_cast<fv_threshold_mode>(base_type);
        const double value = adapter::round_to_depth(maxval, input.depth());
        const bool is_float = input.depth() == CV_32F;
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            if (!(type & THRESH_OTSU)) {
                result = is_float ? thresh : std::floor(thresh);
                return fv_threshold(fv, adapter::View(input), output,
                                    adapter::round_to_depth(result, input.depth()), value, mode);
            }
            int level = 0;
            const fv_status status =
                fv_threshold_otsu(fv, adapter::View(input), output, &level, value, mode);
            result = level;
            return status;
        });
    };
    return adapter::dispatch_image("threshold", src, body)
               ? result
               : cv::threshold(src, dst, thresh, maxval, type);
}

inline void inRange(InputArray src, InputArray lowerb, InputArray upperb, OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        auto low = adapter::get_scalar(lowerb), high = adapter::get_scalar(upperb);
        FOVEA_REQUIRE(low && high && lowerb.size() != input.size() &&
                          (input.channels() == 1 || lowerb.total() + upperb.total() == 8),
                      "cv::Scalar bounds");
        for (int channel = 0; channel < FV_MAX_CHANNELS; channel++) {
            (*low)[channel] = adapter::round_to_depth((*low)[channel], input.depth());
            (*high)[channel] = adapter::round_to_depth((*high)[channel], input.depth());
        }
        return adapter::write_image(fv, dst, input.size(), CV_8UC1, [&](fv_image *output) {
            return fv_threshold_range(fv, adapter::View(input), output, low->val, high->val);
        });
    };
    if (!adapter::dispatch_image("inRange", src, body))
        cv::inRange(src, lowerb, upperb, dst);
}

inline void adaptiveThreshold(InputArray src, OutputArray dst, double maxValue, int adaptiveMethod,
                              int thresholdType, int blockSize, double C)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const bool is_gaussian = adaptiveMethod == ADAPTIVE_THRESH_GAUSSIAN_C;
        const bool is_inverse = thresholdType == THRESH_BINARY_INV;
        FOVEA_REQUIRE(input.type() == CV_8UC1 && maxValue >= 0 &&
                          (is_inverse || thresholdType == THRESH_BINARY),
                      "CV_8UC1 and a binary threshold");
        // OpenCV's smaller Gaussian kernels come from a table.
        FOVEA_REQUIRE(is_gaussian ? blockSize > 9 : adaptiveMethod == ADAPTIVE_THRESH_MEAN_C,
                      "a mean, or a Gaussian blockSize above 9");
        const fv_adaptive_options options = {blockSize, is_inverse ? std::floor(C) : std::ceil(C),
                                             is_gaussian ? FV_GAUSSIAN_WEIGHTS : FV_BOX_WEIGHTS,
                                             is_inverse};
        const int value = saturate_cast<uchar>(maxValue);
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            const fv_status status = fv_adaptive_threshold(
                fv, adapter::View(input), output, options, fv_border_of(FV_BORDER_REPLICATE));
            return status != FV_OK || value == 255
                       ? status
                       : fv_and(fv, output, fv_operand_constant(value), output);
        });
    };
    if (!adapter::dispatch_image("adaptiveThreshold", src, body))
        cv::adaptiveThreshold(src, dst, maxValue, adaptiveMethod, thresholdType, blockSize, C);
}

} // namespace fovea

#endif
