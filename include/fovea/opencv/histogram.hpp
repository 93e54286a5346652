/** @file
 * Histograms, back projection and equalisation.
 */
#ifndef FOVEA_OPENCV_HISTOGRAM_HPP
#define FOVEA_OPENCV_HISTOGRAM_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

/** Converts the bins of a histogram of U8 with one or two dimensions. */
inline Reason convert_bins(int dimension_count, const int *channels, const int *sizes,
                           const float *const *ranges, fv_joint_bins &bins)
{
    FOVEA_REQUIRE(dimension_count >= 1 && dimension_count <= 2 && sizes && ranges,
                  "one or two dimensions with ranges");
    bins.columns = {0, 1, 0, 256};
    for (int dimension = 0; dimension < dimension_count; dimension++) {
        FOVEA_REQUIRE(ranges[dimension], "a range for each dimension");
        const double low = ranges[dimension][0], high = ranges[dimension][1];
        FOVEA_REQUIRE(low >= 0 && low < high && high <= 256 && low == std::floor(low) &&
                          high == std::floor(high) && sizes[dimension] > 0 &&
                          sizes[dimension] <= high - low,
                      "integer bounds from 0 to 256, and bins at least 1 wide");
        const fv_channel_bins axis = {channels ? channels[dimension] : dimension, sizes[dimension],
                                      cvRound(low), cvRound(high)};
        // OpenCV's product can fall just short of a bin's first value.
        const double scale = axis.count / (high - low);
        for (int value = axis.low; value < axis.high; value++)
            FOVEA_REQUIRE(cvFloor(value * scale - scale * low) ==
                              (value - axis.low) * axis.count / (axis.high - axis.low),
                          "bins whose edges OpenCV computes exactly");
        (dimension == 0 ? bins.rows : bins.columns) = axis;
    }
    return nullptr;
}

class Clahe final : public cv::CLAHE
{
  public:
    explicit Clahe(Ptr<cv::CLAHE> original) : fallback(std::move(original))
    {
    }

    void apply(InputArray src, OutputArray dst) override
    {
        const auto body = [&](fv_context *fv, const Mat &input) -> Reason {
            const Size tiles = getTilesGridSize();
            FOVEA_REQUIRE(!tiles.empty(), "at least one tile");
#if CV_VERSION_MAJOR >= 5
            FOVEA_REQUIRE(getBitShift() == 0, "a bit shift of 0");
#endif
            if (input.isSubmatrix() &&
                (input.cols % tiles.width != 0 || input.rows % tiles.height != 0))
                return reads_outside_submatrix;
            return write_like(fv, dst, input, [&](fv_image *output) {
                return fv_clahe(fv, View(input), output, std::max(getClipLimit(), 0.0), tiles.width,
                                tiles.height);
            });
        };
        if (!dispatch_image("CLAHE::apply", src, body))
            fallback->apply(src, dst);
    }
    void collectGarbage() override
    {
        fallback->collectGarbage();
    }
    FOVEA_FORWARD_PROPERTY(double, ClipLimit)
    FOVEA_FORWARD_PROPERTY(Size, TilesGridSize)
#if CV_VERSION_MAJOR >= 5
    FOVEA_FORWARD_PROPERTY(int, BitShift)
#endif

  private:
    Ptr<cv::CLAHE> fallback;
};

} // namespace adapter

inline Ptr<CLAHE> createCLAHE(double clipLimit = 40.0, Size tileGridSize = Size(8, 8))
{
    return makePtr<adapter::Clahe>(cv::createCLAHE(clipLimit, tileGridSize));
}

inline void equalizeHist(InputArray src, OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_equalize(fv, adapter::View(input), output);
        });
    };
    if (!adapter::dispatch_image("equalizeHist", src, body))
        cv::equalizeHist(src, dst);
}

inline void calcHist(const Mat *images, int nimages, const int *channels, InputArray mask,
                     OutputArray hist, int dims, const int *histSize, const float **ranges,
                     bool uniform = true, bool accumulate = false)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(nimages == 1 && input.depth() == CV_8U && uniform && !accumulate &&
                          hist.isMat() && adapter::is_optional_image(mask),
                      "one CV_8U image, uniform bins and no accumulation");
        fv_joint_bins bins;
        if (const adapter::Reason reason =
                adapter::convert_bins(dims, channels, histSize, ranges, bins))
            return reason;
        Mat counts(dims, histSize, CV_32S);
        const Mat mask_image = mask.getMat();
        const fv_status status =
            dims == 1 && input.channels() == 1 && bins.rows.channel == 0
                ? fv_histogram(fv, adapter::View(input), adapter::View(mask_image),
                               counts.ptr<std::uint32_t>(),
                               {bins.rows.count, ranges[0][0], ranges[0][1]})
                : fv_compute_joint_histogram(fv, adapter::View(input), adapter::View(mask_image),
                                             counts.ptr<std::uint32_t>(), bins);
        if (status == FV_OK)
            counts.convertTo(hist, CV_32F);
        return adapter::get_reason(fv, status);
    };
    if (!adapter::dispatch_image("calcHist", images && nimages > 0 ? images[0] : Mat(), body))
        cv::calcHist(images, nimages, channels, mask, hist, dims, histSize, ranges, uniform,
                     accumulate);
}

inline void calcHist(const Mat *images, int nimages, const int *channels, InputArray mask,
                     SparseMat &hist, int dims, const int *histSize, const float **ranges,
                     bool uniform = true, bool accumulate = false)
{
    adapter::record_overload("calcHist");
    cv::calcHist(images, nimages, channels, mask, hist, dims, histSize, ranges, uniform,
                 accumulate);
}

inline void calcHist(InputArrayOfArrays images, const std::vector<int> &channels, InputArray mask,
                     OutputArray hist, const std::vector<int> &histSize,
                     const std::vector<float> &ranges, bool accumulate = false)
{
    adapter::record_overload("calcHist");
    cv::calcHist(images, channels, mask, hist, histSize, ranges, accumulate);
}

inline void calcBackProject(const Mat *images, int nimages, const int *channels, InputArray hist,
                            OutputArray backProject, const float **ranges, double scale = 1,
                            bool uniform = true)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(nimages == 1 && input.depth() == CV_8U && uniform && hist.isMat() &&
                          !hist.empty() && hist.type() == CV_32FC1 && hist.dims() <= 2,
                      "one CV_8U image and a uniform CV_32F histogram");
        const Mat histogram = hist.getMat();
        const bool is_joint = histogram.dims == 2 && histogram.cols > 1;
        FOVEA_REQUIRE(!is_joint || histogram.rows > 1, "a histogram that is not one row");
        const int sizes[] = {is_joint ? histogram.rows : static_cast<int>(histogram.total()),
                             histogram.cols};
        fv_joint_bins bins;
        if (const adapter::Reason reason =
                adapter::convert_bins(is_joint ? 2 : 1, channels, sizes, ranges, bins))
            return reason;
        Mat levels, counts;
        histogram.convertTo(levels, CV_8U, scale);
        levels.convertTo(counts, CV_32S);
        return adapter::write_image(fv, backProject, input.size(), CV_8UC1, [&](fv_image *output) {
            return fv_back_project(fv, adapter::View(input), output, counts.ptr<std::uint32_t>(),
                                   bins, 1);
        });
    };
    if (!adapter::dispatch_image("calcBackProject", images && nimages > 0 ? images[0] : Mat(),
                                 body))
        cv::calcBackProject(images, nimages, channels, hist, backProject, ranges, scale, uniform);
}

inline void calcBackProject(const Mat *images, int nimages, const int *channels,
                            const SparseMat &hist, OutputArray backProject, const float **ranges,
                            double scale = 1, bool uniform = true)
{
    adapter::record_overload("calcBackProject");
    cv::calcBackProject(images, nimages, channels, hist, backProject, ranges, scale, uniform);
}

inline void calcBackProject(InputArrayOfArrays images, const std::vector<int> &channels,
                            InputArray hist, OutputArray dst, const std::vector<float> &ranges,
                            double scale)
{
    adapter::record_overload("calcBackProject");
    cv::calcBackProject(images, channels, hist, dst, ranges, scale);
}

} // namespace fovea

#endif
