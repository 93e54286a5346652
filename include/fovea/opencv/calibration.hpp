/** @file
 * Undistortion of maps and points, for pinhole and fisheye cameras.
 */
#ifndef FOVEA_OPENCV_CALIBRATION_HPP
#define FOVEA_OPENCV_CALIBRATION_HPP

#include "points.hpp"

#include <opencv2/calib3d.hpp>

namespace fovea
{

namespace adapter
{

/** An empty `new_camera` is the identity. */
inline Reason convert_calibration(fv_lens lens, InputArray camera, InputArray distortion,
                                  InputArray rotation, InputArray new_camera,
                                  fv_calibration &result)
{
    const Mat intrinsics = convert_matrix(camera, CV_64F),
              coefficients = convert_matrix(distortion, CV_64F);
    const Mat rectification =
        rotation.empty() ? Mat::eye(3, 3, CV_64F) : convert_matrix(rotation, CV_64F);
    const Mat view =
        new_camera.empty() ? Mat::eye(3, 3, CV_64F) : convert_matrix(new_camera, CV_64F);
    const int count = distortion.empty() ? 0 : coefficients.checkVector(1);
    FOVEA_REQUIRE(intrinsics.size() == Size(3, 3) && rectification.size() == Size(3, 3) &&
                      view.rows == 3 && (view.cols == 3 || view.cols == 4),
                  "3x3 matrices, or a 3x4 projection");
    FOVEA_REQUIRE(count == 4 || (lens == FV_PINHOLE && (count == 0 || count == 5 || count == 8 ||
                                                        count == 12 || count == 14)),
                  "a valid count of distortion coefficients");
    result = {};
    result.lens = lens;
    std::copy_n(intrinsics.ptr<double>(), 9, result.camera);
    std::copy_n(coefficients.ptr<double>(), count, result.distortion);
    std::copy_n(rectification.ptr<double>(), 9, result.rotation);
    std::copy_n(Matx33d(view.colRange(0, 3)).val, 9, result.new_camera);
    return nullptr;
}

inline bool dispatch_undistortion_map(const char *function, fv_lens lens, InputArray camera,
                                      InputArray distortion, InputArray rotation,
                                      InputArray new_camera, Size size, int map_type,
                                      OutputArray map1, OutputArray map2)
{
    return dispatch_call(function, [&](fv_context *fv) -> Reason {
        fv_calibration calibration;
        if (const Reason reason =
                convert_calibration(lens, camera, distortion, rotation, new_camera, calibration))
            return reason;
        if (lens == FV_PINHOLE && new_camera.empty()) {
            std::copy_n(calibration.camera, 9, calibration.new_camera);
            calibration.new_camera[2] = (size.width - 1) / 2.0;
            calibration.new_camera[5] = (size.height - 1) / 2.0;
        }
        const int type = map_type <= 0 ? CV_16SC2 : map_type;
        FOVEA_REQUIRE(type == CV_16SC2 || type == CV_32FC1 ||
                          (type == CV_32FC2 && lens == FV_PINHOLE),
                      "a valid m1type");
        const bool has_planes = type == CV_32FC1;
        FOVEA_REQUIRE(can_write(map1, size, type) && (!has_planes || can_write(map2, size, type)),
                      "cv::Mat maps");
        const auto create_map = [&](OutputArray map) {
            map.create(size, type);
            return map.getMat();
        };
        const Mat first = type == CV_16SC2 ? Mat(size, CV_32FC2) : create_map(map1),
                  second = has_planes ? create_map(map2) : Mat();
        const fv_map_source source = fv_map_from_calibration(&calibration, size.width, size.height);
        double sums[2] = {};
        if (fv_map_fill(fv, &source, View(first), View(second)) != FV_OK ||
            fv_sum(fv, View(first), nullptr, sums) != FV_OK)
            return fv_error(fv);
        FOVEA_REQUIRE(!std::isnan(sums[0]), "a lens model that is monotonic over the whole view");
        if (type == CV_16SC2)
            cv::convertMaps(first, noArray(), map1, map2, CV_16SC2);
        else if (!has_planes && map2.needed())
            map2.release();
        return nullptr;
    });
}

inline bool dispatch_undistortion(const char *function, fv_lens lens, InputArray src,
                                  OutputArray dst, InputArray camera, InputArray distortion,
                                  InputArray rotation, InputArray new_camera)
{
    return dispatch_call(function, [&](fv_context *fv) -> Reason {
        fv_calibration calibration;
        Mat points;
        Reason reason =
            convert_calibration(lens, camera, distortion, rotation, new_camera, calibration);
        FOVEA_REQUIRE(!dst.fixedType() || dst.type() == CV_32FC2, "an output of cv::Point2f");
        if (!reason)
            reason =
                write_points(fv, src, points, [&](const float *input, int count, float *output) {
                    return fv_undistort_points(fv, input, count, output, &calibration);
                });
        if (reason)
            return reason;
        if (lens == FV_PINHOLE)
            dst.create(static_cast<int>(points.total()), 1, CV_32FC2, -1, true);
        else
            dst.create(points.size(), CV_32FC2);
        const Mat output = dst.getMat();
        points.reshape(2, output.dims, output.size.p).copyTo(dst);
        return nullptr;
    });
}

} // namespace adapter

inline void initUndistortRectifyMap(InputArray cameraMatrix, InputArray distCoeffs, InputArray R,
                                    InputArray newCameraMatrix, Size size, int m1type,
                                    OutputArray map1, OutputArray map2)
{
    if (!adapter::dispatch_undistortion_map("initUndistortRectifyMap", FV_PINHOLE, cameraMatrix,
                                            distCoeffs, R, newCameraMatrix, size, m1type, map1,
                                            map2))
        cv::initUndistortRectifyMap(cameraMatrix, distCoeffs, R, newCameraMatrix, size, m1type,
                                    map1, map2);
}

inline void undistortPoints(InputArray src, OutputArray dst, InputArray cameraMatrix,
                            InputArray distCoeffs, InputArray R = noArray(),
                            InputArray P = noArray())
{
    if (!adapter::dispatch_undistortion("undistortPoints", FV_PINHOLE, src, dst, cameraMatrix,
                                        distCoeffs, R, P))
        cv::undistortPoints(src, dst, cameraMatrix, distCoeffs, R, P);
}

inline void undistortPoints(InputArray src, OutputArray dst, InputArray cameraMatrix,
                            InputArray distCoeffs, InputArray R, InputArray P,
                            TermCriteria criteria)
{
    adapter::record_overload("undistortPoints");
    cv::undistortPoints(src, dst, cameraMatrix, distCoeffs, R, P, criteria);
}

inline Mat getOptimalNewCameraMatrix(InputArray cameraMatrix, InputArray distCoeffs, Size imageSize,
                                     double alpha, Size newImgSize = Size(),
                                     Rect *validPixROI = nullptr, bool centerPrincipalPoint = false)
{
    Mat matrix(3, 3, CV_64F);
    const auto body = [&](fv_context *fv) -> adapter::Reason {
        FOVEA_REQUIRE(!validPixROI && !centerPrincipalPoint,
                      "no validPixROI or centerPrincipalPoint");
        fv_calibration calibration;
        if (const adapter::Reason reason = adapter::convert_calibration(
                FV_PINHOLE, cameraMatrix, distCoeffs, noArray(), noArray(), calibration))
            return reason;
        const Size size = newImgSize.empty() ? imageSize : newImgSize;
        if (fv_compute_new_camera(fv, &calibration, imageSize.width, imageSize.height,
                                  matrix.ptr<double>(), size.width, size.height, alpha) != FV_OK)
            return fv_error(fv);
        matrix.convertTo(matrix, cameraMatrix.depth());
        return nullptr;
    };
    return adapter::dispatch_call("getOptimalNewCameraMatrix", body)
               ? matrix
               : cv::getOptimalNewCameraMatrix(cameraMatrix, distCoeffs, imageSize, alpha,
                                               newImgSize, validPixROI, centerPrincipalPoint);
}

namespace fisheye
{

using namespace cv::fisheye;

inline void initUndistortRectifyMap(InputArray K, InputArray D, InputArray R, InputArray P,
                                    const Size &size, int m1type, OutputArray map1,
                                    OutputArray map2)
{
    if (!adapter::dispatch_undistortion_map("fisheye::initUndistortRectifyMap", FV_FISHEYE, K, D, R,
                                            P, size, m1type, map1, map2))
        cv::fisheye::initUndistortRectifyMap(K, D, R, P, size, m1type, map1, map2);
}

inline void undistortPoints(InputArray distorted, OutputArray undistorted, InputArray K,
                            InputArray D, InputArray R = noArray(), InputArray P = noArray())
{
    if (!adapter::dispatch_undistortion("fisheye::undistortPoints", FV_FISHEYE, distorted,
                                        undistorted, K, D, R, P))
        cv::fisheye::undistortPoints(distorted, undistorted, K, D, R, P);
}

inline void undistortPoints(InputArray distorted, OutputArray undistorted, InputArray K,
                            InputArray D, InputArray R, InputArray P, TermCriteria criteria)
{
    adapter::record_overload("fisheye::undistortPoints");
    cv::fisheye::undistortPoints(distorted, undistorted, K, D, R, P, criteria);
}

} // namespace fisheye
} // namespace fovea

#endif
