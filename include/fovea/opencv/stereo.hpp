/** @file
 * Stereo block matching, speckle removal and reprojection.
 */
#ifndef FOVEA_OPENCV_STEREO_HPP
#define FOVEA_OPENCV_STEREO_HPP

#include "arrays.hpp"

#include <opencv2/calib3d.hpp>

namespace fovea
{

inline void filterSpeckles(InputOutputArray img, double newVal, int maxSpeckleSize, double maxDiff,
                           InputOutputArray buf = noArray())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::get_reason(fv, fv_filter_speckles(fv, adapter::View(input),
                                                          adapter::View(input), cvRound(newVal),
                                                          maxSpeckleSize, cvRound(maxDiff)));
    };
    if (!adapter::dispatch_image("filterSpeckles", img, body))
        cv::filterSpeckles(img, newVal, maxSpeckleSize, maxDiff, buf);
}

inline void reprojectImageTo3D(InputArray disparity, OutputArray image3d, InputArray Q,
                               bool handleMissingValues = false, int ddepth = -1)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        Mat matrix = adapter::convert_matrix(Q, CV_64F), wide = input;
        FOVEA_REQUIRE((input.type() == CV_8UC1 || input.type() == CV_16SC1) &&
                          matrix.size() == Size(4, 4),
                      "CV_8UC1 or CV_16SC1 disparities, and a 4x4 matrix");
        FOVEA_REQUIRE(!handleMissingValues && (ddepth < 0 || CV_MAT_DEPTH(ddepth) == CV_32F),
                      "a CV_32F output, and no handleMissingValues");
        // OpenCV reads integers as pixels, and Fovea as sixteenths.
        matrix.col(2) *= 16;
        if (input.depth() == CV_8U) {
            wide = Mat(input.size(), CV_16SC1);
            if (fv_convert(fv, adapter::View(input), adapter::View(wide), 1, 0) != FV_OK)
                return fv_error(fv);
        }
        return adapter::write_image(fv, image3d, input.size(), CV_32FC3, [&](fv_image *output) {
            return fv_reproject_disparity(fv, adapter::View(wide), output, matrix.ptr<double>());
        });
    };
    if (!adapter::dispatch_image("reprojectImageTo3D", disparity, body))
        cv::reprojectImageTo3D(disparity, image3d, Q, handleMissingValues, ddepth);
}

class StereoBM : public cv::StereoBM
{
  public:
    explicit StereoBM(Ptr<cv::StereoBM> original) : fallback(std::move(original))
    {
    }

    static Ptr<StereoBM> create(int numDisparities = 0, int blockSize = 21)
    {
        return makePtr<StereoBM>(cv::StereoBM::create(numDisparities, blockSize));
    }

    using Algorithm::write;

    void compute(InputArray left, InputArray right, OutputArray disparity) override
    {
        const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
            FOVEA_REQUIRE(getPreFilterType() == PREFILTER_XSOBEL && getDisp12MaxDiff() < 0 &&
                              getROI1().empty() && getROI2().empty(),
                          "PREFILTER_XSOBEL, no disp12MaxDiff and no ROI");
            FOVEA_REQUIRE(adapter::is_image(right) &&
                              getBlockSize() < std::min(input.cols, input.rows),
                          "cv::Mat images that are larger than the block");
            FOVEA_REQUIRE(getBlockSize() <= 255 && getBlockSize() * getBlockSize() * 2 *
                                                           std::clamp(getPreFilterCap(), 0, 63) <=
                                                       UINT16_MAX,
                          "a block cost that fits 16 bits");
            const Rect frame(Point(), input.size());
            const Rect valid = cv::getValidDisparityROI(frame, frame, getMinDisparity(),
                                                        getNumDisparities(), getBlockSize()) &
                               frame;
            FOVEA_REQUIRE(!valid.empty(), "images that are wider than the disparity range");
            return adapter::write_image(
                fv, disparity, input.size(), CV_16SC1, [&](fv_image *output) {
                    return match_blocks(fv, input, right.getMat(), output, valid);
                });
        };
        if (!adapter::dispatch_image("StereoBM::compute", left, body))
            fallback->compute(left, right, disparity);
    }
    FOVEA_FORWARD_PERSISTENCE()
    FOVEA_FORWARD_PROPERTY(int, MinDisparity)
    FOVEA_FORWARD_PROPERTY(int, NumDisparities)
    FOVEA_FORWARD_PROPERTY(int, BlockSize)
    FOVEA_FORWARD_PROPERTY(int, SpeckleWindowSize)
    FOVEA_FORWARD_PROPERTY(int, SpeckleRange)
    FOVEA_FORWARD_PROPERTY(int, Disp12MaxDiff)
    FOVEA_FORWARD_PROPERTY(int, PreFilterType)
    FOVEA_FORWARD_PROPERTY(int, PreFilterSize)
    FOVEA_FORWARD_PROPERTY(int, PreFilterCap)
    FOVEA_FORWARD_PROPERTY(int, TextureThreshold)
    FOVEA_FORWARD_PROPERTY(int, UniquenessRatio)
    FOVEA_FORWARD_PROPERTY(int, SmallerBlockSize)
    FOVEA_FORWARD_PROPERTY(Rect, ROI1)
    FOVEA_FORWARD_PROPERTY(Rect, ROI2)

  private:
    /** Pixels outside `valid` become invalid, as in OpenCV. */
    fv_status match_blocks(fv_context *fv, const Mat &left, const Mat &right, fv_image *disparity,
                           Rect valid) const
    {
        const fv_stereo_bm_options options = {getMinDisparity(),     getNumDisparities(),
                                              getBlockSize(),        getPreFilterCap(),
                                              getTextureThreshold(), getUniquenessRatio()};
        fv_status status =
            fv_stereo_bm(fv, adapter::View(left), adapter::View(right), disparity, options);
        if (status != FV_OK)
            return status;
        const int invalid_value = (options.min_disparity - 1) * DISP_SCALE;
        const fv_image interior = fv_crop(disparity, valid.x, valid.y, valid.width, valid.height);
        status = fv_pad(fv, &interior, disparity,
                        {valid.y, left.rows - valid.br().y, valid.x, left.cols - valid.br().x},
                        fv_border_constant(invalid_value));
        if (status != FV_OK || getSpeckleRange() < 0 || getSpeckleWindowSize() <= 0)
            return status;
        return fv_filter_speckles(fv, disparity, disparity, invalid_value, getSpeckleWindowSize(),
                                  getSpeckleRange());
    }

    Ptr<cv::StereoBM> fallback;
};

} // namespace fovea

#endif
