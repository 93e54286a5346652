/** @file
 * Sums, extremes, integral images and template matching.
 */
#ifndef FOVEA_OPENCV_STATISTICS_HPP
#define FOVEA_OPENCV_STATISTICS_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

inline Reason compute_mean_stddev(fv_context *fv, const Mat &src, InputArray mask, Scalar &means,
                                  Scalar &stddevs)
{
    FOVEA_REQUIRE(is_optional_image(mask), "a cv::Mat mask");
    return get_reason(fv,
                      fv_mean_stddev(fv, View(src), View(mask.getMat()), means.val, stddevs.val));
}

/** Writes one value for each channel to a cv::Scalar or a column. */
inline void write_channel_values(OutputArray dst, const Scalar &values, int channel_count)
{
    if (!dst.needed())
        return;
    if (!dst.fixedSize())
        dst.create(channel_count, 1, CV_64F, -1, true);
    Mat output = dst.getMat();
    const int count = output.checkVector(1, CV_64F);
    CV_Assert(count >= channel_count);
    for (int index = 0; index < count; index++)
        output.ptr<double>()[index] = index < channel_count ? values[index] : 0;
}

} // namespace adapter

inline Scalar sum(InputArray src)
{
    Scalar result = {};
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::get_reason(fv, fv_sum(fv, adapter::View(input), nullptr, result.val));
    };
    return adapter::dispatch_image("sum", src, body) ? result : cv::sum(src);
}

inline Scalar mean(InputArray src, InputArray mask = noArray())
{
    Scalar result = {};
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        Scalar stddevs;
        if (!mask.empty())
            return adapter::compute_mean_stddev(fv, input, mask, result, stddevs);
        const fv_status status = fv_sum(fv, adapter::View(input), nullptr, result.val);
        result /= static_cast<double>(input.total());
        return adapter::get_reason(fv, status);
    };
    return adapter::dispatch_image("mean", src, body) ? result : cv::mean(src, mask);
}

inline void meanStdDev(InputArray src, OutputArray mean, OutputArray stddev,
                       InputArray mask = noArray())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        Scalar means, stddevs;
        if (const adapter::Reason reason =
                adapter::compute_mean_stddev(fv, input, mask, means, stddevs))
            return reason;
        adapter::write_channel_values(mean, means, input.channels());
        adapter::write_channel_values(stddev, stddevs, input.channels());
        return nullptr;
    };
    if (!adapter::dispatch_image("meanStdDev", src, body))
        cv::meanStdDev(src, mean, stddev, mask);
}

inline int countNonZero(InputArray src)
{
    int result = {};
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        std::uint32_t count = 0;
        const fv_status status = fv_count_nonzero(fv, adapter::View(input), &count);
        result = static_cast<int>(count);
        return adapter::get_reason(fv, status);
    };
    return adapter::dispatch_image("countNonZero", src, body) ? result : cv::countNonZero(src);
}

inline void minMaxLoc(InputArray src, double *minVal, double *maxVal = nullptr,
                      Point *minLoc = nullptr, Point *maxLoc = nullptr, InputArray mask = noArray())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(adapter::is_optional_image(mask), "a cv::Mat mask");
        fv_extreme minimum, maximum;
        if (fv_min_max(fv, adapter::View(input), adapter::View(mask.getMat()), &minimum,
                       &maximum) != FV_OK)
            return fv_error(fv);
        if (minVal)
            *minVal = minimum.value;
        if (maxVal)
            *maxVal = maximum.value;
        if (minLoc)
            *minLoc = {minimum.x, minimum.y};
        if (maxLoc)
            *maxLoc = {maximum.x, maximum.y};
        return nullptr;
    };
    if (!adapter::dispatch_image("minMaxLoc", src, body))
        cv::minMaxLoc(src, minVal, maxVal, minLoc, maxLoc, mask);
}

inline void minMaxLoc(const SparseMat &a, double *minVal, double *maxVal, int *minIdx = nullptr,
                      int *maxIdx = nullptr)
{
    adapter::record_overload("minMaxLoc");
    cv::minMaxLoc(a, minVal, maxVal, minIdx, maxIdx);
}

inline void integral(InputArray src, OutputArray sum, int sdepth = -1)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.type() == CV_8UC1 && (sdepth <= 0 || sdepth == CV_32S),
                      "CV_8UC1 and CV_32S sums");
        return adapter::write_image(
            fv, sum, input.size() + Size(1, 1), CV_32SC1, [&](fv_image *output) {
                output->type = FV_U32;
                return fv_integral(fv, adapter::View(input), output, nullptr);
            });
    };
    if (!adapter::dispatch_image("integral", src, body))
        cv::integral(src, sum, sdepth);
}

inline void integral(InputArray src, OutputArray sum, OutputArray sqsum, int sdepth = -1,
                     int sqdepth = -1)
{
    adapter::record_fallback("integral", "OpenCV is faster for CV_64F squares");
    cv::integral(src, sum, sqsum, sdepth, sqdepth);
}

inline void integral(InputArray src, OutputArray sum, OutputArray sqsum, OutputArray tilted,
                     int sdepth = -1, int sqdepth = -1)
{
    adapter::record_overload("integral");
    cv::integral(src, sum, sqsum, tilted, sdepth, sqdepth);
}

inline void matchTemplate(InputArray image, InputArray templ, OutputArray scores, int method,
                          InputArray mask = noArray())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE((method == TM_SQDIFF || method == TM_CCOEFF_NORMED) && mask.empty() &&
                          adapter::is_image(templ),
                      "TM_SQDIFF or TM_CCOEFF_NORMED, and no mask");
        const Mat pattern = templ.getMat();
        fv_extreme minimum, maximum;
        if (fv_min_max(fv, adapter::View(pattern), nullptr, &minimum, &maximum) != FV_OK)
            return fv_error(fv);
        // A constant template correlates as 1 in OpenCV, and as 0 in Fovea.
        FOVEA_REQUIRE(method == TM_SQDIFF || minimum.value < maximum.value,
                      "a template that is not constant");
        return adapter::write_image(
            fv, scores, input.size() - pattern.size() + Size(1, 1), CV_32FC1,
            [&](fv_image *output) {
                return fv_match_template(fv, adapter::View(input), adapter::View(pattern), output,
                                         method == TM_SQDIFF ? FV_TEMPLATE_SSD : FV_TEMPLATE_ZNCC);
            });
    };
    if (!adapter::dispatch_image("matchTemplate", image, body))
        cv::matchTemplate(image, templ, scores, method, mask);
}

} // namespace fovea

#endif
