/** @file
 * Edges, and Harris and Shi–Tomasi corners.
 */
#ifndef FOVEA_OPENCV_CORNERS_HPP
#define FOVEA_OPENCV_CORNERS_HPP

#include "arrays.hpp"

#if CV_VERSION_MAJOR >= 5
#include <opencv2/features.hpp>
#endif

namespace fovea
{

namespace adapter
{

inline Reason write_response(fv_context *fv, const Mat &src, OutputArray dst,
                             fv_cornerness cornerness, int border_type)
{
    // OpenCV 4.6 and 5 disagree there.
    FOVEA_REQUIRE(cornerness.block % 2 == 1 || (border_type & ~BORDER_ISOLATED) > BORDER_REPLICATE,
                  "a reflected border for an even blockSize");
    return write_filtered(fv, dst, src, CV_32F, border_type,
                          [&](fv_image *output, fv_border border) {
                              return fv_corner_response(fv, View(src), output, cornerness, border);
                          });
}

inline bool dispatch_good_features(const char *function, InputArray image, OutputArray corners,
                                   int max_count, double quality, double spacing, InputArray mask,
                                   OutputArray scores, int block_size, int gradient_size,
                                   bool is_harris, double k)
{
    return dispatch_image(function, image, [&](fv_context *fv, const Mat &input) -> Reason {
        if (input.isSubmatrix())
            return reads_outside_submatrix;
        FOVEA_REQUIRE(quality > 0 && is_optional_image(mask),
                      "a positive qualityLevel and a cv::Mat mask");
        const fv_cornerness cornerness = {is_harris ? FV_HARRIS : FV_SHI_TOMASI, block_size,
                                          gradient_size, is_harris ? k : 0};
        const fv_corner_limits limits = {std::min(max_count, FV_MAX_ITEMS), quality, spacing, 0};
        OwnedList<fv_keypoints> list;
        if (fill_lists(
                [&] {
                    return fv_good_features(fv, View(input), View(mask.getMat()), &list, cornerness,
                                            limits);
                },
                list) != FV_OK)
            return fv_error(fv);
        std::vector<Point2f> points;
        std::vector<float> responses;
        for (const fv_keypoint &corner : list) {
            points.emplace_back(corner.x, corner.y);
            responses.push_back(corner.score);
        }
        write_vector(corners, points);
        write_vector(scores, responses);
        return nullptr;
    });
}

} // namespace adapter

inline void Canny(InputArray image, OutputArray edges, double threshold1, double threshold2,
                  int apertureSize = 3, bool L2gradient = false)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        if (input.isSubmatrix())
            return adapter::reads_outside_submatrix;
        return adapter::write_like(fv, edges, input, [&](fv_image *output) {
            return fv_canny(fv, adapter::View(input), output, threshold1, threshold2, apertureSize,
                            L2gradient ? FV_L2 : FV_L1);
        });
    };
    if (!adapter::dispatch_image("Canny", image, body))
        cv::Canny(image, edges, threshold1, threshold2, apertureSize, L2gradient);
}

inline void Canny(InputArray dx, InputArray dy, OutputArray edges, double threshold1,
                  double threshold2, bool L2gradient = false)
{
    adapter::record_overload("Canny");
    cv::Canny(dx, dy, edges, threshold1, threshold2, L2gradient);
}

inline void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k,
                         int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_response(fv, input, dst, {FV_HARRIS, blockSize, ksize, k},
                                       borderType);
    };
    if (!adapter::dispatch_image("cornerHarris", src, body))
        cv::cornerHarris(src, dst, blockSize, ksize, k, borderType);
}

inline void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize = 3,
                              int borderType = BORDER_DEFAULT)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_response(fv, input, dst, {FV_SHI_TOMASI, blockSize, ksize, 0},
                                       borderType);
    };
    if (!adapter::dispatch_image("cornerMinEigenVal", src, body))
        cv::cornerMinEigenVal(src, dst, blockSize, ksize, borderType);
}

inline void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                double qualityLevel, double minDistance,
                                InputArray mask = noArray(), int blockSize = 3,
                                bool useHarrisDetector = false, double k = 0.04)
{
    if (!adapter::dispatch_good_features("goodFeaturesToTrack", image, corners, maxCorners,
                                         qualityLevel, minDistance, mask, noArray(), blockSize, 3,
                                         useHarrisDetector, k))
        cv::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask,
                                blockSize, useHarrisDetector, k);
}

inline void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                double qualityLevel, double minDistance, InputArray mask,
                                int blockSize, int gradientSize, bool useHarrisDetector = false,
                                double k = 0.04)
{
    if (!adapter::dispatch_good_features("goodFeaturesToTrack", image, corners, maxCorners,
                                         qualityLevel, minDistance, mask, noArray(), blockSize,
                                         gradientSize, useHarrisDetector, k))
        cv::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask,
                                blockSize, gradientSize, useHarrisDetector, k);
}

inline void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                double qualityLevel, double minDistance, InputArray mask,
                                OutputArray cornersQuality, int blockSize = 3, int gradientSize = 3,
                                bool useHarrisDetector = false, double k = 0.04)
{
    if (!adapter::dispatch_good_features("goodFeaturesToTrack", image, corners, maxCorners,
                                         qualityLevel, minDistance, mask, cornersQuality, blockSize,
                                         gradientSize, useHarrisDetector, k))
        cv::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask,
                                cornersQuality, blockSize, gradientSize, useHarrisDetector, k);
}

inline void cornerSubPix(InputArray image, InputOutputArray corners, Size winSize, Size zeroZone,
                         TermCriteria criteria)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(winSize.width == winSize.height && zeroZone.width == zeroZone.height,
                      "a square winSize and zeroZone");
        FOVEA_REQUIRE(adapter::is_point_list(corners), "a non-empty list of cv::Point2f");
        Mat points = corners.getMat();
        auto list = adapter::convert_points(points);
        const fv_refinement refinement = {
            winSize.width, std::max(zeroZone.width, -1),
            criteria.type & TermCriteria::COUNT ? std::clamp(criteria.maxCount, 1, 100) : 100,
            criteria.type & TermCriteria::EPS ? criteria.epsilon : 0};
        if (fv_refine_corners(fv, adapter::View(input), &list, refinement) != FV_OK)
            return fv_error(fv);
        std::transform(list.begin(), list.end(), points.ptr<Point2f>(),
                       [](const fv_keypoint &corner) { return Point2f(corner.x, corner.y); });
        return nullptr;
    };
    if (!adapter::dispatch_image("cornerSubPix", image, body))
        cv::cornerSubPix(image, corners, winSize, zeroZone, criteria);
}

} // namespace fovea

#endif
